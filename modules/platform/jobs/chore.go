package jobs

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/postgres"
)

type choreArgs struct {
	kind string

	Tenant uuid.UUID `json:"tenant"`
	Lease  uuid.UUID `json:"lease"`
}

func (a choreArgs) Kind() string { return a.kind }

type choreWorker struct {
	river.WorkerDefaults[choreArgs]

	runner *Runner
	kind   string
	chore  Chore
}

func (w *choreWorker) Work(ctx context.Context, job *river.Job[choreArgs]) error {
	held, err := w.renew(ctx, job.Args)
	if err != nil || !held {
		return err
	}
	again, err := w.run(ctx, job.Args)
	switch {
	case postgres.IsSchemaGone(err):
		again = Never
	case err != nil:
		return err
	case again <= 0: // to the back of the line, behind the other tenants
		return w.runner.db.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			return w.runner.enqueue(ctx, tx, []choreArgs{{kind: w.kind, Tenant: job.Args.Tenant, Lease: job.Args.Lease}})
		})
	}
	return w.release(ctx, job.Args, again)
}

// run does the chore, and renews the lease meanwhile.
func (w *choreWorker) run(ctx context.Context, args choreArgs) (time.Duration, error) {
	defer Heartbeat(ctx, leaseTime/3, func(ctx context.Context) {
		_, _ = w.renew(ctx, args) // at worst the chore runs twice at once, which it must allow
	})()
	return w.chore(ctx, w.runner.db.Tenant(args.Tenant))
}

// Heartbeat calls beat at each interval until stop, which waits for a call under way.
func Heartbeat(ctx context.Context, interval time.Duration, beat func(context.Context)) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(interval):
				beat(ctx)
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// renew extends the job's lease, unless a newer job has taken it.
func (w *choreWorker) renew(ctx context.Context, args choreArgs) (held bool, err error) {
	err = w.runner.db.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		renewed, err := db.New(tx).WorkHintRenew(ctx, db.WorkHintRenewParams{
			TenantID: args.Tenant, Kind: w.kind, Lease: args.Lease, LeaseSeconds: leaseTime.Seconds(),
		})
		held = renewed > 0
		return err
	})
	return held, err
}

func (w *choreWorker) release(ctx context.Context, args choreArgs, again time.Duration) error {
	params := db.WorkHintReleaseParams{TenantID: args.Tenant, Kind: w.kind, Lease: args.Lease}
	if again != Never {
		params.WaitSeconds = new(again.Seconds())
	}
	return w.runner.db.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).WorkHintRelease(ctx, params); err != nil {
			return err
		}
		return db.New(tx).WorkHintDeleteIdle(ctx, args.Tenant, w.kind)
	})
}
