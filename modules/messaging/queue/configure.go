package queue

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/postgres"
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
// An admin whom the policy denies gets the policy alone.
func (s *Service) Attributes(ctx context.Context, c *identity.Caller, ref Ref, names []string) (map[string]string, error) {
	q, err := s.read(ctx, c, ActionDescribe, ref)
	if isDenied(err) && q != nil && isAdminOf(c, q) && (slices.Contains(names, attrPolicy) || slices.Contains(names, attrAll)) {
		return map[string]string{attrPolicy: q.attributes[attrPolicy]}, nil
	} else if err != nil {
		return nil, err
	}
	all := q.shownAttributes()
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
		depth, err := measure(ctx, q)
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

func isAdminOf(c *identity.Caller, q *storedQueue) bool {
	return c.Tenant.AccountID == q.Account && c.Roles.Has(identity.RoleAdmin)
}

// shownAttributes returns all of a queue's attributes but its counts.
func (q *storedQueue) shownAttributes() queueAttributes {
	shown := maps.Clone(q.attributes)
	if shown[attrKMSKey] == "" {
		delete(shown, attrKMSReuse)
	}
	shown[attrARN] = q.arn
	shown[attrCreated] = strconv.FormatInt(q.row.CreatedAt.Unix(), 10)
	shown[attrModified] = strconv.FormatInt(q.row.ModifiedAt.Unix(), 10)
	return shown
}

// SetAttributes changes all the given attributes or none. The changes apply at once.
func (s *Service) SetAttributes(ctx context.Context, c *identity.Caller, ref Ref, changes map[string]string) error {
	act := ActionConfigure
	if _, ok := changes[attrPolicy]; ok && len(changes) == 1 {
		act = actSetPolicy
	}
	if _, ok := changes[attrRetention]; ok {
		if err := s.forgetExpired(ctx, c, ref, changes); err != nil {
			return err
		}
	}
	return s.configure(ctx, c, act, ref, "queue.set_attributes", func(queueAttributes, string) (map[string]string, error) { return changes, nil })
}

// forgetExpired deletes what has already expired, which a longer retention would bring back.
func (s *Service) forgetExpired(ctx context.Context, c *identity.Caller, ref Ref, changes map[string]string) error {
	q, err := s.read(ctx, c, ActionConfigure, ref)
	if err != nil {
		return err
	}
	if longer, _ := strconv.Atoi(changes[attrRetention]); longer <= int(q.Retention) {
		return nil
	}
	_, err = (&reclaimer{limits: s.limits, queue: q.queue, purgedSeq: q.row.PurgedSeq, thorough: true}).run(ctx)
	return err
}

// configure applies the changes that edit derives from the queue's attributes and ARN.
func (s *Service) configure(ctx context.Context, c *identity.Caller, act Action, ref Ref, audited string,
	edit func(current queueAttributes, arn string) (map[string]string, error),
) error {
	return s.update(ctx, c, act, ref, func(ctx context.Context, tx *postgres.Tx, q *storedQueue) error {
		changes, err := edit(q.attributes, q.arn)
		if err != nil {
			return err
		}
		attributes, err := q.attributes.with(changes)
		if err == nil {
			err = checkDelay(attributes, q.tags)
		}
		if err != nil {
			return err
		}
		row := q.row
		row.Attributes = []byte(encodeMap(attributes))
		next, err := newQueue(q.Scope, row)
		if err != nil {
			return err
		}
		if err := rightsOf(c).checkDisclosure(ctx, tx, act, q.queue, next.queue); err != nil {
			return err
		}
		if text, given := changes[attrRedrive]; given {
			row.DeadLetterName, row.DeadLetterRegion = orNull(attributes.deadLetterTarget().Name), &q.Region
			if text != "" {
				if err := rightsOf(c).checkDeadLetterTarget(ctx, tx, act, next); err != nil {
					return err
				}
			}
		}
		if !next.encrypted {
			row.SealedSeq = nil
		} else if !q.encrypted {
			row.SealedSeq = new(int64(0))
			s.jobs.ScheduleTx(ctx, tx, q.Scope.ID(), jobSeal, 0)
		}

		err = db.New(tx).QueueSetAttributes(ctx, db.QueueSetAttributesParams{
			ID: q.ID, Attributes: string(row.Attributes), DeadLetterName: row.DeadLetterName, DeadLetterRegion: row.DeadLetterRegion,
			SqlDeniedBy: next.sqlDeniedBy(), SealedSeq: row.SealedSeq,
		})
		if err != nil {
			return err
		}
		// Setting a policy that an older release stored can change its effect, though not its text.
		if !maps.Equal(attributes, q.attributes) || !reflect.DeepEqual(next.sqlDeniedBy(), q.row.SqlDeniedBy) {
			recordAct(tx, c, q.queue, audited, map[string]any{"attributes": changes})
		}
		s.catalog.InvalidateTx(tx, q.Scope.ID())
		if next.Retention == q.Retention {
			return nil
		}
		s.jobs.ScheduleTx(ctx, tx, q.Scope.ID(), jobReclaim, 0)
		return nil
	})
}
