package sources

import (
	"context"
	"strings"
	"time"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/fault"
)

// The sources of [KindDialog] are read by the package account, so that a test of the others need not
// link Telegram's protocol. It keeps their quota and their health by the same rules, through these.

// CheckQuotaTx fails if tx has left the tenant with too many sources.
func CheckQuotaTx(ctx context.Context, q *db.Queries) error {
	count, err := q.SourceCount(ctx)
	if err == nil && count > maxSources {
		return fault.Translated(fault.Invalid, errTooManySources.Code, errTooManySources.Message)
	}
	return err
}

// FailTx stores why a poll failed, the last of so many in a row, and returns the pause that follows.
func (s *Service) FailTx(ctx context.Context, q *db.Queries, id string, err error, failures int32, interval time.Duration) (time.Duration, error) {
	return backoff(failures, interval, 0), s.recordFailure(ctx, q, id, err)
}

// isPrivateChat tells a dialog with a user by its key. Of those, only a bot has a handle for its address.
func isPrivateChat(row db.TenantSource) bool {
	return row.Kind == KindDialog && strings.Contains(row.Key, ":user") && !strings.HasPrefix(row.Address, "@")
}
