package kanban

import (
	"context"
	"slices"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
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
		return s.OnDelete.Run(ctx, tx, scope, []string{id})
	})
}

// Clear deletes a column's cards for good, and returns their number.
func (s *Service) Clear(ctx context.Context, scope *postgres.Scope, col string) (cleared int, err error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := RequireColumn(ctx, tx, col); err != nil {
			return err
		}
		for {
			ids, err := db.New(tx).CardDeleteColumn(ctx, col, batchSize)
			if err == nil && len(ids) > 0 {
				err = s.OnDelete.Run(ctx, tx, scope, ids)
			}
			if cleared += len(ids); err != nil || len(ids) < batchSize {
				return err
			}
		}
	})
	return cleared, err
}

// DeleteOfSourceTx deletes a source's cards for good, and its traces in other cards. It keeps those that the
// user has taken, filed, corrected or commented on, and those repeated by a source whose id begins with livePrefix.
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
	kept, err = q.CardCountOfSource(ctx, sourceID)
	return int64(len(ids)), kept, err
}
