package kanban

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// A card's label is what the user's moves say of it: one of these, a board's id, or nothing.
const (
	LabelSpam = "spam"
	LabelHam  = "ham"
)

const (
	// MaxBulk is the most cards that one step moves.
	MaxBulk = 5000
	// keptMoves is how many of a card's moves can be undone.
	keptMoves = 10
	moveBatch = 500
)

var (
	errSpamOutsideTrash = fault.BadInput(i18n.T("spam: спам можно отправить только в корзину (trash)", "spam: only a card moved to the trash can be spam"))
	errMovedSince       = fault.Translated(fault.Conflict, "moved_since", i18n.T(
		"Не отменено: карточку с тех пор переместили или удалили.", "Not undone: the card has since been moved or deleted."))
)

// Move is a card that was moved, with its post and its label before and after.
type Move struct {
	Text            string
	OldLabel, Label string
}

// PastMove is a move that can be undone, once those after it have been.
type PastMove struct {
	ID      string `json:"id" doc:"Cards that moved in one step share it."`
	By      string `json:"by"`
	ByRules bool   `json:"byRules,omitempty" doc:"A board's rules chose the column, at that user's request."`
	From    string `json:"from" doc:"The column that the card left."`
	Label   string `json:"label" doc:"What the moves before had said of it: spam, ham, a board's id, or nothing."`
}

// Moved is what one step did.
type Moved struct {
	OK     bool   `json:"ok"`
	Moved  int    `json:"moved" doc:"How many cards."`
	MoveID string `json:"moveId" doc:"Undoes the step."`
}

// place is where a card is, and how it got there.
type place struct {
	db.CardListPlacesRow

	moves []PastMove
}

// goTo reports whether the move changes anything.
func (p *place) goTo(col, label string, move PastMove) bool {
	if p.Col == col && p.Label == label {
		return false
	}
	move.From, move.Label = p.Col, p.Label
	p.moves = append(p.moves[max(len(p.moves)-keptMoves+1, 0):], move)
	p.PrevCol, p.PrevLabel, p.Col, p.Label = p.Col, p.Label, col, label
	return true
}

// goBack takes back the last of the moves. A card whose board is gone goes to the inbox.
func (p *place) goBack(boards []string) {
	last := p.moves[len(p.moves)-1]
	p.moves, p.Col, p.Label, p.PrevCol, p.PrevLabel = p.moves[:len(p.moves)-1], last.From, last.Label, Inbox, ""
	if len(p.moves) > 0 {
		p.PrevCol, p.PrevLabel = p.moves[len(p.moves)-1].From, p.moves[len(p.moves)-1].Label
	}
	if !isFixedColumn(p.Col) && !slices.Contains(boards, p.Col) {
		p.Col, p.Label = Inbox, ""
	}
}

// Bulk is a move of many cards.
type Bulk struct {
	IDs  []string `json:"ids" doc:"Up to 5,000. One that does not exist is passed over."`
	Col  string   `json:"col"`
	Spam bool     `json:"spam,omitempty" doc:"With col trash: they are spam, rather than just not for me."`
	// From keeps a user from moving cards out of a place where they have not seen them.
	From map[string]string `json:"from,omitempty" doc:"By id, the column in which the caller saw a card. One that has left it is passed over."`
}

// MoveMany moves cards as one step, which [Service.UndoMove] takes back.
func (s *Service) MoveMany(ctx context.Context, scope *postgres.Scope, by string, bulk Bulk) (Moved, error) {
	switch {
	case len(bulk.IDs) > MaxBulk:
		return Moved{}, fault.BadInput(i18n.T("ids: не более %d карточек за раз", "ids: at most %d cards at once").With(MaxBulk))
	case bulk.Spam && bulk.Col != Trash:
		return Moved{}, errSpamOutsideTrash
	}
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	move := PastMove{ID: shortID("m_"), By: by}
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Moved, error) {
		if err := RequireColumn(ctx, tx, bulk.Col); err != nil {
			return Moved{}, err
		}
		moved, err := s.moveTx(ctx, tx, scope, bulk.IDs, func(p *place) bool {
			from, seen := bulk.From[p.Id]
			return (!seen || from == p.Col) && p.goTo(bulk.Col, labelAfter(p.Label, bulk.Col, bulk.Spam), move)
		})
		s.NoteChangedTx(tx, scope, moved)
		return Moved{OK: true, Moved: len(moved), MoveID: move.ID}, err
	})
}

// UndoMove takes back a step, and what it said of its cards, for those of them that have not moved since. It fails if all have.
func (s *Service) UndoMove(ctx context.Context, scope *postgres.Scope, moveID string) (Moved, error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Moved, error) {
		ids, err := db.New(tx).CardListOfMove(ctx, moveID)
		if err == nil {
			ids, err = s.undoTx(ctx, tx, scope, ids, func(p *place) bool { return len(p.moves) > 0 && p.moves[len(p.moves)-1].ID == moveID })
		}
		return Moved{OK: true, Moved: len(ids), MoveID: moveID}, err
	})
}

