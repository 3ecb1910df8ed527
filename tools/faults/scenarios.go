package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"sluice/cmd/sluice/harness"
)

var everyFault = map[string]int{"kill": 2, "crash": 1, "cut": 1, "swallow": 1, "slow": 1, "listener": 1}

func short(l *lab) {
	l.database = l.newCluster("primary")
	l.runFaults("", everyFault, 3000)
}

func full(l *lab) {
	l.database = l.newCluster("primary")
	l.runFaults("", map[string]int{"kill": 20, "crash": 5, "cut": 5, "swallow": 5, "slow": 5, "listener": 3, "freeze": 2}, 100_000)
}

func (l *lab) runFaults(pooler string, counts map[string]int, sends int) {
	l.startNodes(pooler)
	w := l.startWorkload(l.newTenant())
	w.inject(counts, sends)
	w.conclude()
}

// pgbouncer has fewer server connections than the nodes have clients, so that sessions really are shared.
func pgbouncer(l *lab) {
	l.database = l.newCluster("primary")
	addr := l.freeAddr()
	_, port, _ := net.SplitHostPort(addr)
	_, databasePort, _ := net.SplitHostPort(l.database.addr)
	settings := fmt.Sprintf(`[databases]
sluice = host=127.0.0.1 port=%s user=sluice
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 6
server_login_retry = 1
`, databasePort, port)
	check(os.WriteFile(l.path("pgbouncer.ini"), []byte(settings), 0o644)) //nolint:gosec // for PgBouncer's user

	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = must(exec.LookPath("/usr/sbin/pgbouncer"))
	}
	l.launch(l.machine.Command(program, l.path("pgbouncer.ini")), unprivileged())
	l.await("PgBouncer", func() bool { return (&cluster{lab: l, addr: addr}).try("SELECT 1", nil) == nil })
	for _, direct := range []string{"", databaseURL("sluice", addr)} {
		alone := l.machine.With(harness.Settings{"DATABASE_URL": databaseURL("sluice", addr), "SLUICE_DIRECT_DATABASE_URL": direct})
		if refusal := alone.Refused("serve"); !strings.Contains(refusal, "pooler") || !strings.Contains(refusal, "SLUICE_DIRECT_DATABASE_URL") {
			fail("a pooler in PostgreSQL's place is not named: %s", refusal)
		}
	}
	l.runFaults(addr, everyFault, 20_000)

	n := l.nodes[0]
	n.direct.cut() // which stops its jobs, while its requests go on
	n.AwaitStatus("/ready", http.StatusServiceUnavailable)
	n.direct.open()
	n.AwaitStatus("/ready", http.StatusOK)
}
