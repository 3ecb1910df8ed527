package engine

import (
	"context"
	"slices"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// inlineSize is the largest message whose body comes with its claim. A larger one is read by
// its own request, once there is memory for it, and holds up no batch.
const inlineSize = 16 << 10

// maxStoredSize is 1 MiB, and room for what encryption and the attributes' framing add.
const maxStoredSize = 1<<20 + 1<<10

// longReserve is a wait for memory after which the messages' timeout starts again.
const longReserve = 100 * time.Millisecond

// Row is a stored message.
type Row = db.TenantMessage

// Receive is one request for messages.
type Receive struct {
	Max       int
	Timeout   int32 // seconds for which they are hidden
	Wait      time.Duration
	AttemptID string
	// Heads asks for at most one message of each FIFO group.
	Heads bool
	// Record, if set, is stored with the claim of any rows.
	Record func([]*Row) operation.Record

	whole bool // there is memory for bodies of any size

	// Guarded by the committer's lock.
	joined  time.Time
	ticket  uint64
	waits   bool
	looked  bool // and found nothing
	inBatch bool
	leaving bool

	done    chan struct{}
	rows    []*Row
	missing int // bytes of the bodies that rows lack
	err     error
}

// inline is the largest message that comes with its body.
func (r *Receive) inline() int {
	if r.whole {
		return maxStoredSize
	}
	return inlineSize
}

// perGroup is the most messages that it takes of one FIFO group.
func (r *Receive) perGroup() int {
	if r.Heads {
		return 1
	}
	return r.Max
}

// sharesClaim reports whether one statement can serve both.
func (r *Receive) sharesClaim(other *Receive) bool {
	return r.Timeout == other.Timeout && r.whole == other.whole && (r.Record == nil) == (other.Record == nil)
}

// reserve waits until there is memory for messages of so many bytes.
func (e *Engine) reserve(ctx context.Context, bytes int) error {
	const copies = 3 // as stored, decrypted and as text
	if e.config.Reserve == nil {
		return nil
	}
	return e.config.Reserve(ctx, copies*bytes)
}

// Receive claims messages and hides them. A long poll returns as soon as there is one. If ctx ends
// first, whatever was claimed is put back, unless there is a record with which the caller can ask again.
func (e *Engine) Receive(ctx context.Context, q *Queue, r *Receive) ([]*Row, error) {
	if r.AttemptID != "" && !q.Paused {
		if err := e.replay(ctx, q, r); err != nil || len(r.rows) > 0 {
			return r.rows, err
		}
	}
	if err := e.await(ctx, q, r); err != nil {
		return nil, err
	}
	var err error
	if r.missing > 0 && r.Record != nil {
		// A record holds its messages and commits with their claim, so that is made again once there is memory.
		e.Release(ctx, q, r.rows)
		if err := e.reserve(ctx, 2*r.Max*maxStoredSize); err != nil {
			return nil, err
		}
		r = &Receive{Max: r.Max, Timeout: r.Timeout, AttemptID: r.AttemptID, Record: r.Record, whole: true}
		err = e.await(ctx, q, r)
	} else if r.missing > 0 {
		err = e.readBodies(ctx, q, r)
	}
	if r.Record != nil || ctx.Err() == nil && err == nil {
		return r.rows, err
	}
	e.Release(ctx, q, r.rows)
	if ctx.Err() != nil {
		return nil, nil //nolint:nilerr // a caller who has hung up is no failure
	}
	return nil, err
}

// await puts a receive in its lane, and waits for its messages or the end of its wait.
func (e *Engine) await(ctx context.Context, q *Queue, r *Receive) error {
	var timeUp <-chan time.Time
	var pollsEnded <-chan struct{}
	select {
	case <-e.pollsEnded:
	default:
		if r.waits = r.Wait > 0; r.waits {
			if err := e.polls.enter(q.Scope.ID()); err != nil {
				return err
			}
			defer e.polls.leave(q.Scope.ID())
			timer := time.NewTimer(r.Wait)
			defer timer.Stop()
			timeUp, pollsEnded = timer.C, e.pollsEnded
		}
	}

	r.done = make(chan struct{})
	l, err := e.committerOf(q).join(q, func(l *lane) { l.addReceive(r) })
	if err != nil {
		return err
	}
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
	case <-timeUp:
	case <-pollsEnded:
	}
	l.withdraw(r)
	<-r.done
	return r.err
}

// readBodies completes the rows that were too large for their claim, and drops those that have gone, or gone to another, since.
func (e *Engine) readBodies(ctx context.Context, q *Queue, r *Receive) error {
	start := time.Now()
	if err := e.reserve(ctx, r.missing); err != nil {
		return err
	}
	late := r.Timeout > 0 && time.Since(start) > longReserve
	var seqs []int64
	for _, row := range r.rows {
		if row.Body == nil || late {
			seqs = append(seqs, row.Seq)
		}
	}
	var bodies []db.MessageListBodiesRow
	err := Transact(ctx, q.Scope, func(ctx context.Context, tx *postgres.Tx) error {
		postgres.Collect(tx, db.New(tx).MessageListBodies(ctx, one(seqs)), &bodies)
		return nil
	})
	if err != nil {
		return err
	}
	r.rows = slices.DeleteFunc(r.rows, func(row *Row) bool {
		i := slices.IndexFunc(bodies, func(read db.MessageListBodiesRow) bool { return read.Seq == row.Seq && read.MessageId == row.MessageId })
		if i < 0 {
			return slices.Contains(seqs, row.Seq)
		}
		row.Encrypted, row.Body, row.Attributes = bodies[i].Encrypted, bodies[i].Body, bodies[i].Attributes
		return late && bodies[i].ReceiveCount != row.ReceiveCount
	})
	if !late || len(r.rows) == 0 {
		return nil
	}

	// The wait for memory has used up some of the caller's time, or all of it.
	w := settling(r.rows, ChangeVisibility, r.Timeout)
	if err := e.Write(ctx, q, w); err != nil {
		return err
	}
	r.rows = slices.DeleteFunc(r.rows, func(row *Row) bool {
		return slices.ContainsFunc(w.Settlements, func(s *Settlement) bool { return s.Seq == row.Seq && s.Outcome == Gone })
	})
	return nil
}

func settling(rows []*Row, action Action, timeout int32) *Write {
	w := &Write{}
	for _, row := range rows {
		w.Settlements = append(w.Settlements, &Settlement{Receipt: ReceiptOf(row), Action: action, Timeout: timeout})
	}
	return w
}

// Release makes messages visible again, as if they had not been received.
func (e *Engine) Release(ctx context.Context, q *Queue, rows []*Row) {
	if len(rows) == 0 {
		return
	}
	if err := e.Write(context.WithoutCancel(ctx), q, settling(rows, Release, 0)); err != nil {
		e.config.Logger.WarnContext(ctx, "messages that their caller did not get will return only after their timeout", "error", err)
	}
}

// ReceiptOf names the row's latest delivery.
func ReceiptOf(row *Row) Receipt {
	r := Receipt{Seq: row.Seq, ID: row.MessageId.Bytes, Count: row.ReceiveCount}
	if row.DedupId != nil {
		r.Group = *row.GroupId
	}
	return r
}
