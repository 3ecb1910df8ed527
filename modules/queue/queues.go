package queue

import (
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"strings"
	"time"

	"sluice/modules/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
)

const maxPageSize = 1000

// Create makes a queue. If it exists, with every attribute that d gives, Create does nothing.
func (s *Service) Create(ctx context.Context, t *identity.Tenant, d Definition) error {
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
	if err := checkTags(d.Tags); err != nil {
		return err
	}

	return t.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).QueueLockNames(ctx); err != nil {
			return err
		}
		existing, err := getQueue(ctx, tx, d.Name)
		if err == nil {
			return checkSameAttributes(existing.TenantQueue, given)
		} else if !errors.Is(err, ErrNoQueue) {
			return err
		}

		attributes, err := defaultAttributes(fifo).with(given)
		if err != nil {
			return err
		}
		arn := formatARN(d.Region, t.AccountID, d.Name)
		if attributes[attrRedrive] != "" {
			if err := checkDeadLetterTarget(ctx, tx, t, arn, attributes); err != nil {
				return err
			}
		}
		if err := checkRoom(ctx, tx, t, d.Name); err != nil {
			return err
		}
		err = db.New(tx).QueueInsert(ctx, db.QueueInsertParams{
			Name: d.Name, Arn: arn, Attributes: encodeMap(attributes), Tags: encodeMap(d.Tags), DeadLetterName: attributes.deadLetterName(),
		})
		if err != nil {
			return err
		}
		audit(tx, t, "queue.create", d.Name, map[string]any{"attributes": given, "tags": d.Tags})
		s.catalog.changedBy(tx, t.Scope) // it may be the target of an older redrive policy
		if err := s.hintWatchers(ctx, tx, t.Scope, d.Tags); err != nil {
			return err
		}
		return s.jobs.Hint(ctx, tx, t.ID, choreReclaim, time.Duration(attributes.number(attrRetention))*time.Second)
	})
}

func checkSameAttributes(existing db.TenantQueue, given map[string]string) error {
	current, err := decodeMap(existing.Attributes)
	if err != nil {
		return err
	}
	wanted, err := queueAttributes(current).with(given)
	if err != nil {
		return err
	}
	for name := range given {
		if !sameValue(name, wanted[name], current[name]) {
			return fault.New(fault.Conflict, CodeQueueNameExists,
				"A queue already exists with the same name and a different value for the attribute %s.", name)
		}
	}
	return nil
}

// checkRoom refuses a name that was deleted a moment ago, and a queue beyond the quota.
func checkRoom(ctx context.Context, tx *postgres.Tx, t *identity.Tenant, name string) error {
	recently, err := db.New(tx).QueueDeletedRecently(ctx, name)
	if err != nil {
		return err
	}
	if recently {
		return fault.New(fault.Conflict, CodeQueueDeletedRecently,
			"You must wait 60 seconds after deleting a queue before you can create another with the same name.")
	}
	count, err := db.New(tx).QueueCount(ctx)
	if err != nil {
		return err
	}
	if count >= int64(t.MaxQueues) {
		return fault.New(fault.Forbidden, CodeOverLimit, "This account has reached its quota of %d queues.", t.MaxQueues)
	}
	return nil
}

// Exists returns [ErrNoQueue] unless the tenant has the queue.
func (s *Service) Exists(ctx context.Context, t *identity.Tenant, name string) error {
	_, err := s.catalog.lookup(ctx, t.Scope, name)
	return err
}

// Delete removes a queue at once. Its messages are reclaimed in the background.
func (s *Service) Delete(ctx context.Context, t *identity.Tenant, name string) error {
	return t.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).QueueLockNames(ctx); err != nil {
			return err
		}
		row, err := getQueue(ctx, tx, name)
		if err != nil {
			return err
		}
		if err := db.New(tx).QueueDelete(ctx, name); err != nil {
			return err
		}
		audit(tx, t, "queue.delete", name, nil)
		s.catalog.changedBy(tx, t.Scope)
		tx.AfterCommit(func() { s.announce(&queue{key: queueKey(t.Scope, row.TenantQueue.Id)}) }) // ends its long polls
		return s.jobs.Hint(ctx, tx, t.ID, choreReclaim, 0)
	})
}

// Purge drops every message of a queue at once, and forgets its deduplication ids.
func (s *Service) Purge(ctx context.Context, t *identity.Tenant, name string) error {
	return s.update(ctx, t, name, func(ctx context.Context, tx *postgres.Tx, row db.TenantQueue) error {
		purged, err := db.New(tx).QueuePurge(ctx, row.Id)
		if err != nil {
			return err
		}
		if purged == 0 {
			return fault.New(fault.Conflict, CodePurgeQueueInProgress, "Only one purge of %s is allowed every 60 seconds.", name)
		}
		audit(tx, t, "queue.purge", name, nil)
		return s.jobs.Now(ctx, tx, t.ID, choreReclaim)
	})
}

func audit(tx *postgres.Tx, t *identity.Tenant, action, queueName string, details map[string]any) {
	tx.Audit(postgres.Act{Tenant: t.ID, Action: action, Target: queueName, Details: details})
}

// update runs fn in a transaction that holds the queue's row.
func (s *Service) update(ctx context.Context, t *identity.Tenant, name string, fn func(context.Context, *postgres.Tx, db.TenantQueue) error) error {
	if !validName(name) {
		return ErrNoQueue
	}
	return t.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		row, err := db.New(tx).QueueLock(ctx, name)
		if err != nil {
			return noQueueIfAbsent(err)
		}
		return fn(ctx, tx, row)
	})
}

// read returns the queue's row as it is now.
func read(ctx context.Context, t *identity.Tenant, name string) (db.TenantQueue, error) {
	var row db.QueueGetRow
	err := t.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
		row, err = getQueue(ctx, conn, name)
		return err
	})
	return row.TenantQueue, err
}

// List returns the names that start with prefix.
func (s *Service) List(ctx context.Context, t *identity.Tenant, prefix string, page Page) (Listing, error) {
	if !validText(prefix) {
		return Listing{}, invalidParameter("The QueueNamePrefix holds a character that is not allowed.")
	}
	return list(ctx, t, db.QueueListNamesParams{Prefix: prefix}, page)
}

// DeadLetterSources returns the queues whose redrive policy names this one.
func (s *Service) DeadLetterSources(ctx context.Context, t *identity.Tenant, name string, page Page) (Listing, error) {
	if err := s.Exists(ctx, t, name); err != nil {
		return Listing{}, err
	}
	return list(ctx, t, db.QueueListNamesParams{DeadLetterName: name}, page)
}

const tokenPrefix = "after:"

func list(ctx context.Context, t *identity.Tenant, filter db.QueueListNamesParams, page Page) (listing Listing, err error) {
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

	filter.MaxNames = size + 1
	err = t.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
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
