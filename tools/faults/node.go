package main

import (
	"cmp"
	"net/http"

	"sluice/cmd/sluice/harness"
)

type tenant = harness.Tenant

// node is a "sluice serve" with a link on each side.
type node struct {
	*harness.Server // its URL is past the link

	lab        *lab
	name, addr string
	front      *link // from the clients
	back       *link // to the database
	direct     *link // to the database past the pooler, if there is one
	machine    *harness.Machine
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
		n.back = l.newLink(cmp.Or(pooler, l.database.addr))
		n.machine = l.machine.With(harness.Settings{
			"DATABASE_URL": databaseURL("sluice", n.back.addr()), "SLUICE_ADDR": n.addr, "SLUICE_DATA_DIR": l.path("node-" + name),
			"SLUICE_TELEGRAM_WEB_URL": "http://" + n.addr, "SLUICE_TELEGRAM_API_URL": "http://" + n.addr,
		})
		if pooler != "" {
			n.direct = l.newLink(l.database.addr)
			n.machine = n.machine.With(harness.Settings{"SLUICE_DIRECT_DATABASE_URL": databaseURL("sluice", n.direct.addr())})
		}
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

func (n *node) launch() {
	n.Server = &harness.Server{Process: n.lab.launch(n.machine.Sluice("serve"), nil)}
}

func (n *node) awaitReady() {
	n.Server = n.AwaitReady()
	n.AwaitStatus("/ready", http.StatusOK)
}

func (n *node) mustLive() {
	if !n.Alive() {
		fail("node %s ended by itself with %d", n.name, n.Wait())
	}
}

func (l *lab) newTenant() tenant { return l.nodes[0].NewTenant() }
