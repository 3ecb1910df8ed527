// Package jobs runs tenants' background work as River jobs.
//
// A module registers a [WorkFunc] for each kind of job, and calls [Runner.ScheduleTx]
// in its own transaction when a tenant will need it. That leaves a hint: the tenant,
// the kind and a due time. Every node turns due hints into River jobs, and a slow
// sweep visits every tenant in case a hint was never left, so an idle tenant
// costs nothing. A job holds a short, renewed [Lease] on its hint: if its node is
// killed, the lease runs out and another job takes over. Work that must never be done
// twice at once holds a Lease on a row of its own, and renews it in each commit.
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
	"github.com/riverqueue/river/rivertype"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/postgres"
)

// Never is what a job returns when it has nothing left to do.
const Never = time.Duration(math.MaxInt64)

// TimeSlice is how long a job may work before it returns and lets other tenants have a turn.
const TimeSlice = 3 * time.Second

const (
	dispatchInterval = 500 * time.Millisecond
	dispatchGap      = 50 * time.Millisecond // the least between two dispatches
	sweepInterval    = time.Minute
	leaseTime        = 6 * time.Second
	jobTimeout       = 3 * time.Minute // a job may wait for a slow outside service
	workersPerKind   = 8
	waitingWorkers   = 64
)

// WorkFunc does up to a [TimeSlice] of one tenant's work, and returns how soon it
// should run again. It must be safe to run at any time, and twice at once.
type WorkFunc func(ctx context.Context, scope *postgres.Scope) (again time.Duration, err error)

// Runner owns the River client.
type Runner struct {
	db      *postgres.DB
	client  *river.Client[pgx.Tx]
	workers *river.Workers
	kinds   []string
	logger  *slog.Logger

	queueWorkers map[string]int // by River queue
	sweptTo      uuid.UUID      // the sweep's cursor; its queue has one worker

	scheduled    sync.Map      // hintKey → time.Time, when the job is due
	wake         chan struct{} // asks for a dispatch before the next tick
	dispatching  sync.WaitGroup
	stopDispatch context.CancelFunc
}

// New returns a runner that can schedule at once, and works after [Runner.Start].
func New(database *postgres.DB, logger *slog.Logger) (*Runner, error) {
	r := &Runner{db: database, workers: river.NewWorkers(), logger: logger, queueWorkers: map[string]int{}, stopDispatch: func() {}}
	r.wake = make(chan struct{}, 1)
	r.sweptTo = uuid.New() // so that frequent restarts do not favour the same tenants
	river.AddWorker(r.workers, river.WorkFunc(r.sweep))

	var err error
	r.client, err = river.NewClient(riverpgxv5.New(database.Direct()), &river.Config{
		Schema:  postgres.RiverSchema,
		Logger:  slog.New(warningsOnly{logger.Handler()}),
		Workers: r.workers,
		Hooks:   []rivertype.Hook{river.HookInsertBeginFunc(dueAtOnce)},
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

// dueAtOnce takes the node's clock out of a job. River stamps a job by that clock and fetches it by PostgreSQL's, so a
// node that is ahead would insert jobs that outwait their leases. The hints say when work is due, and ids keep jobs in order.
func dueAtOnce(_ context.Context, job *rivertype.JobInsertParams) error {
	job.ScheduledAt = new(time.Unix(0, 0))
	return nil
}

// Register names a job. Call it before [Runner.Start].
func (r *Runner) Register(kind string, work WorkFunc) {
	r.kinds = append(r.kinds, kind)
	r.addWorker(kind, workersPerKind, func(ctx context.Context, hint jobArgs) error { return r.workHint(ctx, hint, work) })
}

// RegisterWaiting is Register for a job that may wait long for an outside service.
// It runs for many more tenants at once, so that the waiting ones hold up no other.
func (r *Runner) RegisterWaiting(kind string, work WorkFunc) {
	r.Register(kind, work)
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

// ScheduleTx has a job run for the tenant about delay after tx commits, unless it is due sooner.
// If it is running by then, it runs once more.
func (r *Runner) ScheduleTx(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, kind string, delay time.Duration) {
	postgres.Discard(tx, db.New(tx).WorkHintAdd(ctx, []db.WorkHintAddParams{{TenantID: tenantID, Kind: kind, DelaySeconds: delay.Seconds()}}))
	if delay <= 0 {
		tx.AfterCommit(r.dispatchSoon)
	}
}

// ScheduleAllTx has every kind of job look at a tenant, once tx commits.
func (r *Runner) ScheduleAllTx(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID) {
	for _, kind := range r.kinds {
		r.ScheduleTx(ctx, tx, tenantID, kind, 0)
	}
}

// Schedule is ScheduleTx for a hot path. It costs the caller no query, and is lost if the node dies before its next dispatch.
func (r *Runner) Schedule(tenantID uuid.UUID, kind string, delay time.Duration) {
	key, due := hintKey{tenantID, kind}, time.Now().Add(delay)
	if earlier, found := r.scheduled.LoadOrStore(key, due); found && due.Before(earlier.(time.Time)) {
		r.scheduled.Store(key, due)
	}
}

// insertTx inserts River jobs, each in the River queue of its kind.
func (r *Runner) insertTx(ctx context.Context, tx *postgres.Tx, all ...river.JobArgs) error {
	riverTx, err := tx.Pgx(ctx)
	if err != nil || len(all) == 0 {
		return err
	}
	params := make([]river.InsertManyParams, len(all))
	for i, args := range all {
		params[i] = river.InsertManyParams{Args: args, InsertOpts: &river.InsertOpts{Queue: args.Kind()}}
	}
	_, err = r.client.InsertManyTx(ctx, riverTx, params)
	return err
}

// warningsOnly drops River's routine progress lines.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
