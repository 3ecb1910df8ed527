package alerts

import (
	"context"
	"encoding/json"
	"time"

	"sluice/modules/platform/notify"

	"sluice/modules/leads/alerts/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

var errNoAlert = fault.Translated(fault.NotFound, "not_found", i18n.T("Оповещение не найдено", "No such alert"))

// Alert sends a column's new cards somewhere. Its times are epoch milliseconds.
type Alert struct {
	ID      string `json:"id"`
	Col     string `json:"col" doc:"inbox or a board's id."`
	Kind    string `json:"kind" enum:"telegram,webhook"`
	Enabled bool   `json:"enabled"`
	ChatID  string `json:"chatId"`
	URL     string `json:"url"`
	Secret  string `json:"secret,omitempty" doc:"A webhook's signing secret, shown only when it is made."`
	Schedule
	Language string `json:"language" enum:"ru,en" doc:"Of the messages to Telegram."`

	Waiting    int64  `json:"waiting" doc:"Cards not yet sent."`
	NextAt     *int64 `json:"nextAt" doc:"When the waiting cards are next tried."`
	Sent       int64  `json:"sent"`
	Dropped    int64  `json:"dropped" doc:"Cards that were given up on."`
	LastSentAt *int64 `json:"lastSentAt"`
	LastError  string `json:"lastError" doc:"Empty once a message has gone through."`
}

// stored is an alert's row, opened.
type stored struct {
	db.TenantAlert

	address  notify.Address
	schedule Schedule
}

func (s *Service) read(scope *postgres.Scope, row db.TenantAlert) (alert stored, err error) {
	alert.TenantAlert = row
	if alert.address, err = notify.OpenAddress(s.config.Keyring, row.Address, binding(scope, row.Id)); err == nil {
		err = json.Unmarshal(row.Schedule, &alert.schedule)
	}
	return alert, err
}

// due returns when the alert sends what is waiting. A reminder does not wait for the digest.
func (a stored) due(row db.AlertListRow) time.Time {
	if row.Reminders > 0 {
		a.schedule.Mode = Instant
	}
	return a.schedule.due(row.Oldest, row.NotBefore)
}

// CountByColumn counts the alerts of each column that has any.
func (*Service) CountByColumn(ctx context.Context, scope *postgres.Scope) (map[string]int64, error) {
	counts := map[string]int64{}
	return counts, scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err := db.New(conn).AlertCountByColumn(ctx)
		for _, row := range rows {
			counts[row.Col] = row.Count
		}
		return err
	})
}

// List returns the tenant's alerts, oldest first.
func (s *Service) List(ctx context.Context, scope *postgres.Scope) ([]Alert, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]Alert, error) {
		return s.describe(ctx, db.New(conn), scope, "")
	})
}

// describe returns the alert with an id, or with "" every one.
func (s *Service) describe(ctx context.Context, q *db.Queries, scope *postgres.Scope, id string) ([]Alert, error) {
	rows, err := q.AlertList(ctx, id)
	if err != nil {
		return nil, err
	}
	alerts := make([]Alert, len(rows))
	for i, row := range rows {
		a, err := s.read(scope, row.TenantAlert)
		if err != nil {
			return nil, err
		}
		alerts[i] = Alert{
			ID: a.Id, Col: a.Col, Kind: a.Kind, Enabled: a.Enabled, ChatID: a.address.ChatID, URL: a.address.URL, Schedule: a.schedule,
			Language: a.Language, Waiting: row.Waiting, Sent: a.Sent, Dropped: a.Dropped,
			LastSentAt: dbutil.UnixMilli(a.LastSentAt), LastError: i18n.Text{RU: a.LastError, EN: a.LastErrorEn}.In(ctx),
		}
		if row.Waiting > 0 {
			alerts[i].NextAt = new(a.due(row).UnixMilli())
		}
	}
	return alerts, nil
}

// Delete deletes an alert, and what it had yet to send.
func (s *Service) Delete(ctx context.Context, scope *postgres.Scope, id string) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := dbutil.Affected(db.New(tx).AlertDelete(ctx, id)); err != nil {
			return dbutil.OrAbsent(err, errNoAlert)
		}
		return db.New(tx).PacePurge(ctx)
	})
}
