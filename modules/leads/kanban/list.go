package kanban

import (
	"context"
	"math"
	"slices"
	"time"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/search"
)

const pageSize = 200

// The orders of a listing, other than newest first.
const (
	ByPay = "pay"
	ByFit = "fit"
)

// Listing asks for a page of cards.
type Listing struct {
	Filter
	Sort          string
	Offset, Limit int
}

// List returns a page of cards, and how many pass the filter.
func (s *Service) List(ctx context.Context, scope *postgres.Scope, listing Listing) (cards []Card, total int64, err error) {
	if listing.narrows() || listing.Sort == ByFit {
		return s.listFiltered(ctx, scope, listing)
	}
	query, err := search.Parse(listing.Text)
	if err != nil {
		return nil, 0, err
	}
	err = scope.ReadIndexed(ctx, func(ctx context.Context, conn postgres.Conn) error {
		page, err := listIDs(ctx, db.New(conn), listing, query)
		if err != nil {
			return err
		}
		total = page.Total
		cards, err = loadCards(ctx, db.New(conn), page.Ids)
		return err
	})
	return cards, total, err
}

func listIDs(ctx context.Context, q *db.Queries, listing Listing, query search.Query) (page db.CardListMatchingRow, err error) {
	window := db.CardListByDateParams{Col: listing.Col, Skip: int32(listing.Offset), MaxRows: int32(listing.Limit)}
	switch {
	case !query.IsZero():
		return q.CardListMatching(ctx, db.CardListMatchingParams{
			Col: listing.Col, ByPay: listing.Sort == ByPay, Skip: window.Skip, MaxRows: window.MaxRows,
			Words: query.Words, Suffix: query.Suffix, Literals: query.Literals, Substrings: query.Substrings,
			LiteralBits: query.LiteralBits, SubstringBits: query.SubstringBits, Probe: query.Probe,
			Longest: query.Longest, LongestLiteral: query.LongestLiteral, SubstringRows: search.SubstringRows,
		})
	case listing.Sort == ByPay:
		page.Ids, err = q.CardListByPay(ctx, db.CardListByPayParams(window))
	default:
		page.Ids, err = q.CardListByDate(ctx, window)
	}
	if err == nil {
		page.Total, err = q.CardCount(ctx, listing.Col)
	}
	return page, err
}

// Each emits, newest first, the cards that pass the filter and were there when it
// began, with the full texts of long posts. It reads a page at a time, and holds no connection while it emits.
func (s *Service) Each(ctx context.Context, scope *postgres.Scope, filter Filter, emit func(Card) error) error {
	query, err := search.Parse(filter.Text)
	if err != nil {
		return err
	}
	passes := func(Card) bool { return true }
	if filter.narrows() {
		rows, err := s.filtered(ctx, scope, filter, false)
		if err != nil {
			return err
		}
		ids := slices.Sorted(slices.Values(idsOf(rows)))
		passes = func(card Card) bool { _, found := slices.BinarySearch(ids, card.ID); return found }
	}
	page := db.CardListBeforeParams{
		BeforeTime: time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC), BeforeSeq: math.MaxInt64, MaxRows: pageSize, Col: filter.Col,
		Everything: query.IsZero(), Words: query.Words, Suffix: query.Suffix, Literals: query.Literals, Substrings: query.Substrings,
		LiteralBits: query.LiteralBits,
	}
	err = scope.ReadIndexed(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
		if page.LastSeq, err = db.New(conn).CardLastSeq(ctx); err == nil {
			page.Horizon, err = db.New(conn).CardSubstringHorizon(ctx, search.SubstringRows)
		}
		return err
	})
	if err != nil {
		return err
	}
	return dbutil.EachPage(ctx, scope, pageSize, func(ctx context.Context, conn postgres.Conn, last Card) ([]Card, error) {
		if last.ID != "" {
			page.BeforeTime, page.BeforeSeq = last.receivedAt, last.seq
		}
		ids, err := db.New(conn).CardListBefore(ctx, page)
		if err != nil {
			return nil, err
		}
		return load(ctx, db.New(conn), ids, true)
	}, func(card Card) error {
		if !passes(card) {
			return nil
		}
		return emit(card)
	})
}

// Seq is a stored card's place in the order of arrival.
func (c *Card) Seq() int64 { return c.seq }

// LastSeq returns the place of the latest card.
func (s *Service) LastSeq(ctx context.Context, scope *postgres.Scope) (int64, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (int64, error) { return db.New(conn).CardLastSeq(ctx) })
}

// After returns up to limit cards that arrived after the one at seq, in order.
func (s *Service) After(ctx context.Context, scope *postgres.Scope, seq int64, limit int) ([]Card, error) {
	return readCards(ctx, scope, func(ctx context.Context, q *db.Queries) ([]string, error) {
		return q.CardListAfter(ctx, seq, int32(limit))
	})
}

// readCards loads the cards whose ids pick returns.
func readCards(ctx context.Context, scope *postgres.Scope, pick func(context.Context, *db.Queries) ([]string, error)) ([]Card, error) {
	return dbutil.Value(ctx, scope.ReadIndexed, func(ctx context.Context, conn postgres.Conn) ([]Card, error) {
		ids, err := pick(ctx, db.New(conn))
		if err != nil {
			return nil, err
		}
		return loadCards(ctx, db.New(conn), ids)
	})
}
