package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/settings"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// maxListed is how many posts each list of a dry run shows.
const maxListed = 100

// errDeepEnough ends a dry run's reading.
var errDeepEnough = errors.New("enough posts were read")

// Sample says which stored posts a dry run reads, and how.
type Sample struct {
	// Depth is how many of the newest.
	Depth int
	// Masked judges them without their contacts, which trial phrases could otherwise spell out.
	Masked bool
}

// DryRun is what a change would have done to the stored posts.
type DryRun struct {
	Checked  int           `json:"checked" doc:"Stored posts that were read."`
	Complete bool          `json:"complete" doc:"False if there are older posts than those."`
	Gained   AffectedPosts `json:"gained"`
	Lost     AffectedPosts `json:"lost"`
}

// AffectedPosts counts posts, and lists the newest.
type AffectedPosts struct {
	Total int            `json:"total"`
	Items []AffectedPost `json:"items" doc:"At most 100."`
}

// AffectedPost is a stored post that a change concerns.
type AffectedPost struct {
	ID         string         `json:"id" doc:"A card's or a reject's."`
	Title      string         `json:"title"`
	Col        string         `json:"col" doc:"Where the card is now; empty for a reject."`
	Channel    kanban.Channel `json:"ch"`
	MsgAt      int64          `json:"msgAt"`
	Stage      string         `json:"stage" doc:"With the next three: the refusal that a change of settings brings or lifts."`
	StageLabel string         `json:"stageLabel"`
	Reason     string         `json:"reason"`
	Keyword    string         `json:"kw"`
	MatchHits  []string       `json:"matchHits" doc:"What matches the board's rules: the new ones, or for a lost card the old."`
}

func newDryRun() DryRun {
	return DryRun{Complete: true, Gained: AffectedPosts{Items: []AffectedPost{}}, Lost: AffectedPosts{Items: []AffectedPost{}}}
}

func (a *AffectedPosts) add(post AffectedPost) {
	if a.Total++; len(a.Items) < maxListed {
		post.MatchHits = dbutil.NotNil(post.MatchHits)
		a.Items = append(a.Items, post)
	}
}

// TrySettings lists the rejects that changed settings would have let through, and the
// cards that they would have refused, among the sample of each. It stores nothing.
// Each post is judged under both the present and the changed settings, so that
// only the change shows. The model and the AI are not asked again.
func (s *Service) TrySettings(ctx context.Context, scope *postgres.Scope, changes settings.Changes, sample Sample) (SettingsDryRun, error) {
	run := SettingsDryRun{DryRun: newDryRun()}
	before, err := s.newPass(ctx, scope, nil)
	if err != nil {
		return run, err
	}
	after, err := s.newPass(ctx, scope, changes)
	if err != nil {
		return run, err
	}
	if err := s.countExpiring(ctx, scope, before.settings, after.settings, &run); err != nil {
		return run, err
	}

	err = readPages(&run.DryRun, sample.Depth, s.everyCard(ctx, scope, sample.Masked), func(cards []kanban.Card) error {
		run.findLost(ctx, before, after, cards)
		return nil
	})
	if err != nil {
		return run, err
	}
	gainedTexts := map[string]bool{}
	everyReject := func(emit func(Reject) error) error { return s.EachReject(ctx, scope, RejectFilter{}, emit) }
	err = readPages(&run.DryRun, sample.Depth, everyReject, func(rejects []Reject) error {
		return run.findGained(ctx, before, after, rejects, gainedTexts, sample.Masked)
	})
	return run, err
}

func (run *DryRun) findLost(ctx context.Context, before, after *pass, cards []kanban.Card) {
	items := make([]*item, len(cards))
	for i, card := range cards {
		it := storedItem(card.ID, Message{Text: card.Text(), Channel: card.Channel, Author: card.Author, MsgAt: card.ReceivedAt}, card.CreatedAt)
		before.stale(it) // a card that came in despite its age was exempt
		it.KeepOld, it.refusal = it.refusal != nil, nil
		items[i] = it
	}
	for i, why := range newRefusals(before, after, items) {
		if why != nil {
			run.Lost.add(why.explain(ctx, affectedCard(cards[i])))
		}
	}
}

