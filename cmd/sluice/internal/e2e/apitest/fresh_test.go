package apitest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

func TestAStaleWriteIsRefused(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	admin := anonymous(t, server).key(server.NewTenant(t))
	admin.must(201, "POST /api/users", credentials("ann", password))
	user := "PATCH /api/users/" + admin.must(201, "POST /api/users", credentials("bob", password)).field("id")
	alert := "PATCH /api/alerts/" + admin.must(200, "POST /api/alerts", `{"kind":"telegram","botToken":"123456:`+"abcdefghijklmnopqrstuvwxyzABCDEFGHI"+`","chatId":"1"}`).field("id")

	run(t, []scenario{
		{admin, "PATCH /api/settings", `{"minLen":30,"basedOn":{"minLen":24,"minBudget":null,"stopPhrases":[]}}`, 200, `"minLen":30`},
		{admin, "PATCH /api/settings", `{"basedOn":{"minLen":24},"minLen":40}`, 409, `"stale"`},
		{admin.asOneOperation(), "PATCH /api/settings", `{"minLen":40,"basedOn":{"minLen":24}}`, 409, `"stale"`},
		{admin, "PATCH /api/settings", `{"minLen":40,"basedOn":{"stopPhrases":["x"]}}`, 409, `"stale"`},
		{admin, "PATCH /api/settings", `{"minLen":40,"basedOn":{"minLen":30}} {`, 400, ""},
		{admin, "PATCH /api/settings", `{"rejectDays":5,"basedOn":{"rejectDays":3}}`, 200, `"minLen":30`},
		{admin, "PATCH /api/settings", `{"minLen":50}`, 200, `"minLen":50`},

		{admin, user, `{"roles":["read-only"],"basedOn":{"roles":[]}}`, 200, ""},
		{admin, user, `{"roles":["admin"],"basedOn":{"roles":[]}}`, 409, `"stale"`},
		{admin, user, `{"roles":[],"role":1,"basedOn":{"roles":["read-only"]}}`, 400, "role"},
		{admin, "GET /api/users", "", 200, `"roles":["read-only"]`},

		{admin, alert, `{"chatId":"2","basedOn":{"chatId":"1"}}`, 200, ""},
		{admin, alert, `{"chatId":"3","basedOn":{"chatId":"1"}}`, 409, `"stale"`},

		{admin, "PUT /api/llm", `{"url":"` + server.URL + `","model":"a","basedOn":{"model":""}}`, 200, ""},
		{admin, "PUT /api/llm", `{"url":"` + server.URL + `","model":"b","basedOn":{"model":""}}`, 409, `"stale"`},
		{admin, "GET /api/llm", "", 200, `"model":"a"`},
	})

	retried := admin.asOneOperation()
	for range 2 {
		retried.must(200, "PATCH /api/settings", `{"minLen":60,"basedOn":{"minLen":50}}`)
	}
}

// There are more writers than connections, so the check must not need one of the pool's.
func TestOneOfManyWritesWithOneBasisWins(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, apptest.Settings{"SLUICE_DB_POOL_SIZE": "4"})
	nodes := []*apptest.Server{server, server.StartNode(t)}
	member := anonymous(t, server).key(server.NewTenant(t))
	var (
		writers  sync.WaitGroup
		answers  [12]answer
		statuses = map[int]int{}
	)
	for i := range answers {
		writers.Go(func() {
			answers[i] = member.on(nodes[i%2]).do("PATCH /api/settings", fmt.Sprintf(`{"minLen":%d,"basedOn":{"minLen":24}}`, 100+i))
		})
	}
	writers.Wait()
	for _, got := range answers {
		if statuses[got.status]++; got.status == 200 {
			assert.Equal(t, got.text, member.must(200, "GET /api/settings").text)
		}
	}
	assert.Equal(t, map[int]int{200: 1, 409: len(answers) - 1}, statuses)
}

func TestAWriteThatCommitsDuringAnotherMakesItStale(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	admin := anonymous(t, server).key(server.NewTenant(t))
	admin.must(201, "POST /api/users", credentials("ann", password))
	bob := admin.must(201, "POST /api/users", credentials("bob", password)).field("id")
	conn, err := pgx.Connect(t.Context(), server.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), `BEGIN; UPDATE control.users SET roles = '{read-only}' WHERE login = 'bob'`)
	require.NoError(t, err)

	answered := make(chan answer)
	go func() { answered <- admin.do("PATCH /api/users/"+bob, `{"roles":["admin"],"basedOn":{"roles":[]}}`) }()
	require.Eventually(t, func() bool {
		var waits bool
		err := conn.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid)))`).Scan(&waits)
		return err == nil && waits
	}, timeout, poll)
	_, err = conn.Exec(t.Context(), "COMMIT")
	require.NoError(t, err)
	assert.Equal(t, "stale", (<-answered).field("code"))
}

func TestChangesReachTheStreamsOfEveryNode(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	other, key := server.StartNode(t), server.NewTenant(t)
	admin, stranger := anonymous(t, server).key(key), anonymous(t, server).key(server.NewTenant(t))
	all, plain, strangers := admin.on(other).watch("?all=true"), admin.watch(), stranger.watch("?all=true")
	expect := func(name string) {
		t.Helper()
		for got := all(); got.name != name; got = all() {
			require.NotZero(t, got)
		}
	}

	_, err := server.Client(key).CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("orders")})
	require.NoError(t, err)
	expect("queues_changed")
	admin.asOneOperation().must(201, "POST /api/users", credentials("ann", password))
	expect("users_changed")
	admin.must(200, "DELETE /api/llm")
	expect("models_changed")
	admin.asOneOperation().must(200, "PATCH /api/settings", `{"minLen":30}`)
	expect("settings_changed")
	assert.Equal(t, "settings_changed", plain().name)

	stranger.must(200, "PUT /api/registry/config", `{"compatibility":"NONE"}`)
	got := strangers()
	if got.name == "everything_changed" { // the node's listener may have connected late
		got = strangers()
	}
	assert.Equal(t, "schemas_changed", got.name)
}

func TestACallMeantForAnotherTenantIsRefused(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	own, other := server.NewTenant(t), server.NewTenant(t).Tenant.ID.String()
	member := anonymous(t, server).key(own)
	run(t, []scenario{
		{member.with("X-Tenant-Id", other), "PATCH /api/settings", `{"minLen":30}`, 401, "other_tenant"},
		{member.with("X-Tenant-Id", other), "GET /api/queues", "", 401, "other_tenant"},
		{member, "GET /api/leads/export.csv?tenantId=" + other, "", 401, "other_tenant"},
		{member.with("X-Tenant-Id", own.Tenant.ID.String()), "GET /api/settings", "", 200, `"minLen":24`},
	})
}
