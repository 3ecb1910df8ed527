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
	again, err := w.chore(ctx, w.runner.db.Tenant(job.Args.Tenant))
	switch {
	case postgres.IsSchemaGone(err):
		again = Never
	case err != nil:
		return err
	case again < dispatchInterval:
		return river.JobSnooze(max(again, 0))
	}
	return w.release(ctx, job.Args, again)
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
