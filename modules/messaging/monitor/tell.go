package monitor

import (
	"cmp"
	"context"
	"errors"
	"html"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"sluice/modules/messaging/monitor/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
)

const (
	alarmsAtOnce = 8
	// claimTime is how long a killed node keeps an alarm's news from being sent.
	claimTime    = notify.Timeout + 5*time.Second
	firstBackoff = 2 * time.Second
	maxBackoff   = 15 * time.Minute
)

// The types of a webhook's event.
const (
	eventFired   = "alarm.fired"
	eventCleared = "alarm.cleared"
	eventTest    = "alarm.test"
)

// news is one message of an alarm.
type news struct {
	kind string
	id   string // the same on every try
	at   time.Time
}

// tell sends a few alarms' news, and says how soon there will be more to send.
func (s *Service) tell(ctx context.Context, scope *postgres.Scope, inspect func(int64) (queue.Summary, error)) (time.Duration, error) {
	claimed, err := dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) ([]db.TenantAlarm, error) {
		return db.New(tx).AlarmClaimUntold(ctx, claimTime.Seconds(), alarmsAtOnce)
	})
	var group errgroup.Group
	for i := 0; i < len(claimed) && err == nil; i++ {
		var q queue.Summary
		if q, err = inspect(claimed[i].QueueId); err == nil {
			group.Go(func() error { return s.tellOne(ctx, scope, claimed[i], q.Ref) })
		}
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		return 0, err
	}
	seconds, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (float64, error) {
		return db.New(conn).AlarmNextUntold(ctx)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return jobs.Never, nil
	}
	return max(dbutil.Duration(seconds), time.Second), err
}

func (s *Service) tellOne(ctx context.Context, scope *postgres.Scope, alarm db.TenantAlarm, q queue.Ref) error {
	to, err := notify.OpenAddress(s.config.Keyring, alarm.Address, binding(scope, alarm.Id))
	if err != nil {
		return err
	}
	change := alarm.Told + 1
	next := news{kind: eventFired, id: strconv.FormatInt(change, 10), at: *alarm.FiredAt}
	if change%2 == 0 {
		next.kind, next.at = eventCleared, *alarm.ClearedAt
	}
	outcome := s.send(ctx, to, alarm, q, next)
	result := db.AlarmRecordParams{ID: alarm.Id, Told: change, Address: alarm.Address, WaitSeconds: outcome.Wait.Seconds()}
	if outcome.Failed() {
		result.Told, result.Failures, result.Error, result.ErrorEn = alarm.Told, alarm.Failures+1, outcome.Cause.RU, outcome.Cause.EN
		result.WaitSeconds = max(outcome.Wait, min(firstBackoff<<min(alarm.Failures, 20), maxBackoff)).Seconds()
	}
	if outcome.MovedTo != "" {
		to.ChatID = outcome.MovedTo
		result.Address = to.Seal(s.config.Keyring, binding(scope, alarm.Id))
	}
	return scope.Write(context.WithoutCancel(ctx), func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).AlarmRecord(ctx, result) })
}

var (
	headings = map[string]i18n.Text{
		eventFired:   i18n.T("🔴 Тревога: очередь %s", "🔴 Alarm: queue %s"),
		eventCleared: i18n.T("🟢 Отбой: очередь %s", "🟢 Cleared: queue %s"),
		eventTest:    i18n.T("Проверка связи: очередь %s", "Test: queue %s"),
	}
	conditions = map[string]i18n.Text{
		metricDepth:       i18n.T("Доступных сообщений больше %d", "More than %d messages are visible"),
		metricAge:         i18n.T("Самое старое сообщение ждёт дольше %d с", "The oldest message has waited more than %d s"),
		metricDeadLetters: i18n.T("Недоставленных сообщений больше %d", "There are more than %d dead letters"),
	}
)

func (s *Service) send(ctx context.Context, to notify.Address, alarm db.TenantAlarm, q queue.Ref, n news) notify.Outcome {
	if alarm.Kind == notify.Webhook {
		data := map[string]any{"alarmId": alarm.Id, "queue": q.Name, "region": q.Region, "metric": alarm.Metric, "threshold": alarm.Threshold}
		if n.kind == eventFired {
			data["value"] = alarm.FiredValue
		}
		return s.config.Sender.Webhook(ctx, to, "msg_"+alarm.Id+"_"+n.id, notify.Event{Type: n.kind, Timestamp: n.at.UTC(), Data: data})
	}
	detail := conditions[alarm.Metric].With(alarm.Threshold)
	if n.kind == eventFired {
		detail = i18n.T("%s: сейчас %d.", "%s: now %d.").With(detail, alarm.FiredValue)
	} else {
		detail = i18n.T("Условие тревоги: «%s».", "The alarm's condition: “%s”.").With(detail)
	}
	language := i18n.Accepted(alarm.Language)
	return s.config.Sender.Telegram(ctx, to, "<b>"+headings[n.kind].With(html.EscapeString(q.Name+" ("+q.Region+")")).For(language)+"</b>\n"+detail.For(language))
}
