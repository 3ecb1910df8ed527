package alerts

import (
	"context"

	"sluice/modules/platform/notify"

	"sluice/modules/leads/alerts/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

func (s *Service) deliver(ctx context.Context, alert stored, m message) notify.Outcome {
	if alert.Kind == notify.Telegram {
		return s.config.Sender.Telegram(ctx, alert.address, telegramText(i18n.Accepted(alert.Language), m))
	}
	return s.config.Sender.Webhook(ctx, alert.address, m.id, eventOf(alert, m))
}

// Test sends a trial message at once, whatever the schedule. It returns why that failed, or "".
func (s *Service) Test(ctx context.Context, scope *postgres.Scope, id string) (failure string, err error) {
	row, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (db.AlertGetRow, error) {
		return db.New(conn).AlertGet(ctx, id)
	})
	if err != nil {
		return "", dbutil.OrAbsent(err, errNoAlert)
	}
	alert, err := s.read(scope, row.TenantAlert)
	if err != nil {
		return "", err
	}
	if alert.Kind == notify.Telegram {
		text := i18n.T("Sluice: проверка связи. Новые карточки будут приходить сюда.", "Sluice: this is a test. New cards will arrive here.")
		return s.config.Sender.Telegram(ctx, alert.address, text.For(i18n.Accepted(alert.Language))).Cause.In(ctx), nil
	}
	trial := notify.Event{Type: "alert.test", Timestamp: row.Now.UTC(), Data: eventData{AlertID: alert.Id, Col: alert.Col}}
	return s.config.Sender.Webhook(ctx, alert.address, "msg_"+alert.Id+row.Now.Format("_20060102150405"), trial).Cause.In(ctx), nil
}
