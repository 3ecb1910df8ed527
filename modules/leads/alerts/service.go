// Package alerts sends a board's new cards to a Telegram chat or a signed webhook.
//
// [Service.Enqueue] puts deliveries in an outbox, in the transaction that stores
// the cards. A job then sends those that are due by their alert's [Schedule], with
// no transaction open, and removes them once the receiver has taken them. A node
// killed between the two sends again, so a card arrives at least once.
package alerts

import (
	"context"

	"sluice/modules/platform/notify"

	"sluice/modules/leads/alerts/internal/db"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

const jobSend = "alerts"

// Config is what alerts work with.
type Config struct {
	Jobs    *jobs.Runner // not yet started: New registers a job
	Kanban  *kanban.Service
	Keyring *secrets.Keyring

	Sender *notify.Sender
}

// Service keeps and sends every tenant's alerts.
type Service struct{ config Config }

// New returns the service. Its caller hands new cards to [Service.Enqueue].
func New(config Config) *Service {
	s := &Service{config: config}
	config.Jobs.RegisterWaiting(jobSend, s.sendDue)
	config.Kanban.OnBoardDelete.Add(func(ctx context.Context, tx *postgres.Tx, _ *postgres.Scope, id string) error {
		return db.New(tx).AlertDeleteByColumn(ctx, id)
	})
	return s
}

// Enqueue queues, as part of tx, each new card for the alerts of its column.
func (s *Service) Enqueue(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, cards []kanban.Card) error {
	ids, cols := make([]string, len(cards)), make([]string, len(cards))
	for i := range cards {
		ids[i], cols[i] = cards[i].ID, cards[i].Col
	}
	queued, err := db.New(tx).DeliveryInsert(ctx, ids, cols)
	if err != nil || queued == 0 {
		return err
	}
	s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobSend, 0)
	return nil
}