// Undo takes back a card's last move, unless another user made it.
func (s *Service) Undo(ctx context.Context, scope *postgres.Scope, id, by string) (Card, error) {
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Card, error) {
		found := false
		_, err := s.undoTx(ctx, tx, scope, []string{id}, func(p *place) bool {
			if found = true; len(p.moves) == 0 { // it was archived for its age, or moved by an earlier release
				p.moves = []PastMove{{By: by, From: p.PrevCol, Label: p.PrevLabel}}
			}
			return p.moves[len(p.moves)-1].By == by
		})
		if !found && fault.Is(err, fault.Conflict) {
			err = errNoCard
		}
		if err != nil {
			return Card{}, err
		}
		return loadCard(ctx, db.New(tx), id)
	})
}

func (s *Service) undoTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ids []string, may func(*place) bool) ([]string, error) {
	boards, err := db.New(tx).BoardHoldAll(ctx)
	if err != nil {
		return nil, err
	}
	undone, err := s.moveTx(ctx, tx, scope, ids, func(p *place) bool {
		allowed := may(p)
		if allowed {
			p.goBack(boards)
		}
		return allowed
	})
	if s.NoteChangedTx(tx, scope, undone); err == nil && len(undone) == 0 {
		err = errMovedSince
	}
	return undone, err
}

// moveTx locks those of the cards that exist, hands the place of each to move, and stores those that it reports.
// It returns their ids. Boards are locked before cards, as in the deletion of a board, so the caller must hold them.
func (s *Service) moveTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ids []string, move func(*place) bool) (moved []string, err error) {
	q := db.New(tx)
	if err := lockCards(ctx, tx, ids); err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), moveBatch) {
		rows, err := q.CardListPlaces(ctx, batch)
		if err != nil {
			return nil, err
		}
		places, moves, err := movePlaces(rows, move)
		if err != nil {
			return nil, err
		}
		if len(moves) == 0 {
			continue
		}
		if err := q.CardSetPlaces(ctx, places); err != nil {
			return nil, err
		}
		if err := learnFit(ctx, q, places.Ids); err != nil {
			return nil, err
		}
		if err := s.OnMove.Run(ctx, tx, scope, moves); err != nil {
			return nil, err
		}
		moved = append(moved, places.Ids...)
	}
	return moved, nil
}

func movePlaces(rows []db.CardListPlacesRow, move func(*place) bool) (to db.CardSetPlacesParams, moves []Move, err error) {
	for _, was := range rows {
		p := place{CardListPlacesRow: was}
		if err := json.Unmarshal(was.Moves, &p.moves); err != nil {
			return to, nil, err
		}
		if !move(&p) {
			continue
		}
		past, err := json.Marshal(dbutil.NotNil(p.moves))
		if err != nil {
			return to, nil, err
		}
		keptAt := time.Unix(0, 0)
		if was.Col == Archive { // or its age would take it back there
			keptAt = was.Now
		}
		to.Ids, to.Moves, to.KeptAts = append(to.Ids, p.Id), append(to.Moves, string(past)), append(to.KeptAts, keptAt)
		to.Cols, to.PrevCols = append(to.Cols, p.Col), append(to.PrevCols, p.PrevCol)
		to.Labels, to.PrevLabels = append(to.Labels, p.Label), append(to.PrevLabels, p.PrevLabel)
		moves = append(moves, Move{Text: was.SourceMsg, OldLabel: was.Label, Label: p.Label})
	}
	return to, moves, nil
}

func lockCards(ctx context.Context, tx *postgres.Tx, ids []string) error {
	if err := tx.UseIndexes(ctx); err != nil {
		return err
	}
	return db.New(tx).CardLockAll(ctx, ids)
}

// labelAfter keeps a board's label on a card that goes on to be taken or archived: it did belong there.
func labelAfter(label, col string, spam bool) string {
	switch {
	case spam:
		return LabelSpam
	case !isFixedColumn(col):
		return col
	case col == Taken && (label == "" || label == LabelSpam):
		return LabelHam
	case col == Taken, col == Archive && label != LabelSpam:
		return label
	}
	return ""
}

// RequireColumn fails unless col exists, and keeps it so until tx ends.
func RequireColumn(ctx context.Context, tx *postgres.Tx, col string) error {
	if isFixedColumn(col) {
		return nil
	}
	boards, err := holdBoards(ctx, tx, col)
	if err == nil && !slices.Contains(boards, col) {
		return fault.Translated(fault.Invalid, "unknown_column", i18n.T("col: нет такой колонки: %.60q", "col: no such column: %.60q").With(col))
	}
	return err
}

func holdBoards(ctx context.Context, tx *postgres.Tx, ids ...string) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return db.New(tx).BoardHold(ctx, ids)
}
