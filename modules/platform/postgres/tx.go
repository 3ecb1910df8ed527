package postgres

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Tx is a transaction in a scope. It is sqlc's DBTX.
//
// Ordinary queries run at once. sqlc's :batchexec and :batchmany queries are
// only queued: hand each to [Discard] or [Collect], and they travel together
// with the next ordinary query, [Tx.Flush] or the commit. A transaction made of
// queued statements alone costs one round trip, commit included.
type Tx struct {
	conn         Conn
	begun        bool
	queued       []*pgx.QueuedQuery
	readers      []func() error // one for each queued call, in order
	results      pgx.BatchResults
	lastTag      pgconn.CommandTag // of the queued statements
	beforeCommit []func(context.Context, *Tx) error
	afterCommit  []func()
}

// BeforeCommit runs fn as the transaction's last step.
func (tx *Tx) BeforeCommit(fn func(context.Context, *Tx) error) {
	tx.beforeCommit = append(tx.beforeCommit, fn)
}

// AfterCommit runs fn once the transaction has committed and its connection is free.
func (tx *Tx) AfterCommit(fn func()) { tx.afterCommit = append(tx.afterCommit, fn) }

// Exec runs a statement that returns no rows.
func (tx *Tx) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	if err := tx.Flush(ctx); err != nil {
		return pgconn.CommandTag{}, err
	}
	return tx.conn.Exec(ctx, sql, args...)
}

// Query runs a statement that returns rows.
func (tx *Tx) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	return tx.conn.Query(ctx, sql, args...)
}

// QueryRow runs a statement that returns one row.
func (tx *Tx) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	if err := tx.Flush(ctx); err != nil {
		return failedRow{err}
	}
	return tx.conn.QueryRow(ctx, sql, args...)
}

// SendBatch queues statements. Their results can only be read through [Collect] or [Discard].
func (tx *Tx) SendBatch(_ context.Context, batch *pgx.Batch) pgx.BatchResults {
	for _, query := range batch.QueuedQueries {
		query.SQL = tx.conn.qualify(query.SQL)
	}
	tx.queued = append(tx.queued, batch.QueuedQueries...)
	return queuedResults{tx}
}

// Use makes the statements that follow name this tenant's tables.
func (tx *Tx) Use(scope *Scope) { tx.conn.qualifier = scope.qualifier }

func (tx *Tx) queue(sql string, args ...any) {
	tx.queued = append(tx.queued, &pgx.QueuedQuery{SQL: sql, Arguments: args})
	tx.readers = append(tx.readers, func() error {
		_, err := tx.results.Exec()
		return err
	})
}

// Collect appends the rows of a queued query to into, when they arrive.
func Collect[Row any](tx *Tx, query interface{ Query(func(int, []Row, error)) }, into *[]Row) {
	Then(tx, query, func(rows []Row) { *into = append(*into, rows...) })
}

// Then calls use with the rows of a queued query, when they arrive. use must not queue another.
func Then[Row any](tx *Tx, query interface{ Query(func(int, []Row, error)) }, use func([]Row)) {
	tx.readers = append(tx.readers, func() (failure error) {
		query.Query(func(_ int, rows []Row, err error) {
			if err == nil {
				use(rows)
			}
			if failure == nil {
				failure = err
			}
		})
		return failure
	})
}

// Discard checks a queued statement for errors, when its result arrives.
func Discard(tx *Tx, statement interface{ Exec(func(int, error)) }) {
	tx.readers = append(tx.readers, func() (failure error) {
		statement.Exec(func(_ int, err error) {
			if failure == nil {
				failure = err
			}
		})
		return failure
	})
}

// Count is [Discard] that also gives the number of rows that the statement changed.
func Count(tx *Tx, statement interface{ Exec(func(int, error)) }, use func(int64)) {
	Discard(tx, statement)
	tx.readers = append(tx.readers, func() error {
		use(tx.lastTag.RowsAffected())
		return nil
	})
}

// Flush sends the queued statements and reads their results, leaving the transaction open.
func (tx *Tx) Flush(ctx context.Context) error {
	tx.begin()
	return tx.send(ctx)
}

// begin puts a BEGIN before all that is queued, unless there has been one.
func (tx *Tx) begin() {
	if !tx.begun {
		tx.begun = true
		tx.queued = slices.Insert(tx.queued, 0, &pgx.QueuedQuery{SQL: "BEGIN"})
		tx.readers = slices.Insert(tx.readers, 0, func() error {
			_, err := tx.results.Exec()
			return err
		})
	}
}

// Pgx returns the transaction for a library that wants pgx's own, such as River.
// It does not fill in the schema, and must not be committed or rolled back.
func (tx *Tx) Pgx(ctx context.Context) (pgx.Tx, error) {
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	return tx.conn.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: "-- already begun"})
}

func (tx *Tx) commit(ctx context.Context) error {
	for _, fn := range tx.beforeCommit {
		if err := fn(ctx, tx); err != nil {
			return err
		}
	}
	// Without a BEGIN, PostgreSQL runs a pipeline as one transaction and commits it at the end. Citus would commit each statement.
	if len(tx.queued) > 0 && tx.conn.onCitus() {
		tx.begin()
	}
	failedCommit := false
	if tx.begun {
		tx.queued = append(tx.queued, &pgx.QueuedQuery{SQL: "COMMIT"})
		tx.readers = append(tx.readers, func() error {
			tag, err := tx.results.Exec()
			if err == nil && tag.String() == "ROLLBACK" {
				return pgx.ErrTxCommitRollback
			}
			failedCommit = err != nil
			return err
		})
	}
	err := tx.send(ctx)
	if failedCommit && tx.conn.onCitus() {
		return unknownOutcome(err)
	}
	return err
}

func (tx *Tx) committed() {
	for _, fn := range tx.afterCommit {
		fn()
	}
}

func (tx *Tx) send(ctx context.Context) error {
	if len(tx.queued) == 0 {
		return nil
	}
	readers := tx.readers
	tx.results = tx.conn.conn.SendBatch(ctx, &pgx.Batch{QueuedQueries: tx.queued})
	tx.queued, tx.readers = nil, nil
	for _, read := range readers {
		if err := read(); err != nil {
			if closeErr := tx.results.Close(); closeErr != nil && !errors.Is(closeErr, err) {
				return errors.Join(err, closeErr)
			}
			return err
		}
	}
	return tx.results.Close()
}

func (tx *Tx) rollback(ctx context.Context) {
	if conn := tx.conn.conn; !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
		// If this fails, the pool closes a connection that is still in a transaction.
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
}

// queuedResults reads from whichever round trip carried the statements.
type queuedResults struct{ tx *Tx }

func (r queuedResults) Exec() (_ pgconn.CommandTag, err error) {
	r.tx.lastTag, err = r.tx.results.Exec()
	return r.tx.lastTag, err
}

func (r queuedResults) Query() (pgx.Rows, error) { return r.tx.results.Query() }
func (r queuedResults) QueryRow() pgx.Row        { return r.tx.results.QueryRow() }
func (r queuedResults) Tx() pgx.Tx               { return nil }
func (r queuedResults) Close() error             { return nil }

type failedRow struct{ err error }

func (r failedRow) Scan(...any) error { return r.err }
