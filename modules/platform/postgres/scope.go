package postgres

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/telemetry"
)

const (
	// callTimeout bounds a Read or Write whose context has no deadline.
	callTimeout = 5 * time.Second

	schemaPrefix = "tenant_"

	// placeholder is how a query names the tenant's schema: tenant."Messages".
	placeholder = `tenant."`
)

// Scope reaches one tenant's schema, and the shared tables too.
type Scope struct {
	*access

	id uuid.UUID
}

// Control reaches the shared tables only.
type Control struct{ *access }

// SchemaName returns the name of a tenant's schema. It needs no quoting.
func SchemaName(tenantID uuid.UUID) string {
	return schemaPrefix + hex.EncodeToString(tenantID[:])
}

// Tenant returns a tenant's scope. It holds no connection.
func (db *DB) Tenant(id uuid.UUID) *Scope {
	scope, ok := db.scopes.Load(id)
	if !ok {
		scope, _ = db.scopes.LoadOrStore(id, &Scope{access: db.newAccess(SchemaName(id) + `."`), id: id})
	}
	return scope.(*Scope)
}

// TenantsAfter returns, in order, up to limit tenants that have a schema and an id above after.
func (db *DB) TenantsAfter(ctx context.Context, after uuid.UUID, limit int) (ids []uuid.UUID, err error) {
	err = db.control.Read(ctx, func(ctx context.Context, conn Conn) error {
		rows, err := conn.Query(ctx, `SELECT right(nspname, 32)::uuid FROM pg_namespace
			WHERE nspname > $1 AND nspname ~ '^`+schemaPrefix+`[0-9a-f]{32}$' ORDER BY nspname LIMIT $2`, SchemaName(after), limit)
		if err != nil {
			return err
		}
		ids, err = pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
		return err
	})
	return ids, err
}

// ID returns the tenant's id.
func (s *Scope) ID() uuid.UUID { return s.id }

// access is one party's share of the pool.
type access struct {
	db          *DB
	pool        *pgxpool.Pool
	qualifier   string        // replaces placeholder
	slots       chan struct{} // keeps a flood from taking every connection
	transaction *Transaction  // nil outside one
}

func (db *DB) newAccess(qualifier string) *access {
	return &access{db: db, pool: db.pool, qualifier: qualifier, slots: make(chan struct{}, db.share)}
}

// Read runs fn on a connection, outside any transaction. It must not write.
// A context without a deadline gets one of five seconds.
func (a *access) Read(ctx context.Context, fn func(context.Context, Conn) error) error {
	if ran, err := a.transaction.run(ctx, a.qualifier, false, func(ctx context.Context, tx *Tx) error { return fn(ctx, tx.conn) }); ran {
		return err
	}
	start := time.Now()
	err := a.withConn(ctx, fn)
	observe(ctx, "postgres read", a.db.readTime, start, err)
	return err
}

// Write runs fn in a transaction, and commits it if fn returns nil. Every write
// in Sluice goes through it. fn must not call Read or Write: with the pool
// exhausted, it would wait for itself. A context without a deadline gets one of
// five seconds.
func (a *access) Write(ctx context.Context, fn func(context.Context, *Tx) error) error {
	if ran, err := a.transaction.run(ctx, a.qualifier, true, fn); ran {
		return err
	}
	start := time.Now()
	var tx Tx
	err := a.withConn(ctx, func(ctx context.Context, conn Conn) error {
		tx.conn = conn
		defer tx.rollback(ctx)
		if err := fn(ctx, &tx); err != nil {
			return err
		}
		return tx.commit(ctx)
	})
	observe(ctx, "postgres write", a.db.writeTime, start, err)
	if err == nil {
		tx.committed()
	}
	return err
}

func observe(ctx context.Context, name string, durations prometheus.Observer, start time.Time, err error) {
	durations.Observe(time.Since(start).Seconds())
	telemetry.RecordCall(ctx, name, start, err != nil && fault.Is(err, fault.Unavailable))
}

func withCallTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, bounded := ctx.Deadline(); bounded {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, callTimeout)
}

func (a *access) withConn(ctx context.Context, fn func(context.Context, Conn) error) (err error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	conn, release, err := a.acquire(ctx)
	if err != nil {
		return err
	}
	defer func() { err = release(ctx, err) }()
	return fn(ctx, conn)
}

// acquire takes a connection. release gives it back, and explains the error that its use ended with.
func (a *access) acquire(ctx context.Context) (_ Conn, release func(context.Context, error) error, _ error) {
	select {
	case a.slots <- struct{}{}:
	case <-ctx.Done():
		return Conn{}, nil, errUnavailable.Because(fmt.Errorf("wait for a connection: %w", ctx.Err()))
	}
	pooled, err := a.take(ctx)
	if err != nil {
		<-a.slots
		return Conn{}, nil, errUnavailable.Because(err)
	}
	conn := Conn{db: a.db, conn: pooled.Conn(), qualifier: a.qualifier}
	return conn, func(ctx context.Context, err error) error {
		if err != nil && conn.conn.IsClosed() && ctx.Err() == nil {
			// The server went away, so the idle connections would each fail one more call.
			a.db.pool.Reset()
			for _, s := range a.db.sessions {
				s.access.pool.Reset()
			}
		}
		err = conn.explain(err)
		pooled.Release()
		<-a.slots
		return err
	}, nil
}

// take asks about the worker on both sides of the wait, during which it may be found to be away.
func (a *access) take(ctx context.Context) (*pgxpool.Conn, error) {
	if a.db.workers.strands(a.qualifier) {
		return nil, errWorkerAway
	}
	pooled, err := a.pool.Acquire(ctx)
	if err == nil && a.db.workers.strands(a.qualifier) {
		pooled.Release()
		return nil, errWorkerAway
	}
	return pooled, err
}

// explain marks an error as retryable if it comes of an outage.
func (c Conn) explain(err error) error {
	if err != nil && (c.conn.IsClosed() || isTransient(err) || c.onCitus() && isWorkerLost(err)) {
		if c.onCitus() {
			c.db.doubtWorkers()
		}
		return errUnavailable.Because(err)
	}
	return err
}

// Conn runs statements for a scope, filling in its schema. It is sqlc's DBTX.
type Conn struct {
	db        *DB
	conn      *pgx.Conn
	qualifier string
}

func (c Conn) qualify(sql string) string {
	if c.qualifier == "" {
		return sql
	}
	return strings.ReplaceAll(sql, placeholder, c.qualifier)
}

// Exec runs a statement that returns no rows.
func (c Conn) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	return c.conn.Exec(ctx, c.qualify(sql), args...)
}

// Query runs a statement that returns rows.
func (c Conn) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return c.conn.Query(ctx, c.qualify(sql), args...)
}

// QueryRow runs a statement that returns one row.
func (c Conn) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return c.conn.QueryRow(ctx, c.qualify(sql), args...)
}

// SendBatch runs several statements in one round trip.
func (c Conn) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	for _, query := range batch.QueuedQueries {
		query.SQL = c.qualify(query.SQL)
	}
	return c.conn.SendBatch(ctx, batch)
}
