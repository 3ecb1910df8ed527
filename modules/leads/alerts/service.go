// Package alerts sends a board's new cards, and its reminders, to a Telegram chat or a signed webhook.
//
// [Service.Enqueue] puts deliveries in an outbox, in the transaction that stores
// the cards. A job then sends those that are due by their alert's [Schedule], with
// no transaction open, and removes them once the receiver has taken them. A node
// killed between the two sends again, so a card arrives at least once.
package alerts

import (
	"context"
	"slices"

	"sluice/modules/platform/notify"

	"sluice/modules/accounts/limits"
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
	Limits  *limits.Service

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
	config.Kanban.OnRemind.Add(s.enqueueReminders)
	return s
}

// Enqueue queues, as part of tx, each new card for the alerts of its column.
func (s *Service) Enqueue(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, cards []kanban.Card) error {
	var rows db.DeliveryInsertParams
	for i := range cards {
		rows.CardIds, rows.Cols = append(rows.CardIds, cards[i].ID), append(rows.Cols, cards[i].Col)
	}
	return s.enqueue(ctx, tx, scope, rows)
}

// enqueueReminders queues each card for the alerts of its column. If that has none,
// as a taken card's never has, it tries the columns that the card came through, and the inbox last.
func (s *Service) enqueueReminders(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, cards []kanban.Card) error {
	watched, err := db.New(tx).AlertListColumns(ctx)
	if err != nil {
		return err
	}
	rows := db.DeliveryInsertParams{Reminder: true}
	for _, card := range cards {
		cols := []string{card.Col, card.PrevCol}
		for _, move := range slices.Backward(card.Moves) {
			cols = append(cols, move.From)
		}
		col := kanban.Inbox
		if i := slices.IndexFunc(cols, func(col string) bool { return slices.Contains(watched, col) }); i >= 0 {
			col = cols[i]
		}
		rows.CardIds, rows.Cols = append(rows.CardIds, card.ID), append(rows.Cols, col)
	}
	return s.enqueue(ctx, tx, scope, rows)
}

func (s *Service) enqueue(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, rows db.DeliveryInsertParams) error {
	queued, err := db.New(tx).DeliveryInsert(ctx, rows)
	if err != nil || queued == 0 {
		return err
	}
	s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobSend, 0)
	return nil
}
