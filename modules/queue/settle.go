package queue

import (
	"context"
	"slices"

	"sluice/modules/identity"
	"sluice/modules/platform/operation"
)

// settlement ends or extends one delivery.
type settlement struct {
	receipt

	action  action
	timeout int32
	outcome *refusal // where the round reports it
}

type action int

const (
	actionDelete action = iota
	actionChange
	actionRelease
)

var (
	errHandleOutdated = invalidParameter("The receipt handle has expired: its message was deleted or received again, " +
		"or it is in a FIFO queue and its visibility timeout has passed.")
	errHiddenTooLong = invalidParameter("The VisibilityTimeout would keep the message hidden beyond 12 hours from its receive.")
)

// DeleteMessages deletes delivered messages in one commit. It returns an outcome for each handle.
func (s *Service) DeleteMessages(ctx context.Context, t *identity.Tenant, name string, handles []string) ([]error, error) {
	return s.settle(ctx, t, name, len(handles), func(q *queue, i int) (settlement, error) {
		r, err := s.receipts.verify(q, handles[i])
		return settlement{receipt: r, action: actionDelete}, err
	})
}

// ChangeVisibility restarts delivered messages' timeouts in one commit. It returns an outcome for each change.
func (s *Service) ChangeVisibility(ctx context.Context, t *identity.Tenant, name string, changes []VisibilityChange) ([]error, error) {
	return s.settle(ctx, t, name, len(changes), func(q *queue, i int) (settlement, error) {
		r, err := s.receipts.verify(q, changes[i].ReceiptHandle)
		if err != nil {
			return settlement{}, err
		}
		if changes[i].Timeout == nil {
			return settlement{}, missingParameter("VisibilityTimeout")
		}
		timeout, err := inRange("VisibilityTimeout", changes[i].Timeout, 0, maxVisibility, 0)
		return settlement{receipt: r, action: actionChange, timeout: timeout}, err
	})
}

func (s *Service) settle(ctx context.Context, t *identity.Tenant, name string, count int, check func(*queue, int) (settlement, error)) ([]error, error) {
	refusals, err := once(ctx, s, operation.AfterFailure, func(record recorder) ([]refusal, error) {
		q, err := s.catalog.lookup(ctx, t.Scope, name)
		if err != nil {
			return nil, err
		}
		refusals := make([]refusal, count)
		w := &write{settlements: make([]settlement, 0, count), record: record.of(refusals)}
		for i := range refusals {
			entry, err := check(q, i)
			if refusals[i] = asRefusal(err); err == nil {
				entry.outcome = &refusals[i]
				w.settlements = append(w.settlements, entry)
			}
		}
		if err = s.commit(ctx, q, w); err == nil && w.foundDone && record == nil {
			err = q.scope.Confirm(ctx)
		}
		return refusals, err
	})
	if err != nil {
		return nil, err
	}
	outcomes := make([]error, len(refusals))
	for i, refusal := range refusals {
		outcomes[i] = asError(refusal)
	}
	return outcomes, nil
}

// deliveries are a round's settlements of one kind as the arrays that a statement takes, one element a message.
type deliveries struct {
	seqs             []int64
	counts, timeouts []int32
}

// add keeps, of two settlements for one message, the later delivery's, and of those the later one.
func (d *deliveries) add(s settlement) {
	switch i := slices.Index(d.seqs, s.seq); {
	case i < 0:
		d.seqs, d.counts, d.timeouts = append(d.seqs, s.seq), append(d.counts, s.count), append(d.timeouts, s.timeout)
	case s.count >= d.counts[i]:
		d.counts[i], d.timeouts[i] = s.count, s.timeout
	}
}

// superseded reports whether add preferred a later delivery to this one.
func (d *deliveries) superseded(s settlement) bool {
	return d.counts[slices.Index(d.seqs, s.seq)] != s.count
}
