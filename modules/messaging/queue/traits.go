package queue

import (
	"context"

	"sluice/modules/accounts/identity"
)

// Traits are what an edge may need to know of a queue before it sends or shows a message.
type Traits struct {
	// Tags holds only those that start with "sluice:". It must not be changed.
	Tags               map[string]string
	FIFO, ContentDedup bool
}

// Traits returns a queue's traits to a caller who may do the action, from memory if the queue is in use.
func (s *Service) Traits(ctx context.Context, c *identity.Caller, act Action, ref Ref) (Traits, error) {
	q, err := s.open(ctx, c, act, ref)
	if err != nil {
		return Traits{}, err
	}
	return Traits{Tags: q.tags, FIFO: q.FIFO, ContentDedup: q.contentDedup}, nil
}

// Resolve fills in a queue's account, region and id, for a caller who may do the action.
func (s *Service) Resolve(ctx context.Context, c *identity.Caller, act Action, ref Ref) (Identity, error) {
	q, err := s.open(ctx, c, act, ref)
	if err != nil {
		return Identity{}, err
	}
	return Identity{q.Ref, q.ID}, nil
}
