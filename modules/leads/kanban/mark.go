package kanban

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	maxAssigneeLength = 254 // an e-mail address may be a login
	// endOfTime is the first millisecond of the year 10000.
	endOfTime = 253402300800000
)

// Marks are the user's own notes on a card. Each is set if it is not nil.
type Marks struct {
	Seen *bool
	// Assignee and RemindAt point to nil to clear theirs.
	Assignee **string
	RemindAt **int64
}

func (s *Service) markTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, id string, marks Marks) error {
	q := db.New(tx)
	if marks.Seen != nil {
		if err := q.CardSetSeen(ctx, *marks.Seen, id); err != nil {
			return err
		}
	}
	if marks.Assignee != nil {
		name := strings.TrimSpace(valueOf(*marks.Assignee))
		if utf8.RuneCountInString(name) > maxAssigneeLength {
			return fault.BadInput(i18n.T("assignee: ожидается имя до %d символов или null", "assignee: expected a name of up to %d characters, or null").With(maxAssigneeLength))
		}
		if err := q.CardSetAssignee(ctx, OrNull(name), id); err != nil {
			return err
		}
	}
	if marks.RemindAt == nil {
		return nil
	}
	var at *time.Time
	if given := *marks.RemindAt; given != nil {
		if *given <= 0 || *given >= endOfTime {
			return fault.BadInput(i18n.T("remindAt: ожидается время в миллисекундах с 1970 года или null", "remindAt: expected milliseconds since 1970, or null"))
		}
		at = new(time.UnixMilli(*given))
	}
	if err := q.CardSetReminder(ctx, at, id); err != nil {
		return err
	}
	return s.OnReminderSet.Run(ctx, tx, scope, id)
}

// MarkSeen marks a column's cards as seen, and returns how many were not.
func (s *Service) MarkSeen(ctx context.Context, scope *postgres.Scope, col string) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (int, error) {
		if err := RequireColumn(ctx, tx, col); err != nil {
			return 0, err
		}
		ids, err := db.New(tx).CardSetColumnSeen(ctx, col)
		s.NoteChangedTx(tx, scope, ids)
		return len(ids), err
	})
}

// Remind announces, each once, the reminders that are due, and returns their cards. Those in the trash wait.
func (s *Service) Remind(ctx context.Context, scope *postgres.Scope) (due []Card, err error) {
	for {
		cards, err := dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) ([]Card, error) {
			ids, err := db.New(tx).CardRemind(ctx, maxNamed)
			if err != nil || len(ids) == 0 {
				return nil, err
			}
			cards, err := loadCards(ctx, db.New(tx), ids)
			if err != nil {
				return nil, err
			}
			s.noteCards(tx, scope, RemindersDue, ids)
			return cards, s.OnRemind.Run(ctx, tx, scope, cards)
		})
		if err != nil {
			return due, err
		}
		if due = append(due, cards...); len(cards) < maxNamed {
			return due, nil
		}
	}
}

// NextReminder returns how soon Remind will have work, if it ever will. It looks at most a year ahead.
func NextReminder(ctx context.Context, conn db.DBTX) (wait time.Duration, ever bool, err error) {
	const year = 365 * 24 * time.Hour
	seconds, err := db.New(conn).CardNextReminder(ctx)
	if len(seconds) == 0 {
		return 0, false, err
	}
	return dbutil.Duration(min(max(seconds[0], 0), year.Seconds())), true, err
}
