package lifecycle

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/pgtest"
)

// followRunbook runs the first commands under one of the runbook's headings.
func followRunbook(t *testing.T, m *harness.Machine, heading string) {
	t.Helper()
	_, section, _ := strings.Cut(deployFile(t, "../operating/runbook.md"), "# "+heading+"\n")
	block := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(section)
	require.NotNil(t, block, heading)
	m.Spawn("sh", "-ec", block[1]).Succeed()
}

func TestTheRunbooksBackupIsRestored(t *testing.T) {
	t.Parallel()
	for _, from := range []string{"embedded", "external"} {
		t.Run(from, func(t *testing.T) {
			t.Parallel()
			// The embedded database has the defaults: its folder and a generated key.
			m := newMachine(t, settings{"SLUICE_DATA_DIR": "", "SLUICE_ADMIN_PASSWORD": "the password"})
			m.DataDir = filepath.Join(m.Home, ".local/share/sluice")
			if from == "external" {
				key := harness.NewMasterKey()
				m = m.With(settings{"DATABASE_URL": pgtest.NewDatabase(t), "SLUICE_MASTER_KEY": key})
				require.NoError(t, os.WriteFile(filepath.Join(m.Home, "sluice.key"), []byte(key), 0o600))
			}
			server := m.Serve()
			keys := m.Credentials()
			queue := createQueue(t, keys.Client(server.URL), "jobs")
			send(t, keys.Client(server.URL), queue, "kept")

			// Queues are made all the while, each with its entry in the audit log.
			var (
				busy sync.WaitGroup
				done atomic.Bool
			)
			busy.Go(func() {
				for n := 0; !done.Load() && n < 900; n++ {
					createQueue(t, keys.Client(server.URL), "q"+strings.Repeat("0", n%50)+strings.Repeat("1", n/50))
				}
			})
			followRunbook(t, m, "Backup")
			done.Store(true)
			busy.Wait()
			if from == "embedded" {
				followRunbook(t, m, "The master key")
			}
			server.Stop()
			info, err := os.Stat(filepath.Join(m.Home, "sluice.backup"))
			require.NoError(t, err)
			assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

			matches := "="
			if from == "external" && os.Getenv(pgtest.CitusVariable) != "" {
				matches = ">=" // a worker is read after the coordinator
			}
			for heading, url := range map[string]string{"Into a data folder": "", "Into your own PostgreSQL": pgtest.NewEmptyDatabase(t)} {
				restored := m.With(settings{"DATABASE_URL": url, "SLUICE_MASTER_KEY": "", "SLUICE_DATA_DIR": filepath.Join(m.Home, heading)})
				followRunbook(t, restored, heading)
				if url != "" {
					restored = restored.With(settings{"SLUICE_MASTER_KEY_FILE": "sluice.key"})
				}
				again := restored.Serve()
				assert.Equal(t, http.StatusOK, again.Login("admin", "the password"))
				send(t, keys.Client(again.URL), queue, "new")
				assert.ElementsMatch(t, []string{"kept", "new"}, receive(t, keys.Client(again.URL), queue))
				assert.Equal(t, "t|f", restored.Run("psql", "-Atc", `SELECT (SELECT count(*) FROM "Queues") `+matches+` (SELECT count(*) FROM audit_log WHERE action = 'queue.create'),
					has_function_privilege('pg_monitor', 'sqs_send'::regproc, 'EXECUTE')`), "it is of one moment, and keeps its grants")
				again.Stop()
			}
		})
	}
}

func TestARefusedRestoreLeavesNothing(t *testing.T) {
	t.Parallel()
	m := newExternalMachine(t, nil)
	assert.Contains(t, m.Refused("backup", "early.backup"), "sluice serve")
	assert.NoFileExists(t, filepath.Join(m.Home, "early.backup"))
	m.Run("tenant", "create", "acme")
	m.Run("psql", "-c", "CREATE TABLE public.orders (id int)")
	m.Run("backup", "good")
	whole, err := os.ReadFile(filepath.Join(m.Home, "good"))
	require.NoError(t, err)
	altered := slices.Clone(whole)
	altered[len(whole)/2] ^= 1
	for name, content := range map[string][]byte{"cut": whole[:len(whole)-100], "altered": altered, "other": []byte("some other file, long enough to have a trailer of that size")} {
		require.NoError(t, os.WriteFile(filepath.Join(m.Home, name), content, 0o600))
	}

	folder := filepath.Join(m.Home, "new")
	for _, target := range []*harness.Machine{m.With(settings{"DATABASE_URL": "", "SLUICE_DATA_DIR": folder}), m.With(settings{"DATABASE_URL": pgtest.NewEmptyDatabase(t)})} {
		for file, why := range map[string]string{"cut": "cut short", "altered": "altered", "other": "not a file that", "absent": "no such file"} {
			assert.Regexp(t, "nothing was restored.*"+why, target.Refused("restore", file))
		}
		assert.Contains(t, target.With(settings{"SLUICE_MASTER_KEY": ""}).Refused("restore", "good"), "SLUICE_MASTER_KEY")
		assert.Contains(t, target.With(settings{"SLUICE_MASTER_KEY": harness.NewMasterKey()}).Refused("restore", "good"), "does not match")
		assert.NoDirExists(t, folder)
	}
	assert.Contains(t, m.Refused("restore", "good"), "already holds")

	// pg_restore itself fails here, part of the way through.
	taken := m.With(settings{"DATABASE_URL": pgtest.NewEmptyDatabase(t)})
	taken.Run("psql", "-c", "CREATE TABLE public.orders (id int)")
	assert.Contains(t, taken.Refused("restore", "good"), `"orders" already exists`)
	taken.Run("psql", "-c", "DROP TABLE public.orders")
	taken.Run("restore", "good")
	assert.Contains(t, taken.Run("tenant", "list"), "acme")
}
