package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/postgres"
)

// writeStandard queues the writes to one tenant's standard queues: one insert and one delete for them all.
func writeStandard(ctx context.Context, tx *postgres.Tx, parts []*part) {
	var (
		sends    = newColumns(parts)
		deletes  receipts
		deleting []*Write
	)
	for _, p := range parts {
		if p.queue.FIFO {
			continue
		}
		for _, w := range p.writes {
			for _, m := range w.Messages {
				if sends.add(cmp.Or(m.Queue, p.queue), m); p.queue.Grouped && m.Delay == 0 && m.Queue == nil {
					p.reached.turn.meet(m.Group)
				}
			}
			if len(w.Settlements) > 0 && w.Settlements[0].Action == Delete {
				deleting = append(deleting, w)
				for _, s := range w.Settlements { // any delivery's handle deletes
					deletes.add(s)
				}
			}
		}
		p.changeVisibility(ctx, tx)
	}
	if len(sends.MessageIds) > 0 {
		postgres.Discard(tx, db.New(tx).MessageInsert(ctx, one(db.MessageInsertParams(sends))))
	}
	if len(deleting) > 0 {
		postgres.Count(tx, db.New(tx).MessageDelete(ctx, one(db.MessageDeleteParams{Seqs: deletes.seqs, MessageIds: deletes.ids})), func(deleted int64) {
			for _, w := range deleting {
				w.unlogged = deleted == 0
			}
		})
	}
}

// columns are messages as the arrays that an insert takes.
type columns db.MessageInsertParams

// newColumns has room for the parts' messages.
func newColumns(parts []*part) columns {
	n := 0
	for _, p := range parts {
		for _, w := range p.writes {
			n += len(w.Messages)
		}
	}
	return columns{
		QueueIds: make([]int64, 0, n), Delays: make([]int32, 0, n), Graces: make([]int32, 0, n), MessageIds: make([]pgtype.UUID, 0, n),
		Encrypted: make([]bool, 0, n), Bodies: make([][]byte, 0, n), Attributes: make([][]byte, 0, n),
	}
}

// noGroup stands for the empty group of a Grouped queue, since the empty string stands for NULL.
const noGroup = " "

func (c *columns) add(q *Queue, m *Message) {
	i, group := len(c.MessageIds), m.Group
	if q.Grouped {
		group = cmp.Or(group, noGroup)
	}
	c.QueueIds, c.Delays, c.Graces = append(c.QueueIds, q.ID), append(c.Delays, m.Delay), append(c.Graces, m.Grace)
	c.MessageIds, c.Encrypted = append(c.MessageIds, pgtype.UUID{Bytes: m.ID, Valid: true}), append(c.Encrypted, m.Encrypted)
	c.Bodies, c.Attributes = append(c.Bodies, m.Body), append(c.Attributes, m.Attributes)
	setRare(&c.GroupIds, i, group)
	setRare(&c.TraceHeaders, i, m.TraceHeader)
	setRare(&c.Lineages, i, m.Lineage)
}

// setRare ends a column at its last value; unnest pads it with NULL.
func setRare(column *[]string, i int, value string) {
	if value != "" {
		*column = append(append(*column, make([]string, i-len(*column))...), value)
	}
}

// claimOldest queues one claim for all of a tenant's queues that are neither FIFO nor fair.
func claimOldest(ctx context.Context, tx *postgres.Tx, parts []*part) {
	var (
		claim  db.MessageClaimOldestParams
		claims []*part
	)
	for _, p := range parts {
		if q := p.queue; len(p.receives) > 0 && !q.FIFO && !q.Grouped {
			claims = append(claims, p)
			claim.QueueIds, claim.Counts = append(claim.QueueIds, q.ID), append(claim.Counts, p.wanted())
			claim.LowWaters, claim.Retentions = append(claim.LowWaters, p.lowWater()), append(claim.Retentions, q.Retention)
			claim.Timeouts, claim.MaxReceives = append(claim.Timeouts, p.receives[0].Timeout), append(claim.MaxReceives, q.MaxReceives)
			claim.InlineSizes = append(claim.InlineSizes, int32(p.receives[0].inline()))
		}
	}
	if len(claims) == 0 {
		return
	}
	postgres.Then(tx, db.New(tx).MessageClaimOldest(ctx, one(claim)), func(rows []claimed) {
		slices.SortFunc(rows, func(a, b claimed) int {
			return cmp.Or(cmp.Compare(a.QueueId, b.QueueId), a.WasVisibleAt.Compare(b.WasVisibleAt), cmp.Compare(a.Seq, b.Seq))
		})
		for _, p := range claims { // in order of id too
			n := 0
			for n < len(rows) && rows[n].QueueId == p.queue.ID {
				n++
			}
			p.deal(rows[:n])
			rows = rows[n:]
		}
	})
}

// deal fills the receives in turn.
func (p *part) deal(rows []claimed) {
	p.drained = len(rows) < int(p.wanted())
	next := 0
	for i := range rows {
		row := &rows[i]
		p.reached.lowWater = row.WasVisibleAt
		p.foundGroups = p.foundGroups || row.GroupId != nil && *row.GroupId != "" // sqs_send must not lock the queue's row to say so
		if row.Exhausted {
			p.exhausted, p.drained = append(p.exhausted, Candidate{Seq: row.Seq}), false
			continue
		}
		if len(p.receives[next].rows) == p.receives[next].Max {
			next++
		}
		p.deliver(p.receives[next], row)
	}
}