// findGained passes over a text that has a card or was gained already: it would be a duplicate.
func (run *DryRun) findGained(ctx context.Context, before, after *pass, rejects []Reject, gainedTexts map[string]bool, masked bool) error {
	rejects = slices.DeleteFunc(rejects, func(r Reject) bool { return r.Returned || (r.Source != sourceRules && r.Source != sourceStale) })
	items := make([]*item, len(rejects))
	for i, r := range rejects {
		if masked {
			r = r.Masked()
		}
		items[i] = storedItem(r.ID, r.Message, r.RejectedAt)
		// A post that got past the stale check was young enough, or exempt.
		items[i].KeepOld = r.Stage != stageStale
	}
	lifted := newRefusals(after, before, items)
	for i, it := range items {
		it.nameText(cmp.Or(rejects[i].FullText, rejects[i].Text)) // with its contacts
	}
	taken, err := before.holders(ctx, items)
	if err != nil {
		return err
	}
	for i, it := range items {
		if _, held := taken.of(it); lifted[i] == nil || held || gainedTexts[it.variant()] {
			continue
		}
		gainedTexts[it.variant()] = true
		post := AffectedPost{ID: it.Id, Channel: rejects[i].Channel, MsgAt: rejects[i].MsgAt}
		if len(run.Gained.Items) < maxListed {
			after.run([]*item{it}, after.parseLocally)
			post.Title = titleOf(it)
		}
		run.Gained.add(lifted[i].explain(ctx, post))
	}
	return nil
}

// newRefusals returns, for each item, how strict refuses it if lenient does not.
func newRefusals(lenient, strict *pass, items []*item) []*refusal {
	refusals := make([]*refusal, len(items))
	var refused []*item
	strict.judgeByRules(items)
	for i, it := range items {
		if refusals[i], it.refusal = it.refusal, nil; refusals[i] != nil {
			refused = append(refused, it)
		}
	}
	lenient.judgeByRules(refused)
	for i, it := range items {
		if it.refusal != nil {
			refusals[i], it.refusal = nil, nil
		}
	}
	return refusals
}

// judgeByRules runs every stage that depends on the settings alone.
func (p *pass) judgeByRules(items []*item) {
	stages := p.ruleStages()
	if p.settings.BudgetRequiredHire || p.settings.BudgetRequiredOrder || p.settings.MinBudget != nil {
		stages = append(stages, p.parseLocally, p.budgetRequired, p.lowPay)
	}
	p.run(items, stages...)
}

// storedItem is a stored post as it was on arrival.
func storedItem(id string, m Message, arrivedAt int64) *item {
	return newItem(db.TenantQueueItem{
		Id: id, Text: m.Text, FullText: m.FullText, ChannelHandle: m.Channel.Handle, Author: m.Author, MsgAt: time.UnixMilli(m.MsgAt),
	}, time.UnixMilli(arrivedAt))
}

func affectedCard(card kanban.Card) AffectedPost {
	return AffectedPost{ID: card.ID, Title: card.Title, Col: card.Col, Channel: card.Channel, MsgAt: card.ReceivedAt}
}

func (why *refusal) explain(ctx context.Context, post AffectedPost) AffectedPost {
	post.Stage, post.StageLabel, post.Reason, post.Keyword = why.stage, stageLabels[why.stage].In(ctx), why.reason.In(ctx), why.keyword
	return post
}

func (s *Service) everyCard(ctx context.Context, scope *postgres.Scope, masked bool) func(func(kanban.Card) error) error {
	return func(emit func(kanban.Card) error) error {
		return s.config.Kanban.Each(ctx, scope, kanban.Filter{}, func(card kanban.Card) error {
			if masked {
				card = card.Masked()
			}
			return emit(card)
		})
	}
}

// readPages hands judge the first depth records that each emits, a page at a time.
func readPages[T any](run *DryRun, depth int, each func(emit func(T) error) error, judge func([]T) error) error {
	return dbutil.InBatches(pageSize, func(emit func(T) error) error {
		err := each(func(record T) error {
			if depth--; depth < 0 {
				return errDeepEnough
			}
			run.Checked++
			return emit(record)
		})
		if errors.Is(err, errDeepEnough) {
			run.Complete, err = false, nil
		}
		return err
	}, judge)
}
