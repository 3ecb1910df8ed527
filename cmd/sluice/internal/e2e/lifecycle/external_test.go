package lifecycle

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/cmd/sluice/internal/bintest"
	"sluice/modules/platform/postgres/pgtest"
)

func TestOwnDatabaseWithAGeneratedKey(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	bintest.NewMachine(t, settings{"DATABASE_URL": url}).Run("migrate", "up") // as a deployment job would, without the key

	m := bintest.NewMachine(t, settings{"DATABASE_URL": url, "SLUICE_ADMIN_PASSWORD": "chosen by the operator"})
	keyFile := filepath.Join(m.DataDir, "master.key")
	server := m.Serve()
	assert.Contains(t, server.Stderr.String(), "back up "+keyFile)
	assert.NotContains(t, server.Stdout.String(), "chosen by the operator")
	assert.Equal(t, http.StatusOK, server.Login("admin", "chosen by the operator"))
	assert.Equal(t, "off", m.Run("psql", "-Atc", "SHOW is_superuser"))
	assert.NoDirExists(t, filepath.Join(m.DataDir, "postgres"))

	keys := m.Credentials()
	queue := createQueue(t, keys.Client(keys.Endpoint), "jobs")
	send(t, keys.Client(keys.Endpoint), queue, "sealed")
	assert.Contains(t, m.With(settings{"SLUICE_ADDR": strings.TrimPrefix(server.URL, "http://")}).Refused("serve"), "SLUICE_ADDR")
	server.Stop()

	other := bintest.NewMachine(t, settings{"DATABASE_URL": url})
	assert.Contains(t, other.Refused("serve"), "master key does not match")

	restored := other.With(settings{"SLUICE_MASTER_KEY_FILE": keyFile}).Serve()
	assert.NotContains(t, restored.Stderr.String(), "back up")
	assert.Equal(t, []string{"sealed"}, receive(t, keys.Client(restored.URL), queue))
	restored.Stop()
}

func TestUnfitDatabaseStopsTheStart(t *testing.T) {
	t.Parallel()
	for _, options := range []string{"ENCODING 'LATIN1' LOCALE 'C'", "ENCODING 'SQL_ASCII' LOCALE 'C'", "ENCODING 'UTF8' LOCALE 'C'"} {
		m := bintest.NewMachine(t, settings{"DATABASE_URL": pgtest.NewDatabaseWith(t, "TEMPLATE template0 "+options)})
		assert.Regexp(t, "DATABASE_URL.*UTF-8.*CREATE DATABASE", m.Refused("serve"), options)
	}
	absent := bintest.NewMachine(t, settings{"DATABASE_URL": "postgres://app:hunter2@/sluice?host=" + t.TempDir()}).Refused("serve")
	assert.Contains(t, absent, "DATABASE_URL")
	assert.NotContains(t, absent, "hunter2")
}

func TestNodesRaceToAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	m := bintest.NewMachine(t, settings{"DATABASE_URL": pgtest.NewDatabase(t), "SLUICE_MASTER_KEY": apptest.NewMasterKey(), "SLUICE_DEMO": "1"})
	starting := []*bintest.Process{m.Start("serve"), m.Start("serve"), m.Start("serve")}
	assert.Zero(t, m.Start("migrate", "up").Wait())

	var (
		nodes        []*bintest.Server
		printed, log string
	)
	for _, process := range starting {
		nodes = append(nodes, process.AwaitReady())
		printed, log = printed+process.Stdout.String(), log+process.Stderr.String()
	}
	assert.Equal(t, 1, strings.Count(printed, "Password:"))
	assert.Equal(t, 1, strings.Count(log, `"secret_key"`), "the demo's credentials are logged once")
	assert.Equal(t, "default\ndemo", m.Run("psql", "-Atc", "SELECT name FROM tenants ORDER BY name"))

	demo := bintest.Credentials{AccessKey: find(t, `"access_key":"(.*?)"`, log), Secret: find(t, `"secret_key":"(.*?)"`, log)}
	for _, node := range nodes {
		listed, err := demo.Client(node.URL).ListQueues(t.Context(), &sqs.ListQueuesInput{})
		require.NoError(t, err)
		require.NotEmpty(t, listed.QueueUrls)
	}
	assert.NotEmpty(t, receive(t, demo.Client(nodes[0].URL), new("orders")))
	for _, node := range nodes {
		node.Stop()
	}
}

func TestNodesRaceToMigrateTenants(t *testing.T) {
	t.Parallel()
	m := bintest.NewMachine(t, settings{"DATABASE_URL": pgtest.NewDatabase(t), "SLUICE_MASTER_KEY": apptest.NewMasterKey()})
	m.Run("migrate", "up")
	tenants := []string{"a", "b", "c"}
	for _, name := range tenants {
		m.Run("tenant", "create", name)
	}
	// Every tenant goes back to before its first migration.
	m.Run("psql", "--tenant", "a", "-c", `DO $$ DECLARE name text; BEGIN
		FOR name IN SELECT nspname FROM pg_namespace WHERE nspname LIKE 'tenant\_%' LOOP
			EXECUTE format('DROP SCHEMA %1$I CASCADE; CREATE SCHEMA %1$I', name);
		END LOOP;
		UPDATE control.tenants SET schema_version = 0;
	END $$`)

	first, second := m.Start("serve"), m.Start("serve")
	assert.Zero(t, m.Start("migrate", "up").Wait())
	nodes := []*bintest.Server{first.AwaitReady(), second.AwaitReady()}
	assert.NotContains(t, m.Run("migrate", "status"), "pending")
	for _, name := range tenants {
		keys := m.Credentials("--tenant", name)
		queue := createQueue(t, keys.Client(nodes[0].URL), "jobs")
		send(t, keys.Client(nodes[0].URL), queue, name)
		assert.Equal(t, []string{name}, receive(t, keys.Client(nodes[1].URL), queue))
	}
	for _, node := range nodes {
		node.Stop()
	}
}
