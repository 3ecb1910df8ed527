package queue

import (
	"context"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// Due is a queue that holds messages.
type Due struct {
	Identity
	// In is the time until one can be received. It is not positive if one can be now.
	In time.Duration
}

// ListDue returns the queues that have the tag and hold messages, but for those that are paused or have one of the ids.
func (s *Service) ListDue(ctx context.Context, scope *postgres.Scope, tag string, except []int64) (due []Due, err error) {
	err = engine.Transact(ctx, scope, func(ctx context.Context, tx *postgres.Tx) error {
		postgres.Then(tx, db.New(tx).QueueListDue(ctx, one(db.QueueListDueParams{Key: tag, Skipped: dbutil.NotNil(except)})), func(rows []db.QueueListDueRow) {
			due = make([]Due, len(rows))
			for i, row := range rows {
				due[i] = Due{Identity{Ref{Region: row.Region, Name: row.Name}, row.Id}, dbutil.Duration(row.Seconds)}
			}
		})
		return nil
	})
	return due, err
}

// Consumer takes one queue's messages for Sluice itself: whoever set the queue's tag was the one asked.
// It is the queue as it was when it was opened, so open it anew for each use.
type Consumer struct {
	service *Service
	queue   *queue
}

// Consumer opens a queue, from memory if it is in use.
func (s *Service) Consumer(ctx context.Context, scope *postgres.Scope, id Identity) (Consumer, error) {
	q, err := s.lookup(ctx, scope, id.Ref)
	if err == nil && q.ID != id.ID {
		err = ErrNoQueue
	}
	return Consumer{s, q}, err
}

// Tag returns one of the queue's tags that start with "sluice:".
func (c Consumer) Tag(key string) string { return c.queue.tags[key] }

// ARN returns the queue's.
func (c Consumer) ARN() string { return c.queue.arn }

// VisibilityTimeout returns the queue's.
func (c Consumer) VisibilityTimeout() time.Duration {
	return time.Duration(c.queue.visibility) * time.Second
}

// Receive waits for up to most messages, no two of one FIFO group, and hides them for a while.
func (c Consumer) Receive(ctx context.Context, most int, hide, wait time.Duration) ([]Message, error) {
	rows, err := c.service.engine.Receive(ctx, &c.queue.Queue, &engine.Receive{Max: most, Timeout: int32(hide.Seconds()), Wait: wait, Heads: true})
	if err != nil {
		return nil, err
	}
	c.service.countReceived(c.queue, rows)
	return c.service.deliveries(ctx, c.queue, rows), nil
}

// Delete deletes a received message.
func (c Consumer) Delete(ctx context.Context, m *Message) error {
	return c.settle(ctx, m, engine.Delete, 0)
}

// Hide has a received message come back so long from now.
func (c Consumer) Hide(ctx context.Context, m *Message, hide time.Duration) error {
	return c.settle(ctx, m, engine.ChangeVisibility, hide)
}

// Release puts a message back as if it had not been received.
func (c Consumer) Release(ctx context.Context, m *Message) error {
	return c.settle(ctx, m, engine.Release, 0)
}

func (c Consumer) settle(ctx context.Context, m *Message, action engine.Action, hide time.Duration) error {
	receipt, err := c.service.receipts.verify(c.queue, m.ReceiptHandle)
	if err != nil {
		return err
	}
	return c.service.writeSettlements(ctx, c.queue, &engine.Write{Settlements: one(&engine.Settlement{Receipt: receipt, Action: action, Timeout: int32(hide.Seconds())})})
}
