package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	// attempts is how often an item is tried alone before it becomes an error reject.
	attempts      = 3
	commitTimeout = 30 * time.Second
	// commitsAtOnce leaves most of the pool to requests, however many tenants have a backlog.
	commitsAtOnce = 6
)

// settle stores a batch's outcomes. A batch that fails is halved until the post at
// fault is alone, so that it holds up no other. An outage is no item's fault.
func (p *pass) settle(ctx context.Context, items []*item) error {
	err := p.commit(ctx, items)
	if !isItemsFault(err) {
		return err
	}
	if posts := slices.Compact(idsOf(items)); len(posts) > 1 {
		half := slices.Index(idsOf(items), posts[len(posts)/2])
		if err := p.settle(ctx, items[:half]); err != nil {
			return err
		}
		return p.settle(ctx, items[half:])
	}

	for range attempts - 1 {
		if err = p.commit(ctx, items); !isItemsFault(err) {
			return err
		}
	}
	p.logger.ErrorContext(ctx, "a post keeps failing, and becomes a reject", "item", items[0].Id, "error", err)
	for _, it := range items {
		it.fail(err)
	}
	if err = p.commit(ctx, items); isItemsFault(err) {
		p.logger.ErrorContext(ctx, "a post cannot even be rejected, and stays queued", "item", items[0].Id, "error", err)
		return nil
	}
	return err
}

func isItemsFault(err error) bool {
	return err != nil && !errors.Is(err, jobs.ErrLeaseNotHeld) && !fault.Is(err, fault.Unavailable)
}

// commit moves the undecided items on and removes the others from the queue, and
// in the same transaction stores the outcomes of those that it found there.
func (p *pass) commit(ctx context.Context, items []*item) error {
	p.service.commits <- struct{}{}
	defer func() { <-p.service.commits }()
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	return p.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := p.lease.RenewTx(ctx, tx); err != nil {
			return err
		}
		if err := tx.UseIndexes(ctx); err != nil {
			return err
		}
		staged, err := stageItems(ctx, db.New(tx), undecided(items))
		if err != nil {
			return err
		}
		removed, err := removeItems(ctx, db.New(tx), items)
		if err != nil {
			return err
		}
		p.service.announceStats(tx, p.scope)
		tally := Tally{Staged: staged}
		for _, it := range removed {
			tally.add(it.tally)
		}
		tx.AfterCommit(func() {
			p.tally.add(tally)
			p.settled += staged + len(removed)
			p.service.reportOutcomes(ctx, removed)
		})
		if len(removed) == 0 {
			return nil
		}
		return recoverPanic(func() error { return p.storeOutcomes(ctx, tx, removed, tally) })
	})
}

// stageItems makes items filtered, and claims the hashes that are free.
func stageItems(ctx context.Context, q *db.Queries, items []*item) (staged int, err error) {
	if len(items) == 0 {
		return 0, nil
	}
	ids, err := q.QueueItemStage(ctx, idsOf(items))
	if err != nil {
		return 0, err
	}
	var claims db.DedupClaimParams
	for _, it := range only(items, ids) {
		if !it.waits {
			claims.Hashes, claims.ItemIds, claims.Symbols = append(claims.Hashes, it.hash), append(claims.ItemIds, it.Id), append(claims.Symbols, it.symbols)
		}
	}
	return len(ids), q.DedupClaim(ctx, claims)
}

// removeItems takes the decided items off the queue, and returns those that were still on it.
func removeItems(ctx context.Context, q *db.Queries, items []*item) ([]*item, error) {
	ids, forced, kept := []string{}, []string{}, []string{}
	for _, it := range items {
		if it.decided() {
			ids = append(ids, it.Id)
		}
		if it.Force {
			forced = append(forced, it.Id)
		}
		if it.KeepOld {
			kept = append(kept, it.Id)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	removed, err := q.QueueItemRemove(ctx, db.QueueItemRemoveParams{Ids: ids, Forced: forced, Kept: kept})
	return only(items, removed), err
}

func (p *pass) storeOutcomes(ctx context.Context, tx *postgres.Tx, items []*item, tally Tally) error {
	var (
		accepted, refused []*item
		outcomes          []string
		lessons           []bayes.Lesson
	)
	for _, it := range items {
		lessons = append(lessons, it.lessons...)
		if it.card != nil {
			accepted, outcomes = append(accepted, it), append(outcomes, outcomeCard)
		} else {
			refused, outcomes = append(refused, it), append(outcomes, it.refusal.stage)
		}
	}
	q := db.New(tx)
	if err := storeRejects(ctx, q, refused); err != nil {
		return err
	}
	if err := p.storeCards(ctx, tx, accepted); err != nil {
		return err
	}
	if err := storeFingerprints(ctx, q, accepted); err != nil {
		return err
	}
	if claimed := those(items, func(it *item) bool { return it.Status == statusFiltered }); len(claimed) > 0 {
		if err := q.DedupRelease(ctx, idsOf(claimed)); err != nil {
			return err
		}
	}
	if err := p.storeRevisions(ctx, tx, refused); err != nil {
		return err
	}
	// Cards are locked before the model, as in a user's move.
	if err := p.storeCopies(ctx, tx, items); err != nil {
		return err
	}
	if err := p.service.config.Learner.TeachByAITx(ctx, tx, lessons); err != nil {
		return err
	}
	byLLM := those(items, func(it *item) bool { return it.byLLM && it.tally.AIStored+it.tally.AIDrop > 0 })
	decisions := db.PumpAddDecisionsParams{Ml: int64(tally.MLStored + tally.MLDrop), Ai: int64(tally.AIStored + tally.AIDrop), Llm: int64(len(byLLM))}
	if err := q.PumpAddDecisions(ctx, decisions); err != nil {
		return err
	}
	p.service.scheduleStorageTick(ctx, tx, p.scope)
	return q.OutcomeAdd(ctx, outcomes)
}

func (p *pass) storeCards(ctx context.Context, tx *postgres.Tx, items []*item) error {
	if len(items) == 0 {
		return nil
	}
	drafts := make([]kanban.Draft, len(items))
	var links db.DedupLinkParams
	linked := map[string]bool{} // forced items may share a text
	for i, it := range items {
		drafts[i] = *it.card
		if !linked[it.hash] {
			linked[it.hash] = true
			links.Hashes, links.ItemIds, links.LeadIds = append(links.Hashes, it.hash), append(links.ItemIds, it.Id), append(links.LeadIds, it.card.ID)
			links.Symbols = append(links.Symbols, it.symbols)
		}
	}
	cards, err := p.service.config.Kanban.AddTx(ctx, tx, drafts)
	if err != nil {
		return err
	}
	if err := db.New(tx).DedupLink(ctx, links); err != nil {
		return err
	}
	tx.AfterCommit(func() { p.service.watchers.announce(p.scope.ID(), notice{}) })
	return p.service.OnCards.Run(ctx, tx, p.scope, cards)
}

func idsOf(items []*item) []string {
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i] = it.Id
	}
	return ids
}

// only returns the items that have one of the ids, in their own order.
func only(items []*item, ids []string) []*item {
	wanted := setOf(ids)
	return those(items, func(it *item) bool { return wanted[it.Id] })
}
