package jobs

import (
	"context"
	"sync"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	hintsPerDispatch = 500
	tenantsPerSweep  = 20
)

type dispatchArgs struct{}

func (dispatchArgs) Kind() string { return "dispatch" }

// dispatch leases the hints that are due, and enqueues a job for each.
func (r *Runner) dispatch(ctx context.Context, _ *river.Job[dispatchArgs]) error {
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
