package queue

import (
	"context"
	"errors"

	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
)

// deadLetter moves messages that have had all their receives. They were left
// visible, so if this fails, the next receive finds them again.
func (s *Service) deadLetter(ctx context.Context, source *queue, exhausted []candidate) error {
	target, err := s.catalog.lookup(ctx, source.scope, source.deadLetterName)
	if errors.Is(err, ErrNoQueue) {
		s.catalog.forget(source.scope) // the next round delivers them after all
		return nil
	} else if err != nil {
		return err
	}

	var (
		seqs, moved []int64
		groups      []string
	)
	for _, message := range exhausted {
		if seqs = append(seqs, message.seq); source.fifo {
			groups = append(groups, message.group)
		}
	}
	err = source.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		pinPlans(ctx, tx)
		groups = lockGroups(ctx, tx, source, groups)
		lockGroups(ctx, tx, target, groups)
		postgres.Collect(tx, db.New(tx).MessageDeadLetter(ctx, one(db.MessageDeadLetterParams{
			Seqs: seqs, TargetID: target.id, SourceArn: source.arn,
		})), &moved)
		refreshGroups(ctx, tx, source, groups)
		refreshGroups(ctx, tx, target, groups)
		return nil
	})
	switch {
	case postgres.IsBlocked(err):
		return nil
	case err != nil:
		return err
	case len(moved) == 0:
		s.catalog.forget(source.scope) // another node was quicker, or the target is gone
	default:
		s.announce(target)
	}
	return nil
}
