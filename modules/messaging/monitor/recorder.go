package monitor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"sluice/modules/messaging/monitor/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

const (
	flushInterval = 5 * time.Second
	// sampleBudget is the time that one flush may spend looking at depths. The queues that it does not reach are first in the next.
	sampleBudget = flushInterval / 100
	// Hidden messages come back with no request, so their queue is looked at again, until the longest usual delay has passed.
	resampleGap  = 30 * time.Second
	resampleTime = 16 * time.Minute

	expireInterval = 10 * time.Minute
	expireBatch    = 10_000
)

// sampling says when a queue's depth should be looked at.
type sampling struct{ due, lastActive time.Time }

// Count adds to a queue's history. With no counts, it only says that the queue's depth has changed.
func (s *Service) Count(tenantID uuid.UUID, queueID int64, more queue.Counts) {
	key := queueKey{tenantID, queueID}
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.counted[key]
	s.counted[key] = queue.Counts{
		Sent: c.Sent + more.Sent, Received: c.Received + more.Received, Deleted: c.Deleted + more.Deleted, DeadLettered: c.DeadLettered + more.DeadLettered,
	}
}

// Run writes what is counted, and expires old history, until ctx ends. Call [Service.Flush] after that.
func (s *Service) Run(ctx context.Context) {
	flush, expire := time.NewTicker(flushInterval), time.NewTicker(expireInterval)
	defer flush.Stop()
	defer expire.Stop()
	for failing := false; ; {
		var err error
		select {
		case <-flush.C:
			err = s.Flush(ctx)
		case <-expire.C:
			err = s.expire(ctx)
		case <-ctx.Done():
			return
		}
		if err != nil && !failing && ctx.Err() == nil {
			s.config.Logger.WarnContext(ctx, "queues' history is kept in memory until it can be written", "error", err)
		}
		failing = err != nil
	}
}

// Flush writes everything counted so far. After an error nothing is lost: the next call goes on from there.
func (s *Service) Flush(ctx context.Context) error {
	s.flushing.Lock()
	defer s.flushing.Unlock()
	// A failed batch may have committed, so it is repeated as it was.
	if err := s.write(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	counted := s.counted
	s.counted = make(map[queueKey]queue.Counts, len(counted))
	s.mu.Unlock()

	depths := s.sample(ctx, counted)
	batch := &db.HistoryAddParams{Batch: uuid.New()}
	for key, c := range counted {
		depth, sampled := depths[key]
		if !sampled {
			depth.Visible = -1
		}
		batch.TenantIds, batch.QueueIds = append(batch.TenantIds, key.tenant), append(batch.QueueIds, key.queue)
		batch.Sent, batch.Received = append(batch.Sent, c.Sent), append(batch.Received, c.Received)
		batch.Deleted, batch.DeadLettered = append(batch.Deleted, c.Deleted), append(batch.DeadLettered, c.DeadLettered)
		batch.Visible, batch.OldestAges = append(batch.Visible, depth.Visible), append(batch.OldestAges, int64(depth.OldestAge.Seconds()))
	}
	if len(counted) > 0 {
		s.unwritten = batch
	}
	return s.write(ctx)
}

// sample looks at the queues that have waited longest for it. It adds them to counted, and removes those that are gone.
func (s *Service) sample(ctx context.Context, counted map[queueKey]queue.Counts) map[queueKey]queue.Depth {
	start := time.Now()
	for key := range counted {
		waiting := s.unsampled[key]
		if waiting.lastActive = start; waiting.due.IsZero() || waiting.due.After(start) {
			waiting.due = start
		}
		s.unsampled[key] = waiting
	}
	depths := map[queueKey]queue.Depth{}
	for _, key := range slices.SortedFunc(maps.Keys(s.unsampled), func(a, b queueKey) int { return s.unsampled[a].due.Compare(s.unsampled[b].due) }) {
		waiting := s.unsampled[key]
		if waiting.due.After(start) || len(depths) > 0 && time.Since(start) > sampleBudget {
			break
		}
		summary, err := s.config.Queues.Inspect(ctx, s.config.DB.Tenant(key.tenant), key.queue)
		delete(s.unsampled, key)
		switch {
		case errors.Is(err, queue.ErrNoQueue), postgres.IsSchemaGone(err):
			delete(counted, key)
			continue
		case err != nil: // to the back of the line, or one tenant's trouble would stop all others' samples
			s.unsampled[key] = sampling{time.Now(), waiting.lastActive}
			return depths
		case summary.InFlight+summary.Delayed > 0 && start.Sub(waiting.lastActive) < resampleTime:
			s.unsampled[key] = sampling{start.Add(resampleGap), waiting.lastActive}
		}
		if depths[key] = summary.Depth; counted[key] == (queue.Counts{}) {
			counted[key] = queue.Counts{}
		}
	}
	return depths
}

func (s *Service) write(ctx context.Context) error {
	b := s.unwritten
	if b == nil {
		return nil
	}
	err := s.config.DB.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		alarmed, err := db.New(tx).TotalsAdd(ctx, db.TotalsAddParams{
			Batch: b.Batch, TenantIds: b.TenantIds, QueueIds: b.QueueIds, Sent: b.Sent, Received: b.Received, Deleted: b.Deleted, DeadLettered: b.DeadLettered,
		})
		if err != nil {
			return err
		}
		for _, tenant := range alarmed {
			s.config.Jobs.ScheduleTx(ctx, tx, tenant, jobAlarms, 0)
		}
		return db.New(tx).HistoryAdd(ctx, *b)
	})
	if err == nil {
		s.unwritten = nil
	}
	return err
}

func (s *Service) expire(ctx context.Context) error {
	for {
		deleted, err := dbutil.Value(ctx, s.config.DB.Control().Write, func(ctx context.Context, tx *postgres.Tx) (int64, error) {
			return db.New(tx).HistoryExpire(ctx, expireBatch)
		})
		if err != nil || deleted < expireBatch {
			return err
		}
	}
}
