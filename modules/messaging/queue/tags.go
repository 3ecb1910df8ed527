package queue

import (
	"cmp"
	"context"
	"maps"
	"unicode/utf8"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	maxTags           = 1000
	maxTagKeyLength   = 128
	maxTagValueLength = 256

	// ownTagPrefix starts the tags that change how Sluice treats a queue.
	ownTagPrefix = "sluice:"
)

// Tags returns a queue's tags.
func (s *Service) Tags(ctx context.Context, c *identity.Caller, ref Ref) (map[string]string, error) {
	q, err := s.read(ctx, c, actListTags, ref)
	if err != nil {
		return nil, err
	}
	return q.shownTags(c), nil
}

// Tag adds tags to a queue, overwriting those with the same keys.
func (s *Service) Tag(ctx context.Context, c *identity.Caller, ref Ref, added map[string]string) error {
	return s.editTags(ctx, c, actTag, ref, "queue.tag", redactTags(added), func(tags map[string]string) error {
		if len(added) == 0 {
			return missingParameter("Tags")
		}
		maps.Copy(tags, added)
		return CheckTags(tags)
	})
}

// Untag removes tags from a queue. An unknown key is no error.
func (s *Service) Untag(ctx context.Context, c *identity.Caller, ref Ref, keys []string) error {
	return s.editTags(ctx, c, actUntag, ref, "queue.untag", keys, func(tags map[string]string) error {
		if len(keys) == 0 {
			return missingParameter("TagKeys")
		}
		for _, key := range keys {
			delete(tags, key)
		}
		return nil
	})
}

func (s *Service) editTags(ctx context.Context, c *identity.Caller, act Action, ref Ref, audited string, asked any, edit func(map[string]string) error) error {
	return s.update(ctx, c, act, ref, func(ctx context.Context, tx *postgres.Tx, q *storedQueue) error {
		before := maps.Clone(q.allTags)
		if err := edit(q.allTags); err != nil {
			return err
		}
		if err := cmp.Or(s.checkOwnTags(before, q.allTags), checkDelay(q.attributes, q.allTags)); err != nil {
			return err
		}
		next := *q.queue
		next.tags = q.allTags
		if err := rightsOf(c).checkDisclosure(ctx, tx, act, q.queue, &next); err != nil || maps.Equal(before, q.allTags) {
			return err
		}
		s.scheduleWatchersTx(ctx, tx, q.Scope, before)
		s.scheduleWatchersTx(ctx, tx, q.Scope, q.allTags)
		recordAct(tx, c, q.queue, audited, map[string]any{"tags": asked})
		s.catalog.InvalidateTx(tx, q.Scope.ID())
		if before[TagPaused] != q.allTags[TagPaused] {
			tx.AfterCommit(func() { s.engine.Notify(&q.Queue) })
		}
		return db.New(tx).QueueSetTags(ctx, encodeMap(q.allTags), q.ID)
	})
}

// CheckTags checks the number, length and characters of a queue's or a topic's tags.
func CheckTags(tags map[string]string) error {
	if len(tags) > maxTags {
		return invalidParameter("There can be at most %d tags.", maxTags)
	}
	for key, value := range tags {
		switch {
		case key == "" || utf8.RuneCountInString(key) > maxTagKeyLength:
			return invalidParameter("The tag key %s must be 1 to %d characters long.", excerpt(key), maxTagKeyLength)
		case utf8.RuneCountInString(value) > maxTagValueLength:
			return invalidParameter("The value of the tag %s is longer than %d characters.", excerpt(key), maxTagValueLength)
		case !validText(key) || !validText(value):
			return invalidParameter("The tag %s holds a character that is not allowed.", excerpt(key))
		}
	}
	return nil
}
