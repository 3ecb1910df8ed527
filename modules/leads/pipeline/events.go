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
	watchPoll = 10 * time.Second
	// statsPause is the least time between two counts for one stream.
	statsPause   = time.Second
	cardsPerRead = 50
)

// The kinds of notice.
const (
	toastArchived = iota + 1
	toastTrashPurged
	toastRejectsPurged
	statsChanged
)

// Toast is a short notice for the user.
type Toast struct {
	Text string `json:"text"`
	Icon string `json:"icon" enum:"archive,trash"`
}

// Position is how far a stream has got among the new cards, and in the log of changes.
type Position struct{ Card, Change int64 }

// Event is something that happened. Without a name, it only says that the stream is alive.
type Event struct {
	Name string
	// Data is a [kanban.Card], which is not masked, or holds no personal data.
	Data any
	// Position resumes a stream after this event.
	Position Position
}

// stream is one reader of a tenant's events.
type stream struct {
	*watcher

	service  *Service
	scope    *postgres.Scope
	position Position
	write    func(Event) error
}

func (st *stream) send(name string, data any) error { return st.write(Event{name, data, st.position}) }

// Watch sends a tenant's events, from whichever node, until ctx ends, send fails or [Service.EndWatches].
// It begins after a position, or with nil, from now. Only toasts are not sent again after a break.
func (s *Service) Watch(ctx context.Context, scope *postgres.Scope, after *Position, send func(Event) error) error {
	w, err := s.watchers.add(scope.ID())
	if err != nil {
		return err
	}
	defer s.watchers.remove(scope.ID(), w)

	st := &stream{watcher: w, service: s, scope: scope, write: send}
	if st.position.Card, err = s.config.Kanban.LastSeq(ctx, scope); err != nil {
		return err
	}
	if st.position.Change, err = s.config.Kanban.LastChange(ctx, scope); err != nil {
		return err
	}
	if after != nil {
		st.position = Position{min(after.Card, st.position.Card), min(max(after.Change, 0), st.position.Change)}
		w.tell(notice{})
		w.tell(notice{kind: statsChanged})
	}
	return st.run(ctx)
}

func (st *stream) run(ctx context.Context) (err error) {
	poll := time.NewTicker(watchPoll)
	defer poll.Stop()
	var rested <-chan time.Time
	stats := st.stats // nil while it rests

	for err = st.send("", nil); err == nil; {
		select {
		case <-st.cards:
			if err = st.sendNewCards(ctx); err == nil {
				err = st.sendChanges(ctx)
			}
		case <-stats:
			var counted Stats
			if counted, err = st.service.Stats(ctx, st.scope); err == nil {
				err = st.send("pipeline_stats", counted)
			}
			stats, rested = nil, time.After(statsPause)
		case <-rested:
			stats = st.stats
		case n := <-st.toasts:
			var rejectDays int32
			if _, rejectDays, err = st.service.retention(ctx, st.scope); err == nil {
				err = st.send("toast", n.render(ctx, rejectDays))
			}
		case <-poll.C:
			st.tell(notice{})
			err = st.send("", nil)
		case <-st.service.watchers.ended:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	return err
}

// sendNewCards sends one page.
func (st *stream) sendNewCards(ctx context.Context) error {
	board := st.service.config.Kanban
	cards, err := board.After(ctx, st.scope, st.position.Card, cardsPerRead)
	if err == nil {
		err = board.Rate(ctx, st.scope, cards)
	}
	if len(cards) == cardsPerRead {
		st.tell(notice{})
	}
	for i := 0; i < len(cards) && err == nil; i++ {
		st.position.Card = cards[i].Seq()
		err = st.send("new_lead", cards[i])
	}
	return err
}

// sendChanges sends one page. The position moves on with a change's last event, so a break within it repeats the others.
func (st *stream) sendChanges(ctx context.Context) error {
	changes, err := st.service.config.Kanban.ChangesAfter(ctx, st.scope, st.position.Change, cardsPerRead)
	if err != nil {
		return err
	}
	if len(changes) >= cardsPerRead {
		st.tell(notice{})
	}
	for _, change := range changes {
		all, err := st.dataOf(ctx, change)
		for i := 0; i < len(all) && err == nil; i++ {
			if i == len(all)-1 {
				st.position.Change = change.Seq
			}
			err = st.send(change.Kind, all[i])
		}
		if st.position.Change = change.Seq; err != nil {
			return err
		}
	}
	return nil
}

// dataOf returns the data of a change's events. It passes over a card that is gone, or that the stream is yet to send as new.
func (st *stream) dataOf(ctx context.Context, change kanban.Change) (all []any, err error) {
	if len(change.CardIDs) == 0 {
		return []any{struct{}{}}, nil
	}
	if change.Kind == kanban.CardsRemoved {
		for _, id := range change.CardIDs {
			all = append(all, map[string]string{"id": id})
		}
		return all, nil
	}
	cards, err := st.service.config.Kanban.Cards(ctx, st.scope, change.CardIDs)
	if err == nil {
		err = st.service.config.Kanban.Rate(ctx, st.scope, cards)
	}
	for _, card := range cards {
		if card.Seq() <= st.position.Card || change.Kind == kanban.RemindersDue {
			all = append(all, card)
		}
	}
	return all, err
}

// EndWatches ends every stream, now and to come, so that the server can stop.
func (s *Service) EndWatches() { s.watchers.endAll() }

func (n notice) render(ctx context.Context, rejectDays int32) Toast {
	switch n.kind {
	case toastArchived:
		return Toast{i18n.T("Перенесено в архив карточек: %d", "Cards archived: %d").With(n.count).In(ctx), "archive"}
	case toastTrashPurged:
		return Toast{i18n.T("Удалено из корзины карточек: %d (старше %d дн.)", "Cards purged from the trash: %d (after %d days)").With(n.count, kanban.TrashDays).In(ctx), "trash"}
	default:
		return Toast{i18n.T("Отсев очищен: %d записей (%d дн.)", "Rejects purged: %d records (%d days)").With(n.count, rejectDays).In(ctx), "trash"}
	}
}
