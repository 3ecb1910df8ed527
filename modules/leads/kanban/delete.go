package kanban

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// batchSize is how many cards one statement deletes or archives.
const batchSize = 1000

// Delete deletes a card for good.
func (s *Service) Delete(ctx context.Context, scope *postgres.Scope, id string) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := dbutil.Affected(db.New(tx).CardDelete(ctx, id)); err != nil {
			return dbutil.OrAbsent(err, errNoCard)
		}
		return s.deleted(ctx, tx, scope, []string{id})
	})
}

func (s *Service) deleted(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, ids []string) error {
	s.noteCards(tx, scope, CardsRemoved, ids)
	return s.OnDelete.Run(ctx, tx, scope, ids)
}

// Clearing names a column and, if the caller likes, what they saw of it.
type Clearing struct {
	Col   string `json:"col"`
	AsOf  *int64 `json:"asOf,omitempty" minimum:"0" maximum:"253402300799999" doc:"As the list of boards gave it. Cards that came to the column later stay."`
	Count *int   `json:"count,omitempty" doc:"If more cards than this would go, none does, and the answer is a 409."`
}

var errMoreThanAsked = fault.Translated(fault.Conflict, "stale", i18n.T(
	"Ничего не удалено: карточек в колонке стало больше. Откройте её и повторите.", "Nothing was deleted: the column has more cards now. Look at it, and ask again."))

// Clear deletes a column's cards for good, and returns their number.
func (s *Service) Clear(ctx context.Context, scope *postgres.Scope, asked Clearing) (cleared int, err error) {
	col, before := asked.Col, time.UnixMilli(*cmp.Or(asked.AsOf, new(int64(endOfTime)))+1)
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := RequireColumn(ctx, tx, col); err != nil {
			return err
		}
		for {
			ids, err := db.New(tx).CardDeleteColumn(ctx, db.CardDeleteColumnParams{Col: col, Before: before, Batch: batchSize})
			if err == nil && len(ids) > 0 {
				err = s.deleted(ctx, tx, scope, ids)
			}
			if cleared += len(ids); asked.Count != nil && cleared > *asked.Count {
				return errMoreThanAsked
			}
			if err != nil || len(ids) < batchSize {
				return err
			}
		}
	})
	return cleared, err
}

// DeleteOfSourceTx deletes a source's cards for good, and its traces in other cards. It keeps those that the
// user has taken, filed, corrected, assigned, commented on or set a reminder for,
// and those repeated by a source whose id begins with livePrefix.
func (s *Service) DeleteOfSourceTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, sourceID, livePrefix string) (deleted, kept int64, err error) {
	q := db.New(tx)
	ids, err := q.CardDeleteOfSource(ctx, sourceID, livePrefix)
	if err != nil {
		return 0, 0, err
	}
	for batch := range slices.Chunk(ids, batchSize) {
		if err := s.OnDelete.Run(ctx, tx, scope, batch); err != nil {
			return 0, 0, err
		}
	}
	if err := q.CopyDeleteOfSource(ctx, sourceID); err != nil {
		return 0, 0, err
	}
	s.noteCards(tx, scope, CardsRemoved, ids)
	s.note(tx, scope, ManyChanged) // other cards have lost their copies
	kept, err = q.CardCountOfSource(ctx, sourceID)
	return int64(len(ids)), kept, err
}
