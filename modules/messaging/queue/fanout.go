package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// What a fan-out may bring to a shared batch. A larger one has a transaction of its own, and is prepared a part at a time.
const (
	maxSharedCopies = 256
	maxSharedBytes  = 2 << 20
	fanOutTimeout   = time.Minute
)

// Precondition is tested in the transaction of a fan-out, which fails unless it holds.
type Precondition = engine.Precondition

// Target is a queue that a topic may deliver to.
type Target struct{ queue *queue }

// FIFO tells the queue's kind.
func (t Target) FIFO() bool { return t.queue.FIFO }

// Owner returns the id of the tenant that has the queue.
func (t Target) Owner() uuid.UUID { return t.queue.Scope.ID() }

// Target opens a queue for a tenant's topic. The tenant's own needs no policy, though a Deny holds; another's needs an Allow.
func (s *Service) Target(ctx context.Context, from *identity.Tenant, topicARN string, ref Ref) (Target, error) {
	scope := from.Scope.Outside()
	if ref.Account != from.AccountID {
		owner, err := s.Owner(ctx, identity.Operator(from), ref)
		if err != nil {
			return Target{}, err
		}
		scope = owner.Scope
	}
	q, err := s.lookup(ctx, scope, ref)
	if err != nil || q.policy == nil && ref.Account == from.AccountID {
		return Target{q}, err
	}
	r := rightsOf(identity.Operator(from))
	r.SourceARN, r.Peer.Secure = topicARN, true
	return Target{q}, r.checkPolicy(ActionSend, q)
}

// Forget drops what this node has cached of a tenant's queues.
func (s *Service) Forget(tenantID uuid.UUID) { s.catalog.Invalidate(tenantID) }

// Existing reports which of the ARNs name a queue in conn's schema.
func (s *Service) Existing(ctx context.Context, conn db.DBTX, arns []string) (map[string]bool, error) {
	rows, err := db.New(conn).QueueListByArn(ctx, arns)
	existing := make(map[string]bool, len(rows))
	for _, row := range rows {
		existing[row.Arn] = true
	}
	return existing, err
}

// LockNamesTx keeps the tenant's queues from being created or deleted until tx ends.
func (s *Service) LockNamesTx(ctx context.Context, tx *postgres.Tx) error {
	return db.New(tx).QueueLockNames(ctx)
}

// AdmitSubscription decides whether the caller may have a queue get the messages that the queues with the other ARNs get.
func (s *Service) AdmitSubscription(ctx context.Context, tx *postgres.Tx, c *identity.Caller, ref Ref, others func() ([]string, error)) error {
	r, act := rightsOf(c), Action{name: "sns:Subscribe", needs: identity.ActionManage}
	if err := r.checkCaller(act, ref); err != nil || c.Roles.Has(identity.RolePIIViewer) {
		return err
	}
	arns, err := others()
	if err != nil {
		return err
	}
	rows, err := db.New(tx).QueueListByArn(ctx, arns)
	if err != nil {
		return err
	}
	masks, target := map[string]string{}, &queue{arn: ref.ARN()}
	for _, row := range rows {
		withMasks(masks, map[string]string{TagSchema: row.Subject, TagPipeline: row.Pipeline})
	}
	if stored, err := loadQueue(ctx, c.Tenant.Scope, tx, ref); err == nil && stored.arn == target.arn && !stored.exports() {
		for own := range withMasks(map[string]string{}, stored.tags) {
			delete(masks, own)
		}
	} else if err != nil && !errors.Is(err, ErrNoQueue) {
		return err
	}
	if len(masks) > 0 {
		return r.needPII(act, target)
	}
	return nil
}

// Copy is what one queue gets of a fan-out. Its message is made only when it is about to be stored.
type Copy struct {
	To      Target
	Message func() Outgoing
}

// FanOut is messages for many queues, which all get theirs in one transaction, or none does.
type FanOut struct {
	From   *identity.Tenant
	Copies []Copy
	// Bytes is about the size of them all.
	Bytes        int
	Precondition *Precondition
	// Prepare, if set, comes first in the transaction, and may change the copies.
	Prepare func(context.Context, *postgres.Tx, *FanOut) error
	// Record, if set, is stored in the same transaction.
	Record func() operation.Record
}

