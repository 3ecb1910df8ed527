package monitor

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/monitor/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
)

const maxAlarms = 1000

// What an alarm may watch.
const (
	metricDepth       = "depth"
	metricAge         = "age"
	metricDeadLetters = "deadLetters"
)

var errNoAlarm = fault.Translated(fault.NotFound, "not_found", i18n.T("Тревога не найдена", "No such alarm"))

// NewAlarm describes an alarm to add.
type NewAlarm struct {
	Metric    string `json:"metric" enum:"depth,age,deadLetters" doc:"Visible messages, the oldest one's age in seconds, or the messages in the queue's dead-letter queue."`
	Threshold int64  `json:"threshold,omitempty" minimum:"0" maximum:"1000000000" doc:"It fires above this."`
	Kind      string `json:"kind" enum:"telegram,webhook"`
	BotToken  string `json:"botToken,omitempty" doc:"Never shown again."`
	ChatID    string `json:"chatId,omitempty" doc:"A numeric id, or a channel's @name."`
	URL       string `json:"url,omitempty"`
}

// Alarm tells a chat or a webhook when a queue is in trouble, and when that is over. Its times are epoch milliseconds.
type Alarm struct {
	ID        string `json:"id"`
	Metric    string `json:"metric" enum:"depth,age,deadLetters"`
	Threshold int64  `json:"threshold"`
	Kind      string `json:"kind" enum:"telegram,webhook"`
	ChatID    string `json:"chatId"`
	URL       string `json:"url"`
	Language  string `json:"language" enum:"ru,en" doc:"Of the messages to Telegram: that of the request that made it."`
	Secret    string `json:"secret,omitempty" doc:"A webhook's signing secret, shown only when it is made."`
	Firing    bool   `json:"firing"`
	FiredAt   *int64 `json:"firedAt"`
	ClearedAt *int64 `json:"clearedAt"`
	LastError string `json:"lastError" doc:"Why the receiver has not had the last change."`
}

func isFiring(row db.TenantAlarm) bool { return row.Changes%2 == 1 }

func binding(scope *postgres.Scope, id string) []byte {
	return fmt.Appendf(nil, "alarm %s %s", scope.ID(), id)
}

func (s *Service) describe(ctx context.Context, c *identity.Caller, row db.TenantAlarm) (Alarm, error) {
	to, err := notify.OpenAddress(s.config.Keyring, row.Address, binding(c.Tenant.Scope, row.Id))
	if !c.Roles.Manages() {
		to.URL = notify.HostOnly(to.URL)
	}
	return Alarm{
		ID: row.Id, Metric: row.Metric, Threshold: row.Threshold, Kind: row.Kind, ChatID: to.ChatID, URL: to.URL, Language: row.Language, Firing: isFiring(row),
		FiredAt: dbutil.UnixMilli(row.FiredAt), ClearedAt: dbutil.UnixMilli(row.ClearedAt), LastError: i18n.Text{RU: row.LastError, EN: row.LastErrorEn}.In(ctx),
	}, err
}

// resolve finds a queue for an admin: an alarm decides where the tenant's data goes.
func (s *Service) resolve(ctx context.Context, c *identity.Caller, act queue.Action, ref queue.Ref) (queue.Identity, error) {
	if err := c.NeedAdmin(); err != nil {
		return queue.Identity{}, err
	}
	return s.config.Queues.Resolve(ctx, c, act, ref)
}

// Alarms returns a queue's alarms, oldest first.
func (s *Service) Alarms(ctx context.Context, c *identity.Caller, ref queue.Ref) ([]Alarm, error) {
	q, err := s.resolve(ctx, c, queue.ActionDescribe, ref)
	if err != nil {
		return nil, err
	}
	return s.alarms(ctx, c, q.ID)
}

func (s *Service) alarms(ctx context.Context, c *identity.Caller, queueID int64) ([]Alarm, error) {
	rows, err := listAlarms(ctx, c.Tenant.Scope, queueID)
	alarms := make([]Alarm, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		alarms[i], err = s.describe(ctx, c, rows[i])
	}
	return alarms, err
}

func listAlarms(ctx context.Context, scope *postgres.Scope, queueID int64) ([]db.TenantAlarm, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.TenantAlarm, error) {
		return db.New(conn).AlarmList(ctx, queueID)
	})
}

