package topic

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// What one topic may have.
const (
	maxSubscriptions     = 1000
	maxSubscriptionBytes = 8 << 20
)

// Subscription has a queue get a topic's messages.
type Subscription struct {
	ID        uuid.UUID
	Topic     Ref
	Queue     queue.Ref
	Principal string            // the ARN of whoever made it
	Settings  map[string]string // the attributes that have been set
	// Problem says why the queue is left out of publishes, and is zero if it is not.
	Problem i18n.Text
}

// ARN returns the subscription's.
func (s Subscription) ARN() string { return s.Topic.ARN() + ":" + s.ID.String() }

// Subscribe has a queue, which need not exist yet, get a topic's messages. If it already does, with every attribute given, Subscribe does nothing.
func (s *Service) Subscribe(ctx context.Context, c *identity.Caller, ref Ref, to queue.Ref, given map[string]string) (made Subscription, err error) {
	act := manages("Subscribe")
	if err := checkCaller(c, act, ref); err != nil {
		return made, err
	}
	err = c.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := s.config.Queues.LockNamesTx(ctx, tx); err != nil { // before the topic, as in a queue's creation
			return err
		}
		t, err := s.lock(ctx, tx, c, act, ref)
		if err != nil {
			return err
		}
		switch {
		case !to.IsWhole():
			return Invalid("SQS endpoint ARN")
		case isFIFOQueue(to) && !ref.FIFO(): // AWS says it twice
			return Invalid("Invalid parameter: Endpoint Reason: FIFO SQS Queues can not be subscribed to standard SNS topics")
		}
		attributes, err := subscriptionAttributes(to, nil, given)
		if err != nil {
			return err
		}
		made = Subscription{ID: uuid.Must(uuid.NewV7()), Topic: t.Ref, Queue: to, Principal: c.ARN(), Settings: attributes}
		row, err := db.New(tx).SubscriptionGetByEndpoint(ctx, t.row.Id, to.ARN())
		if errors.Is(err, pgx.ErrNoRows) {
			return s.save(ctx, tx, c, t, made, "topic.subscribe", given)
		} else if err != nil {
			return err
		}
		if made, err = t.subscription(c, act, row); err != nil {
			return err
		}
		if wanted, err := subscriptionAttributes(to, made.Settings, given); err != nil || !sameValues(WithDefaults(wanted), WithDefaults(made.Settings)) {
			return cmp.Or(err, Invalid("Attributes Reason: Subscription already exists with different attributes"))
		}
		return nil
	})
	return made, err
}

// WithDefaults fills in the attributes that a subscription has when they are not set.
func WithDefaults(settings map[string]string) map[string]string {
	all := map[string]string{AttrRaw: "false", AttrFilterScope: scopeAttributes}
	maps.Copy(all, settings)
	return all
}

// save stores a new or changed subscription, if the caller may point the topic at its queues.
func (s *Service) save(ctx context.Context, tx *postgres.Tx, c *identity.Caller, t *topic, saved Subscription, audited string, given map[string]string) error {
	others := sync.OnceValues(func() ([]string, error) { return db.New(tx).SubscriptionListEndpoints(ctx, t.row.Id) })
	for _, to := range []queue.Ref{saved.Queue, deadLetterOf(saved.Settings)} {
		if to.Name == "" {
			continue
		}
		if err := s.config.Queues.AdmitSubscription(ctx, tx, c, to, others); err != nil {
			return err
		}
	}
	err := db.New(tx).SubscriptionUpsert(ctx, db.SubscriptionUpsertParams{
		ID: saved.ID, TopicID: t.row.Id, Endpoint: saved.Queue.ARN(), Principal: saved.Principal, Attributes: encodeMap(saved.Settings),
	})
	if err != nil {
		return err
	}
	switch totals, err := db.New(tx).SubscriptionTotals(ctx, t.row.Id); {
	case err != nil:
		return err
	case totals.Count > maxSubscriptions:
		return fault.New(fault.Forbidden, CodeSubscriptionLimit, "A topic can have at most %d subscriptions.", maxSubscriptions)
	case totals.Size > maxSubscriptionBytes:
		return fault.New(fault.Forbidden, CodeFilterLimit, "The filter policies of one topic can have at most %d MiB in all.", maxSubscriptionBytes>>20)
	}
	// A filter's values may be personal data, so the log only names what was set.
	recordAct(tx, c, t.Ref, audited, map[string]any{"queue": saved.Queue.ARN(), "attributes": slices.Sorted(maps.Keys(given))})
	return nil
}

