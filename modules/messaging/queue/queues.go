package queue

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"strings"
	"time"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

const maxPageSize = 1000

// Create makes a queue. If it exists, with every attribute that d gives, Create does nothing.
func (s *Service) Create(ctx context.Context, c *identity.Caller, d Definition) error {
	t, r := c.Tenant, rightsOf(c)
	ref := Ref{Account: t.AccountID, Region: RegionOf(d.Region), Name: d.Name}
	if err := r.checkCaller(actCreate, ref); err != nil {
		return err
	}
	given := maps.Clone(d.Attributes)
	fifo := false
	if text, ok := given[attrFIFO]; ok {
		value, err := boolean(text)
		if err != nil {
			return invalidAttribute(attrFIFO, err.Error())
		}
		fifo = value == "true"
		delete(given, attrFIFO)
	}
	if err := checkName(d.Name, fifo); err != nil {
		return err
	}
	if err := cmp.Or(CheckTags(d.Tags), s.checkOwnTags(nil, d.Tags)); err != nil {
		return err
	}

	return t.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).QueueLockNames(ctx); err != nil {
			return err
		}
		existing, err := loadQueue(ctx, t.Scope, tx, ref)
		if err == nil {
			return cmp.Or(r.checkPolicy(actCreate, existing.queue), checkSameAttributes(existing.attributes, given))
		} else if !errors.Is(err, ErrNoQueue) {
			return err
		}

		attributes, err := defaultAttributes(fifo).with(given)
		if err != nil {
			return err
		}
		if err := cmp.Or(checkDelay(attributes, d.Tags), s.checkRoom(ctx, tx, t, ref)); err != nil {
			return err
		}
		q, err := insertQueue(ctx, tx, t.Scope, ref, attributes, d.Tags)
		if err != nil {
			return err
		}
		// The name may be the target of an older redrive policy, so these see the queue in its place.
		if err := r.checkDisclosure(ctx, tx, actCreate, &queue{}, q.queue); err != nil {
			return err
		}
		if attributes[attrRedrive] != "" {
			if err := r.checkDeadLetterTarget(ctx, tx, actCreate, q); err != nil {
				return err
			}
		}
		recordAct(tx, c, q.queue, "queue.create", map[string]any{"attributes": given, "tags": redactTags(d.Tags)})
		s.catalog.InvalidateTx(tx, t.Scope.ID())
		s.scheduleWatchersTx(ctx, tx, t.Scope, d.Tags)
		s.jobs.ScheduleTx(ctx, tx, t.ID, jobReclaim, time.Duration(q.Retention)*time.Second)
		return s.OnCreate.Run(ctx, tx, t.Scope, Identity{q.Ref, q.ID})
	})
}

func insertQueue(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ref Ref, attributes queueAttributes, tags map[string]string) (*storedQueue, error) {
	row, err := db.New(tx).QueueInsert(ctx, db.QueueInsertParams{
		Name: ref.Name, Region: ref.Region, Arn: ref.ARN(), Attributes: encodeMap(attributes), Tags: encodeMap(tags),
		DeadLetterName: orNull(attributes.deadLetterTarget().Name),
		SqlDeniedBy:    (&queue{Ref: ref, arn: ref.ARN(), policy: attributes.policy()}).sqlDeniedBy(),
	})
	if err != nil {
		return nil, err
	}
	return newQueue(scope, row)
}

func checkSameAttributes(current queueAttributes, given map[string]string) error {
	wanted, err := current.with(given)
	if err != nil {
		return err
	}
	for name := range given {
		if !sameValue(name, wanted[name], current[name]) {
			return fault.New(fault.Conflict, CodeQueueNameExists,
				"A queue already exists with the same name and a different value for attribute %s", name)
		}
	}
	return nil
}

// checkRoom refuses a name that was deleted a moment ago, and a queue beyond the quota.
func (s *Service) checkRoom(ctx context.Context, tx *postgres.Tx, t *identity.Tenant, ref Ref) error {
	recently, err := db.New(tx).QueueDeletedRecently(ctx, ref.Name, ref.Region)
	if err != nil {
		return err
	}
	if recently && !s.noCooldown {
		return fault.New(fault.Conflict, CodeQueueDeletedRecently,
			"You must wait 60 seconds after deleting a queue before you can create another with the same name.")
	}
	count, err := db.New(tx).QueueCount(ctx)
	if err != nil {
		return err
	}
	if t.MaxQueues > 0 && count >= int64(t.MaxQueues) {
		return fault.New(fault.Forbidden, CodeOverLimit, "This account has reached its quota of %d queues.", t.MaxQueues)
	}
	return nil
}

