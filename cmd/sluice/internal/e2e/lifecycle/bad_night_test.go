package lifecycle

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/embedded"
	"sluice/modules/platform/postgres/pgtest"
)

func awaitReadiness(t *testing.T, server *harness.Server, status string) {
	t.Helper()
	harness.Await(t, "/ready says "+status, func() bool {
		_, body, _ := harness.Do(harness.Client, harness.NewRequest(t.Context(), http.MethodGet, server.URL+"/ready", nil))
		return strings.Contains(string(body), `"`+status+`"`)
	})
}

func TestADatabaseThatOnlyReadsIsNotReady(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	parsed, err := pgx.ParseConfig(url)
	require.NoError(t, err)
	server := newMachine(t, settings{"DATABASE_URL": url, "SLUICE_MASTER_KEY": harness.NewMasterKey()}).Serve()
	for _, step := range [][2]string{{"on", "database read-only"}, {"off", "ok"}} {
		pgtest.Superuser(t, "ALTER DATABASE "+parsed.Database+" SET default_transaction_read_only = "+step[0])
		pgtest.Superuser(t, "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = $1", parsed.Database)
		awaitReadiness(t, server, step[1])
	}
	server.Stop()
}

// A margin larger than any disk stands in for a full one. The fault suite fills a real one.
func TestAFullDiskRefusesOnlyNewData(t *testing.T) {
	t.Parallel()
	m := newMachine(t, nil)
	server := m.Serve()
	keys := m.Credentials()
	queue := createQueue(t, keys.Client(server.URL), "jobs")
	m.Run("psql", "-c", `UPDATE "Queues" SET "Attributes" = "Attributes" || '{"SqsManagedSseEnabled":"false"}'`)
	send(t, keys.Client(server.URL), queue, "before")
	server.Stop()
	require.NoError(t, os.WriteFile(filepath.Join(m.Home, "posts.csv"), []byte("text\n"+storedPost), 0o600))

	full := m.With(settings{"SLUICE_DISK_MARGIN_MB": "1000000000"})
	server = full.Serve()
	awaitReadiness(t, server, "disk full")
	client := keys.Client(server.URL)
	_, err := client.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: queue, MessageBody: new("during")})
	assert.Equal(t, http.StatusServiceUnavailable, statusOf(err))
	assert.ErrorContains(t, err, "disk is full")
	assert.Contains(t, full.Refused("import", "posts.csv"), "disk is full")
	sendInSQL := func() string {
		return m.Try("psql", "-c", `BEGIN; SELECT sqs_send('jobs', 'm'); ROLLBACK`).Stderr.String()
	}
	harness.Await(t, "sqs_send is refused", func() bool { return strings.Contains(sendInSQL(), "disk is full") })
	assert.Equal(t, []string{"before"}, receive(t, client, queue))
	_, err = client.PurgeQueue(t.Context(), &sqs.PurgeQueueInput{QueueUrl: queue})
	require.NoError(t, err)
	server.Stop()

	server = m.Serve()
	awaitReadiness(t, server, "ok")
	harness.Await(t, "sqs_send works", func() bool { return sendInSQL() == "" })
	server.Stop()
}

func TestErasingTenantsDuringADump(t *testing.T) {
	t.Parallel()
	url := pgtest.NewEmptyDatabase(t)
	m := newExternalMachine(t, settings{"DATABASE_URL": url, "SLUICE_ADMIN_TOKEN": operatorToken, "SLUICE_DB_POOL_SIZE": "6"})
	server := m.Serve()
	client := m.Credentials().Client(server.URL)
	queue := createQueue(t, client, "jobs")
	tenants := make([]harness.Tenant, 8)
	for i := range tenants {
		tenants[i] = server.NewTenant()
	}

	// pg_dump has all its locks by its first byte, and keeps them while nobody reads on.
	dump := m.Command("sh", "-c", `exec pg_dump "$DATABASE_URL"`)
	output, err := dump.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, dump.Start())
	defer output.Close()
	_, err = output.Read(make([]byte, 1))
	require.NoError(t, err)

	var erasing sync.WaitGroup
	for _, tenant := range tenants {
		erasing.Go(func() {
			request := harness.NewRequest(t.Context(), http.MethodDelete, server.URL+"/admin/tenants/"+tenant.ID, nil)
			request.Header.Set("Authorization", "Bearer "+operatorToken)
			assert.ErrorContains(t, harness.Call(request, nil), "The tenant is deleted, but a backup")
		})
	}
	erased := make(chan struct{})
	go func() { erasing.Wait(); close(erased) }()
	for done := false; !done; {
		send(t, client, queue, "meanwhile")
		require.Equal(t, http.StatusOK, server.Status("/ready"))
		require.Equal(t, "t", m.Run("psql", "-Atc", `SELECT count(*) <= 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`))
		select {
		case <-erased:
			done = true
		default:
		}
	}

	_, err = io.Copy(io.Discard, output)
	require.NoError(t, err)
	require.NoError(t, dump.Wait())
	harness.Await(t, "the schemas are dropped", func() bool {
		return m.Run("psql", "-Atc", `SELECT count(*) FROM pg_namespace WHERE nspname ~ '^tenant_'`) == "1"
	})
	server.Stop()
}

func TestAReplacedPostgresIsRestarted(t *testing.T) {
	t.Parallel()
	psql, err := embedded.FindPsql(t.Context(), os.Getenv("SLUICE_POSTGRES_BIN"))
	require.NoError(t, err)
	bin, err := os.MkdirTemp("/tmp", "sluice-bin-") // PostgreSQL's user must reach it
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(bin) })
	require.NoError(t, os.Chmod(bin, 0o755))
	install := func() {
		for _, name := range []string{"initdb", "postgres"} {
			script := fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"\n", filepath.Join(filepath.Dir(psql), name))
			sh(t, bin, fmt.Sprintf("printf %%s '%s' > new && chmod 755 new && mv new %s", script, name))
		}
	}
	install()
	m := newMachine(t, settings{"SLUICE_POSTGRES_BIN": bin})
	server := m.Serve()
	client := m.Credentials().Client(server.URL)
	queue, first := createQueue(t, client, "jobs"), m.Postmaster()
	send(t, client, queue, "before")

	require.NoError(t, os.Remove(filepath.Join(bin, "postgres")))
	awaitReadiness(t, server, "database programs replaced")
	assert.Equal(t, first, m.Postmaster(), "it runs for as long as nothing can take its place")
	install()
	awaitReadiness(t, server, "ok")
	assert.NotEqual(t, first, m.Postmaster())
	harness.Await(t, "the message is there", func() bool {
		got, err := client.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: queue})
		return err == nil && len(got.Messages) == 1
	})
	server.Stop()
	assert.Contains(t, m.Run("migrate", "postgres"), "no newer version")
}
