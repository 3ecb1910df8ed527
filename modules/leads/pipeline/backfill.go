package pipeline

import (
	"context"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	// jobBackfill is first asked for by a migration.
	jobBackfill   = "pipeline_backfill"
	backfillBatch = 100
	// backfillRest lets requests catch up while every tenant's cards are read after an upgrade.
	backfillRest = time.Second
)

// backfill gives the cards that an earlier release stored what today's have. It changes nothing that they say already.
func (s *Service) backfill(ctx context.Context, scope *postgres.Scope) (again time.Duration, err error) {
	for until := time.Now().Add(jobs.TimeSlice); time.Now().Before(until); {
		if read, err := s.backfillBatch(ctx, scope); err != nil || read < backfillBatch {
			return jobs.Never, err
		}
	}
	return backfillRest, nil
}

func (s *Service) backfillBatch(ctx context.Context, scope *postgres.Scope) (read int, err error) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.UseIndexes(ctx); err != nil {
			return err
		}
		ids, err := s.config.Kanban.UnreadTx(ctx, tx, backfillBatch)
		if read = len(ids); err != nil || read == 0 {
			return err
		}
		var (
			items   []*item
			symbols []string
		)
		ids, err = s.config.Kanban.ChangeTx(ctx, tx, ids, func(card *kanban.Card) bool {
			text := textparse.Read(card.Text())
			post := text.Parse(textparse.Options{ChannelHandle: card.Channel.Handle})
			fillFacts(card, post)
			card.Closed = card.Closed || post.Closed && !card.IsEdited(kanban.FieldClosed)
			items = append(items, &item{card: &kanban.Draft{Card: *card}, fingerprint: text.Fingerprint()})
			symbols = append(symbols, textparse.Symbols(card.Text()))
			return true
		})
		if err != nil {
			return err
		}
		s.config.Kanban.NoteChangedTx(tx, scope, ids)
		q := db.New(tx)
		if err := q.DedupSetSymbols(ctx, ids, symbols); err != nil {
			return err
		}
		if err := q.FingerprintForget(ctx, ids); err != nil {
			return err
		}
		return storeFingerprints(ctx, q, items)
	})
	return read, err
}
