package queue

import (
	"context"
	"slices"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// Send stores a message. It returns once the message is committed.
func (s *Service) Send(ctx context.Context, c *identity.Caller, ref Ref, message Outgoing) (Sent, error) {
	return onMessages(ctx, s, c, ActionSend, ref, func(q *queue, record recorder) (Sent, error) {
		e, err := s.wrap(ctx, nil, q, message.from(c.Tenant, q))
		if err != nil {
			return Sent{}, err
		}
		if err := s.store(ctx, q, one(&e.Message), record.of(func() any { return e.answer() })); err != nil {
			return Sent{}, err
		}
		return e.answer(), nil
	})
}

// lineageSender holds the account of a sender that is not the queue's owner.
const lineageSender = ownTagPrefix + "sender"

func (m Outgoing) from(sender *identity.Tenant, q *queue) Outgoing {
	if sender.AccountID != q.Account {
		values := m.Lineage.Values()
		values[lineageSender] = sender.AccountID
		m.Lineage = lineage.New(values)
	}
	return m
}

// sendOutcome is a [SendResult] that can be stored.
type sendOutcome struct {
	Sent    *Sent   `json:"sent,omitempty"`
	Refusal refusal `json:"refusal,omitempty"`
}

// SendBatch stores, in order and in one commit, those of the messages that are valid.
func (s *Service) SendBatch(ctx context.Context, c *identity.Caller, ref Ref, messages []Outgoing) ([]SendResult, error) {
	outcomes, err := onMessages(ctx, s, c, ActionSend, ref, func(q *queue, record recorder) ([]sendOutcome, error) {
		if err := checkBatch(q, messages); err != nil {
			return nil, err
		}
		outcomes, envelopes := make([]sendOutcome, len(messages)), make([]*envelope, len(messages))
		valid := make([]*engine.Message, 0, len(messages))
		for i, message := range messages {
			if message.Size() > q.maxSize { // AWS words this differently for an entry
				outcomes[i].Refusal = asRefusal(invalidParameter(
					"One or more parameters cannot be validated. Reason: Message must be shorter than %d bytes.", q.maxSize))
			} else if e, err := s.wrap(ctx, nil, q, message.from(c.Tenant, q)); isFailure(err) {
				return nil, err
			} else if err != nil {
				outcomes[i].Refusal = asRefusal(err)
			} else {
				envelopes[i], valid = e, append(valid, &e.Message)
			}
		}
		complete := func() []sendOutcome {
			for i, e := range envelopes {
				if e != nil {
					outcomes[i].Sent = new(e.answer())
				}
			}
			return outcomes
		}
		err := s.store(ctx, q, valid, record.of(func() any { return complete() }))
		return complete(), err
	})
	if err != nil {
		return nil, err
	}
	results := make([]SendResult, len(outcomes))
	for i, outcome := range outcomes {
		results[i] = SendResult{Sent: orZero(outcome.Sent), Err: asError(outcome.Refusal)}
	}
	return results, nil
}

// checkBatch finds the faults that fail a whole batch.
func checkBatch(q *queue, messages []Outgoing) error {
	size := 0
	for _, message := range messages {
		size += message.Size()
		switch {
		case q.FIFO && message.GroupID == nil:
			return invalidParameter("The request must contain the parameter MessageGroupId.")
		case q.FIFO && message.DeduplicationID == nil && !q.contentDedup:
			return errNoDeduplicationID
		}
	}
	if size > maxMessageSize {
		return fault.New(fault.TooLarge, CodeBatchRequestTooLong, "Batch requests cannot be longer than %d bytes. You have sent %d bytes.", maxMessageSize, size)
	}
	return nil
}

func (s *Service) store(ctx context.Context, q *queue, messages []*engine.Message, record func() operation.Record) error {
	if len(messages) == 0 {
		return errNoEffect
	}
	bytes := 0
	for _, m := range messages {
		bytes += len(m.Body) + len(m.Attributes)
	}
	if err := s.limits.AdmitData(ctx, nil, q.Scope.ID(), bytes); err != nil {
		return err
	}
	if becomesGrouped(q, messages) {
		if err := q.Owner.MarkGrouped(ctx); err != nil {
			return err
		}
	}
	w := &engine.Write{Messages: messages, Record: record}
	if s.isWatched(q) {
		w.Join = func(ctx context.Context, tx *postgres.Tx) { s.scheduleWatchersTx(ctx, tx, q.Scope, q.tags) }
	}
	err := s.engine.Write(ctx, &q.Queue, w)
	if err == nil {
		s.countSent(q, messages)
	}
	return err
}

// countSent leaves out a FIFO queue's duplicates.
func (s *Service) countSent(q *queue, messages []*engine.Message) {
	var counts Counts
	for _, m := range messages {
		if !q.FIFO || m.FirstID == m.ID {
			counts.Sent++
		}
	}
	s.count(q, counts)
}

// becomesGrouped reports whether the messages bring a standard queue its first group.
// Until then its receives do not pay for fairness.
func becomesGrouped(q *queue, messages []*engine.Message) bool {
	return !q.FIFO && !q.Grouped && slices.ContainsFunc(messages, func(m *engine.Message) bool { return m.Group != "" })
}

func (s *Service) markGrouped(ctx context.Context, tx *postgres.Tx, q *queue) error {
	s.catalog.InvalidateTx(tx, q.Scope.ID())
	return db.New(tx).QueueSetGrouped(ctx, q.ID)
}
