package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// ErrNoWorkers means that there is nowhere to distribute a schema to.
var ErrNoWorkers = errors.New("the database has no Citus workers: create the extension citus, and add them with citus_add_node")

// citusKey marks a connection to a server that has Citus loaded.
const citusKey = "citus"

// noticeCitus asks each new connection, since loading Citus takes a restart of PostgreSQL and none of Sluice.
func noticeCitus(ctx context.Context, conn *pgx.Conn, pooled bool) error {
	var loaded bool
	if err := conn.QueryRow(ctx, `SELECT current_setting('citus.version', true) IS NOT NULL`, pgx.QueryExecModeSimpleProtocol).Scan(&loaded); err != nil || !loaded {
		return err
	}
	if conn.PgConn().CustomData()[citusKey] = true; pooled {
		return nil
	}
	// Its own time-out is 30 s, for which a worker that is away would hold a connection that other tenants need.
	_, err := conn.Exec(ctx, `SELECT set_config(name, '2s', false) FROM pg_settings WHERE name = 'citus.node_connection_timeout' AND source = 'default'`)
	return err
}

func (c Conn) onCitus() bool { return c.conn.PgConn().CustomData()[citusKey] != nil }

// OnCitus reports whether tenants may be on different servers, so that a transaction should keep to one.
func (db *DB) OnCitus() bool { return db.citus.Load() }

// setOnWorkers is [Tx.Set] on Citus, which passes on only a SET LOCAL inside a BEGIN. The settings are Sluice's own constants.
func (tx *Tx) setOnWorkers(settings Settings, reset bool) {
	tx.begin()
	tx.queue(`SET LOCAL citus.propagate_set_commands = 'local'`)
	for name, value := range settings {
		if reset {
			tx.queue(`SET LOCAL ` + name + ` TO DEFAULT`)
		} else if value != genericPlans {
			tx.queue(`SET LOCAL ` + name + ` = '` + value + `'`)
		}
	}
}

// unknownOutcome is for an error of COMMIT on Citus. A worker may have committed before it was lost, so this one is no refusal.
func unknownOutcome(err error) error {
	return errUnavailable.Because(fmt.Errorf("commit: %s", err.Error()))
}

// distribute takes all its locks first and gives way soon, or it would deadlock with the tenant's requests half-way through the copying.
// Citus cannot know that the triggers on cards and rejects touch only their own row. And it leaves the old rows on the
// coordinator's disk, where no deletion would reach them.
const distribute = `SET LOCAL lock_timeout = '500ms';
	DO $$ BEGIN
		EXECUTE (SELECT 'LOCK ' || string_agg(oid::regclass::text, ', ') FROM pg_class WHERE relnamespace = '%[1]s'::regnamespace AND relkind = 'r');
	END $$;
	SET LOCAL lock_timeout TO DEFAULT;
	SET LOCAL citus.enable_unsafe_triggers = on;
	SELECT citus_schema_distribute('%[1]s');
	SELECT truncate_local_data_after_distributing_table(oid) FROM pg_class
	WHERE relnamespace = '%[1]s'::regnamespace AND relkind = 'r' AND pg_relation_size(oid) > 0`

const distributePatience = time.Minute

// Distribute moves a tenant's schema, which must be fully migrated, from the coordinator to a worker that Citus chooses.
// It reports false if that had been done. The tenant's requests wait, or are refused as retryable, while its rows are copied.
func (db *DB) Distribute(ctx context.Context, id uuid.UUID) (moved bool, err error) {
	if !db.OnCitus() {
		return false, ErrNoWorkers
	}
	schema := SchemaName(id)
	err = db.withSchemaLock(ctx, schema, func(session *sql.DB) error {
		var hasWorkers, done bool
		err := session.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM pg_dist_node WHERE groupid <> 0 AND isactive),
			EXISTS (SELECT FROM pg_dist_schema WHERE schemaid = to_regnamespace($1))`, schema).Scan(&hasWorkers, &done)
		switch {
		case IsSchemaGone(err), err == nil && !hasWorkers:
			return ErrNoWorkers
		case err != nil || done:
			return err
		}
		for start := time.Now(); ; {
			if _, err = session.ExecContext(ctx, fmt.Sprintf(distribute, schema)); !IsBlocked(err) || time.Since(start) > distributePatience {
				break
			}
		}
		if moved = err == nil; err != nil && isTransient(err) {
			return errUnavailable.Because(err)
		}
		return err
	})
	return moved, err
}

// CreateTenant builds a new tenant's schema, on a worker if there are any, and returns its version.
func (db *DB) CreateTenant(ctx context.Context, id uuid.UUID) (int64, error) {
	version, err := db.MigrateTenant(ctx, id)
	if err != nil {
		return 0, err
	}
	if _, err := db.Distribute(ctx, id); err != nil && !errors.Is(err, ErrNoWorkers) {
		return 0, fmt.Errorf("distribute the schema: %w", err)
	}
	return version, nil
}
