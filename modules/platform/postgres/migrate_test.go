package postgres_test

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/pgtest"
)

func TestNodesMayMigrateAtOnce(t *testing.T) {
	t.Parallel()
	url, tenant := pgtest.NewEmptyDatabase(t), uuid.New()
	var nodes sync.WaitGroup
	for range 3 {
		db, err := postgres.Open(t.Context(), postgres.Config{URL: url})
		require.NoError(t, err)
		defer db.Close()
		nodes.Go(func() {
			assert.NoError(t, db.MigrateShared(t.Context()))
			version, err := db.MigrateTenant(t.Context(), tenant)
			assert.NoError(t, err)
			assert.Equal(t, postgres.LatestTenantVersion(), version)
		})
	}
	nodes.Wait()

	db := pgtest.OpenURL(t, url)
	versions, err := db.SharedVersions(t.Context())
	require.NoError(t, err)
	for _, version := range versions {
		assert.Equal(t, version.Latest, version.Current, version.Schema)
	}
	tenants, err := db.TenantsAfter(t.Context(), uuid.Nil, 10)
	require.NoError(t, err)
	assert.Equal(t, []uuid.UUID{tenant}, tenants)

	require.NoError(t, db.Control().Write(t.Context(), func(ctx context.Context, tx *postgres.Tx) error { return db.DropTenant(ctx, tx, tenant) }))
	assert.True(t, postgres.IsSchemaGone(numbers{db.Tenant(tenant), t}.exec(t.Context(), `SELECT FROM tenant."Queues"`)))
}

// On Citus, which takes only some of ALTER TABLE, the later migrations run on a worker.
func TestADistributedTenantIsMigrated(t *testing.T) {
	t.Parallel()
	const firstDistributed = 19
	db, tenant := pgtest.Open(t), uuid.New()
	require.NoError(t, db.MigrateTenantTo(t.Context(), tenant, firstDistributed))
	if moved, err := db.Distribute(t.Context(), tenant); os.Getenv(pgtest.CitusVariable) == "" {
		require.ErrorIs(t, err, postgres.ErrNoWorkers)
	} else {
		require.True(t, moved, err)
	}
	version, err := db.MigrateTenant(t.Context(), tenant)
	require.NoError(t, err)
	assert.Equal(t, postgres.LatestTenantVersion(), version)
}

func TestEveryTableCanBeReplicatedAndEveryTenantMoved(t *testing.T) {
	t.Parallel()
	db := pgtest.Open(t)
	schema := postgres.SchemaName(pgtest.NewScope(t, db).ID())
	for flaw, condition := range map[string]string{
		"has no primary key": `NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p')`,
		"is not logged":      `relpersistence <> 'p'`,
		"has a foreign key out of its schema": `EXISTS (SELECT FROM pg_constraint k JOIN pg_class f ON f.oid = k.confrelid
			WHERE k.conrelid = c.oid AND f.relnamespace <> c.relnamespace)`,
	} {
		rows, _ := db.Direct().Query(t.Context(), `SELECT relname::text FROM pg_class c
			WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('control', $1) AND `+condition, schema)
		tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		assert.Empty(t, tables, flaw)
	}
}