// subscription decodes a row for a caller, who needs its queue in scope too.
func (t *topic) subscription(c *identity.Caller, act action, row db.TenantSubscription) (s Subscription, err error) {
	s = Subscription{ID: row.Id, Topic: t.Ref, Queue: queue.ParseARN(row.Endpoint), Principal: row.Principal}
	if rule, refused := identity.Refusal(c.Roles, c.Scope, s.Queue.Name, act.needs, act.looks); refused {
		return s, identity.Denied(c.ARN(), act.name, s.ARN(), rule)
	}
	s.Settings, err = decodeMap(row.Attributes)
	return s, err
}

func (t *topic) loadSubscription(ctx context.Context, conn db.DBTX, c *identity.Caller, act action, id string) (Subscription, error) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return Subscription{}, ErrNoSubscription
	}
	row, err := db.New(conn).SubscriptionGet(ctx, t.row.Id, parsed)
	if err != nil {
		return Subscription{}, dbutil.OrAbsent(err, ErrNoSubscription)
	}
	return t.subscription(c, act, row)
}

// orNoSubscription is for a call that names a subscription, which goes with its topic.
func orNoSubscription(err error) error {
	if errors.Is(err, ErrNoTopic) {
		return ErrNoSubscription
	}
	return err
}

// Subscription describes one of a topic's subscriptions.
func (s *Service) Subscription(ctx context.Context, c *identity.Caller, ref Ref, id string) (Subscription, error) {
	found, err := s.StoredSubscription(ctx, c, ref, id)
	if err == nil {
		err = s.diagnose(ctx, c.Tenant, &found)
	}
	return found, err
}

// StoredSubscription is [Service.Subscription] without its Problem.
func (s *Service) StoredSubscription(ctx context.Context, c *identity.Caller, ref Ref, id string) (found Subscription, err error) {
	act := inspects("GetSubscriptionAttributes")
	err = read(ctx, c, act, ref, func(ctx context.Context, conn postgres.Conn, t *topic) (err error) {
		found, err = t.loadSubscription(ctx, conn, c, act, id)
		return err
	})
	return found, orNoSubscription(err)
}

// SubscriptionOf finds a queue's subscription to a topic.
func (s *Service) SubscriptionOf(ctx context.Context, c *identity.Caller, ref Ref, to queue.Ref) (found Subscription, err error) {
	act := inspects("GetSubscriptionAttributes")
	err = read(ctx, c, act, ref, func(ctx context.Context, conn postgres.Conn, t *topic) error {
		row, err := db.New(conn).SubscriptionGetByEndpoint(ctx, t.row.Id, to.ARN())
		if err != nil {
			return dbutil.OrAbsent(err, ErrNoSubscription)
		}
		found, err = t.subscription(c, act, row)
		return err
	})
	return found, err
}

// Subscriptions describes those of a topic's subscriptions whose queues are in the caller's scope, in order of their ARNs.
func (s *Service) Subscriptions(ctx context.Context, c *identity.Caller, ref Ref) (all []Subscription, err error) {
	act := inspects("ListSubscriptionsByTopic")
	err = read(ctx, c, act, ref, func(ctx context.Context, conn postgres.Conn, t *topic) (err error) {
		all, err = t.subscriptions(ctx, conn, c, act)
		return err
	})
	for i := 0; i < len(all) && err == nil; i++ {
		err = s.diagnose(ctx, c.Tenant, &all[i])
	}
	return all, err
}

