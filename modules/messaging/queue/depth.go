package queue

import (
	"cmp"
	"context"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

const (
	// exactDepth is how far messages are counted one by one. Beyond it the table is sampled.
	exactDepth  = 50_000
	samplePages = 512
)

// Depth is how many messages a queue holds.
type Depth struct {
	Visible, InFlight, Delayed int64
	OldestAge                  time.Duration // since the send of the oldest message
}

// Summary describes a queue, as far as its caller may know it.
type Summary struct {
	Depth
	Identity
	CreatedAt time.Time
	// DeadLetterID is that of the queue that takes its dead letters, or 0. A list leaves it out.
	DeadLetterID int64

	Attributes, Tags map[string]string
	// Denied says that the queue's policy hides its attributes and depth. An admin still gets the policy.
	Denied bool
}

// Summary describes one queue. With a refusal by the queue's policy, it still returns what a list would show.
func (s *Service) Summary(ctx context.Context, c *identity.Caller, ref Ref) (Summary, error) {
	q, refusal := s.read(ctx, c, ActionDescribe, ref)
	if q == nil || q.Account != c.Tenant.AccountID {
		return Summary{}, cmp.Or(refusal, error(ErrNoQueue))
	}
	summary, err := summarize(ctx, c, q)
	if err != nil || isAdminOf(c, q) {
		return summary, err
	}
	return summary, refusal
}

// Summaries describes the queues in the caller's scope, of every region, in order of name, until use fails.
func (s *Service) Summaries(ctx context.Context, c *identity.Caller, use func(Summary) error) error {
	for q, err := range allQueues(ctx, c.Tenant.Scope) {
		if err != nil {
			return err
		} else if !c.Scope.Matches(q.Name) {
			continue
		}
		summary, err := summarize(ctx, c, q)
		if err == nil {
			err = use(summary)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Inspect is [Service.Summary], without attributes and tags, for Sluice itself.
func (s *Service) Inspect(ctx context.Context, scope *postgres.Scope, id int64) (Summary, error) {
	row, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (db.QueueGetByIDRow, error) {
		return db.New(conn).QueueGetByID(ctx, id)
	})
	if err != nil {
		return Summary{}, noQueueIfAbsent(err)
	}
	q, err := withDeadLetter(scope, db.QueueGetRow(row))
	if err != nil {
		return Summary{}, err
	}
	summary := q.summary()
	summary.Depth, err = measure(ctx, q)
	return summary, err
}

func (q *storedQueue) summary() Summary {
	return Summary{Identity: Identity{q.Ref, q.ID}, CreatedAt: q.row.CreatedAt, DeadLetterID: q.deadLetterID}
}

func summarize(ctx context.Context, c *identity.Caller, q *storedQueue) (summary Summary, err error) {
	r := rightsOf(c)
	summary = q.summary()
	summary.Attributes, summary.Tags = map[string]string{}, map[string]string{}
	if r.check(actListTags, q.queue) == nil {
		summary.Tags = q.shownTags(c)
	}
	if summary.Denied = r.check(ActionDescribe, q.queue) != nil; !summary.Denied {
		summary.Attributes = q.shownAttributes()
		summary.Depth, err = measure(ctx, q)
	} else if isAdminOf(c, q) {
		summary.Attributes[attrPolicy] = q.attributes[attrPolicy]
	}
	return summary, err
}

func measure(ctx context.Context, q *storedQueue) (Depth, error) {
	var counts []db.DepthCountRow
	err := engine.Transact(ctx, q.Scope, func(ctx context.Context, tx *postgres.Tx) error {
		postgres.Collect(tx, db.New(tx).DepthCount(ctx, one(db.DepthCountParams{
			QueueID: q.ID, PurgedSeq: q.row.PurgedSeq, Retention: q.Retention, MaxMessages: exactDepth,
		})), &counts)
		return nil
	})
	if err != nil {
		return Depth{}, err
	}
	count := counts[0]
	depth := Depth{Visible: count.Visible, InFlight: count.InFlight, Delayed: count.Delayed, OldestAge: dbutil.Duration(count.OldestAge)}
	manyVisible, manyHidden := count.Visible >= exactDepth, count.InFlight+count.Delayed >= exactDepth
	if !manyVisible && !manyHidden {
		return depth, nil
	}

	var estimates []db.DepthEstimateRow
	err = engine.Transact(ctx, q.Scope, func(ctx context.Context, tx *postgres.Tx) error {
		postgres.Collect(tx, db.New(tx).DepthEstimate(ctx, one(db.DepthEstimateParams{
			QueueID: q.ID, PurgedSeq: q.row.PurgedSeq, Retention: q.Retention, SamplePages: samplePages,
		})), &estimates)
		return nil
	})
	if err != nil {
		return Depth{}, err
	}
	if manyVisible {
		depth.Visible = max(depth.Visible, estimates[0].Visible)
	}
	if manyHidden {
		depth.InFlight, depth.Delayed = max(depth.InFlight, estimates[0].InFlight), max(depth.Delayed, estimates[0].Delayed)
	}
	return depth, nil
}
