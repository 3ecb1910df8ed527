package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"sluice/cmd/sluice/harness"
)

// citus distributes a busy tenant, moves it between two workers, breaks nodes, the coordinator
// and its worker, and sees that a neighbour on the other worker is served meanwhile.
func citus(l *lab) {
	l.database = l.newCitusServer("coordinator")
	l.database.exec(`SELECT citus_set_coordinator_host(` + l.database.node() + `)`)
	l.startNodes("")
	t := l.newTenant()
	w := l.startWorkload(t)

	workers := []*cluster{l.newCitusServer("worker-1"), l.newCitusServer("worker-2")}
	for _, worker := range workers {
		l.database.exec(`SELECT citus_add_node(` + worker.node() + `)`)
	}
	l.nodes[0].machine.Run("tenant", "distribute")
	neighbour := l.newTenant()
	l.nodes[0].NewQueue(neighbour, "calm")
	l.moveTenant(neighbour, workers[1])

	for _, to := range []*cluster{workers[0], workers[1], workers[0]} {
		w.awaitSends(w.history.acknowledgedSends() + 300)
		if l.moveTenant(t, to) {
			w.faults["move"]++
		}
		w.awaitService()
	}
	w.inject(map[string]int{"kill": 1, "crash": 1, "cut": 1, "swallow": 1}, w.history.acknowledgedSends()+500)

	workers[0].kill()
	send := func(from tenant, queue string) (time.Duration, error) {
		start, client := time.Now(), harness.Credentials{AccessKey: from.AccessKey, Secret: from.SecretKey}.Client(l.nodes[0].URL)
		_, err := client.SendMessage(l.ctx, &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: new("while a worker is down")})
		return time.Since(start), err
	}
	var slowest, slowestRefusal time.Duration
	for range 20 {
		l.sleep(200 * time.Millisecond)
		slowest = max(slowest, must(send(neighbour, "calm")))
		took, err := send(t, standardQueue)
		if refusal, ok := errors.AsType[statusError](err); !ok || refusal.HTTPStatusCode() != http.StatusServiceUnavailable {
			fail("a send to the lost worker gave %v", err)
		}
		slowestRefusal = max(slowestRefusal, took)
	}
	note("with a worker down: its tenant refused within %s, and a neighbour served within %s", slowestRefusal.Round(time.Millisecond), slowest.Round(time.Millisecond))
	workers[0].start()
	w.faults["worker crash"]++
	w.awaitResume()
	w.awaitSends(w.history.acknowledgedSends() + 300)
	w.conclude()
}

func (l *lab) newCitusServer(name string) *cluster {
	c := l.newCluster(name)
	for _, setting := range []string{"shared_preload_libraries = citus", "wal_level = logical", "max_connections = 300"} {
		c.exec("ALTER SYSTEM SET " + setting)
	}
	c.kill()
	c.start()
	c.exec("CREATE EXTENSION citus")
	// A transaction that a crash has left prepared keeps its locks until this comes round, by default once a minute.
	for _, setting := range []string{"citus.recover_2pc_interval = '2s'", "citus.node_conninfo = 'sslmode=disable'", "citus.local_hostname = '127.0.0.1'"} {
		c.exec("ALTER SYSTEM SET " + setting)
	}
	c.exec("SELECT pg_reload_conf()")
	return c
}

// node is the host and the port as arguments in SQL.
func (c *cluster) node() string {
	host, port, _ := net.SplitHostPort(c.addr)
	return fmt.Sprintf("'%s', %s", host, port)
}

// moveTenant reports false if the tenant is there already.
func (l *lab) moveTenant(t tenant, to *cluster) bool {
	if l.database.count(`SELECT count(*) FROM citus_shards WHERE table_name = '`+t.Schema+`."Messages"'::regclass AND (nodename, nodeport) = (`+to.node()+`)`) > 0 {
		return false
	}
	l.database.exec(`SELECT citus_schema_move('` + t.Schema + `', ` + to.node() + `)`)
	return true
}
