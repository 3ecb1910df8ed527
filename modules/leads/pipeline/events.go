package pipeline

import (
	"context"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	// watchPoll stands behind lost notifications, and keeps proxies from closing a quiet stream.
	watchPoll    = 10 * time.Second
	cardsPerRead = 50
)

// The kinds of toast.
const (
	toastArchived = iota + 1
	toastTrashPurged
	toastRejectsPurged
)

// Toast is a short notice for the user.
type Toast struct {
	Text string `json:"text"`
	Icon string `json:"icon" enum:"archive,trash"`
}

// Event is a card or a toast. With neither, it only says that the stream is alive.
type Event struct {
	Card *kanban.Card
	// Changed says that the card is not new. Such an event is not sent again after a break.
	Changed bool
	Toast   *Toast
	// Position resumes a stream after this event.
	Position int64
}

// Watch sends a tenant's events, from whichever node, until ctx ends, send fails or
// [Service.EndWatches]. It begins after a position, or with nil, from now.
func (s *Service) Watch(ctx context.Context, scope *postgres.Scope, after *int64, send func(Event) error) error {
	w, err := s.watchers.add(scope.ID())
	if err != nil {
		return err
	}
	defer s.watchers.remove(scope.ID(), w)

	position, err := s.config.Kanban.LastSeq(ctx, scope)
	if err != nil {
		return err
	}
	if after != nil && *after < position {
		position = *after
		w.tell(notice{})
	}
	poll := time.NewTicker(watchPoll)
	defer poll.Stop()

	for err = send(Event{Position: position}); err == nil; {
		select {
		case <-w.cards:
			err = s.sendCards(ctx, scope, w, &position, send)
		case id := <-w.changed:
			err = s.sendChanged(ctx, scope, id, position, send)
		case n := <-w.toasts:
			var rejectDays int32
			if _, rejectDays, err = s.retention(ctx, scope); err == nil {
				err = send(Event{Toast: n.render(ctx, rejectDays), Position: position})
			}
		case <-poll.C:
			w.tell(notice{})
			err = send(Event{Position: position})
		case <-s.watchers.ended:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	return err
}

// sendCards sends one page of the cards after position, and moves it on.
func (s *Service) sendCards(ctx context.Context, scope *postgres.Scope, w *watcher, position *int64, send func(Event) error) error {
	cards, err := s.config.Kanban.After(ctx, scope, *position, cardsPerRead)
	if len(cards) == cardsPerRead {
		w.tell(notice{})
	}
	for i := 0; i < len(cards) && err == nil; i++ {
		*position = cards[i].Seq()
		err = send(Event{Card: &cards[i], Position: *position})
	}
	return err
}

// sendChanged passes over a card that is gone, or that the stream is yet to send as new.
func (s *Service) sendChanged(ctx context.Context, scope *postgres.Scope, id string, position int64, send func(Event) error) error {
	cards, err := s.config.Kanban.Cards(ctx, scope, []string{id})
	if err != nil || len(cards) == 0 || cards[0].Seq() > position {
		return err
	}
	return send(Event{Card: &cards[0], Changed: true, Position: position})
}

// EndWatches ends every stream, now and to come, so that the server can stop.
func (s *Service) EndWatches() { s.watchers.endAll() }

func (n notice) render(ctx context.Context, rejectDays int32) *Toast {
	switch n.toast {
	case toastArchived:
		return &Toast{i18n.T("Перенесено в архив карточек: %d", "Cards archived: %d").With(n.count).In(ctx), "archive"}
	case toastTrashPurged:
		return &Toast{i18n.T("Корзина очищена: %d карточек (%d дн.)", "Trash purged: %d cards (%d days)").With(n.count, kanban.TrashDays).In(ctx), "trash"}
	default:
		return &Toast{i18n.T("Отсев очищен: %d записей (%d дн.)", "Rejects purged: %d records (%d days)").With(n.count, rejectDays).In(ctx), "trash"}
	}
}
