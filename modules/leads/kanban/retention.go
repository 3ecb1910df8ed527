package kanban

import (
	"context"
	"time"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// TrashDays is how long the trash keeps a card.
const TrashDays = 30

// Expire archives a batch of the inbox's cards older than archiveDays, unless that is 0,
// and purges a batch of the trash. Call it again until it does nothing.
func (s *Service) Expire(ctx context.Context, scope *postgres.Scope, archiveDays int) (archived, purged int, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if archiveDays > 0 {
			moved, err := db.New(tx).CardArchiveOld(ctx, int32(archiveDays), batchSize)
			if err != nil {
				return err
			}
			archived = len(moved)
			s.NoteChangedTx(tx, scope, moved)
		}
		ids, err := db.New(tx).CardPurgeTrash(ctx, TrashDays, batchSize)
		if purged = len(ids); err != nil || purged == 0 {
			return err
		}
		return s.deleted(ctx, tx, scope, ids)
	})
	if err != nil {
		return 0, 0, err
	}
	return archived, purged, nil
}

// NextExpiry returns how soon Expire will have work, if the cards stay as they are.
func (s *Service) NextExpiry(ctx context.Context, scope *postgres.Scope, archiveDays int) (wait time.Duration, ever bool, err error) {
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		seconds, err := db.New(conn).CardNextExpiry(ctx, TrashDays, int32(archiveDays))
		if ever = len(seconds) > 0; ever {
			wait = dbutil.Duration(seconds[0])
		}
		return err
	})
	return wait, ever, err
}

// CountOld returns how many cards Expire would archive.
func (s *Service) CountOld(ctx context.Context, scope *postgres.Scope, archiveDays int) (int64, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (int64, error) {
		return db.New(conn).CardCountOld(ctx, int32(archiveDays))
	})
}
