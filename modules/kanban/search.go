package kanban

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/modules/kanban/internal/db"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/search"
)

const (
	maxFound       = 12
	minQueryLength = 2
)

// Search returns the best few cards that are not taken: full-text hits by rank, then substring hits.
func (s *Service) Search(ctx context.Context, scope *postgres.Scope, typed string) ([]Card, error) {
	query, err := search.Parse(typed)
	if err != nil || utf8.RuneCountInString(strings.TrimSpace(typed)) < minQueryLength {
		return []Card{}, err
	}
	checked := search.RankedRows
	if len(query.Literals) > 0 {
		checked = search.SubstringRows
	}
	return readCards(ctx, scope, func(ctx context.Context, q *db.Queries) ([]string, error) {
		ids, err := q.CardSearchFullText(ctx, db.CardSearchFullTextParams{
			Words: query.Words, Suffix: query.Suffix, Literals: query.Literals,
			CheckedRows: int32(checked), RankedRows: search.RankedRows, MaxRows: maxFound,
		})
		if err != nil || len(ids) == maxFound {
			return ids, err
		}
		more, err := q.CardSearchSubstring(ctx, db.CardSearchSubstringParams{
			Substrings: query.Substrings, SubstringRows: search.SubstringRows, MaxRows: maxFound,
		})
		for _, id := range more {
			if len(ids) < maxFound && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		return ids, err
	})
}

// RebuildIndexTx creates the search index if it is missing, and refreshes the planner's statistics.
func (s *Service) RebuildIndexTx(ctx context.Context, tx *postgres.Tx) error {
	if err := db.New(tx).CardIndexEnsure(ctx); err != nil {
		return err
	}
	return db.New(tx).CardAnalyze(ctx)
}
