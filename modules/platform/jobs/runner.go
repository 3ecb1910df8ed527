// Package jobs runs tenants' background work as River jobs.
//
// A module registers a [Chore], and leaves a hint in its own transaction when a
// tenant will need it. Every node turns due hints into jobs, and a slow
// sweep visits every tenant in case a hint was never left, so an idle tenant
// costs nothing. A job holds a short, renewed lease on its hint: if its node is
// killed, the lease runs out and another job takes over.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"sync"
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
	dispatchInterval = 500 * time.Millisecond
	sweepInterval    = time.Minute
	leaseTime        = 6 * time.Second
	jobTimeout       = 3 * time.Minute // a chore may wait for a slow outside service
	workersPerKind   = 8
	waitingWorkers   = 64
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
	logger  *slog.Logger

	queueWorkers map[string]int // by River queue

	woken        sync.Map // wakeKey → time.Time, when the chore is due
	dispatching  sync.WaitGroup
	stopDispatch context.CancelFunc
}

// New returns a runner that can leave hints at once, and works after [Runner.Start].
func New(database *postgres.DB, logger *slog.Logger) (*Runner, error) {
	r := &Runner{db: database, workers: river.NewWorkers(), logger: logger, queueWorkers: map[string]int{}, stopDispatch: func() {}}
	river.AddWorker(r.workers, &sweeper{runner: r, cursor: uuid.New()})

	var err error
	r.client, err = river.NewClient(riverpgxv5.New(database.Direct()), &river.Config{
		Schema:  postgres.RiverSchema,
		Logger:  slog.New(warningsOnly{logger.Handler()}),
		Workers: r.workers,
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 1}},
		PeriodicJobs: []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(sweepInterval),
			func() (river.JobArgs, *river.InsertOpts) { return sweepArgs{}, nil }, nil)},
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

// Register names a chore. Call it before [Runner.Start].
func (r *Runner) Register(kind string, chore Chore) {
	r.kinds, r.queueWorkers[kind] = append(r.kinds, kind), workersPerKind
	river.AddWorkerArgs(r.workers, choreArgs{kind: kind}, &choreWorker{runner: r, kind: kind, chore: chore})
}

// RegisterWaiting is Register for a chore that may wait long for an outside service.
// It runs for many more tenants at once, so that the waiting ones hold up no other.
func (r *Runner) RegisterWaiting(kind string, chore Chore) {
	r.Register(kind, chore)
	r.queueWorkers[kind] = waitingWorkers
}

// Start begins to work jobs, until [Runner.Stop].
func (r *Runner) Start(ctx context.Context) error {
	// With a River queue for each kind, a slow kind holds up no other, and a node never takes a kind it lacks.
	for kind, workers := range r.queueWorkers {
		if err := r.client.Queues().Add(kind, river.QueueConfig{MaxWorkers: workers}); err != nil {
			return err
		}
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.client.Start(ctx); err != nil {
		return err
	}
	ctx, r.stopDispatch = context.WithCancel(ctx)
	r.dispatching.Go(func() { r.dispatchLoop(ctx) })
	return nil
}

// Stop waits briefly for running jobs, then cancels them. It is safe twice, and before Start.
func (r *Runner) Stop(ctx context.Context) error {
	r.stopDispatch()
	r.dispatching.Wait()
	return r.client.Stop(ctx)
}

// Hint asks, as part of tx, for a chore to run for the tenant in about wait, unless it is due sooner.
func (r *Runner) Hint(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, kind string, wait time.Duration) error {
	return db.New(tx).WorkHintLeave(ctx, db.WorkHintLeaveParams{TenantID: tenantID, Kind: kind, WaitSeconds: wait.Seconds()})
}

// Wake is Hint for a hot path, and for a chore that never asks to wait long. It
// takes no row lock, so the tenant's transactions do not queue up behind each
// other's commits: tx only makes sure that there is a hint, and this node's next
// dispatch renews it, in case a job that could not yet see tx has used it up.
func (r *Runner) Wake(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, kind string, wait time.Duration) {
	postgres.Discard(tx, db.New(tx).WorkHintEnsure(ctx, []db.WorkHintEnsureParams{{TenantID: tenantID, Kind: kind, WaitSeconds: wait.Seconds()}}))
	tx.AfterCommit(func() { r.Rouse(tenantID, kind, wait) })
}

// Rouse leaves a hint at this node's next dispatch. It costs the caller nothing, and is lost if the node dies first.
func (r *Runner) Rouse(tenantID uuid.UUID, kind string, wait time.Duration) {
	r.woken.LoadOrStore(wakeKey{tenantID, kind}, time.Now().Add(wait))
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
		params[i] = river.InsertManyParams{Args: args, InsertOpts: &river.InsertOpts{Queue: args.kind}}
	}
	_, err = r.client.InsertManyTx(ctx, riverTx, params)
	return err
}

// warningsOnly drops River's routine progress lines.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
