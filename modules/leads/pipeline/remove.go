package pipeline

import (
	"context"

	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/postgres"
)

// Removed counts what was taken back of a source's posts.
type Removed struct {
	Waiting int64 `json:"waiting" doc:"Posts taken off the queue."`
	Rejects int64 `json:"rejects"`
	Cards   int64 `json:"cards"`
	Kept    int64 `json:"kept" doc:"Cards that stay: the user has worked on them, or a source has brought the same post."`
}

// RemoveSourceTx deletes a source's waiting posts, rejects and cards. It spares the cards that the
// user has worked on, and those repeated by a source whose id begins with livePrefix.
func (s *Service) RemoveSourceTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, sourceID, livePrefix string) (removed Removed, err error) {
	q := db.New(tx)
	if err := q.PumpLock(ctx); err != nil { // no batch commits meanwhile, and a later one finds its posts gone
		return removed, err
	}
	if removed.Waiting, err = q.QueueItemRemoveOfSource(ctx, sourceID); err != nil {
		return removed, err
	}
	if removed.Rejects, err = q.RejectDeleteOfSource(ctx, sourceID); err != nil {
		return removed, err
	}
	s.announceStats(tx, scope)
	tx.AfterCommit(func() { s.backlogs.Delete(scope.ID()) })
	removed.Cards, removed.Kept, err = s.config.Kanban.DeleteOfSourceTx(ctx, tx, scope, sourceID, livePrefix)
	return removed, err
}
