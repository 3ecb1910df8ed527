// Package monitor keeps queues' history, and raises their alarms.
//
// A node counts in memory what happens to messages, and writes all tenants' counts every few seconds, with a
// look at the depth of the queues that were busy (recorder.go). A queue that nobody uses gets no write and no
// look: history.go fills in its quiet minutes. Each write schedules the check of those queues' alarms (check.go).
package monitor

import (
	"context"
	"log/slog"
	"sync"

	"github.com/google/uuid"

	"sluice/modules/messaging/monitor/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// Config holds what a Service depends on.
type Config struct {
	DB      *postgres.DB
	Queues  *queue.Service
	Jobs    *jobs.Runner // not yet started: New registers a job
	Keyring *secrets.Keyring
	Sender  *notify.Sender
	Logger  *slog.Logger
}

// Service is safe for concurrent use.
type Service struct {
	config Config

	mu      sync.Mutex
	counted map[queueKey]queue.Counts // since the last write

	flushing  sync.Mutex // guards the two below
	unsampled map[queueKey]sampling
	unwritten *db.HistoryAddParams // a batch that is not known to be committed
}

type queueKey struct {
	tenant uuid.UUID
	queue  int64
}

// New returns a service that counts at once, and writes during [Service.Run].
func New(config Config) *Service {
	s := &Service{config: config, counted: map[queueKey]queue.Counts{}, unsampled: map[queueKey]sampling{}}
	config.Queues.OnActivity = s.Count
	config.Queues.OnDelete.Add(func(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, q queue.Identity) error {
		return db.New(tx).TotalsDelete(ctx, scope.ID(), q.ID)
	})
	config.Jobs.RegisterWaiting(jobAlarms, s.checkAlarms)
	return s
}
