// Package audit keeps the hash-chained log of administrative acts: a chain for each tenant, and one for the operator.
//
// Modules write to it with [Record], in the act's own transaction. A [Log] reads it, and
// [Log.Verify] recomputes a chain, so that a changed or removed row shows.
package audit

import (
	"cmp"
	"context"
	"iter"
	"math"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

const batchSize = 500

// Entry is one act, and its link in the tenant's chain.
type Entry = db.ControlAuditLog

// Log reads every tenant's chain, and the operator's, whose id is uuid.Nil.
type Log struct{ control *postgres.Control }

// New returns the log of a database.
func New(database *postgres.DB) *Log { return &Log{control: database.Control()} }

// Filter picks entries. The zero one picks all.
type Filter struct {
	ActionPrefix string
	// Actor and Target match any part, in any case. An entry with no actor goes by its method, such as "command".
	Actor, Target string
	// From is the earliest time, and To the first that is left out.
	From, To time.Time
}

// Query picks a page of entries.
type Query struct {
	Filter

	// Before, unless 0, leaves out the entries with this number and above.
	Before        int64
	Offset, Limit int
}

func (q Query) params(tenantID uuid.UUID) db.EntryListNewestParams {
	if q.To.IsZero() {
		q.To = time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return db.EntryListNewestParams{
		TenantID: tenantID, ActionPrefix: q.ActionPrefix, Actor: q.Actor, Target: q.Target, Since: q.From, Until: q.To,
		Before: cmp.Or(q.Before, math.MaxInt64), Skipped: int32(q.Offset), MaxEntries: int32(q.Limit),
	}
}

// List returns a page, newest first, and how many entries in all the filter picks.
func (l *Log) List(ctx context.Context, tenantID uuid.UUID, query Query) (entries []Entry, total int64, err error) {
	p := query.params(tenantID)
	err = l.control.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		if entries, err = db.New(conn).EntryListNewest(ctx, p); err == nil {
			total, err = db.New(conn).EntryCount(ctx, db.EntryCountParams{
				TenantID: tenantID, ActionPrefix: p.ActionPrefix, Actor: p.Actor, Target: p.Target, Since: p.Since, Until: p.Until,
			})
		}
		return err
	})
	return entries, total, err
}

// Each emits the entries that a filter picks, newest first. It holds no connection during emit.
func (l *Log) Each(ctx context.Context, tenantID uuid.UUID, filter Filter, emit func(Entry) error) error {
	return dbutil.EachPage(ctx, l.control, batchSize, func(ctx context.Context, conn postgres.Conn, last Entry) ([]Entry, error) {
		return db.New(conn).EntryListNewest(ctx, Query{Filter: filter, Before: last.Seq, Limit: batchSize}.params(tenantID))
	}, emit)
}

// All yields a chain from its start, a batch at a time.
func (l *Log) All(ctx context.Context, tenantID uuid.UUID) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for after := int64(math.MinInt64); ; {
			batch, err := dbutil.Value(ctx, l.control.Read, func(ctx context.Context, conn postgres.Conn) ([]Entry, error) {
				return db.New(conn).EntryListAfter(ctx, db.EntryListAfterParams{TenantID: tenantID, After: after, MaxEntries: batchSize})
			})
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, entry := range batch {
				if after = entry.Seq; !yield(entry, nil) {
					return
				}
			}
			if len(batch) < batchSize {
				return
			}
		}
	}
}
