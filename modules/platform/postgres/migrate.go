package postgres

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"log/slog"
	"math"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"sluice/migrations"
)

// RiverSchema holds River's tables.
const RiverSchema = "river"

const controlSchema = "control"

// migrationSet is a folder of migrations and the table that records them.
type migrationSet struct{ folder, table string }

var (
	controlMigrations = migrationSet{"control", "goose_db_version"}
	tenantMigrations  = migrationSet{"tenant", `"__TenantMigrationsHistory"`}
)

// Version says how far a schema is migrated.
type Version struct {
	Schema          string
	Current, Latest int64
}

// MigrateShared brings the schemas control and river up to date. Nodes that call it at once take turns.
func (db *DB) MigrateShared(ctx context.Context) error {
	return db.withSchemaLock(ctx, controlSchema, func(session *sql.DB) error {
		if _, err := controlMigrations.apply(ctx, session, controlSchema, math.MaxInt64); err != nil {
			return err
		}
		if err := createSchema(ctx, session, RiverSchema); err != nil {
			return err
		}
		migrator, err := db.riverMigrator()
		if err != nil {
			return err
		}
		if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return fmt.Errorf("migrate schema %s: %w", RiverSchema, err)
		}
		return nil
	})
}

// SharedVersions reports on the schemas control and river, and changes nothing.
func (db *DB) SharedVersions(ctx context.Context) ([]Version, error) {
	control := Version{Schema: controlSchema, Latest: controlMigrations.latest()}
	river := Version{Schema: RiverSchema}

	migrator, err := db.riverMigrator()
	if err != nil {
		return nil, err
	}
	for _, migration := range migrator.AllVersions() {
		river.Latest = max(river.Latest, int64(migration.Version))
	}
	applied, err := migrator.ExistingVersions(ctx)
	if err != nil {
		return nil, err
	}
	for _, migration := range applied {
		river.Current = max(river.Current, int64(migration.Version))
	}

	err = db.direct.QueryRow(ctx, `SELECT coalesce(max(version_id), 0) FROM control.`+controlMigrations.table).Scan(&control.Current)
	if err != nil && !IsSchemaGone(err) {
		return nil, err
	}
	return []Version{control, river}, nil
}

// LatestControlVersion returns the version to which [DB.MigrateShared] brings the schema control.
func LatestControlVersion() int64 { return controlMigrations.latest() }

// LatestTenantVersion returns the version to which [DB.MigrateTenant] brings a schema.
func LatestTenantVersion() int64 { return tenantMigrations.latest() }

// MigrateTenant creates a tenant's schema if need be, migrates it and returns its version.
func (db *DB) MigrateTenant(ctx context.Context, id uuid.UUID) (version int64, err error) {
	schema := SchemaName(id)
	err = db.withSchemaLock(ctx, schema, func(session *sql.DB) error {
		version, err = tenantMigrations.apply(ctx, session, schema, math.MaxInt64)
		return err
	})
	return version, err
}

// MigrateTenantTo creates a tenant's schema as an earlier version had it, for the rows of that time.
func (db *DB) MigrateTenantTo(ctx context.Context, id uuid.UUID, version int64) error {
	return db.withSchemaLock(ctx, SchemaName(id), func(session *sql.DB) error {
		_, err := tenantMigrations.apply(ctx, session, SchemaName(id), version)
		return err
	})
}

// BackupLock names the advisory lock with which a backup keeps schemas from being dropped under it.
const BackupLock = "sluice backup"

// DropTenant drops a tenant's schema, if it has one, as part of tx. It gives way to
// others' locks, which a dump holds for hours: try again while [IsBlocked].
func (db *DB) DropTenant(ctx context.Context, tx *Tx, id uuid.UUID) error {
	schema := SchemaName(id)
	tx.Set(Settings{"lock_timeout": "250ms"})
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0)), pg_advisory_xact_lock(hashtextextended($2, 0))`,
		BackupLock, "sluice migrate "+schema); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DROP SCHEMA IF EXISTS `+schema+` CASCADE`); err != nil {
		return err
	}
	tx.AfterCommit(func() { db.scopes.Delete(id) })
	return nil
}

// withSchemaLock gives fn a session of its own that holds the schema's lock and
// has it as search_path. Unlike goose's lock, this one also covers creating the
// schema, and a waiter gets it the moment it is free.
func (db *DB) withSchemaLock(ctx context.Context, schema string, fn func(*sql.DB) error) error {
	session := stdlib.OpenDB(*db.direct.Config().ConnConfig, stdlib.OptionAfterConnect(lockSchema(schema)))
	session.SetMaxOpenConns(1)
	defer session.Close()

	if err := session.PingContext(ctx); err != nil {
		return errUnavailable.Because(err)
	}
	return fn(session)
}

func lockSchema(schema string) func(context.Context, *pgx.Conn) error {
	return func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, sessionSettings); err != nil {
			return err
		}
		_, err := conn.Exec(ctx, `SELECT set_config('search_path', $1, false), pg_advisory_lock(hashtextextended($2, 0))`,
			schema, "sluice migrate "+schema)
		return err
	}
}

// createSchema looks first, since Citus takes even IF NOT EXISTS to every worker, and one of them may be away.
func createSchema(ctx context.Context, session *sql.DB, schema string) error {
	var exists bool
	if err := session.QueryRowContext(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, schema).Scan(&exists); err != nil || exists {
		return err
	}
	if _, err := session.ExecContext(ctx, `CREATE SCHEMA `+schema); isTransient(err) {
		return errUnavailable.Because(err)
	} else if err != nil {
		return fmt.Errorf("create schema %s (the role needs CREATE on the database): %w", schema, err)
	}
	return nil
}

func (db *DB) riverMigrator() (*rivermigrate.Migrator[pgx.Tx], error) {
	return rivermigrate.New(riverpgxv5.New(db.direct), &rivermigrate.Config{Schema: RiverSchema, Logger: slog.New(slog.DiscardHandler)})
}

func (m migrationSet) apply(ctx context.Context, session *sql.DB, schema string, upTo int64) (int64, error) {
	if err := createSchema(ctx, session, schema); err != nil {
		return 0, err
	}
	files, err := fs.Sub(migrations.FS, m.folder)
	if err != nil {
		return 0, err
	}
	store, err := database.NewStore(database.DialectPostgres, m.table)
	if err != nil {
		return 0, err
	}
	provider, err := goose.NewProvider(goose.DialectCustom, session, files,
		goose.WithStore(quotedStore{store}), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return 0, err
	}
	if _, err := provider.UpTo(ctx, upTo); err != nil {
		return 0, fmt.Errorf("migrate schema %s: %w", schema, err)
	}
	return provider.GetDBVersion(ctx)
}

func (m migrationSet) latest() (latest int64) {
	files, _ := migrations.FS.ReadDir(m.folder) // embedded, so it is there
	for _, file := range files {
		version, _ := goose.NumericComponent(file.Name())
		latest = max(latest, version)
	}
	return latest
}

// quotedStore lets goose find a history table whose name is in quotes, which
// its own check takes for part of the name.
type quotedStore struct{ database.Store }

func (s quotedStore) TableExists(ctx context.Context, db database.DBTxConn) (exists bool, err error) {
	err = db.QueryRowContext(ctx, `SELECT to_regclass($1) IS NOT NULL`, s.Tablename()).Scan(&exists)
	return exists, err
}