// AddAlarm gives a queue an alarm, which fires at once if the queue is past its threshold.
func (s *Service) AddAlarm(ctx context.Context, c *identity.Caller, ref queue.Ref, spec NewAlarm) (Alarm, error) {
	q, err := s.resolve(ctx, c, queue.ActionConfigure, ref)
	if err != nil {
		return Alarm{}, err
	}
	to := notify.Address{BotToken: strings.TrimSpace(spec.BotToken), ChatID: strings.TrimSpace(spec.ChatID), URL: strings.TrimSpace(spec.URL)}
	if err := to.Check(spec.Kind); err != nil {
		return Alarm{}, err
	} else if spec.Kind == notify.Webhook {
		to.Secret = notify.NewSecret()
	}
	if spec.Metric == metricDeadLetters {
		if summary, err := s.config.Queues.Inspect(ctx, c.Tenant.Scope, q.ID); err != nil || summary.DeadLetterID == 0 {
			return Alarm{}, cmp.Or(err, fault.BadInput(i18n.T("metric: у этой очереди нет очереди недоставленных сообщений",
				"metric: this queue has no dead-letter queue")))
		}
	}
	var row db.TenantAlarm
	id := "al_" + strings.ToLower(rand.Text()[:12])
	err = s.changeAlarms(ctx, c, q, "queue.add_alarm", map[string]any{"metric": spec.Metric, "threshold": spec.Threshold, "kind": spec.Kind}, id,
		func(ctx context.Context, tx *postgres.Tx) (err error) {
			row, err = db.New(tx).AlarmInsert(ctx, db.AlarmInsertParams{
				ID: id, QueueID: q.ID, Metric: spec.Metric, Threshold: spec.Threshold, Kind: spec.Kind,
				Address: to.Seal(s.config.Keyring, binding(c.Tenant.Scope, id)), Language: i18n.Text{RU: "ru", EN: "en"}.In(ctx),
			})
			s.config.Jobs.ScheduleTx(ctx, tx, c.Tenant.ID, jobAlarms, 0)
			return err
		})
	if err != nil {
		return Alarm{}, err
	}
	alarm, err := s.describe(ctx, c, row)
	alarm.Secret = to.Secret
	return alarm, err
}

// DeleteAlarm removes one of a queue's alarms, and what it had yet to send.
func (s *Service) DeleteAlarm(ctx context.Context, c *identity.Caller, ref queue.Ref, id string) error {
	q, err := s.resolve(ctx, c, queue.ActionConfigure, ref)
	if err != nil {
		return err
	}
	return s.changeAlarms(ctx, c, q, "queue.delete_alarm", map[string]any{}, id, func(ctx context.Context, tx *postgres.Tx) error {
		return dbutil.OrAbsent(dbutil.Affected(db.New(tx).AlarmDelete(ctx, id, q.ID)), errNoAlarm)
	})
}

// changeAlarms audits a change, and tells the nodes' writes of history whether the queue has alarms to check.
func (s *Service) changeAlarms(ctx context.Context, c *identity.Caller, q queue.Identity, audited string, details map[string]any, id string, change jobs.TxFunc) error {
	return c.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).AlarmLockAll(ctx); err != nil {
			return err
		}
		if err := change(ctx, tx); err != nil {
			return err
		}
		count, err := db.New(tx).AlarmCount(ctx, q.ID)
		if err != nil {
			return err
		} else if count.InAll > maxAlarms {
			return fault.BadInput(i18n.T("Тревог не может быть больше %d", "There can be at most %d alarms").With(maxAlarms))
		}
		details["alarm"], details["region"] = id, q.Region
		audit.Record(tx, c.Actor(), audit.Act{Tenant: c.Tenant.ID, Action: audited, Target: q.Name, Details: details})
		return db.New(tx).TotalsSetHasAlarms(ctx, db.TotalsSetHasAlarmsParams{TenantID: c.Tenant.ID, QueueID: q.ID, HasAlarms: count.OfQueue > 0})
	})
}

// TestAlarm sends a trial message at once. It returns why that failed, or "".
func (s *Service) TestAlarm(ctx context.Context, c *identity.Caller, ref queue.Ref, id string) (failure string, err error) {
	q, err := s.resolve(ctx, c, queue.ActionConfigure, ref)
	if err != nil {
		return "", err
	}
	row, err := dbutil.Value(ctx, c.Tenant.Scope.Read, func(ctx context.Context, conn postgres.Conn) (db.TenantAlarm, error) {
		return db.New(conn).AlarmGet(ctx, id, q.ID)
	})
	if err != nil {
		return "", dbutil.OrAbsent(err, errNoAlarm)
	}
	to, err := notify.OpenAddress(s.config.Keyring, row.Address, binding(c.Tenant.Scope, row.Id))
	if err != nil {
		return "", err
	}
	return s.send(ctx, to, row, q.Ref, news{kind: eventTest, id: rand.Text(), at: time.Now()}).Cause.In(ctx), nil
}
