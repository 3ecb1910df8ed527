package alerts

import (
	"context"
	"errors"
	"slices"
	"time"

	"sluice/modules/platform/notify"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"sluice/modules/leads/alerts/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	// claimTime is how long a killed node keeps a destination from being called.
	claimTime    = notify.Timeout + 5*time.Second
	alertsAtOnce = 8

	firstBackoff = 2 * time.Second
	maxBackoff   = time.Hour
	// A card is given up on after so many refusals, or so many days of failures.
	maxRefusals = 10
	maxDays     = 3
)

// sendDue is the job. Each alert that is due sends until it must wait, beside the others.
func (s *Service) sendDue(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	due, again, err := s.findDue(ctx, scope)
	if err != nil || len(due) == 0 {
		return again, err
	}
	botPace := time.NewTicker(notify.BotGap)
	defer botPace.Stop()
	until := time.Now().Add(jobs.TimeSlice)

	var group errgroup.Group
	group.SetLimit(alertsAtOnce)
	for _, id := range due {
		group.Go(func() (err error) {
			for more := true; more && err == nil && time.Now().Before(until); {
				more, err = s.sendNext(ctx, scope, id, botPace.C)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	_, again, err = s.findDue(ctx, scope)
	return again, err
}

// findDue returns the alerts that should send now, those that have waited longest first, and how soon any should.
func (s *Service) findDue(ctx context.Context, scope *postgres.Scope) (due []string, soonest time.Duration, err error) {
	rows, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.AlertListRow, error) {
		return db.New(conn).AlertList(ctx, "")
	})
	rows = slices.DeleteFunc(rows, func(row db.AlertListRow) bool { return row.Waiting == 0 })
	slices.SortFunc(rows, func(a, b db.AlertListRow) int { return a.Oldest.Compare(b.Oldest) })

	soonest = jobs.Never
	taken := map[string]bool{} // only one of a destination's alerts can send, and it should be the first
	for _, row := range rows {
		alert, err := s.read(scope, row.TenantAlert)
		if err != nil {
			return nil, 0, err
		}
		wait := alert.due(row).Sub(row.Now)
		if soonest = min(soonest, wait); wait <= 0 && !taken[string(alert.Destination)] {
			due, taken[string(alert.Destination)] = append(due, alert.Id), true
		}
	}
	return due, soonest, err
}

// sendNext sends one message, and reports whether another may follow at once.
func (s *Service) sendNext(ctx context.Context, scope *postgres.Scope, id string, botPace <-chan time.Time) (more bool, err error) {
	alert, next, err := s.claim(ctx, scope, id)
	if err != nil || next == nil {
		return false, err
	}
	if err := s.fill(i18n.WithLanguage(ctx, i18n.Accepted(alert.Language)), scope, alert.Col, next); err != nil {
		return false, err
	}
	var result notify.Outcome
	if len(next.cards)+next.unlisted > 0 {
		if alert.Kind == notify.Telegram {
			<-botPace
		}
		result = s.deliver(ctx, alert, next.message)
	}
	if result.Failed() && ctx.Err() != nil { // the node is stopping, which is not the receiver's fault
		return false, ctx.Err()
	}
	if err := s.record(context.WithoutCancel(ctx), scope, alert, next, result); err != nil {
		return false, err
	}
	if result.MovedTo != "" {
		_, err = s.Update(ctx, scope, id, AlertChange{ChatID: &result.MovedTo})
	}
	return !result.Failed() && result.Wait == 0, err
}

// claim reserves an alert's destination for one call, and picks that call's batch. There is none if nothing can be sent now.
func (s *Service) claim(ctx context.Context, scope *postgres.Scope, id string) (alert stored, next *batch, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		row, err := q.AlertGet(ctx, id)
		if err == nil {
			alert, err = s.read(scope, row.TenantAlert)
		}
		if err != nil || alert.schedule.isQuiet(row.Now) {
			return err
		}
		claimed, err := q.PaceClaim(ctx, alert.Destination, claimTime.Seconds())
		if err != nil || claimed == 0 {
			return err
		}
		// Picked after the claim, so that the last holder's batch has gone from the outbox.
		if next, err = pickBatch(ctx, q, alert, row.Now); err != nil || next != nil {
			return err
		}
		return q.PaceSet(ctx, 0, alert.Destination)
	})
	if errors.Is(err, pgx.ErrNoRows) { // deleted meanwhile
		return alert, nil, nil
	}
	return alert, next, err
}

// record stores what came of a call, and frees its destination after the wait that is due.
func (s *Service) record(ctx context.Context, scope *postgres.Scope, alert stored, sent *batch, result notify.Outcome) (err error) {
	var rest time.Duration // the days of a suspension were not days of failures
	if result.Failed() {
		if rest, err = s.config.Limits.ExpiryRest(ctx, scope.ID()); err != nil {
			return err
		}
	}
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		// The alert is locked before its deliveries, as in a change to it.
		if _, err := q.AlertLock(ctx, alert.Id); err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		if result.Failed() {
			return recordFailure(ctx, q, alert, sent, result, rest == 0)
		}
		if err := q.DeliveryDelete(ctx, sent.deliveries); err != nil {
			return err
		}
		if cards := len(sent.cards) + sent.unlisted; cards > 0 {
			if err := q.AlertSucceed(ctx, int64(cards), alert.Id); err != nil {
				return err
			}
		}
		return q.PaceSet(ctx, result.Wait.Seconds(), alert.Destination)
	})
}

func recordFailure(ctx context.Context, q *db.Queries, alert stored, sent *batch, result notify.Outcome, expires bool) error {
	if result.Refused {
		if err := q.DeliveryRefuse(ctx, sent.deliveries); err != nil {
			return err
		}
	}
	dropped, err := q.DeliveryGiveUp(ctx, db.DeliveryGiveUpParams{AlertID: alert.Id, MaxRefusals: maxRefusals, Expires: expires, Days: maxDays})
	if err != nil {
		return err
	}
	if err := q.AlertFail(ctx, db.AlertFailParams{ID: alert.Id, Dropped: dropped, Error: result.Cause.RU, ErrorEn: result.Cause.EN}); err != nil {
		return err
	}
	return q.PaceSet(ctx, max(result.Wait, backoff(int(alert.Failures))).Seconds(), alert.Destination)
}

// backoff is the wait after a failure that followed so many others.
func backoff(failures int) time.Duration { return min(firstBackoff<<min(failures, 20), maxBackoff) }
