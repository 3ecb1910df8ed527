package postgres

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// A session serves a fixed share of the tenants, and keeps a few plans for each.
	sessionStatementCacheSize = 3072
	sessionLifetime           = 15 * time.Minute

	setSettings = `SELECT set_config(name, value, $3) FROM unnest($1::text[], $2::text[]) AS given (name, value)`
	// genericPlans is the one setting that is left out on Citus, which cannot distribute such a plan.
	genericPlans = "force_generic_plan"
)

// Settings are PostgreSQL's run-time parameters, by name.
type Settings map[string]string

func (s Settings) arguments(local bool) []any {
	names := slices.Collect(maps.Keys(s))
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = s[name]
	}
	return []any{names, values, local}
}

// Set queues settings that hold until the transaction ends.
func (tx *Tx) Set(settings Settings) {
	if tx.conn.onCitus() {
		tx.setOnWorkers(settings, false)
	} else {
		tx.queue(setSettings, settings.arguments(true)...)
	}
}

// Reset gives the rest of the transaction the usual values of those settings back.
func (tx *Tx) Reset(settings Settings) {
	if tx.conn.onCitus() {
		tx.setOnWorkers(settings, true)
	} else {
		tx.queue(`SELECT set_config(name, NULL, true) FROM unnest($1::text[]) AS name`, settings.arguments(true)[0])
	}
}

// Session is one connection, kept apart from the pool for a hot path. Its settings are made once, and
// the tenants that always come to it have their plans in one backend and not in all. It connects on first use.
type Session struct {
	access   *access
	pooled   bool
	settings atomic.Pointer[Settings]
}

// sessionCount gives the sessions a quarter of the connections, and no more than can be kept busy.
func sessionCount(poolSize int) int { return max(1, min(poolSize/4, runtime.GOMAXPROCS(0))) }

func (s *Session) configure(config *pgxpool.Config) {
	config.MaxConnLifetime, config.MaxConnIdleTime = sessionLifetime, sessionLifetime
	config.ConnConfig.StatementCacheCapacity = sessionStatementCacheSize
	prepare := config.AfterConnect
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) (err error) {
		if err = prepare(ctx, conn); err == nil && !s.pooled && !(Conn{conn: conn}).onCitus() {
			_, err = conn.Exec(ctx, setSettings, s.settings.Load().arguments(false)...)
		}
		return err
	}
}

// Sessions returns the node's sessions.
func (db *DB) Sessions() []*Session { return db.sessions }

// Configure gives the session its settings. Call it before the first use.
func (s *Session) Configure(settings Settings) { s.settings.Store(&settings) }

// Write is [Scope.Write] for a transaction that serves many tenants, each named by [Tx.Use].
func (s *Session) Write(ctx context.Context, fn func(context.Context, *Tx) error) error {
	return s.access.Write(ctx, func(ctx context.Context, tx *Tx) error {
		if s.pooled || tx.conn.onCitus() { // the next transaction may get another backend
			tx.Set(*s.settings.Load())
		}
		return fn(ctx, tx)
	})
}
