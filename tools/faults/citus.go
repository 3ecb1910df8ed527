package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"sluice/cmd/sluice/harness"
)

const (
	strandedTenants = 20 // more than a node has connections
	silenceNoticed  = 10 * time.Second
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

	l.database.exec(`SELECT citus_set_node_property(` + workers[1].node() + `, 'shouldhaveshards', false)`)
	crowd := make([]tenant, strandedTenants)
	for i := range crowd {
		crowd[i] = l.newTenant()
		l.nodes[0].NewQueue(crowd[i], "calm")
	}
	workers[0].kill()
	l.nodes[1].Kill()
	l.nodes[1].launch()
	l.nodes[1].awaitReady()
	l.observeOutage("killed", crowd, neighbour, 0)
	workers[0].start()
	w.faults["worker crash"]++
	w.awaitResume()

	// A machine that has lost its power refuses nothing.
	workers[0].signal(syscall.SIGSTOP)
	l.Cleanup(func() { workers[0].signal(syscall.SIGCONT) })
	l.observeOutage("silent", crowd, neighbour, silenceNoticed)
	workers[0].signal(syscall.SIGCONT)
	w.faults["silent worker"]++
	w.awaitResume()
	w.awaitSends(w.history.acknowledgedSends() + 300)
	w.conclude()
}

// observeOutage has the lost worker's tenants send all the while. After the grace they must be refused, and the neighbour served, within 2 s.
func (l *lab) observeOutage(how string, crowd []tenant, neighbour tenant, grace time.Duration) {
	var (
		senders  sync.WaitGroup
		slowest  = make([]time.Duration, len(crowd)+1)
		failures = make([]error, len(slowest))
		from     = time.Now().Add(grace)
	)
	for i, t := range append([]tenant{neighbour}, crowd...) {
		senders.Go(func() {
			for n := 0; time.Since(from) < 5*time.Second && l.ctx.Err() == nil; n++ {
				start, client := time.Now(), harness.Credentials{AccessKey: t.AccessKey, Secret: t.SecretKey}.Client(l.nodes[n%2].URL)
				_, err := client.SendMessage(l.ctx, &sqs.SendMessageInput{QueueUrl: new("calm"), MessageBody: new("while a worker is down")})
				if start.After(from) {
					slowest[i] = max(slowest[i], time.Since(start))
					refusal, refused := errors.AsType[statusError](err)
					if i == 0 && err != nil || i > 0 && (!refused || refusal.HTTPStatusCode() != http.StatusServiceUnavailable) {
						failures[i] = fmt.Errorf("a send of tenant %d gave %v", i, err) //nolint:errorlint // it may be nil
					}
				}
				time.Sleep(200 * time.Millisecond)
			}
		})
	}
	senders.Wait()
	check(errors.Join(failures...))
	note("with a worker %s: its tenants refused within %s, and a neighbour served within %s", how, slices.Max(slowest[1:]).Round(time.Millisecond), slowest[0].Round(time.Millisecond))
	if slices.Max(slowest) > 2*time.Second || slices.Min(slowest) == 0 {
		fail("a call hung while a worker was %s", how)
	}
	for _, n := range l.nodes {
		n.AwaitStatus("/ready", http.StatusOK)
	}
}

// signal reaches the postmaster and all its children.
func (c *cluster) signal(signal syscall.Signal) {
	pid := c.postmaster.Cmd.Process.Pid
	_ = syscall.Kill(pid, signal) // a cleanup may come after its end
	for _, child := range must(harness.Children(pid)) {
		_ = syscall.Kill(child, signal) // it may have just exited
	}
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
