package pgtest

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// PoolerVariable names PgBouncer's program. With it, the servers of a test are put behind one.
const PoolerVariable = "SLUICE_TEST_PGBOUNCER"

// Round robin makes sure that one transaction does not find what the last left in its session.
const poolerSettings = `[databases]
* = host=%s user=%s
[pgbouncer]
unix_socket_dir = %s
listen_port = 6432
auth_type = any
pool_mode = transaction
server_round_robin = 1
server_login_retry = 1
default_pool_size = 12
max_client_conn = 500
`

// NewPooler starts a PgBouncer in transaction mode until the test ends, and returns the database's URL through it.
func NewPooler(tb testing.TB, databaseURL string) string {
	tb.Helper()
	database, err := pgx.ParseConfig(databaseURL)
	require.NoError(tb, err)
	dir, err := os.MkdirTemp("/tmp", "sluice-pooler-") // short, for the socket's sake
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })

	settings := filepath.Join(dir, "pgbouncer.ini")
	require.NoError(tb, os.WriteFile(settings, fmt.Appendf(nil, poolerSettings, database.Host, database.User, dir), 0o644)) //nolint:gosec // in a private folder
	cmd := exec.CommandContext(tb.Context(), os.Getenv(PoolerVariable), settings)                                           //nolint:gosec // the developer's own choice
	cmd.Cancel = nil                                                                                                        // it outlives the servers, which stop in cleanups
	if os.Geteuid() == 0 {
		// PgBouncer refuses root, and only the cluster's owner may reach PostgreSQL's socket.
		cluster, err := os.Stat(database.Host)
		require.NoError(tb, err)
		owner := cluster.Sys().(*syscall.Stat_t)
		require.NoError(tb, os.Chown(dir, int(owner.Uid), int(owner.Gid)))
		require.NoError(tb, os.Chmod(dataDir, 0o711)) //nolint:gosec // the cluster's own folder stays closed
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	require.NoError(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // reports the kill
	})

	pooled := fmt.Sprintf("postgres:///%s?host=%s&port=6432&user=%s&sslmode=disable", database.Database, url.QueryEscape(dir), database.User)
	require.Eventually(tb, func() bool {
		conn, err := pgx.Connect(tb.Context(), pooled)
		return err == nil && conn.Close(tb.Context()) == nil
	}, time.Minute, 20*time.Millisecond, "PgBouncer starts")
	return pooled
}
