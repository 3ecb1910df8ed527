package pipeline

import (
	"context"
	"reflect"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/postgres"
)

// Asker is who has cards filed again.
type Asker struct {
	Name string
	// Masked has the cards judged without their contacts, which a board's words could otherwise spell out.
	Masked bool
}

func (p *pass) candidateFor(asker Asker, card *kanban.Card) kanban.Candidate {
	if asker.Masked {
		card = new(card.Masked())
	}
	return p.candidate(card)
}

// Reclassify parses a column's cards again, or with "" all, and files by today's rules those that no user has placed.
func (s *Service) Reclassify(ctx context.Context, scope *postgres.Scope, col string, asker Asker) (kanban.Moved, error) {
	p, err := s.newPass(ctx, scope, nil)
	if err != nil {
		return kanban.Moved{}, err
	}
	return s.config.Kanban.Refile(ctx, scope, kanban.Refiling{Col: col, By: asker.Name, Revise: p.parseAgain, File: func(card *kanban.Card) kanban.Filing {
		return p.boards.Refile(p.candidateFor(asker, card))
	}})
}

// TakeMatching moves to a board the inbox's cards that its rules accept, and that no user has placed.
func (s *Service) TakeMatching(ctx context.Context, scope *postgres.Scope, boardID string, asker Asker) (kanban.Moved, error) {
	p, err := s.newPass(ctx, scope, nil)
	if err != nil {
		return kanban.Moved{}, err
	}
	board, err := p.boards.Get(boardID)
	if err != nil {
		return kanban.Moved{}, err
	}
	board.AutoFile = true
	alone := kanban.NewFiler(kanban.Boards{board})
	return s.config.Kanban.Refile(ctx, scope, kanban.Refiling{Col: kanban.Inbox, By: asker.Name, File: func(card *kanban.Card) kanban.Filing {
		if card.Col != kanban.Inbox { // it has been filed meanwhile
			return kanban.Filing{Col: card.Col}
		}
		return alone.File(p.candidateFor(asker, card), "")
	}})
}

// parseAgain leaves alone what knows better than the parser: a correction, a model's reading, and a later post.
func (p *pass) parseAgain(card *kanban.Card) bool {
	before := *card
	it := newItem(db.TenantQueueItem{Text: card.Text(), ChannelHandle: card.Channel.Handle, Author: card.Author}, time.UnixMilli(card.CreatedAt))
	if p.run([]*item{it}, p.parseLocally); it.decided() { // the parser failed
		return false
	}
	post := it.local
	if !card.ReadByLLM && !card.IsVacancyKnown {
		grown := len(card.Summary) >= 2*len(post.Summary) // from a teaser, by its full post
		p.refresh(card, post, titleOf(it), grown)
	}
	fillFacts(card, post)
	card.Complete()
	return !reflect.DeepEqual(before, *card)
}

func (p *pass) refresh(card *kanban.Card, post textparse.Post, title string, grown bool) {
	firstPost := len(card.History) == 0
	set := func(field string, applies bool, change func()) {
		if applies && !card.IsEdited(field) {
			change()
		}
	}
	set("title", true, func() { card.Title = title })
	set("levels", true, func() { card.Levels = post.Levels })
	set("isVacancy", true, func() { card.IsVacancy = post.IsVacancy })
	set("summary", firstPost && !grown, func() { card.Summary = textparse.Cut(post.Summary, kanban.MaxSummaryLength) })
	set("stack", !grown, func() { card.Stack = post.Stack[:min(len(post.Stack), kanban.MaxStack)] })
	set(kanban.FieldContacts, firstPost, func() { card.SetContacts(contactsOf(post.Contacts)) })
	// Pay is converted once, so the same sum keeps its rates.
	set(kanban.FieldBudget, firstPost && !reflect.DeepEqual(card.Budget, budgetOf(post.Budget)), func() { p.setBudget(card, post.Budget) })
}
