package queue

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
)

const (
	choreMove = "queue_move"
	moveBatch = 50
)

// move is the chore that advances a tenant's move tasks. Each batch leaves the
// source, reaches its destinations and is counted in one transaction, so a task
// survives a crash at any point without losing or doubling a message.
func (s *Service) move(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	for until := time.Now().Add(jobs.Slice); time.Now().Before(until); {
		var wait time.Duration
		err := writePatiently(ctx, scope, func(ctx context.Context, tx *postgres.Tx) error {
			next, err := db.New(tx).MoveTaskLockNext(ctx)
			if wait = seconds(next.WaitSeconds); err != nil || wait > 0 {
				return err
			}
			source, err := loadQueue(ctx, scope, tx, next.SourceName)
			if err != nil {
				return err
			}
			return (&mover{service: s, tx: tx, task: next.TenantMoveTask, source: source}).run(ctx)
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

	destinations map[string]*round // by name
}

func (m *mover) run(ctx context.Context) error {
	rows, groups, more, err := lockOldest(ctx, m.tx, m.source, min(cmp.Or(orZero(m.task.Rate), moveBatch), moveBatch), m.task.LastSeq)
	if err != nil {
		return err
	}
	progress := db.MoveTaskAdvanceParams{ID: m.task.Id, Status: statusRunning}
	if !more {
		progress.Status = statusCompleted
	}

	m.destinations = map[string]*round{}
	for i := range rows {
		reason, err := m.route(ctx, &rows[i])
		if err != nil {
			return err
		}
		if reason != "" {
			progress.Status, progress.FailureReason = statusFailed, &reason
			break
		}
		progress.Moved++
	}

	deleteLocked(ctx, m.tx, m.source, rows[:progress.Moved], groups)
	for _, name := range slices.Sorted(maps.Keys(m.destinations)) {
		if err := m.service.runTx(ctx, m.tx, m.destinations[name]); err != nil {
			return err
		}
	}
	return db.New(m.tx).MoveTaskAdvance(ctx, progress)
}

// route adds a message, as a new one, to its destination's round, or says why the task cannot go on.
func (m *mover) route(ctx context.Context, row *db.TenantMessage) (reason string, err error) {
	name := arnName(cmp.Or(orZero(m.task.DestinationArn), orZero(row.DeadLetterSource)))
	if name == "" {
		return "CouldNotDetermineMessageSource", nil
	}
	destination := m.destinations[name]
	if destination == nil {
		q, err := loadQueue(ctx, m.source.scope, m.tx, name)
		if errors.Is(err, ErrNoQueue) {
			return "AWS.SimpleQueueService.NonExistentQueue", nil
		} else if err != nil {
			return "", err
		}
		destination = &round{queue: q, writes: one(&write{})}
		m.destinations[name] = destination
	}

	old, err := m.service.unwrap(m.source.scope, row)
	if err != nil {
		return err.Error(), nil //nolint:nilerr // trying again would not mend it
	}
	message := Outgoing{Body: old.Body, Attributes: old.Attributes, TraceHeader: old.TraceHeader, Lineage: old.Lineage, GroupID: orNull(old.GroupID)}
	if m.source.fifo {
		// The destination may still remember the first id, and would drop the message.
		message.DeduplicationID = &old.ID
	}
	e, err := m.service.wrap(ctx, m.tx, destination.queue, message)
	if isFailure(err) {
		return "", err
	} else if err != nil {
		return fault.From(err).Message, nil
	}
	destination.writes[0].envelopes = append(destination.writes[0].envelopes, e)
	return "", nil
}
