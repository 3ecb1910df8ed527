package embedded

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func testConfig(dataDir string) Config {
	return Config{DataDir: dataDir, BinDir: os.Getenv("SLUICE_POSTGRES_BIN"), Disposable: true, EndsWithParent: true}
}

func open(t *testing.T, config Config) *Server {
	t.Helper()
	server, err := Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	return server
}

func query(ctx context.Context, server *Server, sql string) (string, error) {
	conn, err := pgx.Connect(ctx, server.URL())
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	var value string
	err = conn.QueryRow(ctx, sql).Scan(&value)
	return value, err
}

func mustQuery(t *testing.T, server *Server, sql string) string {
	t.Helper()
	value, err := query(t.Context(), server, sql)
	require.NoError(t, err)
	return value
}

func postmasterPID(t *testing.T, server *Server) int {
	t.Helper()
	pid, err := readNumber(filepath.Join(server.cluster.dir, pidFile))
	require.NoError(t, err)
	return pid
}

func TestNewClusterInAnAwkwardFolder(t *testing.T) {
	t.Parallel()
	private := filepath.Join(t.TempDir(), "private")
	require.NoError(t, os.Mkdir(private, 0o700))
	config := testConfig(filepath.Join(private, `данные, it's "$HOME" 100%+`, strings.Repeat("long", 40)))
	config.Disposable, config.EndsWithParent = false, false
	server := open(t, config)

	for sql, want := range map[string]string{
		"SHOW fsync":              "on",
		"SHOW synchronous_commit": "on",
		"SHOW listen_addresses":   "",
		"SHOW server_encoding":    "UTF8",
		"SHOW is_superuser":       "off",
		"SHOW jit":                "off",
		"SELECT lower('ЁЖИК')":    "ёжик",
	} {
		assert.Equal(t, want, mustQuery(t, server, sql), sql)
	}
	for _, dir := range []string{private, config.DataDir, server.cluster.dir} {
		info, err := os.Stat(dir)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm(), dir)
	}

	require.NoError(t, server.Close())
	assert.NoFileExists(t, filepath.Join(server.cluster.dir, pidFile))
	assert.NoDirExists(t, filepath.Dir(server.cluster.socket.dir))
}

func TestLastUserStopsThePostmaster(t *testing.T) {
	t.Parallel()
	config := testConfig(t.TempDir())
	first, second := open(t, config), open(t, config)
	pid := postmasterPID(t, first)

	require.NoError(t, first.Close())
	assert.Equal(t, "sluice", mustQuery(t, second, "SELECT current_user::text"))
	assert.Equal(t, pid, postmasterPID(t, second))

	require.NoError(t, second.Close())
	assert.False(t, second.cluster.alive(t.Context()))
}

func TestUsersComeAndGoConcurrently(t *testing.T) {
	t.Parallel()
	config := testConfig(t.TempDir())
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			for range 3 {
				server, err := Open(t.Context(), config)
				if !assert.NoError(t, err) {
					return
				}
				_, err = query(t.Context(), server, "SELECT 'up'")
				assert.NoError(t, err)
				assert.NoError(t, server.Close())
			}
		})
	}
	users.Wait()
	assert.NoFileExists(t, filepath.Join(config.DataDir, clusterDir, pidFile))
}

func TestLeftoversDoNotWedgeTheFolder(t *testing.T) {
	t.Parallel()
	config := testConfig(t.TempDir())
	interrupted := filepath.Join(config.DataDir, clusterDir+".new")
	require.NoError(t, os.MkdirAll(filepath.Join(interrupted, "base"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(interrupted, versionFile), []byte("15\n"), 0o600))
	require.NoError(t, open(t, config).Close())
	assert.NoDirExists(t, interrupted)

	// After a reboot the old pid may belong to anyone, here to this test.
	for _, name := range []string{pidFile, socketFile + ".lock"} {
		stale := []byte(strconv.Itoa(os.Getpid()) + "\n")
		require.NoError(t, os.WriteFile(filepath.Join(config.DataDir, clusterDir, name), stale, 0o600))
	}
	assert.Equal(t, "up", mustQuery(t, open(t, config), "SELECT 'up'"))
}

func TestSuperviseRestartsAKilledPostmaster(t *testing.T) {
	t.Parallel()
	server := open(t, testConfig(t.TempDir()))
	ctx, cancel := context.WithCancel(t.Context())
	var supervisor sync.WaitGroup
	supervisor.Go(func() { server.Supervise(ctx) })
	defer supervisor.Wait()
	defer cancel()

	const startTime = "SELECT pg_postmaster_start_time()::text"
	before := mustQuery(t, server, startTime)
	require.NoError(t, syscall.Kill(postmasterPID(t, server), syscall.SIGKILL))
	require.Eventually(t, func() bool {
		after, err := query(ctx, server, startTime)
		return err == nil && after != before
	}, time.Minute, 50*time.Millisecond)
}

func TestOpenExplainsWhatIsWrong(t *testing.T) {
	t.Parallel()
	withFile := func(name, content string) Config {
		config := testConfig(t.TempDir())
		require.NoError(t, os.Mkdir(filepath.Join(config.DataDir, clusterDir), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(config.DataDir, clusterDir, name), []byte(content), 0o600))
		return config
	}
	for want, config := range map[string]Config{
		"SLUICE_POSTGRES_BIN":         {DataDir: t.TempDir(), BinDir: t.TempDir()},
		"made by PostgreSQL 99":       withFile(versionFile, "99\n"),
		"is not a PostgreSQL cluster": withFile("notes.txt", "mine"),
	} {
		_, err := Open(t.Context(), config)
		assert.ErrorContains(t, err, want)
	}
}

func TestClaimAdmitsOneServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first, err := Claim(t.Context(), dir)
	require.NoError(t, err)

	_, err = Claim(t.Context(), dir)
	require.ErrorIs(t, err, ErrClaimed)
	require.ErrorContains(t, err, dir)

	require.NoError(t, first.Close())
	second, err := Claim(t.Context(), dir)
	require.NoError(t, err)
	require.NoError(t, second.Close())
}

func TestTheLogQuotesNoStatementAndNoValue(t *testing.T) {
	t.Parallel()
	config := testConfig(t.TempDir())
	server := open(t, config)
	_, err := query(t.Context(), server, "SELECT 'ada@example.com'::int")
	require.ErrorContains(t, err, "ada@example.com")
	require.NoError(t, server.Close())

	log, err := os.ReadFile(filepath.Join(config.DataDir, LogFile))
	require.NoError(t, err)
	assert.Contains(t, string(log), "shut down")
	assert.NotContains(t, string(log), "ada@example.com")
}

// An argument, unlike a line that initdb's tuning adds, also reaches the clusters that exist.
func TestMacOSFlushesThroughTheDrivesCache(t *testing.T) {
	t.Parallel()
	const setting = "wal_sync_method=fsync_writethrough"
	assert.Contains(t, new(cluster).arguments("darwin"), setting)
	assert.NotContains(t, new(cluster).arguments("linux"), setting, "PostgreSQL would refuse it there")
}
