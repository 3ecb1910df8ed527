// Package pgtest gives tests a real PostgreSQL: one private server for a test
// binary, and a fresh database for each test that asks.
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres/embedded"
)

// role owns the test databases. It is no superuser and cannot create roles or
// databases, like the role that a managed PostgreSQL would hand out.
const role = "sluice"

var (
	server    *embedded.Server
	dataDir   string
	databases atomic.Int64
)

// Main runs the package's tests beside a private PostgreSQL and exits. When
// PostgreSQL cannot start, the tests fail; they are never skipped.
func Main(m *testing.M) {
	os.Exit(Run(m))
}

// Run is Main for a TestMain that has its own cleaning up to do. It returns the
// exit code.
func Run(m *testing.M) int {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

func run(m *testing.M) (code int, err error) {
	dataDir, err = os.MkdirTemp("", "sluice-pgtest-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dataDir)) }()

	server, err = embedded.Open(context.Background(), embedded.Config{
		DataDir:    dataDir,
		BinDir:     os.Getenv("SLUICE_POSTGRES_BIN"),
		Disposable: true,
	})
	if err != nil {
		return 0, err
	}
	return m.Run(), server.Close()
}

// NewDatabase returns the URL of an empty database, owned by an ordinary role
// and dropped when the test ends.
func NewDatabase(tb testing.TB) string {
	tb.Helper()
	return NewDatabaseWith(tb, "")
}

// NewDatabaseWith is NewDatabase with further options of CREATE DATABASE, such
// as "TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'".
func NewDatabaseWith(tb testing.TB, options string) string {
	tb.Helper()
	name := fmt.Sprintf("test_%d", databases.Add(1))
	Superuser(tb, "CREATE DATABASE "+name+" OWNER "+role+" "+options)
	tb.Cleanup(func() { Superuser(tb, "DROP DATABASE "+name+" WITH (FORCE)") })
	return server.URLFor(role, name)
}

// Superuser runs a statement in the maintenance database, for what an ordinary
// role may not do, such as closing a database to connections.
func Superuser(tb testing.TB, sql string, args ...any) {
	tb.Helper()
	require.NotNil(tb, server, "call pgtest.Main from the package's TestMain")

	ctx := context.Background() // the test's context has ended by the time of its cleanups
	conn, err := pgx.Connect(ctx, server.SuperuserURL())
	require.NoError(tb, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql, args...)
	require.NoError(tb, err)
}
