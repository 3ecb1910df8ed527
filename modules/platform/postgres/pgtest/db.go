package pgtest

import (
	"log/slog"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres"
)

// Open returns a fresh database with the shared schemas migrated. It is closed
// and dropped when the test ends.
func Open(tb testing.TB) *postgres.DB {
	tb.Helper()
	return OpenURL(tb, NewDatabase(tb))
}

// OpenURL is Open on a given database. Called twice, it makes two nodes.
func OpenURL(tb testing.TB, url string) *postgres.DB {
	tb.Helper()
	db, err := postgres.Open(tb.Context(), postgres.Config{URL: url, Logger: slog.New(slog.NewTextHandler(tb.Output(), nil))})
	require.NoError(tb, err)
	tb.Cleanup(db.Close)
	require.NoError(tb, db.MigrateShared(tb.Context()))
	return db
}

// NewScope migrates a new tenant schema. No row in control describes the tenant.
func NewScope(tb testing.TB, db *postgres.DB) *postgres.Scope {
	tb.Helper()
	id := uuid.New()
	_, err := db.CreateTenant(tb.Context(), id)
	require.NoError(tb, err)
	return db.Tenant(id)
}
