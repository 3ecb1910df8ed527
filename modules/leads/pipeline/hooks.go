package pipeline

import (
	"context"

	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/postgres"
)

// cardsMoved unlearns what each card's old place taught, and teaches the new one.
func (s *Service) cardsMoved(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, moves []kanban.Move) error {
	var lessons []bayes.Lesson
	for _, move := range moves {
		if move.OldLabel != move.Label && move.OldLabel != "" {
			lessons = append(lessons, bayes.Lesson{Text: move.Text, Label: move.OldLabel, Weight: -userWeight})
		}
		if move.OldLabel != move.Label && move.Label != "" {
			lessons = append(lessons, bayes.Lesson{Text: move.Text, Label: move.Label, Weight: userWeight})
		}
	}
	s.scheduleStorageTick(ctx, tx, scope)
	return s.config.Learner.TeachTx(ctx, tx, lessons)
}

// cardsDeleted frees the cards' texts, so that they can come in again.
func cardsDeleted(ctx context.Context, tx *postgres.Tx, _ *postgres.Scope, ids []string) error {
	if err := db.New(tx).FingerprintForget(ctx, ids); err != nil {
		return err
	}
	return db.New(tx).DedupForget(ctx, ids)
}

// boardDeleted has the model forget the board, whose cards can now expire.
func (s *Service) boardDeleted(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, id string) error {
	s.scheduleStorageTick(ctx, tx, scope)
	return s.config.Learner.ForgetTx(ctx, tx, id)
}
