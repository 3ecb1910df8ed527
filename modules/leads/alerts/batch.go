package alerts

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sluice/modules/platform/notify"

	"sluice/modules/leads/alerts/internal/db"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/postgres"
)

const (
	// maxBatch is the most cards in a webhook's digest. With more than that waiting,
	// as after an import, Telegram gets one message that counts them.
	maxBatch = 100
	// Telegram gets a message for each card while at most fewCards wait, and otherwise lists.
	fewCards     = 3
	cardsPerList = 10
)

// message is what one call carries.
type message struct {
	// id is the same on every try.
	id     string
	digest bool
	// reminder says that its one card is not new.
	reminder bool
	// list says that the cards go as a list, however many are left.
	list bool
	// board is the column's name, or "" for the inbox.
	board string
	cards []kanban.Card
	// unlisted counts the cards that the message only mentions.
	unlisted int
	// at is when the first card was queued.
	at time.Time
}

// batch is a message, and the deliveries that it settles.
type batch struct {
	message

	deliveries []int64
	cardIDs    []string
}

// pickBatch returns an alert's next batch, or nil if none is due.
func pickBatch(ctx context.Context, q *db.Queries, alert stored, now time.Time) (*batch, error) {
	cutoff := alert.schedule.cutoff(now)
	rows, err := q.DeliveryNext(ctx, db.DeliveryNextParams{AlertID: alert.Id, Cutoff: cutoff, MaxRows: maxBatch + 1})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	reminder := rows[0].Reminder
	if reminder {
		rows = rows[:1]
	} else {
		rows = slices.DeleteFunc(rows, func(row db.DeliveryNextRow) bool { return row.Reminder })
	}
	next := &batch{message: message{reminder: reminder, digest: alert.schedule.Mode == Digest && !reminder, at: rows[0].CreatedAt}}
	next.list = next.digest || (alert.Kind == notify.Telegram && len(rows) > fewCards)
	size := 1
	switch {
	case next.list && alert.Kind == notify.Telegram:
		size = min(len(rows), cardsPerList)
	case next.list:
		size = min(len(rows), maxBatch)
	}
	for _, row := range rows[:size] {
		next.deliveries, next.cardIDs = append(next.deliveries, row.Id), append(next.cardIDs, row.CardId)
	}
	next.id = fmt.Sprintf("msg_%s_%d_%d", alert.Id, rows[0].Id, rows[size-1].Id)

	if alert.Kind == notify.Telegram && len(rows) > maxBatch {
		next.deliveries, err = q.DeliveryIDs(ctx, alert.Id, cutoff)
		next.unlisted = len(next.deliveries) - size
	}
	return next, err
}

// fill loads a batch's cards as they are now, without those that the user has thrown out meanwhile.
func (s *Service) fill(ctx context.Context, scope *postgres.Scope, col string, next *batch) error {
	cards, err := s.config.Kanban.Cards(ctx, scope, next.cardIDs)
	next.cards = slices.DeleteFunc(cards, func(card kanban.Card) bool { return card.Col == kanban.Trash })
	if err == nil {
		err = s.config.Kanban.Rate(ctx, scope, next.cards)
	}
	if err != nil || col == kanban.Inbox {
		return err
	}
	boards, err := s.config.Kanban.Boards(ctx, scope)
	if board, err := boards.Get(col); err == nil {
		next.board = board.Name
	}
	return err
}
