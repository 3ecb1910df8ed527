package pipeline

import (
	"context"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/postgres"
)

// BoardDryRun is what a board's changed rules would accept.
type BoardDryRun struct {
	DryRun
	Matches AffectedPosts `json:"matches" doc:"Every card that the new rules accept."`
	Takes   int           `json:"takes" doc:"How many of those are in the inbox, where no user has put them, for the board to take."`
}

// TryRules compares new rules with a board's present ones over a sample of cards,
// and stores nothing. With no id, the board is yet to be made. Empty rules accept no card.
func (s *Service) TryRules(ctx context.Context, scope *postgres.Scope, id string, rules kanban.BoardRules, sample Sample) (BoardDryRun, error) {
	run := BoardDryRun{DryRun: newDryRun(), Matches: AffectedPosts{Items: []AffectedPost{}}}
	if err := rules.Normalize(); err != nil {
		return run, err
	}
	p, err := s.newPass(ctx, scope, nil)
	if err != nil {
		return run, err
	}
	var present kanban.Board
	if id != "" {
		if present, err = p.boards.Get(id); err != nil {
			return run, err
		}
	}
	trial := kanban.NewFiler(kanban.Boards{present, {Rules: rules}})
	err = readPages(&run.DryRun, sample.Depth, s.everyCard(ctx, scope, sample.Masked), func(cards []kanban.Card) error {
		for _, card := range cards {
			run.compare(trial.Match(p.candidate(&card)), card)
		}
		return nil
	})
	return run, err
}

// compare takes the matches of the present rules, and of the new ones.
func (run *BoardDryRun) compare(matches kanban.Matches, card kanban.Card) {
	post := affectedCard(card)
	oldHits, was := matches.Takes(0)
	newHits, is := matches.Takes(1)
	switch {
	case is:
		post.MatchHits = newHits
		if run.Matches.add(post); card.Col == kanban.Inbox && card.IsUnsorted() {
			run.Takes++
		}
		if !was {
			run.Gained.add(post)
		}
	case was:
		post.MatchHits = oldHits
		run.Lost.add(post)
	}
}
