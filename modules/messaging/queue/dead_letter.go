package queue

import (
	"context"
	"errors"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/postgres"
)

// deadLetterBatch bounds the bodies that may have to be read and encrypted at once. The next rescan finds the rest.
const deadLetterBatch = 32

// deadLetter moves messages that have had all their receives. They were left
// visible, so if this fails, the next receive finds them again.
func (s *Service) deadLetter(ctx context.Context, source *queue, exhausted []engine.Candidate) error {
	var (
		seqs, moved []int64
		groups      []string
		target      *storedQueue
	)
	for _, message := range exhausted[:min(len(exhausted), deadLetterBatch)] {
		if seqs = append(seqs, message.Seq); source.FIFO {
			groups = append(groups, message.Group)
		}
	}
	err := source.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		// Both are read afresh: a cached queue may lack a tag that masks, or encryption.
		current, err := loadQueue(ctx, source.Scope, tx, source.Ref)
		if err == nil {
			target, err = loadQueue(ctx, source.Scope, tx, source.deadLetter)
		}
		if err != nil {
			return err
		}
		onCycle := false
		if target.deadLetterID != 0 {
			if onCycle, err = db.New(tx).QueueIsOnCycle(ctx, target.ID); err != nil {
				return err
			}
		}
		s.scheduleWatchersTx(ctx, tx, target.Scope, target.tags)
		engine.Borrow(tx)
		groups = engine.LockGroups(ctx, tx, &source.Queue, groups)
		engine.LockGroups(ctx, tx, &target.Queue, groups)
		postgres.Collect(tx, db.New(tx).MessageDeadLetter(ctx, one(db.MessageDeadLetterParams{
			Seqs: seqs, OnCycle: onCycle, TargetID: target.ID, SourceArn: source.arn, Masks: encodeMap(withMasks(map[string]string{}, current.tags)),
		})), &moved)
		engine.RefreshGroups(ctx, tx, &source.Queue, groups)
		engine.RefreshGroups(ctx, tx, &target.Queue, groups)
		if err := tx.Flush(ctx); err != nil || !target.encrypted {
			return err
		}
		return s.sealStored(ctx, tx, source.Scope, moved)
	})
	switch {
	case postgres.IsBlocked(err):
		return nil
	case errors.Is(err, ErrNoQueue), err == nil && len(moved) == 0:
		s.catalog.Invalidate(source.Scope.ID()) // the target is gone, and the next claim delivers them after all; or another node was quicker
	case err != nil:
		return err
	default:
		s.engine.Notify(&target.Queue)
		s.count(source, Counts{DeadLettered: int64(len(moved))})
		s.count(target.queue, Counts{})
	}
	return nil
}
