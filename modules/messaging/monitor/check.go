package monitor

import (
	"context"
	"errors"
	"time"

	"sluice/modules/messaging/monitor/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	jobAlarms = "queue_alarms"
	// calmTime is how long a queue must stay within its threshold for an alarm to clear, so that one at the edge does not flap.
	calmTime = 10 * time.Second
	// watchGap is how often a queue is checked while it can change with no request of its own: it is firing, or has hidden messages.
	watchGap = 5 * time.Second
)

// checkAlarms is the job. It runs after a queue with an alarm has been used, and asks to run again only if time alone can change one.
func (s *Service) checkAlarms(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	start := time.Now()
	alarms, err := listAlarms(ctx, scope, 0)
	if err != nil || len(alarms) == 0 {
		return jobs.Never, err
	}
	queues := map[int64]queue.Summary{0: {}} // 0 is a dead-letter queue that is not there
	inspect := func(id int64) (summary queue.Summary, err error) {
		if _, known := queues[id]; !known {
			if queues[id], err = s.config.Queues.Inspect(ctx, scope, id); errors.Is(err, queue.ErrNoQueue) {
				err = nil
			}
		}
		return queues[id], err
	}
	again := jobs.Never
	for _, alarm := range alarms {
		q, err := inspect(alarm.QueueId)
		if err == nil && alarm.Metric == metricDeadLetters {
			q, err = inspect(q.DeadLetterID)
		}
		if err != nil {
			return 0, err
		}
		value, next := evaluate(alarm, q.Depth)
		if err := record(ctx, scope, alarm, value); err != nil {
			return 0, err
		}
		again = min(again, next)
	}
	// Many deep queues are checked less often, so that checking stays a small share of the time.
	again = max(again, 50*time.Since(start))
	untold, err := s.tell(ctx, scope, inspect)
	return min(again, untold), err
}

// evaluate returns the value that an alarm watches, and how soon that could cross its threshold with no request.
func evaluate(alarm db.TenantAlarm, depth queue.Depth) (value int64, next time.Duration) {
	all, next := depth.Visible+depth.InFlight+depth.Delayed, jobs.Never
	switch alarm.Metric {
	case metricDepth:
		if value = depth.Visible; all > alarm.Threshold {
			next = watchGap
		}
	case metricAge:
		if value = int64(depth.OldestAge.Seconds()); all > 0 {
			next = time.Duration(alarm.Threshold+1)*time.Second - depth.OldestAge
		}
	case metricDeadLetters:
		value = all
	}
	if value > alarm.Threshold || isFiring(alarm) {
		next = watchGap
	}
	return value, next
}

func record(ctx context.Context, scope *postgres.Scope, alarm db.TenantAlarm, value int64) error {
	above := value > alarm.Threshold
	if !above && !isFiring(alarm) {
		return nil
	}
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		switch {
		case !above:
			return db.New(tx).AlarmClear(ctx, alarm.Id, calmTime.Seconds())
		case isFiring(alarm):
			return db.New(tx).AlarmStayAbove(ctx, alarm.Id)
		}
		return db.New(tx).AlarmFire(ctx, value, alarm.Id)
	})
}
