package queue

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

const maxMessagesPerReceive = 10

// Receive takes messages and hides them. A long poll returns as soon as there
// is one. If ctx ends first, whatever was taken for it is put back, unless the
// caller has an operation id with which to ask again.
func (s *Service) Receive(ctx context.Context, c *identity.Caller, ref Ref, options ReceiveOptions) ([]Message, error) {
	return onMessages(ctx, s, c, ActionReceive, ref, func(q *queue, record recorder) ([]Message, error) {
		r, err := newReceive(q, options)
		if err != nil {
			return nil, err
		}
		if record != nil {
			r.Record = func(rows []*engine.Row) operation.Record { return record(s.deliveries(ctx, q, rows)) }
		}
		rows, err := s.engine.Receive(ctx, &q.Queue, r)
		switch {
		case err != nil:
			return nil, err
		case record == nil && r.Wait > 0 && len(rows) > 0: // the policy may have changed during the wait
			if _, err := s.open(ctx, c, ActionReceive, ref); isDenied(err) || errors.Is(err, ErrNoQueue) {
				s.engine.Release(ctx, &q.Queue, rows)
				return nil, err
			}
		case record != nil && ctx.Err() == nil && len(rows) == 0: // a repeat must find nothing too
			return nil, q.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
				s.operations.InsertTx(ctx, tx, r.Record(nil))
				return nil
			})
		}
		s.countReceived(q, rows)
		return s.deliveries(ctx, q, rows), nil
	})
}

// countReceived leaves a queue that is only polled idle.
func (s *Service) countReceived(q *queue, rows []*engine.Row) {
	if len(rows) > 0 {
		s.count(q, Counts{Received: int64(len(rows))})
	}
}

// deliveries opens claimed rows, and gives each a receipt handle.
func (s *Service) deliveries(ctx context.Context, q *queue, rows []*engine.Row) []Message {
	messages := make([]Message, 0, len(rows))
	for _, row := range rows {
		message, err := s.unwrap(q.Scope, row)
		if err != nil {
			// It stays hidden and counted, so it blocks nothing and a redrive policy will take it away.
			s.logger.ErrorContext(ctx, "skipped an unreadable message", "tenant", q.Scope.ID(), "error", err)
			continue
		}
		message.ReceiptHandle, message.SenderID = s.receipts.sign(q, engine.ReceiptOf(row)), q.Account
		if strings.Contains(string(message.Lineage), lineageSender) {
			message.SenderID = cmp.Or(message.Lineage.Values()[lineageSender], q.Account)
		}
		messages = append(messages, message)
	}
	return messages
}

func newReceive(q *queue, options ReceiveOptions) (*engine.Receive, error) {
	most, err := inRange("MaxNumberOfMessages", options.MaxMessages, 1, maxMessagesPerReceive, 1)
	if err != nil {
		return nil, err
	}
	timeout, err := inRange("VisibilityTimeout", options.VisibilityTimeout, 0, maxVisibility, q.visibility)
	if err != nil {
		return nil, err
	}
	wait, err := inRange("WaitTimeSeconds", options.WaitSeconds, 0, maxWait, q.wait)
	if err != nil {
		return nil, err
	}
	r := &engine.Receive{Max: int(most), Timeout: timeout, Wait: time.Duration(wait) * time.Second}
	if q.FIFO {
		r.AttemptID, err = OptionalID("ReceiveRequestAttemptId", options.AttemptID)
	}
	return r, err
}
