package queue

import (
	"cmp"
	"context"
	"slices"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/engine"
)

// Why a receipt handle is refused. Apache Camel matches the words of the second.
const (
	handleExpired = "The receipt handle has expired"
	messageGone   = "Message does not exist or is not available for visibility timeout change"
)

var errHiddenTooLong = invalidParameter("The VisibilityTimeout would keep the message hidden beyond 12 hours from its receive.")

// DeleteMessages deletes delivered messages in one commit. It returns an outcome for each handle.
func (s *Service) DeleteMessages(ctx context.Context, c *identity.Caller, ref Ref, handles []string) ([]error, error) {
	return s.settle(ctx, c, actDelete, ref, handles, func(int, *engine.Settlement) error { return nil })
}

// ChangeVisibility restarts delivered messages' timeouts in one commit. It returns an outcome for each change.
func (s *Service) ChangeVisibility(ctx context.Context, c *identity.Caller, ref Ref, changes []VisibilityChange) ([]error, error) {
	handles := make([]string, len(changes))
	for i, change := range changes {
		handles[i] = change.ReceiptHandle
	}
	return s.settle(ctx, c, actChangeVisibility, ref, handles, func(i int, entry *engine.Settlement) (err error) {
		if changes[i].Timeout == nil {
			return missingParameter("VisibilityTimeout")
		}
		entry.Action = engine.ChangeVisibility
		entry.Timeout, err = inRange("VisibilityTimeout", changes[i].Timeout, 0, maxVisibility, 0)
		return err
	})
}

// settle deletes the handles' messages, unless amend says otherwise.
func (s *Service) settle(ctx context.Context, c *identity.Caller, act Action, ref Ref, handles []string, amend func(int, *engine.Settlement) error) ([]error, error) {
	refusals, err := onMessages(ctx, s, c, act, ref, func(q *queue, record recorder) ([]refusal, error) {
		refusals, entries := make([]refusal, len(handles)), make([]engine.Settlement, len(handles))
		complete := func() []refusal {
			all := slices.Clone(refusals) // the engine may run the write again
			for i := range entries {
				all[i] = cmp.Or(all[i], asRefusal(settlementError(entries[i].Outcome, handles[i])))
			}
			return all
		}
		w := &engine.Write{Settlements: make([]*engine.Settlement, 0, len(handles))}
		w.Record = record.of(func() any { return complete() })
		for i, handle := range handles {
			var err error
			if entries[i].Receipt, err = s.receipts.verify(q, handle); err == nil {
				err = amend(i, &entries[i])
			}
			if refusals[i] = asRefusal(err); err == nil {
				w.Settlements = append(w.Settlements, &entries[i])
			}
		}
		if len(w.Settlements) == 0 {
			return refusals, errNoEffect
		}
		err := s.writeSettlements(ctx, q, w)
		if act != actDelete || q.FIFO {
			s.scheduleWatchers(q)
		}
		return complete(), err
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

func (s *Service) writeSettlements(ctx context.Context, q *queue, w *engine.Write) error {
	if err := s.engine.Write(ctx, &q.Queue, w); err != nil {
		return err
	}
	var counts Counts
	for _, settled := range w.Settlements {
		if settled.Action == engine.Delete && settled.Outcome == engine.Done {
			counts.Deleted++
		}
	}
	s.count(q, counts)
	return nil
}

func settlementError(outcome engine.Outcome, handle string) error {
	switch outcome {
	case engine.Gone:
		return invalidValue("ReceiptHandle", handle, messageGone)
	case engine.Expired:
		return invalidValue("ReceiptHandle", handle, handleExpired)
	case engine.TooLong:
		return errHiddenTooLong
	default:
		return nil
	}
}
