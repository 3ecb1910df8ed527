package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/httpapi"
)

type cardListing struct {
	kanban.Filter
	httpapi.Paging
	Sort string `query:"sort" enum:"date,pay,fit" default:"date" doc:"Newest, best paid or best fitting first."`
}

// CardPage is a page of cards.
type CardPage struct {
	Items []kanban.Card `json:"items"`
	Total int64         `json:"total"`
}

// CardEdit moves a card, marks it, corrects its fields, or all of these.
type CardEdit struct {
	Col      string  `json:"col,omitempty"`
	Spam     bool    `json:"spam,omitempty" doc:"With col trash: it is spam, rather than just not for me."`
	Seen     *bool   `json:"seen,omitempty"`
	Assignee *string `json:"assignee" required:"false" doc:"A colleague's login, or any name. Null clears it."`
	RemindAt *int64  `json:"remindAt" required:"false" doc:"Null clears it."`
	kanban.Correction

	given map[string]json.RawMessage
}

// UnmarshalJSON tells a field that is null from one that is absent.
func (e *CardEdit) UnmarshalJSON(data []byte) error {
	type plain CardEdit
	return cmp.Or(json.Unmarshal(data, (*plain)(e)), json.Unmarshal(data, &e.given))
}

func (e *CardEdit) marks() kanban.Marks {
	marks := kanban.Marks{Seen: e.Seen}
	if e.given["assignee"] != nil {
		marks.Assignee = &e.Assignee
	}
	if e.given["remindAt"] != nil {
		marks.RemindAt = &e.RemindAt
	}
	return marks
}

// NewComment is a note to add.
type NewComment struct {
	Text string `json:"text"`
}

// ColumnChoice names a column.
type ColumnChoice struct {
	Col string `json:"col"`
}

// ClearedColumn says how many cards were deleted.
type ClearedColumn struct {
	OK      bool `json:"ok"`
	Cleared int  `json:"cleared"`
}

// MarkedSeen says how many cards had not been seen.
type MarkedSeen struct {
	OK     bool `json:"ok"`
	Marked int  `json:"marked"`
}

// Found is what a search found.
type Found struct {
	Leads    []kanban.Card `json:"leads"`
	Messages []string      `json:"messages" doc:"Always empty."`
}

type cardAnswer = httpapi.JSON[kanban.Card]

func (h handlers) addCardRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{ID: "listCards", Method: http.MethodGet, Path: "/leads", Summary: "List cards"}, h.listCards)
	httpapi.Handle(g, httpapi.Route{ID: "getCard", Method: http.MethodGet, Path: "/leads/{id}", Summary: "Show a card"}, h.getCard)
	httpapi.HandleBased(g, httpapi.Route{ID: "moveCard", Method: http.MethodPatch, Path: "/leads/{id}", Summary: "Move a card, or correct its fields"}, h.editCard,
		httpapi.OfID[httpapi.Change[CardEdit]](h.currentCard))
	httpapi.Handle(g, httpapi.Route{ID: "markSeen", Method: http.MethodPost, Path: "/leads/mark-seen", Summary: "Mark a column's cards as seen"}, h.markSeen)
	httpapi.Handle(g, httpapi.Route{ID: "listAssignees", Method: http.MethodGet, Path: "/leads/assignees", Summary: "List the logins that a card may be assigned to"}, h.listAssignees)
	httpapi.HandleBased(g, httpapi.Route{ID: "deleteCard", Method: http.MethodDelete, Path: "/leads/{id}", Summary: "Delete a card for good"}, httpapi.Delete(h.service.Delete),
		httpapi.OfID[httpapi.ByID](h.currentCard))
	httpapi.Handle(g, httpapi.Route{ID: "addComment", Method: http.MethodPost, Path: "/leads/{id}/comments", Summary: "Comment on a card"}, h.addComment)
	httpapi.Handle(g, httpapi.Route{ID: "clearColumn", Method: http.MethodPost, Path: "/leads/clear-col", Summary: "Delete a column's cards for good"}, h.clearColumn)
	httpapi.Handle(g, httpapi.Route{ID: "searchCards", Method: http.MethodGet, Path: "/search", Summary: "Find the best 12 cards that are not taken"}, h.search)
}

func (h handlers) listCards(ctx context.Context, in *cardListing) (*httpapi.JSON[CardPage], error) {
	offset, limit := in.Clamped()
	cards, total, err := h.shownPage(ctx, kanban.Listing{
		Filter: in.Filter, Sort: in.Sort, Offset: offset, Limit: limit,
	})
	return httpapi.Answer(CardPage{Items: cards, Total: total}), err
}

func (h handlers) getCard(ctx context.Context, in *httpapi.ByID) (*cardAnswer, error) {
	card, err := h.service.Card(ctx, httpapi.Scope(ctx), in.ID)
	return h.answerCard(ctx, card, err)
}

func (h handlers) editCard(ctx context.Context, in *httpapi.Change[CardEdit]) (_ *cardAnswer, err error) {
	edit := kanban.Edit{Col: in.Body.Col, Spam: in.Body.Spam, By: identity.CallerFrom(ctx).Name, Marks: in.Body.marks(), Corrections: kanban.CorrectionsIn(in.Body.given)}
	err = h.checkCorrections(ctx, in.ID, edit.Corrections)
	if edit.Corrections[kanban.FieldBudget] != nil && err == nil {
		var preferences kanban.Preferences
		preferences, err = h.service.Preferences(ctx, httpapi.Scope(ctx))
		edit.Pricing = preferences.Pricing
	}
	if err != nil {
		return nil, err
	}
	card, err := h.service.Edit(ctx, httpapi.Scope(ctx), in.ID, edit)
	return h.answerCard(ctx, card, err)
}

func (h handlers) markSeen(ctx context.Context, in *struct{ Body ColumnChoice }) (*httpapi.JSON[MarkedSeen], error) {
	marked, err := h.service.MarkSeen(ctx, httpapi.Scope(ctx), in.Body.Col)
	return httpapi.Answer(MarkedSeen{OK: true, Marked: marked}), err
}

func (h handlers) listAssignees(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[string]], error) {
	users, err := h.config.Users(ctx, identity.CallerFrom(ctx).Tenant)
	return httpapi.ListOf(users, func(user *identity.User) string { return user.Login }), err
}

func (h handlers) addComment(ctx context.Context, in *httpapi.Change[NewComment]) (*cardAnswer, error) {
	card, err := h.service.Comment(ctx, httpapi.Scope(ctx), in.ID, identity.CallerFrom(ctx).Name, in.Body.Text)
	return h.answerCard(ctx, card, err)
}

func (h handlers) clearColumn(ctx context.Context, in *struct{ Body kanban.Clearing }) (*httpapi.JSON[ClearedColumn], error) {
	cleared, err := h.service.Clear(ctx, httpapi.Scope(ctx), in.Body)
	return httpapi.Answer(ClearedColumn{OK: true, Cleared: cleared}), err
}

func (h handlers) search(ctx context.Context, in *struct {
	Text string `query:"q"`
},
) (*httpapi.JSON[Found], error) {
	cards, err := h.shownHits(ctx, in.Text)
	return httpapi.Answer(Found{Leads: cards, Messages: []string{}}), err
}
