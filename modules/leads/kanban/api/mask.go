package api

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/search"
)

// searchedRows are fewer than a listing's, since the search box asks at every key.
const searchedRows = 200

// Every card leaves this package through one of these, as its caller may see it.

func (h handlers) answerCard(ctx context.Context, card kanban.Card, err error) (*cardAnswer, error) {
	cards := []kanban.Card{card}
	if err == nil {
		err = h.service.Rate(ctx, httpapi.Scope(ctx), cards)
	}
	return httpapi.Answer(identity.Shown(ctx, cards[0])), err
}

// currentCard is masked too, or a write's basedOn could test guesses at a contact.
func (h handlers) currentCard(ctx context.Context, id string) (kanban.Card, error) {
	card, err := h.service.Card(ctx, httpapi.Scope(ctx), id)
	return identity.Shown(ctx, card), err
}

// checkCorrections keeps a caller from writing over what they see masked.
func (h handlers) checkCorrections(ctx context.Context, id string, corrections kanban.Corrections) error {
	refusal := identity.NeedPII(ctx)
	if refusal == nil || len(corrections) == 0 {
		return nil
	}
	card, err := h.service.Card(ctx, httpapi.Scope(ctx), id)
	if err == nil && card.Hides(corrections) {
		return refusal
	}
	return err
}

// list rates the cards before they are masked, so that they have the fit that ordered them.
func (h handlers) list(ctx context.Context, listing kanban.Listing) ([]kanban.Card, int64, error) {
	cards, total, err := h.service.List(ctx, httpapi.Scope(ctx), listing)
	if err == nil {
		err = h.service.Rate(ctx, httpapi.Scope(ctx), cards)
	}
	return cards, total, err
}

func (h handlers) shownPage(ctx context.Context, listing kanban.Listing) (cards []kanban.Card, total int64, err error) {
	if identity.SeesPII(ctx) {
		return h.list(ctx, listing)
	}
	read, searches := listing, strings.TrimSpace(listing.Text) != ""
	if searches {
		read.Offset, read.Limit = 0, search.MaskedRows
	}
	if cards, total, err = h.list(ctx, read); err == nil {
		cards, err = search.Masked(ctx, httpapi.Scope(ctx), listing.Text, cards, false)
	}
	if searches {
		return search.Page(cards, listing.Offset, listing.Limit), int64(len(cards)), err
	}
	return cards, total, err
}

func (h handlers) shownHits(ctx context.Context, typed string) ([]kanban.Card, error) {
	if identity.SeesPII(ctx) || utf8.RuneCountInString(strings.TrimSpace(typed)) < kanban.MinQueryLength {
		cards, err := h.service.Search(ctx, httpapi.Scope(ctx), typed)
		if err != nil {
			return nil, err
		}
		return cards, h.service.Rate(ctx, httpapi.Scope(ctx), cards)
	}
	cards, _, err := h.list(ctx, kanban.Listing{Filter: kanban.Filter{Text: typed}, Limit: searchedRows})
	if err != nil {
		return nil, err
	}
	cards = slices.DeleteFunc(cards, func(card kanban.Card) bool { return card.Col == kanban.Taken })
	cards, err = search.Masked(ctx, httpapi.Scope(ctx), typed, cards, true)
	return search.Page(cards, 0, kanban.MaxFound), err
}

func (h handlers) eachShown(ctx context.Context, filter kanban.Filter, emit func(kanban.Card) error) error {
	each := func(emit func(kanban.Card) error) error { return h.service.Each(ctx, httpapi.Scope(ctx), filter, emit) }
	if identity.SeesPII(ctx) {
		return each(emit)
	}
	return search.EachMasked(ctx, httpapi.Scope(ctx), filter.Text, each, emit)
}
