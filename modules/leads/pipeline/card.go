package pipeline

import (
	"context"
	"strings"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
)

// makeCard decides an item with the card of its reading, filed in its column.
func (p *pass) makeCard(it *item) {
	reading := it.reading
	draft := kanban.Draft{Card: kanban.Card{
		ID:             dbutil.NewID("l_"),
		Title:          titleOf(it),
		Summary:        ingress.Cut(reading.Summary, kanban.MaxSummaryLength),
		SourceDialogID: it.DialogId, SourceMsgID: it.MsgId, SourceID: it.SourceId, Lineage: lineage.Lineage(it.Lineage),
		ReceivedAt: min(it.MsgAt.UnixMilli(), it.now.UnixMilli()), CreatedAt: it.now.UnixMilli(),
		Details: kanban.Details{
			Stack: reading.Stack[:min(len(reading.Stack), kanban.MaxStack)], Levels: reading.Levels,
			Channel: it.channel(), Suspect: it.suspect, ForwardedFrom: it.ForwardedFrom, ReadByLLM: it.byLLM,
			Author: it.Author, Link: it.Link, IsVacancy: reading.IsVacancy, IsVacancyKnown: reading.TypeKnown, Closed: it.local.Closed,
		},
	}}
	if it.Force || it.KeepOld {
		draft.KeptAt = it.now
	}
	draft.SourceMsg, draft.FullText = cutText(it.Text, kanban.MaxSourceMsgLength)
	draft.SetContacts(contactsOf(reading.Contacts))
	p.setBudget(&draft.Card, reading.Budget)
	fillFacts(&draft.Card, reading.Post)
	fillFacts(&draft.Card, it.local)

	filing := p.boards.File(p.candidate(&draft.Card), reading.Board)
	draft.Col, draft.MatchHits = filing.Col, filing.Hits
	if filing.ByRules {
		it.tally.RulesStored = 1
	}
	draft.Prepare()
	it.card = &draft
}

// titleOf falls back on the text itself, for a post that has no words.
func titleOf(it *item) string {
	if it.reading.Title != "" {
		return ingress.Cut(it.reading.Title, kanban.MaxTitleLength)
	}
	return ingress.Cut(strings.Join(strings.Fields(it.Text), " "), kanban.MaxTitleLength)
}

// candidate is a card as boards' rules see it. They need its pay in the target currency even when it does not show that.
func (p *pass) candidate(card *kanban.Card) kanban.Candidate {
	return kanban.Candidate{Card: card, Pay: p.pricing().Convert(card.Budget)}
}

// fillFacts gives a card those of a post's facts that it lacks, and reports whether there were any.
func fillFacts(card *kanban.Card, post textparse.Post) (filled bool) {
	for _, fact := range []struct {
		name, value string
		field       **string
	}{
		{"company", post.Company, &card.Company}, {"location", post.Location, &card.Location},
		{"workFormat", post.WorkFormat, &card.WorkFormat}, {"applyUrl", post.ApplyURL, &card.ApplyURL},
	} {
		if *fact.field == nil && fact.value != "" && !card.IsEdited(fact.name) {
			*fact.field, filled = &fact.value, true
		}
	}
	return filled
}

func contactsOf(found []textparse.Contact) (contacts []kanban.Contact) {
	for _, contact := range found {
		contacts = append(contacts, kanban.Contact(contact))
	}
	return contacts
}

func budgetOf(found *textparse.Budget) *kanban.Budget {
	if found == nil {
		return nil
	}
	return &kanban.Budget{From: found.From, To: found.To, Currency: found.Currency, Period: kanban.OrNull(found.Period)}
}

func (p *pass) setBudget(card *kanban.Card, found *textparse.Budget) {
	if p.pricing().SetBudget(card, budgetOf(found)); found != nil {
		card.BudgetPhrase, card.BudgetTax = found.Phrase, found.Tax
	}
}

func (p *pass) pricing() kanban.Pricing {
	return kanban.Pricing{Rates: p.rates, Currency: p.settings.TargetCurrency, Shown: p.settings.ConversionOn}
}

func (s *Service) preferences(ctx context.Context, scope *postgres.Scope) (_ kanban.Preferences, err error) {
	var p pass
	if p.settings, err = s.config.Settings.Get(ctx, scope); err == nil {
		p.rates, err = s.config.Rates(ctx)
	}
	return kanban.Preferences{Profile: p.settings.Profile, Pricing: p.pricing()}, err
}

// cutText returns as much of a text as a column holds, and the whole if that is more.
func cutText(text string, characters int) (start, whole string) {
	if start = ingress.Cut(text, characters); len(start) < len(text) {
		whole = text
	}
	return start, whole
}
