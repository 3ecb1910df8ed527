package topic

import (
	"context"
	"errors"
	"slices"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// IsExactlyOnce reports whether the topic's publishes take an SDK's invocation id for an operation id.
func (s *Service) IsExactlyOnce(ctx context.Context, c *identity.Caller, ref Ref) (bool, error) {
	r, err := s.open(ctx, c, ref)
	return err == nil && r.tags[queue.TagExactlyOnce] == "true", err
}

// open finds a topic in memory, for a caller who may publish to it.
func (s *Service) open(ctx context.Context, c *identity.Caller, ref Ref) (*route, error) {
	if err := checkCaller(c, actPublish, ref); err != nil {
		return nil, err
	}
	r, err := s.catalog.Get(ctx, catalogKey{c.Tenant.ID, ref.Region, ref.Name})
	if err != nil {
		return nil, err
	}
	return r, r.checkPolicy(c, actPublish)
}

// Publish gives each message to every subscribed queue that wants it, in one transaction: after an error no queue has any.
// It takes effect once if ctx has an operation. baseURL starts the link in an envelope.
func (s *Service) Publish(ctx context.Context, c *identity.Caller, ref Ref, baseURL string, messages []Message) ([]Published, error) {
	r, opened := s.open(ctx, c, ref)
	if opened != nil && !errors.Is(opened, ErrNoTopic) { // a repeat is answered even if the topic has gone since
		return nil, opened
	}
	op := operation.From(ctx)
	do := func() ([]Published, error) {
		if opened != nil {
			return nil, opened
		}
		published, err := (&publication{service: s, from: c.Tenant, route: r, baseURL: baseURL, op: op}).run(ctx, messages, r.isCurrent)
		if !postgres.IsAssertionFailure(err) {
			return published, err
		}
		// What is read now is newer than the request, so it needs no second check.
		s.catalog.Invalidate(c.Tenant.ID)
		s.config.Queues.Forget(c.Tenant.ID)
		current, err := s.open(ctx, c, ref)
		if err != nil {
			return nil, err
		}
		return (&publication{service: s, from: c.Tenant, route: current, baseURL: baseURL, op: op}).run(ctx, messages, nil)
	}
	if op == nil {
		return do()
	}
	return operation.Once(ctx, s.config.Operations, op, operation.AfterFailure, do)
}

// publication is one attempt at a publish.
type publication struct {
	service *Service
	from    *identity.Tenant
	route   *route
	baseURL string
	op      *operation.Operation // may be nil

	notifications []*notification
	copies        [][]queue.Copy // for each of them
	published     []Published
}

func (p *publication) run(ctx context.Context, messages []Message, precondition *queue.Precondition) ([]Published, error) {
	fanOut, size := queue.FanOut{From: p.from, Precondition: precondition}, 0
	for _, m := range messages {
		if size += m.Size(); size > maxMessageBytes && len(messages) > 1 {
			return nil, fault.New(fault.TooLarge, queue.CodeBatchRequestTooLong, "The length of all the messages put together is more than the limit.")
		}
		n, err := newNotification(p.route.topic, m)
		if err != nil {
			return nil, err
		}
		copies, err := p.copiesOf(ctx, n)
		if err != nil {
			return nil, err
		}
		p.notifications, p.copies = append(p.notifications, n), append(p.copies, copies)
		p.published = append(p.published, Published{MessageID: n.id.String(), Queues: len(copies)})
		fanOut.Copies, fanOut.Bytes = append(fanOut.Copies, copies...), fanOut.Bytes+len(copies)*(n.Size()+envelopeBytes)
	}
	if p.route.FIFO() {
		fanOut.Prepare = p.number
	}
	if p.op != nil {
		fanOut.Record = func() operation.Record { return p.service.config.Operations.Seal(p.op, p.published) }
	}
	if err := p.service.config.Queues.FanOut(ctx, fanOut); err != nil {
		return nil, err
	}
	for i, published := range p.published {
		for _, c := range p.copies[i][:published.Queues] {
			if owner := c.To.Owner(); owner != p.from.ID {
				p.service.config.Usage.Record(owner, "SendMessage", 1, p.notifications[i].Size())
			}
		}
	}
	return p.published, nil
}

// copiesOf leaves out a queue that is gone or denies the topic, unless its subscription has a dead-letter queue to take its place.
func (p *publication) copiesOf(ctx context.Context, n *notification) ([]queue.Copy, error) {
	places, err := p.route.match(&n.Message)
	if err != nil {
		return nil, err
	}
	copies := make([]queue.Copy, 0, len(places))
	for _, place := range places {
		to := &p.route.subscribers[place]
		target, err := queue.Target{}, error(queue.ErrNoQueue)
		if !to.gone {
			target, err = p.service.config.Queues.Target(ctx, p.from, p.route.row.Arn, to.queue)
		}
		if isLeftOut(err) && to.deadLetter.Name != "" {
			target, err = p.service.config.Queues.Target(ctx, p.from, p.route.row.Arn, to.deadLetter)
		}
		if err == nil {
			copies = append(copies, queue.Copy{To: target, Message: func() queue.Outgoing { return n.outgoing(p.route.topic, to, target.FIFO(), p.baseURL) }})
		} else if !isLeftOut(err) {
			return nil, err
		}
	}
	return copies, nil
}

func isLeftOut(err error) bool {
	return errors.Is(err, queue.ErrNoQueue) || fault.Is(err, fault.Forbidden)
}

// number gives a FIFO topic's messages their sequence numbers, and takes away the copies of those that are duplicates.
func (p *publication) number(ctx context.Context, tx *postgres.Tx, fanOut *queue.FanOut) error {
	var (
		topicID      = p.route.row.Id
		groups, keys []string
		remembered   []db.PublishRememberParams
		firsts       []db.PublishRememberRow
	)
	for _, n := range p.notifications {
		key := *n.DeduplicationID
		if p.route.attributes[attrDedupScope] == scopeGroup {
			key = *n.GroupID + " " + key
		}
		groups, keys = append(groups, p.route.row.Arn+" "+*n.GroupID), append(keys, key)
		remembered = append(remembered, db.PublishRememberParams{TopicID: topicID, Key: key, MessageID: n.id})
	}
	slices.Sort(groups)
	postgres.Discard(tx, db.New(tx).PublishLockGroups(ctx, [][]string{groups}))
	postgres.Discard(tx, db.New(tx).PublishForget(ctx, []db.PublishForgetParams{{TopicID: topicID, Keys: keys}}))
	postgres.Collect(tx, db.New(tx).PublishRemember(ctx, remembered), &firsts)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	fanOut.Copies = nil
	for i, n := range p.notifications {
		n.seq, n.head = queue.SequenceNumber(firsts[i].Seq), ""
		if p.published[i] = (Published{MessageID: firsts[i].MessageId.String(), SequenceNumber: n.seq}); firsts[i].MessageId == n.id {
			fanOut.Copies, p.published[i].Queues = append(fanOut.Copies, p.copies[i]...), len(p.copies[i])
		}
	}
	return nil
}
