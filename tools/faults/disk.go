package main

import (
	"errors"
	"net/http"
	"os"
	"syscall"
	"time"
)

// disk keeps PostgreSQL on a small file system of its own, and fills that twice: until
// tables cannot grow, and until the write-ahead log cannot, which stops PostgreSQL.
func disk(l *lab) {
	l.mountDisk()
	l.database = l.newCluster("disk/primary")
	l.startNodes("")
	w := l.startWorkload(l.newTenant())

	for round, what := range []string{"tables", "log"} {
		w.awaitSends(w.history.acknowledgedSends() + 3000)
		ballast := l.path("disk/ballast")
		fill(ballast)
		before := w.history.acknowledgedSends()
		for start := time.Now(); time.Since(start) < 10*time.Second; l.sleep(200 * time.Millisecond) {
			if round == 1 {
				_ = l.database.try(`SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()`, nil) // fails once there is no room
			}
		}
		for _, n := range l.nodes {
			if live, ready := n.Status("/healthz"), n.Status("/ready"); live != http.StatusOK || ready != http.StatusServiceUnavailable {
				fail("node %s answers /healthz with %d, and /ready with %d", n.name, live, ready)
			}
		}
		note("no room for the %s for 10 s: %d sends acknowledged, PostgreSQL running: %t", what, w.history.acknowledgedSends()-before, l.database.postmaster.Alive())

		check(os.Remove(ballast))
		l.database.start()
		w.faults["full disk"]++
		w.awaitResume()
	}
	w.awaitSends(w.history.acknowledgedSends() + 3000)
	w.conclude()
}

func (l *lab) mountDisk() {
	mount := l.path("disk")
	check(os.Mkdir(mount, 0o700))
	if err := syscall.Mount("tmpfs", mount, "tmpfs", 0, "size=256m,mode=755"); err != nil {
		fail("mount a tmpfs, which takes root: %w", err)
	}
	l.Cleanup(func() { _ = syscall.Unmount(mount, syscall.MNT_DETACH) }) // removing the folder reports a failure
}

func fill(path string) {
	file := must(os.Create(path))
	defer file.Close()
	for block := make([]byte, 1<<20); ; {
		if _, err := file.Write(block); errors.Is(err, syscall.ENOSPC) {
			return
		} else if err != nil {
			fail("%w", err)
		}
	}
}
