package queue

import (
	"context"
	"math"
	"slices"
	"time"

	"sluice/modules/accounts/limits"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	jobReclaim = "queue_reclaim"

	reclaimBatch = 2000
	// minReclaimGap lets a queue whose messages expire one by one have them deleted in batches.
	minReclaimGap = 10 * time.Second
)

// reclaim is the job that deletes what no receive would return: expired and
// purged messages, those of deleted queues, old deduplication ids and empty groups.
func (s *Service) reclaim(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	until := time.Now().Add(jobs.TimeSlice)
	again := jobs.Never
	for _, step := range []func(context.Context, *postgres.Scope, time.Time) (time.Duration, error){
		s.reclaimQueues, s.reclaimDeletedQueues, reclaimExpiringRows,
	} {
		next, err := step(ctx, scope, until)
		if err != nil {
			return 0, err
		}
		again = min(again, next)
	}
	return again, nil
}

// PostponeExpiryTx gives a tenant's messages back the time for which it was suspended. They keep their times of sending.
func (s *Service) PostponeExpiryTx(ctx context.Context, tx *postgres.Tx, _ *postgres.Scope, away time.Duration) error {
	return db.New(tx).MessagePostponeExpiry(ctx, int64(math.Ceil(away.Seconds())))
}

func (s *Service) reclaimQueues(ctx context.Context, scope *postgres.Scope, until time.Time) (time.Duration, error) {
	again := jobs.Never
	for q, err := range allQueues(ctx, scope) {
		if err != nil {
			return 0, err
		}
		row := q.row
		r := reclaimer{limits: s.limits, queue: q.queue, purgedSeq: row.PurgedSeq, thorough: row.ReclaimedSeq < row.PurgedSeq, until: until}
		finished, err := r.run(ctx)
		if r.deleted {
			s.count(q.queue, Counts{})
		}
		if err != nil || !finished {
			return 0, err
		}
		if r.thorough {
			err := scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
				return db.New(tx).QueueSetReclaimed(ctx, row.PurgedSeq, row.Id)
			})
			if err != nil {
				return 0, err
			}
		}
		again = min(again, max(time.Duration(q.Retention)*time.Second-r.oldestAge, minReclaimGap))
	}
	return again, nil
}

func (s *Service) reclaimDeletedQueues(ctx context.Context, scope *postgres.Scope, until time.Time) (time.Duration, error) {
	var deleted []db.QueueListDeletedRow
	err := scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
		deleted, err = db.New(conn).QueueListDeleted(ctx)
		return err
	})
	if err != nil {
		return 0, err
	}
	again := jobs.Never
	for _, row := range deleted {
		// With no retention, nothing is live, and FIFO groups go with their messages.
		r := reclaimer{limits: s.limits, queue: &queue{Queue: engine.Queue{Scope: scope, ID: row.Id}}, purgedSeq: math.MaxInt64, thorough: true, until: until}
		if finished, err := r.run(ctx); err != nil || !finished {
			return 0, err
		}
		if !row.Forgettable {
			again = time.Minute // by then no node still sends to it
			continue
		}
		if err := scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).QueueForget(ctx, row.Id) }); err != nil {
			return 0, err
		}
	}
	return again, nil
}

// expired is what a statement that deletes old rows reports.
type expired = db.DeduplicationReclaimRow

// reclaimExpiringRows deletes old deduplication ids, receive attempts and empty groups.
func reclaimExpiringRows(ctx context.Context, scope *postgres.Scope, until time.Time) (time.Duration, error) {
	for last := [3]expired{}; ; {
		var batch [3]expired
		err := engine.Transact(ctx, scope, func(ctx context.Context, tx *postgres.Tx) error {
			queries := db.New(tx)
			postgres.Then(tx, queries.DeduplicationReclaim(ctx, one(db.DeduplicationReclaimParams{LowWater: last[0].Reached, MaxRows: reclaimBatch})),
				func(rows []db.DeduplicationReclaimRow) { batch[0] = rows[0] })
			postgres.Then(tx, queries.AttemptReclaim(ctx, one(db.AttemptReclaimParams{LowWater: last[1].Reached, MaxRows: reclaimBatch})),
				func(rows []db.AttemptReclaimRow) { batch[1] = expired(rows[0]) })
			postgres.Then(tx, queries.GroupReclaim(ctx, one(db.GroupReclaimParams{LowWater: last[2].Reached, MaxRows: reclaimBatch})),
				func(rows []db.GroupReclaimRow) { batch[2] = expired(rows[0]) })
			return nil
		})
		switch last = batch; {
		case err != nil:
			return 0, err
		case slices.ContainsFunc(batch[:], func(e expired) bool { return e.Deleted == reclaimBatch }):
			if time.Now().After(until) {
				return 0, nil
			}
		case slices.ContainsFunc(batch[:], func(e expired) bool { return e.Pending }):
			return time.Minute, nil
		default:
			return jobs.Never, nil
		}
	}
}

// reclaimer deletes one queue's dead messages in batches, from the head on.
type reclaimer struct {
	limits    *limits.Service
	queue     *queue
	purgedSeq int64
	thorough  bool      // go on past a batch in which all were live
	until     time.Time // when to give up for now; zero for never

	oldestAge time.Duration // of the live messages that it saw
	deleted   bool
}

func (r *reclaimer) run(ctx context.Context) (finished bool, err error) {
	for from := (time.Time{}); ; {
		var batch db.MessageReclaimRow
		err := r.limits.Delete(ctx, func(bytes int64) (err error) {
			batch, err = r.batch(ctx, from, bytes)
			return err
		})
		if err != nil {
			return false, err
		}
		r.oldestAge, r.deleted = max(r.oldestAge, dbutil.Duration(batch.OldestAge)), r.deleted || batch.Deleted > 0
		switch {
		case batch.Seen < reclaimBatch && !batch.Cut, batch.Deleted == 0 && (!r.thorough || batch.Reached.Equal(from)):
			return true, nil
		case batch.Deleted > 0 && !r.until.IsZero() && time.Now().After(r.until):
			return false, nil
		}
		from = batch.Reached
	}
}

func (r *reclaimer) batch(ctx context.Context, from time.Time, maxBytes int64) (db.MessageReclaimRow, error) {
	q := r.queue
	var results []db.MessageReclaimRow
	err := engine.Transact(ctx, q.Scope, func(ctx context.Context, tx *postgres.Tx) error {
		results = nil
		postgres.Collect(tx, db.New(tx).MessageReclaim(ctx, one(db.MessageReclaimParams{
			QueueID: q.ID, PurgedSeq: r.purgedSeq, Retention: q.Retention, LowWater: from, MaxMessages: reclaimBatch, MaxBytes: maxBytes,
		})), &results)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		engine.RefreshGroups(ctx, tx, &q.Queue, engine.LockGroups(ctx, tx, &q.Queue, results[0].FifoGroups))
		return nil
	})
	if err != nil {
		return db.MessageReclaimRow{}, err
	}
	return results[0], nil
}