// FanOut returns once the copies are committed. A copy that its queue refuses fails them all, with an error that names the queue.
func (s *Service) FanOut(ctx context.Context, f FanOut) error {
	if err := s.admitCopies(ctx, f); err != nil {
		return err
	}
	apart := f.Prepare != nil || len(f.Copies) == 0 || len(f.Copies) > maxSharedCopies || f.Bytes > maxSharedBytes ||
		slices.ContainsFunc(f.Copies, func(c Copy) bool { return c.To.FIFO() || c.To.Owner() != f.From.ID })
	if apart {
		return s.fanOutApart(ctx, f)
	}
	w := &engine.Write{Messages: make([]*engine.Message, len(f.Copies)), Precondition: f.Precondition, Record: f.Record}
	for i, c := range f.Copies {
		var err error
		q := c.To.queue
		if w.Messages[i], err = s.wrapCopy(ctx, nil, f.From, c); err == nil && becomesGrouped(q, w.Messages[i:i+1]) {
			err = q.Owner.MarkGrouped(ctx)
		}
		if err != nil {
			return err
		}
		w.Messages[i].Queue = &q.Queue
	}
	queues := tally(f.Copies, func(to Target) int64 { return to.queue.ID }) // they have one owner
	if slices.ContainsFunc(queues, func(t tallied) bool { return s.isWatched(t.queue) }) {
		w.Join = func(ctx context.Context, tx *postgres.Tx) {
			for _, t := range queues {
				s.scheduleWatchersTx(ctx, tx, t.queue.Scope, t.queue.tags)
			}
		}
	}
	if err := s.engine.Write(ctx, &queues[0].queue.Queue, w); err != nil {
		return err
	}
	for i, t := range queues {
		if s.count(t.queue, Counts{Sent: int64(t.copies)}); i > 0 { // the write has told the first
			s.engine.Notify(&t.queue.Queue)
		}
	}
	return nil
}

// tallied is the first target of some copies, and their number.
type tallied struct {
	Target
	copies int
}

// tally counts copies by a key of their targets, in the order in which the keys first appear.
func tally[K comparable](copies []Copy, keyOf func(Target) K) (all []tallied) {
	places := map[K]int{}
	for _, c := range copies {
		place, isKnown := places[keyOf(c.To)]
		if !isKnown {
			place, all = len(all), append(all, tallied{Target: c.To})
			places[keyOf(c.To)] = place
		}
		all[place].copies++
	}
	return all
}

// admitCopies asks once each tenant that would store some.
func (s *Service) admitCopies(ctx context.Context, f FanOut) error {
	for _, t := range tally(f.Copies, Target.Owner) {
		err := s.limits.AdmitData(ctx, nil, t.Owner(), f.Bytes/len(f.Copies)*t.copies)
		if fault.Is(err, fault.Forbidden) && t.Owner() != f.From.ID { // its limit is its own business
			return fault.New(fault.Forbidden, CodeOverLimit, "The account that owns the subscribed queue %s takes no more messages, so no queue has got this one.", t.queue.Name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) fanOutApart(ctx context.Context, given FanOut) error {
	if err := s.reserve(ctx, 3*min(given.Bytes, maxSharedBytes)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, fanOutTimeout)
	defer cancel()
	return engine.Transact(ctx, given.From.Scope, func(ctx context.Context, tx *postgres.Tx) error {
		f := given
		if f.Precondition != nil {
			f.Precondition.Assert(ctx, tx)
		}
		if f.Prepare != nil {
			if err := f.Prepare(ctx, tx, &f); err != nil {
				return err
			}
		}
		if f.Record != nil {
			s.operations.InsertTx(ctx, tx, f.Record())
		}
		// In the engine's order of locks. One queue's copies keep theirs.
		copies := slices.SortedStableFunc(slices.Values(f.Copies), func(a, b Copy) int { return engine.CompareQueues(&a.To.queue.Queue, &b.To.queue.Queue) })
		for len(copies) > 0 {
			stored, err := s.storeCopies(ctx, tx, f.From, copies)
			if copies = copies[stored:]; err == nil && len(copies) > 0 {
				err = tx.Flush(ctx)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// storeCopies stores as many of the first copies as it may hold in memory, and returns their number.
func (s *Service) storeCopies(ctx context.Context, tx *postgres.Tx, from *identity.Tenant, copies []Copy) (stored int, _ error) {
	var shipments []shipment
	for bytes := 0; stored < len(copies) && bytes < maxSharedBytes; stored++ {
		q := copies[stored].To.queue
		tx.Use(q.Scope)
		m, err := s.wrapCopy(ctx, tx, from, copies[stored])
		if err != nil {
			return 0, err
		}
		if last := len(shipments) - 1; last < 0 || shipments[last].queue.Key != q.Key {
			shipments = append(shipments, shipment{queue: q})
		}
		last := &shipments[len(shipments)-1]
		last.messages, bytes = append(last.messages, m), bytes+len(m.Body)+len(m.Attributes)
	}
	return stored, s.storeTx(ctx, tx, shipments...)
}

func (s *Service) wrapCopy(ctx context.Context, tx *postgres.Tx, from *identity.Tenant, c Copy) (*engine.Message, error) {
	q := c.To.queue
	message := c.Message().from(from, q)
	if subject := q.tags[TagSchema]; subject != "" { // so that the version that the publisher named counts
		values := message.Lineage.Values()
		values[TagSchema] = subject
		message.Lineage = lineage.New(values)
	}
	e, err := s.wrap(ctx, tx, q, message)
	if fault.Is(err, fault.Invalid) {
		return nil, invalidParameter("The subscribed queue %s refuses the message, so no queue has got it. %s", q.Name, fault.From(err).Message)
	} else if err != nil {
		return nil, err
	}
	return &e.Message, nil
}
