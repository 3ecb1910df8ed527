package postgres

import "context"

// The row is one of the tenant's, since on Citus each worker has standbys of its own.
const confirmCommit = `SELECT FROM tenant."__TenantMigrationsHistory" LIMIT 1 FOR KEY SHARE`

// Confirm returns once all that is visible now has reached the synchronous
// standbys. Call it before acknowledging a call that found its work already done.
//
// A commit whose wait for a standby was cancelled is visible, yet a failover loses
// it. Only a transaction that writes to the log waits, and a row lock is the least write.
func (s *Scope) Confirm(ctx context.Context) error {
	return s.Write(ctx, func(ctx context.Context, tx *Tx) error {
		_, err := tx.Exec(ctx, confirmCommit)
		return err
	})
}
