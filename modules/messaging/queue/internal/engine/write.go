package engine

import (
	"context"
	"time"

	"github.com/google/uuid"

	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// Write is one request's changes to a queue. They commit together.
type Write struct {
	Messages    []*Message
	Settlements []*Settlement
	// Record, if set, is stored in the same transaction. It is called once the results are in.
	Record func() operation.Record
	// Precondition, if set, must hold for the write to commit.
	Precondition *Precondition
	// Join, if set, queues statements on the shared tables in the same transaction.
	Join func(context.Context, *postgres.Tx)

	joined time.Time
	done   chan struct{}
	err    error
	// unlogged is set on deletes whose transaction may have written nothing, and so not waited for a standby.
	unlogged bool
}

// Precondition is tested once for all the writes of a batch that share it.
type Precondition struct {
	// Assert queues a statement on the tenant's tables that fails unless the condition holds.
	Assert func(context.Context, *postgres.Tx)
}

// Message is a message to store.
type Message struct {
	// Queue, if set, takes the place of the write's. Both must be standard queues of one tenant, and the writer calls [Engine.Notify] for it.
	Queue                *Queue
	ID                   uuid.UUID
	Delay                int32 // seconds
	Grace                int32 // seconds that pass before its retention starts
	Group, DedupID       string
	TraceHeader, Lineage string
	Encrypted            bool
	Body, Attributes     []byte

	// In a FIFO queue these are set to those of the first message with its deduplication id, which may be itself.
	FirstID uuid.UUID
	Seq     int64
}

// Receipt names one delivery of a message.
type Receipt struct {
	Seq   int64     // finds the row
	ID    uuid.UUID // tells it from another that a restored database gave the same Seq
	Count int32
	Group string // in a FIFO queue, the lock to take
}

// Settlement ends or extends one delivery.
type Settlement struct {
	Receipt

	Action  Action
	Timeout int32 // seconds, for ChangeVisibility
	Outcome Outcome
}

// Action is what a [Settlement] does.
type Action int

// The actions.
const (
	Delete Action = iota
	ChangeVisibility
	Release // undoes a receive whose caller never saw it
)

// Outcome is what came of a [Settlement].
type Outcome int

// The outcomes.
const (
	Done    Outcome = iota
	Gone            // there is no such message to hide
	Expired         // a FIFO message is no longer held by this delivery
	TooLong         // it would be hidden past 12 hours from its receive
)

func (w *Write) entries() int { return len(w.Messages) + len(w.Settlements) }

func (w *Write) bytes() (total int) {
	for _, m := range w.Messages {
		total += len(m.Body) + len(m.Attributes)
	}
	return total
}

// supplies reports whether the write may give a waiting receive something.
func (w *Write) supplies(q *Queue) bool {
	return q.FIFO || len(w.Messages) > 0 || w.Settlements[0].Action != Delete
}

// Write returns once w, which must not be empty, has committed. If PostgreSQL refuses
// the transaction that it shares, it is tried on its own, so that a bad or blocked write fails alone.
func (e *Engine) Write(ctx context.Context, q *Queue, w *Write) error {
	w.joined, w.done = time.Now(), make(chan struct{})
	if _, err := e.committerOf(q).join(q, func(l *lane) { l.writes = append(l.writes, w) }); err != nil {
		return err
	}
	<-w.done
	if postgres.IsRolledBack(w.err) {
		if w.err = Transact(ctx, q.Scope, func(ctx context.Context, tx *postgres.Tx) error {
			return e.runBatch(ctx, tx, one(&part{queue: q, writes: one(w)}))
		}); w.err == nil {
			e.Notify(q)
		}
	}
	if w.err == nil && w.unlogged && w.Record == nil {
		return q.Scope.Confirm(ctx)
	}
	return w.err
}
