package queue

import (
	"context"
	"slices"
	"strconv"

	"sluice/modules/identity"
	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
)

// The attributes that callers can only read.
const (
	attrAll      = "All"
	attrARN      = "QueueArn"
	attrCreated  = "CreatedTimestamp"
	attrModified = "LastModifiedTimestamp"
	attrVisible  = "ApproximateNumberOfMessages"
	attrInFlight = "ApproximateNumberOfMessagesNotVisible"
	attrDelayed  = "ApproximateNumberOfMessagesDelayed"
)

var (
	readOnlyAttributes = []string{attrAll, attrARN, attrCreated, attrModified, attrVisible, attrInFlight, attrDelayed}
	countedAttributes  = []string{attrAll, attrVisible, attrInFlight, attrDelayed}
)

// Attributes returns those of the named attributes that are set. The name All selects every one.
func (s *Service) Attributes(ctx context.Context, t *identity.Tenant, name string, names []string) (map[string]string, error) {
	row, err := read(ctx, t, name)
	if err != nil {
		return nil, err
	}
	all, err := shownAttributes(row)
	if err != nil {
		return nil, err
	}
	counted := false
	for _, name := range names {
		counted = counted || slices.Contains(countedAttributes, name)
		if !slices.Contains(readOnlyAttributes, name) {
			if err := all.checkSettable(name); err != nil {
				return nil, err
			}
		}
	}
	if counted {
		depth, err := measure(ctx, t.Scope, row)
		if err != nil {
			return nil, err
		}
		all[attrVisible] = strconv.FormatInt(depth.Visible, 10)
		all[attrInFlight] = strconv.FormatInt(depth.InFlight, 10)
		all[attrDelayed] = strconv.FormatInt(depth.Delayed, 10)
	}
	if slices.Contains(names, attrAll) {
		return all, nil
	}
	selected := map[string]string{}
	for _, name := range names {
		if value, ok := all[name]; ok {
			selected[name] = value
		}
	}
	return selected, nil
}

// shownAttributes returns all of a queue's attributes but its counts.
func shownAttributes(row db.TenantQueue) (queueAttributes, error) {
	shown, err := decodeMap(row.Attributes)
	if err != nil {
		return nil, err
	}
	if shown[attrKMSKey] == "" {
		delete(shown, attrKMSReuse)
	}
	shown[attrARN] = row.Arn
	shown[attrCreated] = strconv.FormatInt(row.CreatedAt.Unix(), 10)
	shown[attrModified] = strconv.FormatInt(row.ModifiedAt.Unix(), 10)
	return shown, nil
}

// SetAttributes changes all the given attributes or none. The changes apply at once.
func (s *Service) SetAttributes(ctx context.Context, t *identity.Tenant, name string, changes map[string]string) error {
	if _, ok := changes[attrRetention]; ok {
		if err := s.forgetExpired(ctx, t, name, changes); err != nil {
			return err
		}
	}
	return s.configure(ctx, t, name, "queue.set_attributes", func(queueAttributes, string) (map[string]string, error) { return changes, nil })
}

// forgetExpired deletes what has already expired, which a longer retention would bring back.
func (s *Service) forgetExpired(ctx context.Context, t *identity.Tenant, name string, changes map[string]string) error {
	row, err := read(ctx, t, name)
	if err != nil {
		return err
	}
	q, err := newQueue(t.Scope, row)
	if err != nil {
		return err
	}
	if longer, _ := strconv.Atoi(changes[attrRetention]); longer <= int(q.retention) {
		return nil
	}
	_, err = (&reclaimer{queue: q, purgedSeq: row.PurgedSeq, thorough: true}).run(ctx)
	return err
}

// configure applies the changes that edit derives from the queue's attributes and ARN.
func (s *Service) configure(ctx context.Context, t *identity.Tenant, name, action string, edit func(current queueAttributes, arn string) (map[string]string, error)) error {
	return s.update(ctx, t, name, func(ctx context.Context, tx *postgres.Tx, row db.TenantQueue) error {
		current, err := decodeMap(row.Attributes)
		if err != nil {
			return err
		}
		changes, err := edit(current, row.Arn)
		if err != nil {
			return err
		}
		next, err := queueAttributes(current).with(changes)
		if err != nil {
			return err
		}
		if changes[attrRedrive] != "" {
			if err := checkDeadLetterTarget(ctx, tx, t, row.Arn, next); err != nil {
				return err
			}
		}
		err = db.New(tx).QueueSetAttributes(ctx, db.QueueSetAttributesParams{
			ID: row.Id, Attributes: encodeMap(next), DeadLetterName: next.deadLetterName(),
		})
		if err != nil {
			return err
		}
		audit(tx, t, action, name, map[string]any{"attributes": changes})
		s.catalog.changedBy(tx, t.Scope)
		if next[attrRetention] == current[attrRetention] {
			return nil
		}
		return s.jobs.Hint(ctx, tx, t.ID, choreReclaim, 0)
	})
}
