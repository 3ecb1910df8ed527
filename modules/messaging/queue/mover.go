package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
)

const (
	jobMove   = "queue_move"
	moveBatch = 50
)

// move is the job that advances a tenant's move tasks. Each batch leaves the
// source, reaches its destinations and is counted in one transaction, so a task
// survives a crash at any point without losing or doubling a message.
func (s *Service) move(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	for until := time.Now().Add(jobs.TimeSlice); time.Now().Before(until); {
		var wait time.Duration
		err := engine.Transact(ctx, scope, func(ctx context.Context, tx *postgres.Tx) error {
			next, err := db.New(tx).MoveTaskLockNext(ctx)
			if wait = dbutil.Duration(next.WaitSeconds); err != nil || wait > 0 {
				return err
			}
			source, err := loadQueue(ctx, scope, tx, Ref{Region: next.SourceRegion, Name: next.SourceName})
			if err != nil {
				return err
			}
			m := &mover{service: s, tx: tx, task: next.TenantMoveTask, source: source.queue, starter: rights{Account: source.Account}}
			if err := json.Unmarshal(m.task.StartedBy, &m.starter); err != nil {
				return err
			}
			return m.run(ctx)
		})
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return jobs.Never, nil
		case err != nil || wait > 0:
			return wait, err
		}
	}
	return 0, nil
}

// mover moves one batch.
type mover struct {
	service *Service
	tx      *postgres.Tx
	task    db.TenantMoveTask
	source  *queue
	starter rights

	destinations map[string]*shipment // by ARN
}

func (m *mover) run(ctx context.Context) error {
	locked, err := engine.LockOldestTx(ctx, m.tx, &m.source.Queue, min(cmp.Or(orZero(m.task.Rate), moveBatch), moveBatch), m.task.LastSeq)
	if err != nil {
		return err
	}
	progress := db.MoveTaskAdvanceParams{ID: m.task.Id, Status: statusRunning}
	if !locked.More {
		progress.Status = statusCompleted
	}

	m.destinations = map[string]*shipment{}
	for i := range locked.Rows {
		reason, err := m.route(ctx, &locked.Rows[i])
		if err != nil {
			return err
		}
		if reason != "" {
			progress.Status, progress.FailureReason = statusFailed, &reason
			break
		}
		progress.Moved++
	}

	locked.DeleteTx(ctx, m.tx, int(progress.Moved))
	m.tx.AfterCommit(func() { m.service.count(m.source, Counts{Deleted: progress.Moved}) })
	for _, arn := range slices.Sorted(maps.Keys(m.destinations)) {
		if err := m.service.storeTx(ctx, m.tx, *m.destinations[arn]); err != nil {
			return err
		}
	}
	return db.New(m.tx).MoveTaskAdvance(ctx, progress)
}

// route adds a message, as a new one, to its destination, or says why the task cannot go on.
func (m *mover) route(ctx context.Context, row *db.TenantMessage) (reason string, err error) {
	arn := cmp.Or(orZero(m.task.DestinationArn), orZero(row.DeadLetterSource))
	if arn == "" {
		return "CouldNotDetermineMessageSource", nil
	}
	to := m.destinations[arn]
	if to == nil {
		q, err := loadQueue(ctx, m.source.Scope, m.tx, ParseARN(arn))
		if errors.Is(err, ErrNoQueue) {
			return "AWS.SimpleQueueService.NonExistentQueue", nil
		} else if err != nil {
			return "", err
		}
		if refusal := m.starter.check(ActionMoveTo, q.queue); refusal != nil {
			return "AccessDenied: " + refusal.Error(), nil //nolint:nilerr // the task fails, not the job
		}
		to = &shipment{queue: q.queue}
		m.destinations[arn] = to
	}

	old, err := m.service.unwrap(m.source.Scope, row)
	if err != nil {
		return err.Error(), nil //nolint:nilerr // trying again would not mend it
	}
	headers := withMasks(old.Lineage.Values(), m.source.tags)
	if refusal := m.starter.checkArrival(headers, to.queue); refusal != nil {
		return "AccessDenied: " + refusal.Error(), nil //nolint:nilerr // as above
	}
	message := Outgoing{
		Body: old.Body, Attributes: old.Attributes, TraceHeader: old.TraceHeader, Lineage: lineage.New(headers), GroupID: orNull(old.GroupID),
	}
	if m.source.FIFO {
		// The destination may still remember the first id, and would drop the message.
		message.DeduplicationID = &old.ID
	}
	e, err := m.service.wrap(ctx, m.tx, to.queue, message)
	if isFailure(err) {
		return "", err
	} else if err != nil {
		return fault.From(err).Message, nil
	}
	to.messages = append(to.messages, &e.Message)
	return "", nil
}
