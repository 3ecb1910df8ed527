package topic

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"sluice/modules/messaging/policy"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic/filter"
	"sluice/modules/messaging/topic/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// catalogBytes bounds the topics that a node keeps in memory.
const catalogBytes = 64 << 20

// topic is a row, decoded.
type topic struct {
	Ref
	row              db.TenantTopic
	attributes, tags map[string]string
	policy           *policy.Policy // nil without one
}

func newTopic(row db.TenantTopic) (t *topic, err error) {
	t = &topic{row: row}
	if t.Ref, _, err = ParseARN("TopicArn", row.Arn); err == nil {
		t.attributes, err = decodeMap(row.Attributes)
	}
	if err == nil {
		t.tags, err = decodeMap(row.Tags)
	}
	if text := t.attributes[attrPolicy]; text != "" {
		t.policy, _ = policy.Parse(text, policyActions) // checked when it was set
	}
	return t, err
}

func loadTopic(ctx context.Context, conn db.DBTX, ref Ref) (*topic, error) {
	if !validName(ref.Name) || ref.Region != "" && ref.Region != queue.RegionOf(ref.Region) {
		return nil, ErrNoTopic
	}
	rows, err := db.New(conn).TopicGet(ctx, ref.Name, ref.Region)
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, ErrNoTopic
	case len(rows) > 1:
		return nil, fault.New(fault.Invalid, queue.CodeMissingParameter, "The topic %s is in several regions, so give the parameter region.", ref.Name)
	}
	return newTopic(rows[0])
}

// route is all that a publish needs to know of a topic. It is never changed once loaded.
type route struct {
	*topic
	subscribers []subscriber
	// Each subscriber is in one of these, by its place in the list.
	unfiltered           []int
	byAttributes, byBody *filter.Index // nil if there is none
	isCurrent            *queue.Precondition
	bytes                int // roughly, in memory
}

// subscriber is a subscription, decoded.
type subscriber struct {
	id         uuid.UUID
	queue      queue.Ref
	gone       bool      // the queue is the tenant's own, and does not exist
	deadLetter queue.Ref // zero without one
	raw        bool
}

// catalogKey names a topic in the catalog. Absence is not cached, so a topic made on another node can be used at once.
type catalogKey struct {
	tenant       uuid.UUID
	region, name string
}

// loadRoute reads the version first, so whatever changes after that shows as a newer one.
func (s *Service) loadRoute(ctx context.Context, key catalogKey) (r *route, _ uuid.UUID, err error) {
	err = s.config.DB.Tenant(key.tenant).Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		t, err := loadTopic(ctx, conn, Ref{Region: key.region, Name: key.name})
		if err != nil {
			return err
		}
		rows, err := db.New(conn).SubscriptionListOfTopic(ctx, t.row.Id)
		if err != nil {
			return err
		}
		endpoints := make([]string, len(rows))
		for i, row := range rows {
			endpoints[i] = row.Endpoint
		}
		existing, err := s.config.Queues.Existing(ctx, conn, endpoints)
		if err == nil {
			r, err = newRoute(t, rows, existing)
		}
		return err
	})
	return r, key.tenant, err
}

func newRoute(t *topic, rows []db.TenantSubscription, existing map[string]bool) (*route, error) {
	r := &route{topic: t, bytes: 1024 + 4*(len(t.row.Attributes)+len(t.row.Tags))}
	r.isCurrent = &queue.Precondition{Assert: func(ctx context.Context, tx *postgres.Tx) {
		postgres.Discard(tx, db.New(tx).TopicAssertVersion(ctx, []db.TopicAssertVersionParams{{ID: t.row.Id, Version: t.row.Version}}))
	}}
	onAttributes, onBody := map[int]*filter.Policy{}, map[int]*filter.Policy{}
	for i, row := range rows {
		attributes, err := decodeMap(row.Attributes)
		if err != nil {
			return nil, err
		}
		switch accepts, err := filterOf(attributes); {
		case err != nil:
			return nil, err
		case accepts == nil:
			r.unfiltered = append(r.unfiltered, i)
		case attributes[AttrFilterScope] == scopeBody:
			onBody[i] = accepts
		default:
			onAttributes[i] = accepts
		}
		to := queue.ParseARN(row.Endpoint)
		r.subscribers = append(r.subscribers, subscriber{
			id: row.Id, queue: to, gone: to.Account == t.Account && !existing[row.Endpoint],
			deadLetter: deadLetterOf(attributes), raw: attributes[AttrRaw] == "true",
		})
		r.bytes += 512 + 3*len(row.Attributes)
	}
	if len(onAttributes) > 0 {
		r.byAttributes = filter.NewIndex(onAttributes)
	}
	if len(onBody) > 0 {
		r.byBody = filter.NewIndex(onBody)
	}
	return r, nil
}

// match returns the places of the subscribers that want a message.
func (r *route) match(m *Message) (_ []int, err error) {
	var byAttributes, byBody []int
	if r.byAttributes != nil {
		fields := filter.Fields{}
		for _, attribute := range m.Attributes {
			fields.AddAttribute(attribute.Name, attribute.DataType, attribute.StringValue)
		}
		byAttributes, err = r.byAttributes.Match(fields)
	}
	if r.byBody != nil && err == nil {
		if fields, isObject := r.byBody.BodyFields(m.Body); isObject {
			byBody, err = r.byBody.Match(fields)
		}
	}
	if err != nil {
		return nil, Invalid("Message Reason: %v", err)
	}
	return slices.Concat(r.unfiltered, byAttributes, byBody), nil
}

// outdateSubscribed joins a queue's creation or deletion, since a route knows which of its queues exist.
func (s *Service) outdateSubscribed(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, q queue.Identity) error {
	outdated, err := db.New(tx).TopicOutdateSubscribed(ctx, q.ARN())
	if outdated > 0 {
		s.catalog.InvalidateTx(tx, scope.ID())
	}
	return err
}
