package apitest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

func (c client) asOneOperation() client {
	return c.with("X-Operation-Id", uuid.Must(uuid.NewV7()).String())
}

func TestARepeatedCallTakesEffectOnce(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, apptest.Settings{"SLUICE_PUMP_INTERVAL": "0", "SLUICE_OUTBOUND_ALLOW": "127.0.0.1/32"})
	nodes := []*apptest.Server{server, server.StartNode(t)}
	key := server.NewTenant(t)
	member := anonymous(t, server).key(key)
	operator(t, server).must(201, "POST "+tenantPath(key)+"/queues", `{"name":"q"}`)
	board := member.must(200, "POST /api/boards", `{"name":"Rust","rules":{"keywords":["rust"]}}`).field("id")
	var trials atomic.Int32
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		trials.Add(1)
		time.Sleep(100 * time.Millisecond) // so that the repeats come while it is under way
	}))
	defer hook.Close()
	alert := member.must(200, "POST /api/alerts", `{"kind":"webhook","url":"`+hook.URL+`"}`).field("id")

	for _, c := range []struct {
		as          client
		route, body string
	}{
		{member, "POST /api/keys", `{}`},
		{member, "POST /api/users", credentials("ann", password)},
		{member, "POST /api/boards", `{"name":"Go"}`},
		{member, "POST /api/admin/tick", ``},
		{member, "POST /api/leads/reclassify", `{}`},
		{member, "POST /api/boards/" + board + "/take", ``},
		{member, "POST /api/alerts/" + alert + "/test", ``},
		{member, "POST /api/pipeline/ingest", `{"text":"Ищем разработчика на Go"}`},
		{operator(t, server), "POST " + tenantPath(key) + "/queues/q/messages", `{"body":"x"}`},
	} {
		once := c.as.asOneOperation()
		var (
			callers  sync.WaitGroup
			answers  [12]answer
			replayed int
		)
		for i := range answers {
			callers.Go(func() { answers[i] = once.on(nodes[i%2]).do(c.route, c.body) })
		}
		callers.Wait()
		require.Less(t, answers[0].status, 300, "%s: %s", c.route, answers[0].text)
		for _, got := range answers {
			assert.Equal(t, answers[0].status, got.status, c.route)
			assert.Equal(t, answers[0].text, got.text, c.route)
			assert.Equal(t, "application/json", got.header.Get("Content-Type"), c.route)
			replayed += len(got.header.Values("X-Operation-Replayed"))
		}
		assert.Equal(t, len(answers)-1, replayed, c.route)
		assert.Equal(t, "OperationIdConflict", once.must(409, c.route, `{"body":"y","name":"other"}`).field("code"), c.route)
	}
	assert.Len(t, member.must(200, "GET /api/keys").list("items"), 2)
	assert.Len(t, member.must(200, "GET /api/pipeline/queue").list("items"), 1)
	assert.EqualValues(t, 1, trials.Load())
}

func TestAnEffectDoesNotCommitWithoutItsOperation(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	key := server.NewTenant(t)
	member := anonymous(t, server).key(key)
	once := member.asOneOperation()
	conn, err := pgx.Connect(t.Context(), server.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	alter := func(change string) {
		_, err := conn.Exec(t.Context(), "ALTER TABLE "+key.Tenant.Schema()+`."Operations" `+change)
		require.NoError(t, err)
	}

	alter(`ADD CONSTRAINT no_answers CHECK ("Sealed" = '')`)
	once.must(500, "POST /api/keys", `{"roles":[]}`)
	assert.Len(t, member.must(200, "GET /api/keys").list("items"), 1)
	alter("DROP CONSTRAINT no_answers")

	once.must(400, "POST /api/keys", `{"roles":["king"]}`)
	first := once.must(201, "POST /api/keys", `{"roles":["admin"],"name":"a"}`)
	assert.Equal(t, first.text, once.must(201, "POST /api/keys", `{ "name": "a", "roles": ["admin"] }`).text)

	var made struct{ AccessKey, SecretKey string }
	require.NoError(t, json.Unmarshal([]byte(first.text), &made))
	once.basic(made.AccessKey, made.SecretKey).must(409, "POST /api/keys", `{"roles":["admin"],"name":"a"}`) // it has fewer roles

	// Work of many transactions keeps its claim if it cannot store its answer, as when its node is killed.
	const reclassify = "POST /api/leads/reclassify"
	once = member.asOneOperation()
	once.must(400, reclassify, `{"col":"b_none"}`)
	alter(`ADD CONSTRAINT no_answers CHECK ("Lease" IS NOT NULL) NOT VALID`)
	once.must(500, reclassify)
	alter("DROP CONSTRAINT no_answers")
	once.must(409, "POST /api/keys", `{"roles":[]}`)
	_, err = conn.Exec(t.Context(), "UPDATE "+key.Tenant.Schema()+`."Operations" SET "LeasedUntil" = 'epoch' WHERE "Lease" IS NOT NULL`)
	require.NoError(t, err)
	assert.Empty(t, once.must(200, reclassify).header.Get("X-Operation-Replayed"))
	assert.Equal(t, "true", once.must(200, reclassify).header.Get("X-Operation-Replayed"))
}
