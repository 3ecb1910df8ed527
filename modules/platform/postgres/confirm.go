package postgres

import "context"

const confirmCommit = `SELECT FROM control.goose_db_version LIMIT 1 FOR KEY SHARE`

// Confirm returns once all that is visible now has reached the synchronous
// standbys. Call it before acknowledging a call that found its work already done.
//
// A commit whose wait for a standby was cancelled is visible, yet a failover loses
// it. Only a transaction that writes to the log waits, and a row lock is the least write.
func (a *access) Confirm(ctx context.Context) error {
	return a.Write(ctx, func(ctx context.Context, tx *Tx) error {
		_, err := tx.Exec(ctx, confirmCommit)
		return err
	})
}
