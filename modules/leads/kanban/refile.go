package kanban

import (
	"context"
	"slices"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// refileBatch is how many cards are locked at a time.
const refileBatch = 100

// IsUnsorted reports whether the card is in the inbox or on a board by no choice of the user's.
func (c *Card) IsUnsorted() bool {
	switch {
	case c.Col != Inbox && isFixedColumn(c.Col):
		return false
	case len(c.Moves) > 0:
		return c.Moves[len(c.Moves)-1].ByRules
	}
	return c.label == "" && c.PrevCol == Inbox
}

// Refile finds a stored card's column by today's rules. A board that does not file by itself keeps a card that it
// still accepts, and so does one without rules if it got the card from a model.
func (f *Filer) Refile(card Candidate) Filing {
	if board, err := f.Get(card.Col); err == nil {
		active := board.Rules.Active()
		if stay := f.File(card, card.Col); stay.Col == card.Col && (active && !board.AutoFile || !active && len(card.MatchHits) == 0) {
			return stay
		}
	}
	return f.File(card, "")
}

// Refiling is a run over stored cards.
type Refiling struct {
	// Col is the column whose cards are read, or empty for all. By is who asked.
	Col, By string
	// Revise, if set, may change each card, and reports whether it did.
	Revise func(*Card) bool
	// File gives an unsorted card its column.
	File func(*Card) Filing
}

// Refile commits a batch at a time, and is safe to repeat. Its moves are one step for [Service.UndoMove].
func (s *Service) Refile(ctx context.Context, scope *postgres.Scope, run Refiling) (Moved, error) {
	move := PastMove{ID: shortID("m_"), By: run.By, ByRules: true}
	done := Moved{OK: true, MoveID: move.ID}
	rows, err := s.filtered(ctx, scope, Filter{Col: run.Col}, false)
	if err != nil {
		return done, err
	}
	for batch := range slices.Chunk(idsOf(rows), refileBatch) {
		moved, err := dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) ([]string, error) {
			return s.refileTx(ctx, tx, scope, batch, run, move)
		})
		if err != nil {
			return done, err
		}
		done.Moved += len(moved)
	}
	return done, scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if s.note(tx, scope, ManyChanged); run.Col == "" {
			return nil
		}
		return RequireColumn(ctx, tx, run.Col)
	})
}

func (s *Service) refileTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ids []string, run Refiling, move PastMove) ([]string, error) {
	boards, err := db.New(tx).BoardHoldAll(ctx)
	if err == nil {
		err = tx.UseIndexes(ctx)
	}
	if err != nil {
		return nil, err
	}
	var leaving []string
	cols := map[string]string{}
	changed, err := s.ChangeTx(ctx, tx, ids, func(card *Card) bool {
		revised := run.Revise != nil && run.Revise(card)
		if !card.IsUnsorted() {
			return revised
		}
		filing := run.File(card)
		if filing.Col == card.Col || filing.Col != Inbox && !slices.Contains(boards, filing.Col) {
			return revised
		}
		leaving, cols[card.ID], card.MatchHits = append(leaving, card.ID), filing.Col, filing.Hits
		return true
	})
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	s.note(tx, scope, ManyChanged)
	return s.moveTx(ctx, tx, scope, leaving, func(p *place) bool { return p.goTo(cols[p.Id], "", move) })
}
