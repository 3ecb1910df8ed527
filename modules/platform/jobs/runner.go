// Package jobs runs tenants' background work as River jobs.
//
// A module registers a [Chore], and leaves a hint in its own transaction when a
// tenant will need it. A periodic job turns due hints into jobs, and a slow
// sweep visits every tenant in case a hint was never left, so an idle tenant
// costs nothing. A job holds a short lease on its hint: if its node is killed,
// the lease runs out and another job takes over.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/postgres"
)

// Never is what a chore returns when it has nothing left to do.
const Never = time.Duration(math.MaxInt64)

// Slice is how long a chore may work before it returns and lets other tenants have a turn.
const Slice = 3 * time.Second

const (
	dispatchInterval = 5 * time.Second
	sweepInterval    = time.Minute
	leaseTime        = 15 * time.Second
	jobTimeout       = 30 * time.Second
	workers          = 4
)

// Chore does up to a [Slice] of one tenant's work, and returns how soon it
// should run again. It must be safe to run at any time, and twice at once.
type Chore func(ctx context.Context, scope *postgres.Scope) (again time.Duration, err error)

// Runner owns the River client.
type Runner struct {
	db      *postgres.DB
	client  *river.Client[pgx.Tx]
	workers *river.Workers
	kinds   []string
}

// New returns a runner that can leave hints at once, and works after [Runner.Start].
func New(database *postgres.DB, logger *slog.Logger) (*Runner, error) {
	r := &Runner{db: database, workers: river.NewWorkers()}
	river.AddWorker(r.workers, river.WorkFunc(r.dispatch))
	river.AddWorker(r.workers, &sweeper{runner: r, cursor: uuid.New()})

	var err error
	r.client, err = river.NewClient(riverpgxv5.New(database.Direct()), &river.Config{
		Schema:  postgres.RiverSchema,
		Logger:  slog.New(warningsOnly{logger.Handler()}),
		Workers: r.workers,
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}},
		PeriodicJobs: []*river.PeriodicJob{
			periodic(dispatchInterval, dispatchArgs{}, true),
			periodic(sweepInterval, sweepArgs{}, false),
		},
		MaxAttempts:                 1, // the hint's lease does the retrying
		FetchCooldown:               10 * time.Millisecond,
		JobTimeout:                  jobTimeout,
		RescueStuckJobsAfter:        2 * jobTimeout,
		SoftStopTimeout:             time.Second,
		CompletedJobRetentionPeriod: 10 * time.Minute,
		DiscardedJobRetentionPeriod: 24 * time.Hour,
	})
	if err != nil {
		return nil, fmt.Errorf("set up River: %w", err)
	}
	return r, nil
}

func periodic(interval time.Duration, args river.JobArgs, onStart bool) *river.PeriodicJob {
	return river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return args, nil },
		&river.PeriodicJobOpts{RunOnStart: onStart})
}

// Register names a chore. Call it before [Runner.Start].
func (r *Runner) Register(kind string, chore Chore) {
	r.kinds = append(r.kinds, kind)
	river.AddWorkerArgs(r.workers, choreArgs{kind: kind}, &choreWorker{runner: r, kind: kind, chore: chore})
}

// Start begins to work jobs, until [Runner.Stop].
func (r *Runner) Start(ctx context.Context) error {
	return r.client.Start(context.WithoutCancel(ctx))
}

// Stop waits briefly for running jobs, then cancels them. It is safe twice, and before Start.
func (r *Runner) Stop(ctx context.Context) error { return r.client.Stop(ctx) }

// Hint asks, as part of tx, for a chore to run for the tenant in about wait, unless it is due sooner.
func (r *Runner) Hint(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, kind string, wait time.Duration) error {
	return db.New(tx).WorkHintLeave(ctx, db.WorkHintLeaveParams{TenantID: tenantID, Kind: kind, WaitSeconds: wait.Seconds()})
}

// Now starts a chore for the tenant as soon as tx commits.
func (r *Runner) Now(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, kind string) error {
	lease := uuid.New()
	err := db.New(tx).WorkHintSeize(ctx, db.WorkHintSeizeParams{
		TenantID: tenantID, Kind: kind, Lease: lease, LeaseSeconds: leaseTime.Seconds(),
	})
	if err != nil {
		return err
	}
	return r.enqueue(ctx, tx, []choreArgs{{kind: kind, Tenant: tenantID, Lease: lease}})
}

func (r *Runner) enqueue(ctx context.Context, tx *postgres.Tx, chores []choreArgs) error {
	riverTx, err := tx.Pgx(ctx)
	if err != nil {
		return err
	}
	params := make([]river.InsertManyParams, len(chores))
	for i, args := range chores {
		params[i].Args = args
	}
	_, err = r.client.InsertManyTx(ctx, riverTx, params)
	return err
}

// warningsOnly drops River's routine progress lines.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
