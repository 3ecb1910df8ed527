package pipeline

import (
	"context"

	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/postgres"
)

// IsWaitingTx reports whether any of a dialog's messages is still in the queue. Until it
// has left, its edit would be skipped and its deletion would find no card, so a source holds them back.
func (*Service) IsWaitingTx(ctx context.Context, tx *postgres.Tx, dialogID string, ids []int64) (bool, error) {
	if len(ids) == 0 {
		return false, nil
	}
	return db.New(tx).QueueItemAnyOf(ctx, dialogID, ids)
}

// WithdrawTx closes the cards of a dialog's deleted messages, as part of tx.
func (s *Service) WithdrawTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, dialogID string, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	changed, err := s.config.Kanban.DeleteMessagesTx(ctx, tx, dialogID, ids)
	s.config.Kanban.NoteChangedTx(tx, scope, changed)
	return err
}
