package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// planSettings must hold for every statement on messages; message.sql says why.
// The lock time-out is short, so that a lock held elsewhere costs a batch little.
var planSettings = postgres.Settings{
	"enable_seqscan": "off", "enable_bitmapscan": "off", "enable_sort": "off", "enable_hashjoin": "off", "enable_mergejoin": "off",
	"enable_memoize": "off", "jit": "off", "plan_cache_mode": "force_generic_plan", "lock_timeout": "100ms",
}

// sessionSettings also end a statement that holds up a shared batch, in a way that is certain to change nothing.
var sessionSettings = func() postgres.Settings {
	settings := maps.Clone(planSettings)
	settings["statement_timeout"] = "2s"
	return settings
}()

const blockedPause = 50 * time.Millisecond

// Transact runs a transaction on messages outside the batches. While another's
// lock is in the way it tries again, and holds no connection between the tries.
func Transact(ctx context.Context, scope *postgres.Scope, fn func(context.Context, *postgres.Tx) error) error {
	for start := time.Now(); ; time.Sleep(blockedPause) {
		err := scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			tx.Set(planSettings)
			return fn(ctx, tx)
		})
		if !postgres.IsBlocked(err) || time.Since(start) > queueTimeout {
			return err
		}
	}
}

// Borrow readies someone else's transaction for statements on messages, until the returned function is called.
func Borrow(tx *postgres.Tx) (giveBack func()) {
	tx.Set(planSettings)
	return func() { tx.Reset(planSettings) }
}

// Insert is messages for any queues.
type Insert struct{ parts []*part }

// Add adds one queue's messages. Add queues in the order of [CompareQueues].
func (i *Insert) Add(q *Queue, messages []*Message) {
	i.parts = append(i.parts, &part{queue: q, writes: one(&Write{Messages: messages})})
}

// InsertTx stores messages as part of tx. Call [Engine.Notify] after the commit.
func (e *Engine) InsertTx(ctx context.Context, tx *postgres.Tx, insert Insert) error {
	return e.runBatch(ctx, tx, insert.parts)
}

// CompareQueues gives the order in which every node takes its locks.
func CompareQueues(a, b *Queue) int {
	left, right := a.Scope.ID(), b.Scope.ID()
	return cmp.Or(slices.Compare(left[:], right[:]), cmp.Compare(a.ID, b.ID))
}

// Locked are a queue's oldest visible messages, in order, locked with their FIFO groups.
type Locked struct {
	Rows []Row
	// More says that others may follow.
	More bool

	queue  *Queue
	groups []string
}

// LockOldestTx locks up to most messages, of those up to lastSeq. Call [Locked.DeleteTx] next, even for none.
func LockOldestTx(ctx context.Context, tx *postgres.Tx, q *Queue, most int32, lastSeq int64) (*Locked, error) {
	var (
		locked = &Locked{queue: q}
		seqs   []int64
		pick   *groupPick
		oldest []db.MessageListOldestRow
	)
	if q.FIFO {
		pick = pickGroups(ctx, tx, q, db.GroupPickParams{MaxMessages: most, PerGroup: most, LastSeq: lastSeq})
	} else {
		postgres.Collect(tx, db.New(tx).MessageListOldest(ctx, one(db.MessageListOldestParams{
			QueueID: q.ID, Retention: q.Retention, LastSeq: lastSeq, MaxMessages: most,
		})), &oldest)
	}
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}

	for _, row := range oldest {
		seqs = append(seqs, row.Seq)
	}
	if locked.More = len(oldest) == int(most); q.FIFO {
		for _, message := range slices.Concat(pick.runs...) {
			if message.Seq <= lastSeq && len(seqs) < int(most) {
				seqs = append(seqs, message.Seq)
			}
		}
		locked.groups, locked.More = pick.groups, pick.messages == most
	}
	postgres.Collect(tx, db.New(tx).MessageLockVisible(ctx, one(seqs)), &locked.Rows)
	return locked, tx.Flush(ctx)
}

// DeleteTx deletes the first so many rows.
func (l *Locked) DeleteTx(ctx context.Context, tx *postgres.Tx, count int) {
	var keys db.MessageDeleteParams
	for _, row := range l.Rows[:count] {
		keys.Seqs, keys.MessageIds = append(keys.Seqs, row.Seq), append(keys.MessageIds, row.MessageId)
	}
	postgres.Discard(tx, db.New(tx).MessageDelete(ctx, one(keys)))
	RefreshGroups(ctx, tx, l.queue, l.groups)
}

// NextDueTx says how soon a message will be available, or gives the horizon if none will be within it.
func NextDueTx(ctx context.Context, tx *postgres.Tx, q *Queue, horizon time.Duration) (time.Duration, error) {
	var due []float64
	askNextDue(ctx, tx, q, horizon, &due)
	if err := tx.Flush(ctx); err != nil || len(due) == 0 {
		return horizon, err
	}
	return dbutil.Duration(due[0]), nil
}
