package queue

import (
	"context"
	"errors"
	"time"

	"sluice/modules/identity"
	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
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

// Summary describes a queue.
type Summary struct {
	Depth

	Name, ARN        string
	Attributes, Tags map[string]string
}

// Summary describes one queue.
func (s *Service) Summary(ctx context.Context, t *identity.Tenant, name string) (Summary, error) {
	row, err := read(ctx, t, name)
	if err != nil {
		return Summary{}, err
	}
	return summarize(ctx, t.Scope, row)
}

// Summaries describes all of a tenant's queues, in order of name.
func (s *Service) Summaries(ctx context.Context, t *identity.Tenant) ([]Summary, error) {
	rows, err := listQueues(ctx, t.Scope)
	if err != nil {
		return nil, err
	}
	summaries := make([]Summary, len(rows))
	for i, row := range rows {
		if summaries[i], err = summarize(ctx, t.Scope, row); err != nil {
			return nil, err
		}
	}
	return summaries, nil
}

func listQueues(ctx context.Context, scope *postgres.Scope) (rows []db.TenantQueue, err error) {
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err = db.New(conn).QueueList(ctx)
		return err
	})
	return rows, err
}

func summarize(ctx context.Context, scope *postgres.Scope, row db.TenantQueue) (Summary, error) {
	attributes, attributesErr := shownAttributes(row)
	tags, tagsErr := decodeMap(row.Tags)
	if err := errors.Join(attributesErr, tagsErr); err != nil {
		return Summary{}, err
	}
	depth, err := measure(ctx, scope, row)
	return Summary{Name: row.Name, ARN: row.Arn, Attributes: attributes, Tags: tags, Depth: depth}, err
}

func measure(ctx context.Context, scope *postgres.Scope, row db.TenantQueue) (Depth, error) {
	q, err := newQueue(scope, row)
	if err != nil {
		return Depth{}, err
	}
	var counts []db.DepthCountRow
	err = writePatiently(ctx, scope, func(ctx context.Context, tx *postgres.Tx) error {
		postgres.Collect(tx, db.New(tx).DepthCount(ctx, one(db.DepthCountParams{
			QueueID: q.id, PurgedSeq: row.PurgedSeq, Retention: q.retention, MaxMessages: exactDepth,
		})), &counts)
		return nil
	})
	if err != nil {
		return Depth{}, err
	}
	count := counts[0]
	depth := Depth{Visible: count.Visible, InFlight: count.InFlight, Delayed: count.Delayed, OldestAge: seconds(count.OldestAge)}
	manyVisible, manyHidden := count.Visible >= exactDepth, count.InFlight+count.Delayed >= exactDepth
	if !manyVisible && !manyHidden {
		return depth, nil
	}

	var estimates []db.DepthEstimateRow
	err = writePatiently(ctx, scope, func(ctx context.Context, tx *postgres.Tx) error {
		postgres.Collect(tx, db.New(tx).DepthEstimate(ctx, one(db.DepthEstimateParams{
			QueueID: q.id, PurgedSeq: row.PurgedSeq, Retention: q.retention, SamplePages: samplePages,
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

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }
