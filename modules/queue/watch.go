package queue

import (
	"context"

	"github.com/google/uuid"

	"sluice/modules/platform/postgres"
)

// topicWatched is how sqs_send says that a tagged queue has messages. The key is a tenant's id.
const topicWatched = "watched"

// watch ties a tag to the chore that reads the queues that have it.
type watch struct{ key, value, chore string }

// Watch has a chore run when a queue is given the tag, and soon after such a
// queue is sent messages. The key starts with "sluice:". The second is only a
// hint, so while there is such a queue the chore must also ask to run again.
// Call it before the service is used.
func (s *Service) Watch(key, value, chore string) {
	s.watches = append(s.watches, watch{key, value, chore})
	s.bus.Subscribe(topicWatched, func(key string) {
		if tenant, err := uuid.Parse(key); err == nil {
			s.jobs.Rouse(tenant, chore, 0)
		}
	})
}

// hintWatchers is part of each transaction that sets a queue's tags.
func (s *Service) hintWatchers(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, tags map[string]string) error {
	for _, w := range s.watches {
		if tags[w.key] == w.value {
			if err := s.jobs.Hint(ctx, tx, scope.ID(), w.chore, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) rouseWatchers(q *queue) {
	for _, w := range s.watches {
		if q.tags[w.key] == w.value {
			s.jobs.Rouse(q.scope.ID(), w.chore, 0)
		}
	}
}
