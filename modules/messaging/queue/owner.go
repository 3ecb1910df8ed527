package queue

import (
	"context"
	"time"

	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/postgres"
)

// owner does for the engine what takes more than a queue's messages.
type owner struct {
	service *Service
	queue   *queue
}

func (o owner) Reload(ctx context.Context) (*engine.Queue, error) {
	current, err := o.service.lookup(ctx, o.queue.Scope, o.queue.Ref)
	if err != nil {
		return nil, err
	} else if current.ID != o.queue.ID {
		return nil, ErrNoQueue
	}
	return &current.Queue, nil
}

func (o owner) DeadLetter(ctx context.Context, exhausted []engine.Candidate) error {
	return o.service.deadLetter(ctx, o.queue, exhausted)
}

func (o owner) MarkGrouped(ctx context.Context) error {
	return o.queue.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return o.service.markGrouped(ctx, tx, o.queue) })
}

func (o owner) ScheduleCleanup(after time.Duration) {
	o.service.jobs.Schedule(o.queue.Scope.ID(), jobReclaim, after)
}

func (s *Service) count(q *queue, counts Counts) { s.OnActivity(q.Scope.ID(), q.ID, counts) }

// announce tells a queue's waiting polls, on every node, and the job that watches it, to look again.
func (s *Service) announce(q *queue) {
	s.engine.Notify(&q.Queue)
	s.scheduleWatchers(q)
}
