package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/httpapi"
)

var cardHeader = []string{
	"id", "col", "receivedAt", "title", "summary", "type", "stack", "budgetFrom", "budgetTo", "budgetCur", "convertedFrom", "convertedTo",
	"convertedCur", "period", "contact", "contacts", "channel", "link", "comments", "sourceMsg",
	"company", "workFormat", "location", "applyUrl", "closed", "seen", "assignee", "remindAt",
}

func (h handlers) addExportRoute(g *httpapi.Group) {
	route := httpapi.Route{ID: "exportCards", Method: http.MethodGet, Path: "/leads/export.csv", Summary: "Download cards as CSV, newest first"}
	httpapi.CSV(g, route, "leads.csv", cardHeader, func(ctx context.Context, in *kanban.Filter, emit func([]string) error) error {
		return h.eachShown(ctx, *in, func(card kanban.Card) error { return emit(cardRow(card)) })
	})
}

func cardRow(card kanban.Card) []string {
	var period *string
	if card.Budget != nil {
		period = card.Budget.Period
	}
	var remindAt string
	if card.RemindAt != nil {
		remindAt = httpapi.TimeCell(*card.RemindAt)
	}
	var contacts, comments []string
	for _, contact := range card.Contacts {
		contacts = append(contacts, contact.Value)
	}
	for _, comment := range card.Comments {
		comments = append(comments, comment.Text)
	}
	return slices.Concat(
		[]string{card.ID, card.Col, httpapi.TimeCell(card.ReceivedAt), card.Title, card.Summary, kanban.TypeOf(card.IsVacancy), strings.Join(card.Stack, ", ")},
		budgetCells(card.Budget), budgetCells(card.Converted),
		[]string{textCell(period), card.Contact, strings.Join(contacts, ", "), card.Channel.Name, card.Link, strings.Join(comments, "\n"), card.SourceMsg},
		[]string{textCell(card.Company), textCell(card.WorkFormat), textCell(card.Location), textCell(card.ApplyURL), strconv.FormatBool(card.Closed)},
		[]string{strconv.FormatBool(card.Seen), textCell(card.Assignee), remindAt},
	)
}

func budgetCells(budget *kanban.Budget) []string {
	if budget == nil {
		return []string{"", "", ""}
	}
	return []string{amountCell(budget.From), amountCell(budget.To), budget.Currency}
}

func amountCell(amount *float64) string {
	if amount == nil {
		return ""
	}
	return strconv.FormatFloat(*amount, 'f', -1, 64)
}

func textCell(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
