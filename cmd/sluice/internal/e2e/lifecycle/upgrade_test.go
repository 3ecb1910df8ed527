package lifecycle

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/cmd/sluice/internal/bintest"
	"sluice/modules/platform/postgres/pgtest"
)

var recordFormat = flag.String("record-format", "", "first dump a demo database into testdata/formats under this `name`")

// storedFormat describes the dump beside it. Its secrets open that dump only.
type storedFormat struct {
	DumpedAt                    time.Time
	MasterKey, Password         string
	TenantID, AccessKey, Secret string
	Export                      any
}

const formatsDir, operatorToken = "testdata/formats", "the-operators-token-in-these-tests"

// Messages, rejects and cards expire, so a dump is moved to the present. The audit log's times are hashed, and stay.
const moveToPresent = `DO $$ DECLARE c record; BEGIN
	FOR c IN SELECT table_schema s, table_name t, column_name n FROM information_schema.columns
		WHERE data_type = 'timestamp with time zone' AND table_schema ~ '^(control|tenant_)' AND table_name <> 'audit_log'
	LOOP EXECUTE format('UPDATE %%I.%%I SET %%3$I = %%3$I + interval ''%d hours''', c.s, c.t, c.n); END LOOP;
END $$`

// changesWithTime matches the members that say when, or how far along, and not what was stored.
var changesWithTime = regexp.MustCompile(`(At|_at|Timestamp)$|^(at|hour|schema_version|polling)$`)

func TestEveryStoredFormatOpensWhole(t *testing.T) {
	t.Parallel()
	if *recordFormat != "" {
		record(t, filepath.Join(formatsDir, *recordFormat))
	}
	dumps, err := filepath.Glob(filepath.Join(formatsDir, "*.sql.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, dumps)
	for _, dump := range dumps {
		described, err := os.ReadFile(strings.TrimSuffix(dump, ".sql.gz") + ".json")
		require.NoError(t, err)
		var format storedFormat
		require.NoError(t, json.Unmarshal(described, &format))

		m := formatMachine(t, format)
		shell(t, m, `gunzip -c "$1" | psql -Xq -v ON_ERROR_STOP=1 "$DATABASE_URL"`, dump)
		m.Run("psql", "-c", fmt.Sprintf(moveToPresent, int(time.Since(format.DumpedAt).Hours())))
		server := m.Serve()

		assertHolds(t, dump, format.Export, exportOf(t, server, format.TenantID))
		assert.Equal(t, http.StatusOK, server.Login("admin", format.Password))
		assert.Contains(t, m.Run("audit", "verify"), "intact")
		client := apptest.NewClient(server.URL, format.AccessKey, format.Secret)
		queue, err := client.GetQueueUrl(t.Context(), &sqs.GetQueueUrlInput{QueueName: new("kept")})
		require.NoError(t, err)
		assert.Equal(t, []string{"запечатано"}, receive(t, client, queue.QueueUrl))
		server.Stop()
	}
}

func record(t *testing.T, path string) {
	t.Helper()
	format := storedFormat{MasterKey: apptest.NewMasterKey(), Password: "a password for this dump"}
	m := formatMachine(t, format)
	server := m.Serve("--demo")
	keys := m.Credentials("--tenant", "demo")
	send(t, keys.Client(server.URL), createQueue(t, keys.Client(server.URL), "kept"), "запечатано")
	server.Stop() // writes the usage

	format.AccessKey, format.Secret = keys.AccessKey, keys.Secret
	format.TenantID = m.Run("psql", "-Atc", "SELECT id FROM control.tenants WHERE name = 'demo'")
	server = m.Serve()
	format.Export, format.DumpedAt = exportOf(t, server, format.TenantID), time.Now().UTC()
	server.Stop()

	require.NoError(t, os.MkdirAll(formatsDir, 0o750))
	shell(t, m, `pg_dump --no-owner "$DATABASE_URL" | grep -v '^\\\(un\)\?restrict' | gzip -9n > "$1"`, path+".sql.gz")
	described, err := json.Marshal(format)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path+".json", append(described, '\n'), 0o600))
}

func formatMachine(t *testing.T, format storedFormat) *bintest.Machine {
	t.Helper()
	return bintest.NewMachine(t, settings{
		"DATABASE_URL": pgtest.NewDatabase(t), "SLUICE_MASTER_KEY": format.MasterKey, "SLUICE_ADMIN_PASSWORD": format.Password,
		"SLUICE_ADMIN_TOKEN": operatorToken, "SLUICE_PUMP_INTERVAL": "0",
	})
}

func shell(t *testing.T, m *bintest.Machine, script, path string) {
	t.Helper()
	absolute, err := filepath.Abs(path)
	require.NoError(t, err)
	require.Zero(t, m.Spawn("sh", "-ec", script, "sh", absolute).Wait())
}

func exportOf(t *testing.T, server *bintest.Server, tenantID string) (export any) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/admin/tenants/"+tenantID+"/export", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+operatorToken)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(&export))
	return export
}

// assertHolds lets got have members that were added since.
func assertHolds(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for name, member := range want {
			if !changesWithTime.MatchString(name) {
				assertHolds(t, path+"."+name, member, members[name])
			}
		}
	case []any:
		items, _ := got.([]any)
		if assert.Len(t, items, len(want), path) {
			for i := range want {
				assertHolds(t, fmt.Sprintf("%s[%d]", path, i), want[i], items[i])
			}
		}
	default:
		assert.Equal(t, want, got, path)
	}
}
