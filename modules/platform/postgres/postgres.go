// Package postgres is Sluice's one way to its database.
//
// A [DB] owns the pool. All work goes through a [Scope] (one tenant's schema)
// or [Control] (the shared tables), which share the pool fairly, bound every
// call in time and turn an outage into a retryable error. Reads use Read, and
// every write uses Write and its [Tx]. A [Session] is a connection kept for the
// queue engine's batches. The [Bus] carries hints between nodes.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
)

// DefaultPoolSize is the pool's size when Config names none.
const DefaultPoolSize = 16

const (
	connectTimeout = 3 * time.Second
	directPoolSize = 4

	// Each tenant's statements are prepared apart, and a backend keeps catalog
	// entries for every table it has touched. These two bound that memory.
	statementCacheSize = 128
	connectionLifetime = 5 * time.Minute
)

// Config says how to reach the database.
type Config struct {
	// URL is the database. Required.
	URL string
	// DirectURL is used for listeners and migrations, and defaults to URL. When
	// it differs, URL is taken for a transaction pooler and nothing is prepared on it.
	DirectURL string
	// PoolSize caps the connections that serve requests, the sessions included. One tenant may hold half.
	PoolSize int
	// Logger defaults to slog's.
	Logger *slog.Logger
	// Metrics, if set, receives db_query_duration_seconds and sluice_clock_skew_seconds.
	Metrics prometheus.Registerer
}

// DB is an open database.
type DB struct {
	pool      *pgxpool.Pool
	direct    *pgxpool.Pool
	sessions  []*Session
	share     int      // connections that one scope may hold
	scopes    sync.Map // uuid.UUID → *Scope
	control   *Control
	citus     atomic.Bool
	workers   workers
	bus       *Bus
	watches   changeWatches
	readTime  prometheus.Observer
	writeTime prometheus.Observer
	skew      atomic.Int64 // a time.Duration
}

// Open connects, and checks that the database is one that Sluice can use.
func Open(ctx context.Context, config Config) (*DB, error) {
	directURL := cmp.Or(config.DirectURL, config.URL)
	size, pooled := max(3, cmp.Or(config.PoolSize, DefaultPoolSize)), directURL != config.URL
	sessions := sessionCount(size)

	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "db_query_duration_seconds",
		Help:    "Time of a read or a write transaction, the wait for a connection included.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 2, 15),
	}, []string{"kind"})
	db := &DB{share: size / 2, readTime: durations.WithLabelValues("read"), writeTime: durations.WithLabelValues("write")}
	if err := db.connect(ctx, config.URL, directURL, size-sessions, sessions, pooled); err != nil {
		db.closePools()
		return nil, err
	}
	if config.Metrics != nil {
		config.Metrics.MustRegister(durations, prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "sluice_clock_skew_seconds", Help: "How far this node's clock is ahead of PostgreSQL's.",
		}, func() float64 { return db.Skew().Seconds() }))
	}
	db.watches.byTenant = map[uuid.UUID][]*ChangeWatch{}
	db.control = &Control{db.newAccess("")}
	db.bus = newBus(db.direct, cmp.Or(config.Logger, slog.Default()))
	return db, nil
}

func (db *DB) connect(ctx context.Context, url, directURL string, size, sessions int, pooled bool) (err error) {
	if db.pool, err = db.newPool(ctx, url, size, pooled, shrinkSoon); err != nil {
		return err
	}
	if db.direct, err = db.newPool(ctx, directURL, directPoolSize, false, nil); err != nil {
		return err
	}
	for range sessions {
		s := &Session{access: &access{db: db, slots: make(chan struct{}, 1)}, pooled: pooled}
		if s.access.pool, err = db.newPool(ctx, url, 1, pooled, s.configure); err != nil {
			return err
		}
		db.sessions = append(db.sessions, s)
	}
	if err := checkDirect(ctx, &db.direct.Config().ConnConfig.Config); err != nil {
		return err
	}
	if err := checkServer(ctx, db.pool); err != nil {
		return err
	}
	return db.measureSkew(ctx)
}

// shrinkSoon closes the connections that a burst has opened, since each backend has cached what it met.
func shrinkSoon(config *pgxpool.Config) {
	config.MaxConnIdleTime, config.HealthCheckPeriod = 5*time.Second, 2*time.Second
}

