// Package pgtest gives tests a real PostgreSQL: one private server for a test
// binary, and a fresh database for each test that asks.
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/embedded"
)

// role owns the test databases. It is no superuser and cannot create roles or
// databases, like the role that a managed PostgreSQL would hand out.
const role = "sluice"

// template is migrated once, and copied for each test. On Citus, test binaries share a cluster.
var template = fmt.Sprint("migrated_", os.Getpid())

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
	dataDir, err = os.MkdirTemp(scratchDir(), "sluice-pgtest-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dataDir)) }()

	server, err = embedded.Open(context.Background(), embedded.Config{
		DataDir:        dataDir,
		BinDir:         os.Getenv("SLUICE_POSTGRES_BIN"),
		Disposable:     true,
		EndsWithParent: true,
		Settings:       []string{"max_connections=500"}, // parallel tests run many servers on it, each with a pool of its own
	})
	if err != nil {
		return 0, err
	}
	if code = m.Run(); os.Getenv(CitusVariable) != "" {
		err = onEveryNode("DROP DATABASE IF EXISTS " + template + " WITH (FORCE)")
	}
	return code, errors.Join(err, server.Close())
}

// scratchDir is in memory where that has room, since a test's time goes on creating and removing PostgreSQL's files.
func scratchDir() string {
	const shm, room = "/dev/shm", 4 << 30
	var stat syscall.Statfs_t
	if os.Getenv("TMPDIR") == "" && syscall.Statfs(shm, &stat) == nil && stat.Bavail*uint64(stat.Bsize) >= room {
		return shm
	}
	return os.TempDir()
}

// TempDir is tb.TempDir for a folder that will hold a cluster. Only its owner may enter it.
func TempDir(tb testing.TB) string {
	tb.Helper()
	dir, err := os.MkdirTemp(scratchDir(), "sluice-test-")
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, os.RemoveAll(dir)) })
	return dir
}

// NewDatabase returns the URL of a database whose shared schemas are migrated.
// It is owned by an ordinary role, and dropped when the test ends.
func NewDatabase(tb testing.TB) string {
	tb.Helper()
	require.NoError(tb, createTemplate())
	if os.Getenv(CitusVariable) == "" {
		return NewEmptyDatabase(tb, "TEMPLATE "+template, "STRATEGY FILE_COPY")
	}
	name := fmt.Sprintf("test_%d_%d", os.Getpid(), databases.Add(1))
	require.NoError(tb, onEveryNode("CREATE DATABASE "+name+" OWNER "+role+" TEMPLATE "+template+" STRATEGY FILE_COPY"))
	tb.Cleanup(func() { require.NoError(tb, onEveryNode("DROP DATABASE "+name+" WITH (FORCE)")) })
	return citusURL(role, name)
}

// NewEmptyDatabase is NewDatabase before any migration. The options are those
// of CREATE DATABASE, such as "TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'".
func NewEmptyDatabase(tb testing.TB, options ...string) string {
	tb.Helper()
	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(tb, superuser("CREATE DATABASE "+name+" OWNER "+role+" "+strings.Join(options, " ")))
	tb.Cleanup(func() { require.NoError(tb, superuser("DROP DATABASE "+name+" WITH (FORCE)")) })
	return server.URLFor(role, name)
}

var createTemplate = sync.OnceValue(func() error {
	if os.Getenv(CitusVariable) != "" {
		return createCitusTemplate(template)
	}
	if err := superuser("CREATE DATABASE " + template + " OWNER " + role); err != nil {
		return err
	}
	return migrate(server.URLFor(role, template))
})

func migrate(url string) error {
	db, err := postgres.Open(context.Background(), postgres.Config{URL: url, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	defer db.Close() // a database with a session cannot be copied
	return db.MigrateShared(context.Background())
}

// Superuser runs a statement in the maintenance database of [NewDatabase]'s server, for what an ordinary
// role may not do, such as closing a database to connections.
func Superuser(tb testing.TB, sql string, args ...any) {
	tb.Helper()
	if os.Getenv(CitusVariable) != "" {
		require.NoError(tb, execute(citusURL("", ""), sql, args...))
	} else {
		require.NoError(tb, superuser(sql, args...))
	}
}

// AlterSystem changes a setting of the server that a database is on.
func AlterSystem(tb testing.TB, databaseURL, name, value string) {
	tb.Helper()
	at := server.SuperuserURL()
	if os.Getenv(CitusVariable) != "" {
		at = onServerOf(databaseURL, citusURL("", ""))
	}
	require.NoError(tb, errors.Join(execute(at, "ALTER SYSTEM SET "+name+" = '"+value+"'"), execute(at, "SELECT pg_reload_conf()")))
}

func superuser(sql string, args ...any) error {
	if server == nil {
		return errors.New("call pgtest.Main from the package's TestMain")
	}
	return execute(server.SuperuserURL(), sql, args...)
}

func execute(url, sql string, args ...any) error {
	ctx := context.Background() // the test's context has ended by the time of its cleanups
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql, args...)
	return err
}
