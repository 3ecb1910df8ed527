package kanban

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/leads/kanban/internal/fit"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/search"
)

// Filter picks the cards that satisfy all of it. Its zero value picks all.
type Filter struct {
	Col        string  `query:"col" doc:"Every column if absent."`
	Text       string  `query:"q" doc:"Only cards that a search for this finds."`
	Channel    string  `query:"channel" maxLength:"500" doc:"A channel's name or handle, or a dialogId."`
	MinPay     float64 `query:"minPay" minimum:"0" doc:"A month, in the target currency, at the top of the range."`
	WorkFormat string  `query:"workFormat" enum:"remote,hybrid,office"`
	Location   string  `query:"location" maxLength:"200" doc:"Words of the card's location, in any form."`
	Stack      string  `query:"stack" maxLength:"500" doc:"Tools, separated by commas, of which the card has all."`
	Assignee   string  `query:"assignee" maxLength:"254"`
	Unseen     bool    `query:"unseen"`
	Due        bool    `query:"due" doc:"Only cards whose reminder has come and has not been cleared."`
}

// narrows reports whether more is set than the column and the search.
func (f Filter) narrows() bool { return f != Filter{Col: f.Col, Text: f.Text} }

func (f Filter) terms() (fit.Terms, error) {
	if strings.TrimSpace(f.Location) != "" && len(fit.Job{Location: f.Location}.Terms()) == 0 {
		return nil, fault.BadInput(i18n.T("location: ожидается название места", "location: expected the name of a place"))
	}
	return fit.Job{Location: f.Location, Format: f.WorkFormat, Stack: strings.Split(f.Stack, ","), Channels: []string{BareName(f.Channel)}}.Terms(), nil
}

// filtered returns a short row for every card that passes the filter, in no order.
func (s *Service) filtered(ctx context.Context, scope *postgres.Scope, filter Filter, withTerms bool) ([]db.CardListFilteredRow, error) {
	query, err := search.Parse(filter.Text)
	if err != nil {
		return nil, err
	}
	wanted, err := filter.terms()
	if err != nil {
		return nil, err
	}
	params := db.CardListFilteredParams{
		Col: filter.Col, Everything: query.IsZero(), WithTerms: withTerms || len(wanted) > 0, Unseen: filter.Unseen, Assignee: filter.Assignee, Due: filter.Due,
	}
	if filter.MinPay > 0 {
		preferences, err := s.Preferences(ctx, scope)
		if err != nil {
			return nil, err
		}
		params.MinPay = preferences.Pricing.sortable(&Budget{From: &filter.MinPay, Currency: preferences.Pricing.Currency})
	}
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	rows, err := dbutil.Value(ctx, scope.ReadIndexed, func(ctx context.Context, conn postgres.Conn) ([]db.CardListFilteredRow, error) {
		if !query.IsZero() {
			hits, err := listIDs(ctx, db.New(conn), Listing{Filter: filter, Limit: math.MaxInt32}, query)
			if params.Ids = hits.Ids; err != nil {
				return nil, err
			}
		}
		return db.New(conn).CardListFiltered(ctx, params)
	})
	return slices.DeleteFunc(rows, func(row db.CardListFilteredRow) bool { return !fit.Terms(row.Terms).Cover(wanted) }), err
}

// listFiltered is [Service.List] for what no index can order or count: it reads a row for each of the column's cards.
func (s *Service) listFiltered(ctx context.Context, scope *postgres.Scope, listing Listing) (cards []Card, total int64, err error) {
	var taste *fit.Taste
	if listing.Sort == ByFit {
		if taste, err = s.taste(ctx, scope); err != nil {
			return nil, 0, err
		}
	}
	rows, err := s.filtered(ctx, scope, listing.Filter, taste != nil)
	if err != nil {
		return nil, 0, err
	}
	type ranked struct {
		rank    float64
		at, seq int64
		id      string
	}
	order := make([]ranked, len(rows))
	for i, row := range rows {
		order[i] = ranked{at: row.ReceivedAt.UnixMicro(), seq: row.Seq, id: row.Id}
		if taste != nil {
			order[i].rank = taste.Score(row.Terms, row.Pay)
		} else if listing.Sort == ByPay {
			order[i].rank = row.Pay
		}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.at, a.at), cmp.Compare(b.seq, a.seq))
	})
	var ids []string
	for _, card := range search.Page(order, listing.Offset, listing.Limit) {
		ids = append(ids, card.id)
	}
	cards, err = s.Cards(ctx, scope, ids)
	return cards, int64(len(order)), err
}

func idsOf(rows []db.CardListFilteredRow) []string {
	ids := make([]string, len(rows))
	for i := range rows {
		ids[i] = rows[i].Id
	}
	return ids
}
