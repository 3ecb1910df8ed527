package alerts

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"

	"sluice/modules/platform/notify"

	"sluice/modules/leads/alerts/internal/db"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const maxAlerts = 100

// AlertChange sets the fields that it gives.
type AlertChange struct {
	Kind      *string `json:"kind,omitempty" doc:"telegram or webhook. It is given once, on creation."`
	Col       *string `json:"col,omitempty" doc:"inbox, which is the default, or a board's id."`
	Enabled   *bool   `json:"enabled,omitempty" doc:"Switching an alert off forgets the cards that it had yet to send."`
	BotToken  *string `json:"botToken,omitempty" doc:"Never shown again."`
	ChatID    *string `json:"chatId,omitempty" doc:"A numeric id, or a channel's @name."`
	URL       *string `json:"url,omitempty"`
	NewSecret bool    `json:"newSecret,omitempty" doc:"Replaces a webhook's signing secret."`
	Mode      *string `json:"mode,omitempty" doc:"instant, which is the default, or digest."`
	DigestAt  *string `json:"digestAt,omitempty" doc:"Defaults to 09:00."`
	QuietFrom *string `json:"quietFrom,omitempty"`
	QuietTo   *string `json:"quietTo,omitempty"`
	TimeZone  *string `json:"timeZone,omitempty" doc:"Defaults to UTC."`
	Language  *string `json:"language,omitempty" doc:"ru or en. Defaults to the request's."`
}

// Create adds an alert, for the cards that come from now on.
func (s *Service) Create(ctx context.Context, scope *postgres.Scope, change AlertChange) (Alert, error) {
	alert := stored{
		TenantAlert: db.TenantAlert{
			Id: "a_" + strings.ToLower(rand.Text()[:12]), Col: kanban.Inbox, Enabled: true, Language: i18n.Text{RU: "ru", EN: "en"}.In(ctx),
		},
		schedule: Schedule{Mode: Instant, DigestAt: "09:00", TimeZone: "UTC"},
	}
	set(&alert.Kind, change.Kind)
	change.NewSecret = true
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Alert, error) {
		if err := holdColumn(ctx, tx, change.Col); err != nil {
			return Alert{}, err
		}
		count, err := db.New(tx).AlertCount(ctx)
		switch {
		case err != nil:
			return Alert{}, err
		case count >= maxAlerts:
			return Alert{}, fault.BadInput(i18n.T("Оповещений не может быть больше %d", "There can be at most %d alerts").With(maxAlerts))
		}
		return s.save(ctx, tx, scope, alert, change)
	})
}

// Update changes an alert. One that was backing off after failures is tried again.
func (s *Service) Update(ctx context.Context, scope *postgres.Scope, id string, change AlertChange) (Alert, error) {
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Alert, error) {
		// The board is locked before the alert, as in the deletion of a board.
		if err := holdColumn(ctx, tx, change.Col); err != nil {
			return Alert{}, err
		}
		row, err := db.New(tx).AlertLock(ctx, id)
		if err != nil {
			return Alert{}, dbutil.OrAbsent(err, errNoAlert)
		}
		alert, err := s.read(scope, row)
		if err != nil {
			return Alert{}, err
		}
		s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobSend, 0)
		return s.save(ctx, tx, scope, alert, change)
	})
}

func (s *Service) save(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, alert stored, change AlertChange) (Alert, error) {
	if err := alert.apply(change); err != nil {
		return Alert{}, err
	}
	schedule, err := json.Marshal(alert.schedule)
	if err != nil {
		return Alert{}, err
	}
	q, destination := db.New(tx), s.destination(alert.address)
	err = q.AlertUpsert(ctx, db.AlertUpsertParams{
		ID: alert.Id, Col: alert.Col, Kind: alert.Kind, Enabled: alert.Enabled, Language: alert.Language,
		Address: alert.address.Seal(s.config.Keyring, binding(scope, alert.Id)), Destination: destination, Schedule: string(schedule),
	})
	if err == nil && !alert.Enabled {
		err = q.DeliveryClear(ctx, alert.Id)
	}
	if err == nil {
		err = q.PaceEndBackoff(ctx, destination, claimTime.Seconds())
	}
	if err != nil {
		return Alert{}, err
	}
	saved, err := s.describe(ctx, q, scope, alert.Id)
	if err != nil {
		return Alert{}, err
	}
	if change.NewSecret {
		saved[0].Secret = alert.address.Secret
	}
	return saved[0], nil
}

func (a *stored) apply(change AlertChange) error {
	if change.Kind != nil && strings.TrimSpace(*change.Kind) != a.Kind {
		return fault.BadInput(i18n.T("kind: вид оповещения нельзя изменить", "kind: an alert's kind cannot be changed"))
	}
	if change.Enabled != nil {
		a.Enabled = *change.Enabled
	}
	if change.NewSecret && a.Kind == notify.Webhook {
		a.address.Secret = notify.NewSecret()
	}
	set(&a.Col, change.Col)
	set(&a.Language, change.Language)
	set(&a.address.BotToken, change.BotToken)
	set(&a.address.ChatID, change.ChatID)
	set(&a.address.URL, change.URL)
	set(&a.schedule.Mode, change.Mode)
	set(&a.schedule.DigestAt, change.DigestAt)
	set(&a.schedule.QuietFrom, change.QuietFrom)
	set(&a.schedule.QuietTo, change.QuietTo)
	set(&a.schedule.TimeZone, change.TimeZone)

	if a.Language != "ru" && a.Language != "en" {
		return fault.BadInput(i18n.T("language: ожидается ru или en", "language: expected ru or en"))
	}
	if err := a.address.Check(a.Kind); err != nil {
		return err
	}
	return a.schedule.check()
}

// set trims the value, which was most likely pasted.
func set(field, value *string) {
	if value != nil {
		*field = strings.TrimSpace(*value)
	}
}

// holdColumn fails unless col, if given, can get new cards, and keeps it so until tx ends.
func holdColumn(ctx context.Context, tx *postgres.Tx, col *string) error {
	switch {
	case col == nil:
		return nil
	case *col == kanban.Taken || *col == kanban.Archive || *col == kanban.Trash:
		return fault.BadInput(i18n.T("col: новые карточки приходят только во входящие (inbox) и на доски", "col: new cards arrive only in the inbox and on boards"))
	}
	return kanban.RequireColumn(ctx, tx, *col)
}
