package billing

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/trace"

	"sluice/modules/accounts/billing/internal/db"
	"sluice/modules/platform/postgres"
)

const inboxBatch = 50_000

// drainInbox bills the sends that applications made in SQL, as if they had called SendMessage.
func (m *Meter) drainInbox(ctx context.Context) error {
	for more := true; more; {
		var (
			start = time.Now()
			taken int64
		)
		err := m.control.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			rows, err := db.New(tx).UsageInboxTake(ctx, inboxBatch)
			if more = false; err != nil || len(rows) == 0 {
				return err
			}
			var batch db.UsageAddParams
			for _, row := range rows {
				addLine(&batch, row.TenantID, line{
					hour: row.Hour.Unix() / secondsPerHour, action: "SendMessage", requests: row.Sends, messages: row.Sends, bytes: row.Bytes,
				})
				if taken += row.Sends; row.QueueID != nil {
					tx.AfterCommit(func() { m.OnSQLSends(row.TenantID, *row.QueueID, row.Sends) })
				}
			}
			more = taken == inboxBatch
			return db.New(tx).UsageAdd(ctx, batch)
		})
		if taken > 0 {
			_, span := m.tracer.Start(ctx, "", writeSpan, trace.WithTimestamp(start))
			endWriteSpan(ctx, span, err)
		}
		if err != nil {
			return fmt.Errorf("bill the sends made in SQL: %w", err)
		}
	}
	return nil
}
