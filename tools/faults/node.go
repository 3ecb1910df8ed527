package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"os/exec"
	"path/filepath"
	"time"
)

var (
	adminToken = rand.Text()
	masterKey  = base64.StdEncoding.EncodeToString([]byte(rand.Text() + rand.Text())[:32])
)

// node is a "sluice serve" with a link on each side.
type node struct {
	lab        *lab
	name, addr string
	front      *link // from the clients
	back       *link // to the database
	env        []string
	process    *process
}

// startNodes starts two nodes at once on the lab's database, behind the pooler if there is one.
func (l *lab) startNodes(pooler string) {
	l.prepareNodes(pooler)
	l.launchNodes()
}

func (l *lab) prepareNodes(pooler string) {
	for _, name := range []string{"a", "b"} {
		n := &node{lab: l, name: name, addr: l.freeAddr()}
		n.front = l.newLink(n.addr)
		if pooler == "" {
			n.back = l.newLink(l.database.addr)
		} else {
			n.back = l.newLink(pooler)
			n.env = append(n.env, "SLUICE_DIRECT_DATABASE_URL="+databaseURL("sluice", l.database.addr))
		}
		n.env = append(n.env, "DATABASE_URL="+databaseURL("sluice", n.back.addr()),
			"SLUICE_ADDR="+n.addr, "SLUICE_DATA_DIR="+l.path("node-"+name), "SLUICE_PUMP_INTERVAL=200ms", "SLUICE_RATES_URL=",
			"SLUICE_MASTER_KEY="+masterKey, "SLUICE_ADMIN_TOKEN="+adminToken, "SLUICE_ADMIN_PASSWORD="+rand.Text(),
			"SLUICE_TELEGRAM_WEB_URL=http://"+n.addr, "SLUICE_TELEGRAM_API_URL=http://"+n.addr)
		l.nodes = append(l.nodes, n)
	}
}

func (l *lab) launchNodes() {
	for _, n := range l.nodes {
		n.launch()
	}
	for _, n := range l.nodes {
		n.awaitReady()
	}
}

func (n *node) command(args ...string) *exec.Cmd {
	cmd := n.lab.command(must(filepath.Abs(n.lab.binary)), args...)
	cmd.Env = append(cmd.Env, n.env...)
	return cmd
}

func (n *node) launch() { n.process = n.lab.launch("node-"+n.name, n.command("serve")) }

func (n *node) awaitReady() {
	n.lab.await("node "+n.name, func() bool {
		n.mustLive()
		return n.status("/ready") == http.StatusOK
	})
}

func (n *node) mustLive() {
	if !n.process.alive() {
		fail("node %s ended by itself: %w", n.name, n.process.err)
	}
}

// status returns that of a GET past the link, or 0 if there is no answer.
func (n *node) status(path string) int {
	ctx, cancel := context.WithTimeout(n.lab.ctx, 10*time.Second)
	defer cancel()
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+n.addr+path, nil)))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

type tenant struct {
	ID        string `json:"id"`
	Schema    string `json:"schema"`
	AccessKey string `json:"access_key"`
	SecretKey string `json:"secret_key"`
}

func (l *lab) newTenant() (t tenant) {
	l.admin("/tenants", map[string]string{"name": rand.Text()}, &t)
	return t
}

func (l *lab) admin(path string, body, result any) {
	header := http.Header{"Authorization": {"Bearer " + adminToken}}
	check(postJSON(l.ctx, "http://"+l.nodes[0].addr+"/admin"+path, header, body, result))
}
