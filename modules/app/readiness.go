package app

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sluice/modules/platform/postgres"
)

const (
	// probeTimeout makes a database that hangs count as one that is away.
	probeTimeout = 2 * time.Second
	// probeGap bounds what anyone can make the database do by asking /ready.
	probeGap = 250 * time.Millisecond
)

// readiness knows whether the node can do its work.
type readiness struct {
	database *Database

	mu      sync.Mutex
	checked time.Time
	found   string
}

func (a *App) newReadiness() *readiness {
	r := &readiness{database: a.Database}
	gauge := func(name, help string, value func() float64) {
		a.metrics.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value))
	}
	gauge("sluice_ready", "1 while this node can do its work, as /ready tells.", func() float64 {
		if r.problem() != "" {
			return 0
		}
		return 1
	})
	if server := a.Database.embedded; server != nil {
		gauge("sluice_disk_room_bytes", "What the embedded database's disk can take before new data is refused.", func() float64 { return float64(server.DiskRoom()) })
	}
	return r
}

// problem is "" if there is none. Those who ask during a check share its result.
func (r *readiness) problem() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checked) < probeGap {
		return r.found
	}
	found, cause := r.check()
	if found != "" && found != r.found {
		r.database.logger.Warn("this node is not ready", "problem", found, "error", cause)
	}
	r.checked, r.found = time.Now(), found
	return found
}

func (r *readiness) check() (problem string, cause error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	switch problem, cause := r.database.Probe(ctx); {
	case problem != "":
		return problem, cause
	case r.database.diskFull():
		return postgres.ProblemDiskFull, nil
	case r.database.embedded != nil && r.database.embedded.Outdated():
		return "database programs replaced", nil
	}
	if r.database.Config.DirectDatabaseURL != "" { // which the jobs and the notifications take
		if err := r.database.Direct().Ping(ctx); err != nil {
			return "database unreachable past the pooler", err
		}
	}
	return "", nil
}

// diskFull is known only of the embedded database.
func (d *Database) diskFull() bool { return d.embedded != nil && d.embedded.DiskFull() }