// Exists returns [ErrNoQueue] unless there is such a queue for the caller.
func (s *Service) Exists(ctx context.Context, c *identity.Caller, ref Ref) error {
	_, err := s.open(ctx, c, actGetURL, ref)
	return err
}

// Delete removes a queue at once. Its messages are reclaimed in the background.
func (s *Service) Delete(ctx context.Context, c *identity.Caller, ref Ref) error {
	return s.update(ctx, c, actDeleteQueue, ref, func(ctx context.Context, tx *postgres.Tx, q *storedQueue) error {
		if err := db.New(tx).QueueLockNames(ctx); err != nil {
			return err
		}
		if err := db.New(tx).QueueDelete(ctx, q.ID); err != nil {
			return err
		}
		recordAct(tx, c, q.queue, "queue.delete", nil)
		s.catalog.InvalidateTx(tx, q.Scope.ID())
		tx.AfterCommit(func() { s.announce(q.queue) }) // ends its long polls
		s.jobs.ScheduleTx(ctx, tx, q.Scope.ID(), jobReclaim, 0)
		return s.OnDelete.Run(ctx, tx, q.Scope, Identity{q.Ref, q.ID})
	})
}

// Purge drops every message of a queue at once, and forgets its deduplication ids.
func (s *Service) Purge(ctx context.Context, c *identity.Caller, ref Ref) error {
	return s.update(ctx, c, actPurge, ref, func(ctx context.Context, tx *postgres.Tx, q *storedQueue) error {
		seq, err := db.New(tx).MessageNextSeq(ctx)
		if err != nil {
			return err
		}
		purged, err := db.New(tx).QueuePurge(ctx, db.QueuePurgeParams{ID: q.ID, PurgedSeq: seq, AtOnce: s.noCooldown})
		if err != nil {
			return err
		}
		if purged == 0 {
			return fault.New(fault.Conflict, CodePurgeQueueInProgress, "Only one PurgeQueue operation on %s is allowed every 60 seconds.", q.Name)
		}
		recordAct(tx, c, q.queue, "queue.purge", nil)
		tx.AfterCommit(func() { s.count(q.queue, Counts{}) })
		s.jobs.ScheduleTx(ctx, tx, q.Scope.ID(), jobReclaim, 0)
		return nil
	})
}

func recordAct(tx *postgres.Tx, c *identity.Caller, q *queue, action string, details map[string]any) {
	by, all := c.Actor(), map[string]any{"region": q.Region}
	if c.Tenant.AccountID != q.Account { // its access key would mean nothing to the owner
		by.Name = c.ARN()
	}
	maps.Copy(all, details)
	audit.Record(tx, by, audit.Act{Tenant: q.Scope.ID(), Action: action, Target: q.Name, Details: all})
}

// List returns the region's names that start with prefix, of those in the caller's scope.
func (s *Service) List(ctx context.Context, c *identity.Caller, region, prefix string, page Page) (Listing, error) {
	if !validText(prefix) {
		return Listing{}, invalidParameter("The QueueNamePrefix holds a character that is not allowed.")
	}
	return list(ctx, c, db.QueueListNamesParams{Region: RegionOf(region), Prefix: prefix}, page)
}

// DeadLetterSources returns the queues whose redrive policy names this one, of those in the caller's scope.
func (s *Service) DeadLetterSources(ctx context.Context, c *identity.Caller, ref Ref, page Page) (Listing, error) {
	q, err := s.open(ctx, c, actListSources, ref)
	if err != nil {
		return Listing{}, err
	}
	return list(ctx, c, db.QueueListNamesParams{Region: q.Region, DeadLetterName: q.Name}, page)
}

const tokenPrefix = "after:"

func list(ctx context.Context, c *identity.Caller, filter db.QueueListNamesParams, page Page) (listing Listing, err error) {
	size, err := inRange("MaxResults", page.MaxResults, 1, maxPageSize, maxPageSize)
	if err != nil {
		return Listing{}, err
	}
	if page.NextToken != "" {
		token, err := base64.RawURLEncoding.DecodeString(page.NextToken)
		after, ours := strings.CutPrefix(string(token), tokenPrefix)
		if err != nil || !ours || !validName(after) {
			return Listing{}, invalidParameter("The NextToken is not one that a listing returned.")
		}
		filter.After = after
	}

	filter.MaxNames, filter.Patterns = size+1, c.Scope.LikePatterns()
	err = c.Tenant.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		listing.Names, err = db.New(conn).QueueListNames(ctx, filter)
		return err
	})
	if len(listing.Names) > int(size) {
		listing.Names = listing.Names[:size]
		if page.MaxResults != nil {
			listing.NextToken = base64.RawURLEncoding.EncodeToString([]byte(tokenPrefix + listing.Names[size-1]))
		}
	}
	return listing, err
}
