package pipeline

import (
	"context"
	"encoding/json"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/postgres"
)

// storeCopies tells cards in which other channels their posts appeared. It follows the
// storing of the batch's cards and claims, which it reads.
func (p *pass) storeCopies(ctx context.Context, tx *postgres.Tx, items []*item) error {
	var (
		copies     []kanban.Copy
		duplicates []*item
		cardOf     = map[string]string{} // by item: the card that it became or repeats
	)
	for _, it := range items {
		switch {
		case it.card != nil:
			cardOf[it.Id] = it.card.ID
		case it.refusal.stage == stageSimilar:
			cardOf[it.Id], copies = it.refusal.keyword, append(copies, it.asCopy(it.refusal.keyword))
		case it.refusal.stage == stageDuplicate:
			duplicates = append(duplicates, it)
		}
	}
	exact, err := placeDuplicates(ctx, db.New(tx), duplicates)
	if err != nil {
		return err
	}
	copies = append(copies, exact...)

	waiting, err := db.New(tx).WaitingCopyTake(ctx, idsOf(items))
	if err != nil {
		return err
	}
	for _, row := range waiting {
		if waited := (kanban.Copy{CardID: cardOf[row.ItemId]}); waited.CardID != "" {
			if err := json.Unmarshal(row.Copy, &waited); err != nil {
				return err
			}
			copies = append(copies, waited)
		}
	}
	changed, err := p.service.config.Kanban.AddCopiesTx(ctx, tx, copies)
	p.service.config.Kanban.NoteChangedTx(tx, p.scope, changed)
	return err
}

// placeDuplicates returns the copies of cards, and leaves those of queued posts to wait for their outcomes.
func placeDuplicates(ctx context.Context, q *db.Queries, duplicates []*item) (copies []kanban.Copy, err error) {
	if len(duplicates) == 0 {
		return nil, nil
	}
	taken, err := findHolders(ctx, q, duplicates)
	if err != nil {
		return nil, err
	}
	var itemIDs, waiting []string
	for _, it := range duplicates {
		if holder, held := taken.of(it); holder.LeadId != nil {
			copies = append(copies, it.asCopy(*holder.LeadId))
		} else if held {
			encoded, err := json.Marshal(it.asCopy(""))
			if err != nil {
				return nil, err
			}
			itemIDs, waiting = append(itemIDs, holder.ItemId), append(waiting, string(encoded))
		}
	}
	if len(waiting) == 0 {
		return copies, nil
	}
	return copies, q.WaitingCopyAdd(ctx, itemIDs, waiting)
}

func (it *item) asCopy(cardID string) kanban.Copy {
	repost := &kanban.Repost{SourceID: it.SourceId, PostedAt: time.UnixMilli(min(it.MsgAt.UnixMilli(), it.now.UnixMilli())), Closes: it.local.Closed}
	if it.MsgId != nil {
		repost.MsgID = *it.MsgId
	}
	return kanban.Copy{CardID: cardID, DialogID: it.DialogId, Link: it.Link, Channel: it.channel(), Repost: repost}
}
