package queue

import (
	"context"
	"slices"
	"time"

	"sluice/modules/platform/postgres"
)

// watch ties a tag to the job that reads the queues that have it.
type watch struct{ key, value, job string }

func (w watch) fits(tags map[string]string) bool {
	return tags[w.key] != "" && (w.value == "" || tags[w.key] == w.value)
}

// watchDelay lets a burst of sends share one job.
const watchDelay = 100 * time.Millisecond

// Watch has a job run when a queue gains or loses the tag, and soon after such a queue is sent
// messages. The key starts with "sluice:", and an empty value stands for any. Call it before the service is used.
func (s *Service) Watch(key, value, job string) {
	s.watches = append(s.watches, watch{key, value, job})
}

func (s *Service) isWatched(q *queue) bool {
	return slices.ContainsFunc(s.watches, func(w watch) bool { return w.fits(q.tags) })
}

// scheduleWatchersTx is part of each transaction that sets a queue's tags or gives it messages.
func (s *Service) scheduleWatchersTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, tags map[string]string) {
	for _, w := range s.watches {
		if w.fits(tags) {
			s.jobs.ScheduleTx(ctx, tx, scope.ID(), w.job, watchDelay)
		}
	}
}

// scheduleWatchers follows a change that only brings a message forward, so the job would come for it anyway.
func (s *Service) scheduleWatchers(q *queue) {
	for _, w := range s.watches {
		if w.fits(q.tags) {
			s.jobs.Schedule(q.Scope.ID(), w.job, 0)
		}
	}
}
