package engine

import (
	"context"
	"slices"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// part is one queue's share of a batch.
type part struct {
	lane     *lane
	queue    *Queue
	writes   []*Write
	receives []*Receive // they hide for the same time

	from       cursor
	rescans    bool
	horizon    time.Duration // if set, find out what becomes due within it
	shortPolls bool          // wait in the lane
	lastTicket uint64        // of the receives that had arrived when it was taken

	findings
}

// findings are what a part's claim has found out.
type findings struct {
	reached     cursor
	drained     bool        // there was nothing more to claim
	looksAgain  bool        // but its own writes may have freed more
	nextDue     []float64   // seconds until a message is visible, if one will be within the horizon
	exhausted   []Candidate // to be dead-lettered
	foundGroups bool
	afterCommit error // of moving them
}

// Candidate is a visible message that a claim has met.
type Candidate struct {
	Seq   int64
	Count int32
	Group string
}

// lowWater is where its claim starts.
func (p *part) lowWater() time.Time {
	if p.rescans {
		return time.Time{}
	}
	return p.from.lowWater
}

// skipped reports whether the claim has left a message that is visible, since another transaction had locked it.
func (p *part) skipped() bool { return len(p.nextDue) > 0 && p.nextDue[0] <= 0 }

func (p *part) supplies() bool {
	return slices.ContainsFunc(p.writes, func(w *Write) bool { return w.supplies(p.queue) })
}

// wanted is the number of messages that would satisfy every receive.
func (p *part) wanted() (total int32) {
	for _, r := range p.receives {
		total += int32(r.Max)
	}
	return total
}

// runBatch runs the statements of parts that are sorted by tenant. They are only queued, so a batch
// for standard queues is one round trip, commit included. FIFO and fair queues choose their
// messages in Go, which takes a second, shared by all of them. Results go straight to the requests.
func (e *Engine) runBatch(ctx context.Context, tx *postgres.Tx, parts []*part) error {
	var later []func()
	for _, own := range byTenant(parts) {
		scope := own[0].queue.Scope
		tx.Use(scope)
		for _, p := range own {
			p.findings = findings{reached: p.from}
			for _, r := range p.receives {
				r.rows, r.missing = nil, 0
			}
		}
		assertPreconditions(ctx, tx, own)
		writeStandard(ctx, tx, own)
		claimOldest(ctx, tx, own)
		for _, p := range own {
			if then := p.start(ctx, tx); then != nil {
				later = append(later, func() { tx.Use(scope); then() })
			}
		}
	}
	if len(later) > 0 {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, then := range later {
			then()
		}
	}
	return e.storeRecords(ctx, tx, parts)
}

func assertPreconditions(ctx context.Context, tx *postgres.Tx, parts []*part) {
	var asserted []*Precondition
	for _, p := range parts {
		for _, w := range p.writes {
			if w.Precondition != nil && !slices.Contains(asserted, w.Precondition) {
				w.Precondition.Assert(ctx, tx)
				asserted = append(asserted, w.Precondition)
			}
		}
	}
}

// start queues what is the part's alone. If it needs their results to go on, it returns how to.
func (p *part) start(ctx context.Context, tx *postgres.Tx) (then func()) {
	switch {
	case p.queue.FIFO:
		return p.startFIFO(ctx, tx)
	case len(p.receives) > 0 && p.queue.Grouped:
		return p.startFair(ctx, tx)
	}
	p.askNextDue(ctx, tx)
	return nil
}

func byTenant(parts []*part) (groups [][]*part) {
	for len(parts) > 0 {
		n := 1
		for n < len(parts) && parts[n].queue.Scope == parts[0].queue.Scope {
			n++
		}
		groups, parts = append(groups, parts[:n]), parts[n:]
	}
	return groups
}

// storeRecords stores the requests' operation ids in the same transaction.
func (e *Engine) storeRecords(ctx context.Context, tx *postgres.Tx, parts []*part) error {
	// A send to a standard queue knows its answer beforehand, and costs no further round trip.
	needsResults := func(p *part) bool {
		return slices.ContainsFunc(p.writes, func(w *Write) bool { return w.Record != nil && (p.queue.FIFO || len(w.Settlements) > 0) }) ||
			len(p.receives) > 0 && p.receives[0].Record != nil
	}
	if slices.ContainsFunc(parts, needsResults) {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
	}
	for _, own := range byTenant(parts) {
		var records []operation.Record
		for _, p := range own {
			for _, w := range p.writes {
				if w.Record != nil {
					records = append(records, w.Record())
				}
				if w.Join != nil {
					w.Join(ctx, tx)
				}
			}
			for _, r := range p.receives {
				if r.Record != nil && len(r.rows) > 0 && r.missing == 0 {
					records = append(records, r.Record(r.rows))
				}
			}
		}
		tx.Use(own[0].queue.Scope)
		e.config.Operations.InsertTx(ctx, tx, records...)
	}
	return nil
}

func (p *part) askNextDue(ctx context.Context, tx *postgres.Tx) {
	// Before a short poll is told that the queue is empty, this also finds what the claim skipped as locked.
	if p.horizon > 0 || p.shortPolls && p.lowWater().IsZero() {
		askNextDue(ctx, tx, p.queue, p.horizon, &p.nextDue)
	}
}

// askNextDue queues the question of when a message will be available, if one will within the horizon.
func askNextDue(ctx context.Context, tx *postgres.Tx, q *Queue, horizon time.Duration, due *[]float64) {
	if q.FIFO {
		postgres.Collect(tx, db.New(tx).GroupNextDue(ctx, one(db.GroupNextDueParams{QueueID: q.ID, Horizon: horizon.Seconds()})), due)
		return
	}
	postgres.Collect(tx, db.New(tx).MessageNextDue(ctx, one(db.MessageNextDueParams{QueueID: q.ID, Retention: q.Retention, Horizon: horizon.Seconds()})), due)
}

// claimed is a row as either kind of claim returns it.
type claimed = db.MessageClaimOldestRow

func (p *part) deliver(r *Receive, c *claimed) {
	if c.Body == nil {
		r.missing += int(c.Size)
	}
	r.rows = append(r.rows, &Row{
		Seq: c.Seq, QueueId: c.QueueId, MessageId: c.MessageId, SentAt: c.SentAt, FirstReceivedAt: c.FirstReceivedAt, ReceiveCount: c.ReceiveCount,
		GroupId: c.GroupId, DedupId: c.DedupId, DeadLetterSource: c.DeadLetterSource, TraceHeader: c.TraceHeader, Lineage: c.Lineage,
		Encrypted: c.Encrypted, Body: c.Body, Attributes: c.Attributes,
	})
	// With no timeout the message is visible again at once, for those who got none.
	p.drained = p.drained && r.Timeout > 0
}

// claimChosen claims each receive's hand, in its order.
func (p *part) claimChosen(ctx context.Context, tx *postgres.Tx, hands [][]Candidate) {
	first := p.receives[0]
	claim := db.MessageClaimChosenParams{MaxReceives: p.queue.MaxReceives, Timeout: first.Timeout, InlineSize: int32(first.inline())}
	for _, message := range slices.Concat(hands...) {
		claim.Seqs = append(claim.Seqs, message.Seq)
	}
	if len(claim.Seqs) == 0 {
		return
	}
	postgres.Then(tx, db.New(tx).MessageClaimChosen(ctx, one(claim)), func(rows []db.MessageClaimChosenRow) {
		bySeq := make(map[int64]*claimed, len(rows))
		for i := range rows {
			bySeq[rows[i].Seq] = (*claimed)(&rows[i])
		}
		for i, hand := range hands {
			for _, message := range hand {
				if row := bySeq[message.Seq]; row != nil {
					p.deliver(p.receives[i], row)
				}
			}
		}
	})
}