func (db *DB) newPool(ctx context.Context, url string, size int, pooled bool, adjust func(*pgxpool.Config)) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	config.MaxConns = int32(size)
	config.MaxConnLifetime = connectionLifetime
	config.MaxConnLifetimeJitter = connectionLifetime / 5
	config.MaxConnIdleTime = time.Minute
	config.PingTimeout = time.Second

	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	conn.StatementCacheCapacity = statementCacheSize
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "sluice")
	conn.RuntimeParams["client_encoding"] = "UTF8"
	if pooled {
		conn.DefaultQueryExecMode = pgx.QueryExecModeExec
	}

	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		// In exec mode the server does not describe parameters, so pgx goes by their Go type.
		conn.TypeMap().RegisterDefaultPgType(uuid.UUID{}, "uuid")
		conn.TypeMap().RegisterDefaultPgType([]uuid.UUID{}, "_uuid")
		presizeByteArrays(conn.TypeMap())
		if err := noticeCitus(ctx, conn, pooled); err != nil {
			return err
		}
		db.citus.Store(Conn{conn: conn}.onCitus())
		if pooled {
			return nil // a session setting would stay behind on someone else's connection
		}
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	if adjust != nil {
		adjust(config)
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// Success must mean committed, and row locks are only correct at read
// committed, whatever defaults the database or role has.
//
// A node that vanishes closes nothing, and by default PostgreSQL would keep its locks
// for hours. The time-outs end its sessions, unless the operator has chosen others.
const sessionSettings = `
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
SELECT set_config(name, wanted, false) FROM pg_settings JOIN (VALUES
	('idle_in_transaction_session_timeout', '10s'), ('tcp_user_timeout', '30s'),
	('tcp_keepalives_idle', '15s'), ('tcp_keepalives_interval', '5s'), ('tcp_keepalives_count', '3')
) timeouts (name, wanted) USING (name) WHERE source = 'default';
SET default_transaction_isolation = 'read committed'`

func checkServer(ctx context.Context, pool *pgxpool.Pool) error {
	var (
		version                   int
		name, encoding, isolation string
		folds, synchronous        bool
	)
	err := pool.QueryRow(ctx, `SELECT current_setting('server_version_num')::int, current_setting('server_version'),
		current_setting('server_encoding'), current_setting('synchronous_commit') <> 'off', current_setting('default_transaction_isolation')`).
		Scan(&version, &name, &encoding, &synchronous, &isolation)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	if version < 150000 {
		return fmt.Errorf("the server is PostgreSQL %s, and Sluice needs 15 or newer", name)
	}
	if !synchronous {
		return errors.New("synchronous_commit is off behind the pooler, so a crash could lose acknowledged messages; " +
			"turn it on with: ALTER ROLE CURRENT_USER SET synchronous_commit = on")
	}
	if isolation != "read committed" {
		return fmt.Errorf("transactions behind the pooler are %s, and Sluice's locks need read committed; "+
			"set it with: ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'read committed'", isolation)
	}
	if encoding == "UTF8" {
		if err := pool.QueryRow(ctx, `SELECT lower('ЁЖ') = 'ёж'`).Scan(&folds); err != nil {
			return fmt.Errorf("check the database's locale: %w", err)
		}
	}
	if !folds {
		return fmt.Errorf("the database (encoding %s) must be UTF-8 with a locale that folds Cyrillic; create one with: "+
			"CREATE DATABASE sluice TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C.UTF-8'", encoding)
	}
	return nil
}

// Control returns the scope of the shared tables.
func (db *DB) Control() *Control { return db.control }

// Bus returns the channel to the other nodes.
func (db *DB) Bus() *Bus { return db.bus }

// Direct returns a small pool that bypasses any pooler. It is for River, health checks and [Scope.Committed].
func (db *DB) Direct() *pgxpool.Pool { return db.direct }

// Close sends the last notifications and closes every connection. It is safe to call twice.
func (db *DB) Close() {
	db.workers.close()
	db.bus.close()
	db.closePools()
}

func (db *DB) closePools() {
	for _, pool := range []*pgxpool.Pool{db.pool, db.direct} {
		if pool != nil {
			pool.Close()
		}
	}
	for _, s := range db.sessions {
		s.access.pool.Close()
	}
}