func (t *topic) subscriptions(ctx context.Context, conn postgres.Conn, c *identity.Caller, act action) (all []Subscription, _ error) {
	rows, err := db.New(conn).SubscriptionListOfTopic(ctx, t.row.Id)
	for _, row := range rows {
		if found, err := t.subscription(c, act, row); err == nil {
			all = append(all, found)
		} else if !fault.Is(err, fault.Forbidden) {
			return nil, err
		}
	}
	return all, err
}

// diagnose asks of the queue what a publish would.
func (s *Service) diagnose(ctx context.Context, from *identity.Tenant, found *Subscription) error {
	_, err := s.config.Queues.Target(ctx, from, found.Topic.ARN(), found.Queue)
	switch {
	case fault.Is(err, fault.Forbidden):
		found.Problem = fault.From(err).Text()
	case errors.Is(err, queue.ErrNoQueue) && found.Queue.Account != from.AccountID:
		found.Problem = i18n.T("Очереди нет, или её политика не разрешает аккаунту %s отправку.",
			"The queue does not exist, or its policy does not allow the account %s to send.").With(from.AccountID)
	case errors.Is(err, queue.ErrNoQueue):
		found.Problem = i18n.T("Очередь не существует.", "The queue does not exist.")
	default:
		return err
	}
	return nil
}

// ListSubscriptions returns a page of one topic's subscriptions or, if ref has no name, of its region's. They lack all but their names.
func (s *Service) ListSubscriptions(ctx context.Context, c *identity.Caller, ref Ref, token string) (page []Subscription, next string, err error) {
	after, err := uuid.Parse(cmp.Or(token, uuid.Nil.String()))
	if err != nil {
		return nil, "", Invalid("NextToken")
	}
	var rows []db.SubscriptionListRow
	list := func(ctx context.Context, conn postgres.Conn) (err error) {
		rows, err = db.New(conn).SubscriptionList(ctx, db.SubscriptionListParams{
			Region: ref.Region, Topic: ref.Name, After: after, Patterns: c.Scope.LikePatterns(), MaxSubscriptions: pageSize + 1,
		})
		return err
	}
	if ref.Name == "" {
		err = c.Tenant.Scope.Read(ctx, list)
	} else {
		err = read(ctx, c, inspects("ListSubscriptionsByTopic"), ref, func(ctx context.Context, conn postgres.Conn, _ *topic) error { return list(ctx, conn) })
	}
	if len(rows) > pageSize {
		rows, next = rows[:pageSize], rows[pageSize-1].Id.String()
	}
	for _, row := range rows {
		of, _, _ := ParseARN("TopicArn", row.Arn) // Sluice wrote it
		page = append(page, Subscription{ID: row.Id, Topic: of, Queue: queue.ParseARN(row.Endpoint)})
	}
	return page, next, err
}

// SetSubscriptionAttributes changes all the given attributes or none.
func (s *Service) SetSubscriptionAttributes(ctx context.Context, c *identity.Caller, ref Ref, id string, changes map[string]string) error {
	act := manages("SetSubscriptionAttributes")
	return orNoSubscription(s.update(ctx, c, act, ref, func(ctx context.Context, tx *postgres.Tx, t *topic) error {
		found, err := t.loadSubscription(ctx, tx, c, act, id)
		if err != nil {
			return err
		}
		before := found.Settings
		if found.Settings, err = subscriptionAttributes(found.Queue, before, changes); err != nil || maps.Equal(before, found.Settings) {
			return err
		}
		return s.save(ctx, tx, c, t, found, "topic.set_subscription", changes)
	}))
}

// Unsubscribe removes a subscription.
func (s *Service) Unsubscribe(ctx context.Context, c *identity.Caller, ref Ref, id string) error {
	act := manages("Unsubscribe")
	return orNoSubscription(s.update(ctx, c, act, ref, func(ctx context.Context, tx *postgres.Tx, t *topic) error {
		found, err := t.loadSubscription(ctx, tx, c, act, id)
		if err != nil {
			return err
		}
		recordAct(tx, c, t.Ref, "topic.unsubscribe", map[string]any{"queue": found.Queue.ARN()})
		return db.New(tx).SubscriptionDelete(ctx, found.ID)
	}))
}
