package queue

import (
	"context"
	"math"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

// takeHorizon is past any delay or visibility timeout.
const takeHorizon = (maxRetention + 1) * time.Second

// Tagged returns the queues that have the tag with this value.
func (s *Service) Tagged(ctx context.Context, conn db.DBTX, key, value string) ([]Ref, error) {
	rows, err := db.New(conn).QueueListTagged(ctx, key, value)
	refs := make([]Ref, len(rows))
	for i, row := range rows {
		refs[i] = Ref{Region: row.Region, Name: row.Name}
	}
	return refs, err
}

// SendTx sends messages as part of tx: they exist if and only if it commits. It
// returns an outcome for each, since a message that breaks the queue's rules is
// refused alone. The caller cannot know the queue's kind, so it gives every
// message a group and a deduplication id, and a standard queue ignores both.
// Like [Service.TakeTx] it is for Sluice itself: whoever set the queue's tag was the one asked.
func (s *Service) SendTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ref Ref, messages []Outgoing) ([]error, error) {
	stored, err := loadQueue(ctx, scope, tx, ref)
	if err != nil {
		return nil, err
	}
	q := stored.queue
	outcomes, valid := make([]error, len(messages)), []*engine.Message{}
	for i, message := range messages {
		if !q.FIFO {
			message.GroupID, message.DeduplicationID = nil, nil
		}
		var e *envelope
		if e, outcomes[i] = s.wrap(ctx, tx, q, message); e != nil {
			valid = append(valid, &e.Message)
		} else if isFailure(outcomes[i]) {
			return nil, outcomes[i]
		}
	}
	defer engine.Borrow(tx)()
	return outcomes, s.storeTx(ctx, tx, shipment{q, valid})
}

// shipment is messages for one queue.
type shipment struct {
	queue    *queue
	messages []*engine.Message
}

// storeTx stores messages as part of a transaction that is not the engine's. The shipments are in the order of [engine.CompareQueues].
func (s *Service) storeTx(ctx context.Context, tx *postgres.Tx, shipments ...shipment) error {
	var insert engine.Insert
	for _, sent := range shipments {
		q := sent.queue
		if len(sent.messages) == 0 {
			continue
		}
		if tx.Use(q.Scope); becomesGrouped(q, sent.messages) {
			if err := s.markGrouped(ctx, tx, q); err != nil {
				return err
			}
		}
		s.scheduleWatchersTx(ctx, tx, q.Scope, q.tags)
		tx.AfterCommit(func() {
			s.engine.Notify(&q.Queue)
			s.countSent(q, sent.messages)
		})
		insert.Add(&q.Queue, sent.messages)
	}
	return s.engine.InsertTx(ctx, tx, insert)
}

// TakeTx removes up to most of the oldest visible messages as part of tx, FIFO
// groups in order. It also says how soon another call may find more: [jobs.Never] if the queue is empty.
func (s *Service) TakeTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ref Ref, most int32) ([]Message, time.Duration, error) {
	stored, err := loadQueue(ctx, scope, tx, ref)
	if err != nil {
		return nil, 0, err
	}
	q := stored.queue
	if q.Paused {
		return nil, jobs.Never, nil
	}
	defer engine.Borrow(tx)()
	locked, err := engine.LockOldestTx(ctx, tx, &q.Queue, most, math.MaxInt64)
	if err != nil {
		return nil, 0, err
	}
	messages := make([]Message, len(locked.Rows))
	for i := range locked.Rows {
		if messages[i], err = s.unwrap(scope, &locked.Rows[i]); err != nil {
			return nil, 0, err
		}
		messages[i].Lineage = headersOf(messages[i].Lineage)
	}
	locked.DeleteTx(ctx, tx, len(messages))
	if taken := int64(len(messages)); taken > 0 {
		tx.AfterCommit(func() { s.count(q, Counts{Received: taken, Deleted: taken}) })
	}
	if locked.More && len(messages) > 0 {
		return messages, 0, nil
	}
	due, err := engine.NextDueTx(ctx, tx, &q.Queue, takeHorizon)
	if due == takeHorizon {
		due = jobs.Never
	}
	return messages, max(due, time.Second), err // a message that is due now is someone else's
}
