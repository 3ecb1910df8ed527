package audit

import (
	"context"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// Chain is a tenant's log while it is being imported. A hash covers its tenant's id, so the entries are linked anew.
type Chain struct {
	seq  int64
	hash []byte
}

// RestoreTx appends exported entries, with their own times, to the chain of a tenant that has no others yet.
func (c *Chain) RestoreTx(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, entries []Entry) error {
	rows := make([]db.EntryRestoreParams, len(entries))
	for i, e := range entries {
		if c.seq++; e.Seq != c.seq {
			return fault.New(fault.Invalid, "invalid", "entry %d is missing", c.seq)
		}
		e.TenantID, e.At = tenantID, e.At.Truncate(time.Microsecond)
		c.hash = link(c.hash, e)
		rows[i] = db.EntryRestoreParams{
			TenantID: tenantID, Seq: e.Seq, At: e.At, Method: e.Method, Actor: e.Actor, Action: e.Action, Target: e.Target,
			Details: string(e.Details), OperationID: e.OperationID, TraceID: e.TraceID, Hash: c.hash,
		}
	}
	postgres.Discard(tx, db.New(tx).EntryRestore(ctx, rows))
	return db.New(tx).ChainSetHead(ctx, db.ChainSetHeadParams{TenantID: tenantID, Seq: c.seq, Hash: c.hash})
}
