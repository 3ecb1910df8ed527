package jobs

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	hintsPerDispatch = 500
	tenantsPerSweep  = 20
)

type wakeKey struct {
	tenant uuid.UUID
	kind   string
}

// dispatchLoop runs on every node. As a periodic job it would pause whenever River's leader is killed.
func (r *Runner) dispatchLoop(ctx context.Context) {
	ticker := time.NewTicker(dispatchInterval)
	defer ticker.Stop()
	for failing := false; ; {
		err := r.RenewWoken(ctx)
		if err == nil {
			err = r.dispatch(ctx)
		}
		if err != nil && !failing && ctx.Err() == nil {
			r.logger.WarnContext(ctx, "cannot dispatch background work; retrying", "error", err)
		}
		failing = err != nil
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// RenewWoken leaves the hints that [Runner.Wake] has promised.
// A runner that was never started must call it itself.
func (r *Runner) RenewWoken(ctx context.Context) error {
	for key, due := range r.woken.Range {
		r.woken.Delete(key)
		woken := key.(wakeKey)
		err := r.db.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			return r.Hint(ctx, tx, woken.tenant, woken.kind, time.Until(due.(time.Time)))
		})
		if err != nil {
			r.woken.Store(key, due)
			return err
		}
	}
	return nil
}

// dispatch leases the hints that are due, and enqueues a job for each.
func (r *Runner) dispatch(ctx context.Context) error {
	return r.db.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		lease := uuid.New()
		due, err := db.New(tx).WorkHintLeaseDue(ctx, db.WorkHintLeaseDueParams{
			Kinds: r.kinds, MaxHints: hintsPerDispatch, Lease: lease, LeaseSeconds: leaseTime.Seconds(),
		})
		if err != nil || len(due) == 0 {
			return err
		}
		chores := make([]choreArgs, len(due))
		for i, hint := range due {
			chores[i] = choreArgs{kind: hint.Kind, Tenant: hint.TenantID, Lease: lease}
		}
		return r.enqueue(ctx, tx, chores)
	})
}

type sweepArgs struct{}

func (sweepArgs) Kind() string { return "sweep" }

// sweeper leaves every kind of hint for a few tenants at a time. Its cursor
// starts at random, so that frequent restarts do not favour the same tenants.
type sweeper struct {
	river.WorkerDefaults[sweepArgs]

	runner *Runner
	mu     sync.Mutex
	cursor uuid.UUID
}

func (s *sweeper) Work(ctx context.Context, _ *river.Job[sweepArgs]) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	tenants, err := s.runner.db.TenantsAfter(ctx, s.cursor, tenantsPerSweep)
	if err != nil {
		return err
	}
	s.cursor = uuid.Nil
	if len(tenants) == tenantsPerSweep {
		s.cursor = tenants[len(tenants)-1]
	}
	return s.runner.db.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		for _, tenant := range tenants {
			for _, kind := range s.runner.kinds {
				if err := s.runner.Hint(ctx, tx, tenant, kind, 0); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
