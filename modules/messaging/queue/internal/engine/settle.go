package engine

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/postgres"
)

// receipts are settlements as the arrays that a statement takes.
type receipts struct {
	seqs             []int64
	ids              []pgtype.UUID
	counts, timeouts []int32
}

func (s *Settlement) messageID() pgtype.UUID { return pgtype.UUID{Bytes: s.ID, Valid: true} }

func (r *receipts) add(s *Settlement) {
	r.seqs, r.ids = append(r.seqs, s.Seq), append(r.ids, s.messageID())
	r.counts, r.timeouts = append(r.counts, s.Count), append(r.timeouts, s.Timeout)
}

// superseded reports whether a later delivery of its message was preferred to this one.
func (r *receipts) superseded(s *Settlement) bool {
	i := slices.Index(r.ids, s.messageID())
	return r.counts[i] != s.Count || r.seqs[i] != s.Seq
}

// settlements returns the part's of one kind, and their receipts. Of two
// for one message those keep the later delivery's, and of such the later one.
func (p *part) settlements(action Action) (all []*Settlement, latest receipts) {
	for _, w := range p.writes {
		for _, s := range w.Settlements {
			if s.Action != action {
				continue
			}
			all = append(all, s)
			if i := slices.Index(latest.ids, s.messageID()); i < 0 {
				latest.add(s)
			} else if s.Count >= latest.counts[i] {
				latest.seqs[i], latest.counts[i], latest.timeouts[i] = s.Seq, s.Count, s.Timeout
			}
		}
	}
	return all, latest
}

func (p *part) changeVisibility(ctx context.Context, tx *postgres.Tx) {
	q := p.queue
	if changes, latest := p.settlements(ChangeVisibility); len(changes) > 0 {
		postgres.Then(tx, db.New(tx).MessageChangeVisibility(ctx, one(db.MessageChangeVisibilityParams{
			QueueID: q.ID, Retention: q.Retention, Fifo: q.FIFO, Seqs: latest.seqs, MessageIds: latest.ids, Counts: latest.counts, Timeouts: latest.timeouts,
		})), func(rows []db.MessageChangeVisibilityRow) {
			for _, s := range changes {
				switch i := slices.IndexFunc(rows, func(row db.MessageChangeVisibilityRow) bool { return row.Seq == s.Seq && row.MessageId.Bytes == s.ID }); {
				case i < 0 || q.FIFO && latest.superseded(s):
					s.Outcome = Gone
				case rows[i].TooLong:
					s.Outcome = TooLong
				default:
					s.Outcome = Done
				}
			}
		})
	}
	if releases, latest := p.settlements(Release); len(releases) > 0 {
		postgres.Discard(tx, db.New(tx).MessageRelease(ctx, one(db.MessageReleaseParams{Seqs: latest.seqs, Counts: latest.counts})))
	}
}

func (p *part) deleteFIFO(ctx context.Context, tx *postgres.Tx) {
	deletes, latest := p.settlements(Delete)
	if len(deletes) == 0 {
		return
	}
	postgres.Then(tx, db.New(tx).FifoDelete(ctx, one(db.FifoDeleteParams{
		QueueID: p.queue.ID, Retention: p.queue.Retention, Seqs: latest.seqs, MessageIds: latest.ids, Counts: latest.counts,
	})), func(kept []pgtype.UUID) {
		for _, s := range deletes {
			if s.Outcome = Done; slices.Contains(kept, s.messageID()) || latest.superseded(s) {
				s.Outcome = Expired
			}
		}
	})
}
