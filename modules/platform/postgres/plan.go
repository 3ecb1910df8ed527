package postgres

import "context"

// The planner misjudges two kinds of table: a queue, whose statistics are never
// those of the moment, and one whose large columns cost far more to read than it
// thinks. These settings hold it to the indexes, until the transaction ends.
var indexedPlans = Settings{
	"enable_seqscan": "off", "jit": "off", "plan_cache_mode": "force_custom_plan", "work_mem": "16MB", "max_parallel_workers_per_gather": "0",
}

// ReadIndexed is Read on one snapshot, with plans that use an index wherever there is one.
func (a *access) ReadIndexed(ctx context.Context, fn func(context.Context, Conn) error) error {
	return a.Read(ctx, func(ctx context.Context, conn Conn) error {
		tx := &Tx{conn: conn, begun: true}
		if conn.conn.PgConn().TxStatus() == 'I' { // otherwise the read is part of a Transaction
			tx.queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
			defer tx.rollback(ctx)
		}
		if err := tx.UseIndexes(ctx); err != nil {
			return err
		}
		return fn(ctx, conn)
	})
}

// UseIndexes makes the rest of the transaction use an index wherever there is one.
func (tx *Tx) UseIndexes(ctx context.Context) error {
	tx.Set(indexedPlans)
	return tx.Flush(ctx)
}
