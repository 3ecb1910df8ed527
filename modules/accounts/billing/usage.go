package billing

import (
	"context"
	"iter"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/billing/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

const usagePageSize = 2000

// Usage is what a tenant used of one action in one hour.
type Usage struct {
	Hour     time.Time // its start, in UTC
	Action   string
	Requests int64
	Messages int64
	Bytes    int64
}

// ErrNoTenant means that no tenant has ever had the id.
var ErrNoTenant = fault.New(fault.NotFound, "tenant_not_found", "There is no such tenant.")

// Settle checks that the tenant exists or once did. For a deleted one, whose next report
// may be its last bill, it writes what this node holds and what was sent in SQL.
func (m *Meter) Settle(ctx context.Context, tenantID uuid.UUID) error {
	tenant, err := dbutil.Value(ctx, m.control.Read, func(ctx context.Context, conn postgres.Conn) (db.UsageTenantStateRow, error) {
		return db.New(conn).UsageTenantState(ctx, tenantID)
	})
	switch {
	case err != nil, tenant.Active:
		return err
	case !tenant.Erased:
		return ErrNoTenant
	}
	if err := m.Flush(ctx); err != nil {
		return err
	}
	return m.drainInbox(ctx)
}

// Usage yields the written usage of the hours that start in [from, to), by hour
// and then action. It holds no connection while the caller works on a row.
func (m *Meter) Usage(ctx context.Context, tenantID uuid.UUID, from, to time.Time) iter.Seq2[Usage, error] {
	return func(yield func(Usage, error) bool) {
		page := db.UsageListParams{TenantID: tenantID, AfterHour: from, Before: to, MaxRows: usagePageSize}
		for {
			rows, err := dbutil.Value(ctx, m.control.Read, func(ctx context.Context, conn postgres.Conn) ([]db.UsageListRow, error) {
				return db.New(conn).UsageList(ctx, page)
			})
			if err != nil {
				yield(Usage{}, err)
				return
			}
			for _, row := range rows {
				if !yield(Usage{Hour: row.Hour.UTC(), Action: row.Action, Requests: row.Requests, Messages: row.MsgCount, Bytes: row.Bytes}, nil) {
					return
				}
				page.AfterHour, page.AfterAction = row.Hour, row.Action
			}
			if len(rows) < usagePageSize {
				return
			}
		}
	}
}

// Rate returns a tenant's billed requests a second, on all nodes, as a moving average of the last ten seconds or so.
func (m *Meter) Rate(ctx context.Context, tenantID uuid.UUID) (float64, error) {
	return dbutil.Value(ctx, m.control.Read, func(ctx context.Context, conn postgres.Conn) (float64, error) {
		return db.New(conn).UsageRate(ctx, tenantID)
	})
}
