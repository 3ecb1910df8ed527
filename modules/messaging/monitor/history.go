package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/monitor/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// History is by the minute for up to a day, and by the hour beyond.
const (
	hoursByMinute = 24
	maxHours      = 14 * 24
	// RecentMinutes is the length of what [Service.RecentSends] gives for a queue.
	RecentMinutes = 60
)

// HistoryPoint is a minute or an hour of a queue.
type HistoryPoint struct {
	At               int64 `json:"at" doc:"Its start, in epoch milliseconds."`
	Sent             int64 `json:"sent"`
	Received         int64 `json:"received"`
	Deleted          int64 `json:"deleted"`
	DeadLettered     int64 `json:"deadLettered" doc:"Messages that left for the dead-letter queue."`
	Visible          int64 `json:"visible" doc:"At the end of a minute, and the highest of an hour. The last point has the present value."`
	OldestAgeSeconds int64 `json:"oldestAgeSeconds" doc:"Taken as visible is."`
}

// History returns a point for every minute or hour of the last so many hours in which the queue existed, oldest first.
func (s *Service) History(ctx context.Context, c *identity.Caller, ref queue.Ref, hours int) ([]HistoryPoint, error) {
	if hours < 1 || hours > maxHours {
		return nil, fault.BadInput(i18n.T("hours: ожидается число от 1 до %d", "hours: expected a number from 1 to %d").With(maxHours))
	}
	q, err := s.config.Queues.Summary(ctx, c, ref)
	if err == nil && q.Denied { // an admin's summary is no refusal
		_, err = s.config.Queues.Resolve(ctx, c, queue.ActionDescribe, ref)
	}
	if err != nil {
		return nil, err
	}
	return s.history(ctx, c.Tenant.ID, q, hours)
}

func (s *Service) history(ctx context.Context, tenantID uuid.UUID, q queue.Summary, hours int) (points []HistoryPoint, err error) {
	step := time.Minute
	if hours > hoursByMinute {
		step = time.Hour
	}
	err = s.config.DB.Control().Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		now, err := db.New(conn).HistoryNow(ctx)
		if err != nil {
			return err
		}
		since := slices.MaxFunc([]time.Time{now.Add(step - time.Duration(hours)*time.Hour), q.CreatedAt}, time.Time.Compare).Truncate(step)
		before, err := db.New(conn).HistoryLastSampleBefore(ctx, db.HistoryLastSampleBeforeParams{TenantID: tenantID, QueueID: q.ID, Before: since})
		if err := dbutil.OrAbsent(err, nil); err != nil {
			return err
		}
		rows, err := db.New(conn).HistoryList(ctx, db.HistoryListParams{TenantID: tenantID, QueueID: q.ID, Hourly: step == time.Hour, Since: since})
		points = fill(before, rows, since, now, step)
		return err
	})
	if last := len(points) - 1; last >= 0 {
		points[last].Visible, points[last].OldestAgeSeconds = q.Visible, int64(q.OldestAge.Seconds())
	}
	return points, err
}

// fill makes a point of each step. Between samples the depth stands still, and the oldest message grows older.
func fill(last db.ControlQueueHistory, rows []db.ControlQueueHistory, since, now time.Time, step time.Duration) (points []HistoryPoint) {
	for at := since; !at.After(now); at = at.Add(step) {
		var row db.ControlQueueHistory
		if len(rows) > 0 && rows[0].At.Equal(at) {
			row, rows = rows[0], rows[1:]
		}
		if row.SampledAt != nil {
			last = row
		}
		point := HistoryPoint{
			At: at.UnixMilli(), Sent: row.Sent, Received: row.Received, Deleted: row.Deleted, DeadLettered: row.DeadLettered, Visible: last.Visible,
		}
		if last.Visible > 0 || last.OldestAge > 0 {
			point.OldestAgeSeconds = last.OldestAge + int64(at.Add(step).Sub(*last.SampledAt).Seconds())
		}
		if step == time.Hour {
			point.Visible, point.OldestAgeSeconds = max(point.Visible, row.PeakVisible), max(point.OldestAgeSeconds, row.PeakAge)
		}
		points = append(points, point)
	}
	return points
}

// RecentSends returns, by queue id, the messages sent in each of the last minutes, oldest first. It leaves out the queues that got none.
func (s *Service) RecentSends(ctx context.Context, tenantID uuid.UUID) (map[int64][]int64, error) {
	rows, err := dbutil.Value(ctx, s.config.DB.Control().Read, func(ctx context.Context, conn postgres.Conn) ([]db.HistoryListRecentSendsRow, error) {
		return db.New(conn).HistoryListRecentSends(ctx, tenantID, RecentMinutes)
	})
	sends := map[int64][]int64{}
	for _, row := range rows {
		if sends[row.QueueID] == nil {
			sends[row.QueueID] = make([]int64, RecentMinutes)
		}
		sends[row.QueueID][RecentMinutes-1-row.MinutesAgo] = row.Sent
	}
	return sends, err
}

// Totals returns, by queue id, all that has been counted.
func (s *Service) Totals(ctx context.Context, tenantID uuid.UUID) (map[int64]queue.Counts, error) {
	rows, err := dbutil.Value(ctx, s.config.DB.Control().Read, func(ctx context.Context, conn postgres.Conn) ([]db.ControlQueueTotal, error) {
		return db.New(conn).TotalsList(ctx, tenantID)
	})
	totals := make(map[int64]queue.Counts, len(rows))
	for _, row := range rows {
		totals[row.QueueID] = queue.Counts{Sent: row.Sent, Received: row.Received, Deleted: row.Deleted, DeadLettered: row.DeadLettered}
	}
	return totals, err
}
