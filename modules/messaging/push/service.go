// Package push makes Sluice the consumer of queues tagged sluice:push: it posts each message to the tag's URL.
//
// A send to such a queue schedules a job, which starts a pusher (pusher.go) for each queue that has messages
// and no pusher on any node. A pusher holds its queue's lease, so the queue's concurrency is kept across nodes
// and an endpoint holds up no other queue. It ends once its queue has been idle for a while. A message is
// deleted only after its endpoint has taken it, so a killed node may repeat a push and never loses one.
package push

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/billing"
	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/messaging/push/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

const (
	jobPush = "queue_push"
	// recheck is how often the job makes sure that a queue's pusher still has its lease.
	recheck = 2 * time.Second
	// stopGrace is how long the calls under way may take once the node is stopping.
	stopGrace = 3 * time.Second
)

// Config holds what a Service depends on.
type Config struct {
	Queues  *queue.Service
	Jobs    *jobs.Runner // not yet started: New registers a job
	Keyring *secrets.Keyring
	Guard   *outbound.Guard
	Meter   *billing.Meter
	Limits  *limits.Service
	Logger  *slog.Logger
}

// Service pushes every tenant's queues.
type Service struct {
	config  Config
	client  *http.Client
	running sync.WaitGroup
	budget  budget
	// taking ends when no more messages should be taken, and calling when the calls under way must give up.
	taking, calling         context.Context
	stopTaking, stopCalling context.CancelFunc
}

// New returns a service that pushes once its jobs run.
func New(config Config) *Service {
	s := &Service{config: config, client: outbound.New(outbound.Config{
		Guard: config.Guard, Attempts: 1, NoRedirects: true, RequestTimeout: longestCall,
		// Each message backs off by itself. An open breaker would use up its receives with no call made.
		BreakerMinCalls: math.MaxInt32,
	})}
	s.budget.byTenant = map[uuid.UUID]int{}
	s.taking, s.stopTaking = context.WithCancel(context.Background())
	s.calling, s.stopCalling = context.WithCancel(context.Background())
	config.Jobs.Register(jobPush, s.startDue)
	config.Queues.Watch(queue.TagPush, "", jobPush)
	return s
}

// Drain has the pushers take no more messages.
func (s *Service) Drain() { s.stopTaking() }

// Close gives the calls under way a moment to finish, and puts the others' messages back. The jobs must have stopped.
func (s *Service) Close() {
	s.stopTaking()
	defer s.stopCalling()
	defer time.AfterFunc(stopGrace, s.stopCalling).Stop()
	s.running.Wait()
	s.client.CloseIdleConnections()
}

// startDue is the job.
func (s *Service) startDue(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	leased, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]int64, error) {
		return db.New(conn).PushListLeased(ctx)
	})
	if err != nil {
		return 0, err
	}
	all, err := s.config.Queues.ListDue(ctx, scope, queue.TagPush, leased)
	again := jobs.Never
	if len(leased) > 0 {
		again = recheck
	}
	for _, due := range all {
		if again = min(again, max(due.In-recheck, recheck)); due.In <= recheck && s.taking.Err() == nil {
			s.running.Go(func() { s.push(scope, due.Identity) })
		}
	}
	return again, err
}

func (s *Service) push(scope *postgres.Scope, id queue.Identity) {
	err := newPusher(s, scope, id).hold(s.taking)
	expected := slices.ContainsFunc([]error{jobs.ErrLeaseNotHeld, queue.ErrNoQueue, identity.ErrSuspended}, func(usual error) bool { return errors.Is(err, usual) })
	if err != nil && s.taking.Err() == nil && !expected && !postgres.IsSchemaGone(err) {
		s.config.Logger.Warn("a queue's push has stopped, and will start again", "tenant", scope.ID(), "error", err)
	}
}
