package queue

import (
	"context"
	"errors"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/operation"
)

// TagExactlyOnce has an SDK's own id for a call serve as its operation id.
const TagExactlyOnce = ownTagPrefix + "exactly-once"

// IsExactlyOnce reports whether the queue's sends take an SDK's invocation id for an operation id.
func (s *Service) IsExactlyOnce(ctx context.Context, c *identity.Caller, ref Ref) (bool, error) {
	q, err := s.open(ctx, c, ActionSend, ref)
	return err == nil && q.tags[TagExactlyOnce] == "true", err
}

// recorder seals a request's answer with its operation id. It is nil for a request without one.
type recorder func(answer any) operation.Record

// of returns what the engine calls, inside its transaction, once the answer can be completed.
func (r recorder) of(answer func() any) func() operation.Record {
	if r == nil {
		return nil
	}
	return func() operation.Record { return r(answer()) }
}

// errNoEffect stands for a batch whose entries were all refused, which stores no operation either.
var errNoEffect = errors.New("no entry is valid")

// once runs a request on messages, which takes effect once if its context has an operation.
func once[Answer any](ctx context.Context, s *Service, lookup operation.Lookup, do func(recorder) (Answer, error)) (answer Answer, err error) {
	if op := operation.From(ctx); op == nil {
		answer, err = do(nil)
	} else {
		answer, err = operation.Once(ctx, s.operations, op, lookup, func() (Answer, error) {
			return do(func(answer any) operation.Record { return s.operations.Seal(op, answer) })
		})
	}
	if errors.Is(err, errNoEffect) {
		return answer, nil
	}
	return answer, err
}

// refusal is the outcome of an entry in a form that can be stored. Entries are only ever refused with a fault.
type refusal = *fault.Error

func asRefusal(err error) refusal {
	if err == nil {
		return nil
	}
	return fault.From(err)
}

func asError(r refusal) error {
	if r == nil {
		return nil
	}
	return r
}
