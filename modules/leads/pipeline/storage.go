package pipeline

import (
	"context"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	jobStorage = "pipeline_storage"

	storageInterval = time.Minute
	purgeBatch      = 1000
	// reminderDelay gathers the reminders of about one moment into one run.
	reminderDelay = 5 * time.Second
)

// Tidied counts what a storage tick did.
type Tidied struct {
	Archived       int `json:"archived"`
	PurgedTrash    int `json:"purgedTrash"`
	PurgedRejected int `json:"purgedRejected"`
}

func (s *Service) scheduleStorageTick(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope) {
	s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobStorage, storageInterval)
}

func (s *Service) scheduleReminders(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope) error {
	wait, ever, err := kanban.NextReminder(ctx, tx)
	if ever {
		s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobStorage, wait+reminderDelay)
	}
	return err
}

// storageTick is the background job. It runs each minute for a tenant that has had posts
// in the last hour or so, and for an idle one only when something expires or a reminder is due.
func (s *Service) storageTick(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	if _, err := s.config.Kanban.Remind(ctx, scope); err != nil {
		return 0, err
	}
	again, err := s.tidy(ctx, scope)
	if err != nil {
		return again, err
	}
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		wait, ever, err := kanban.NextReminder(ctx, conn)
		if ever {
			again = min(again, wait+reminderDelay)
		}
		return err
	})
	return again, err
}

// tidy returns how soon it has more to do.
func (s *Service) tidy(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	if rest, err := s.config.Limits.ExpiryRest(ctx, scope.ID()); err != nil || rest > 0 {
		return rest, err
	}
	_, finished, err := s.expire(ctx, scope, jobs.TimeSlice)
	if err != nil || !finished {
		return 0, err
	}
	archiveDays, rejectDays, err := s.retention(ctx, scope)
	if err != nil {
		return 0, err
	}
	var (
		recent   []db.OutcomeSumRow
		seconds  []float64
		undoable bool
	)
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		q := db.New(tx)
		if err := q.OutcomePurge(ctx, funnelHours); err != nil {
			return err
		}
		if err := q.RejectForgetDeleted(ctx, undoMinutes); err != nil {
			return err
		}
		if undoable, err = q.RejectAnyDeleted(ctx); err != nil {
			return err
		}
		if recent, err = q.OutcomeSum(ctx, 1); err == nil {
			seconds, err = q.RejectNextExpiry(ctx, rejectDays)
		}
		return err
	})
	if err != nil || len(recent) > 0 || undoable {
		return storageInterval, err
	}

	again, ever, err := s.config.Kanban.NextExpiry(ctx, scope, archiveDays)
	if !ever {
		again = jobs.Never
	}
	if len(seconds) > 0 {
		again = min(again, dbutil.Duration(seconds[0]))
	}
	return max(again, storageInterval), err
}

// expire archives and purges, a batch at a time, until it has finished or its time is up.
func (s *Service) expire(ctx context.Context, scope *postgres.Scope, limit time.Duration) (done Tidied, finished bool, err error) {
	archiveDays, rejectDays, err := s.retention(ctx, scope)
	if err != nil {
		return done, false, err
	}
	defer func() { s.watchers.announceExpired(scope.ID(), done) }()

	for until := time.Now().Add(limit); !finished && time.Now().Before(until); {
		archived, trashed, err := s.config.Kanban.Expire(ctx, scope, archiveDays)
		if err != nil {
			return done, false, err
		}
		done.Archived, done.PurgedTrash = done.Archived+archived, done.PurgedTrash+trashed

		purged, err := dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (int64, error) {
			return db.New(tx).RejectPurge(ctx, rejectDays, purgeBatch)
		})
		if err != nil {
			return done, false, err
		}
		done.PurgedRejected += int(purged)
		finished = archived+trashed == 0 && purged == 0
	}
	return done, finished, nil
}

// PostponeExpiryTx exempts from the stale check the waiting posts that are, or soon would be, too old only for the time that their tenant was away.
func (s *Service) PostponeExpiryTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, away time.Duration) error {
	settings, err := s.config.Settings.GetTx(ctx, tx)
	if err != nil {
		return err
	}
	oldest := scope.Now().Add(-time.Duration(settings.ArchiveAfterDays) * 24 * time.Hour)
	return db.New(tx).QueueItemKeepPosted(ctx, oldest.Add(-away), oldest.Add(away))
}

// retention returns the days that an inbox card and a reject stay. The first is 0 when the inbox is never archived.
func (s *Service) retention(ctx context.Context, scope *postgres.Scope) (archiveDays int, rejectDays int32, err error) {
	settings, err := s.config.Settings.Get(ctx, scope)
	if settings.AutoArchive {
		archiveDays = settings.ArchiveAfterDays
	}
	return archiveDays, int32(settings.RejectDays), err
}
