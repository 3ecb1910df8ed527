package lifecycle

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheExportOfFormat1IsImported(t *testing.T) {
	t.Parallel()
	f := readFormat(t, "1")
	// The record has its members sorted; the release wrote these two first.
	sections := maps.Clone(f.Export)
	delete(sections, "exported_at")
	delete(sections, "tenant")
	head, err := json.Marshal(object{"exported_at": f.Export["exported_at"], "tenant": f.Export["tenant"]})
	require.NoError(t, err)
	rest, err := json.Marshal(sections)
	require.NoError(t, err)

	m := newExternalMachine(t, f.settings())
	s := storedTenant{t, f, m.Serve()}
	defer s.server.Stop()
	imported := s.api("POST /admin/tenants/import", string(head[:len(head)-1])+","+string(rest[1:]))
	f.TenantID, f.AccessKey, f.Secret = imported["id"].(string), imported["access_key"].(string), imported["secret_key"].(string)
	f.PlainKey = s.api("POST /api/keys", `{}`)
	s.awaitBackfill(m)

	// Ids and hashes that are the server's, or cover the tenant's id, are new. The funnel is of the day of the export.
	for section, member := range (texts{"users": "id", "audit": "hash", "pipeline_counts": "funnel"}) {
		for _, record := range f.Export[section].([]any) {
			delete(record.(object), member)
		}
	}
	delete(f.Export, "access_keys")
	f.Export["tenant"] = object{"name": "demo", "account_id": f.AccountID, "max_queues": 1000.0}
	got := s.api("GET /admin/tenants/"+f.TenantID+"/export", "")
	got["audit"] = got["audit"].([]any)[:len(f.Export["audit"].([]any))]
	assertHolds(t, "export", f.Export, got)
	assert.Contains(t, m.Run("audit", "verify"), "intact")
	assert.Equal(t, "0|t|t", m.Run("psql", "--tenant", "demo", "-Atc",
		`SELECT count(*), (SELECT bool_and("HasPii") FROM "Schemas"), (SELECT max("Pay") > 100000 FROM "Cards") FROM "Settings" WHERE "Key" ~ 'Markers|Terms'`))

	const schema = `{"type":"object","properties":{"id":{"type":"integer"},"email":{"type":"string","pii":true}}}`
	assert.EqualValues(t, 1, s.api("POST /api/registry/subjects/people", fmt.Sprintf(`{"schemaType":"JSON","schema":%q}`, schema))["id"])
	for _, queue := range []string{"people-dlq", "inbox-dlq"} {
		assert.NotContains(t, fmt.Sprint(s.withPlainKey().api("GET /api/queues/"+queue+"/messages", "")), "@example.com", queue)
	}
	for queue, want := range (texts{"kept": "запечатано", "eu-steps.fifo": "first second", "eu-failing-dlq": "poison"}) {
		var bodies []string
		for _, message := range s.receive(queue) {
			bodies = append(bodies, *message.Body)
		}
		assert.Equal(t, want, strings.Join(bodies, " "), queue)
	}
	assert.Len(t, s.receive("fair"), 2)
}
