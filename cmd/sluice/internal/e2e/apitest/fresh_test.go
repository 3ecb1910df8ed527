package apitest

import (
	"fmt"
	"strings"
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
	server := apptest.Start(t, pumpOff)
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
		{admin, "DELETE /api/llm", `{"basedOn":{"model":"b"}}`, 409, `"stale"`},
		{admin, "GET /api/llm", "", 200, `"model":"a"`},
	})

	admin.must(200, "POST /api/pipeline/ingest", `{"text":"`+vacancyNumber(1)+`, полная занятость"}`)
	admin.must(200, "DELETE /api/llm", `{"basedOn":{"model":"a"}}`)
	admin.must(200, "POST /api/admin/tick")
	board := admin.must(200, "POST /api/boards", `{"name":"Go"}`).field("id")
	admin.must(200, alert, `{"col":"`+board+`"}`)
	for _, c := range []struct {
		path, stale, fresh string
		status             int
	}{
		{"/api/leads/" + admin.must(200, "GET /api/leads").list("items")[0]["id"].(string), `{"col":"trash"}`, `{"col":"inbox"}`, 200},
		{strings.TrimPrefix(user, "PATCH "), `{"roles":[]}`, `{"roles":["read-only"]}`, 204},
		{"/api/keys/" + admin.must(201, "POST /api/keys").field("accessKey"), `{"createdAt":1}`, `{"lastUsedAt":null}`, 204},
		{"/api/alerts/" + admin.must(200, "POST /api/alerts", `{"kind":"webhook","url":"`+server.URL+`"}`).field("id"), `{"col":"b_1"}`, `{"col":"inbox"}`, 200},
		{"/api/boards/" + board, `{"name":"Go","alerts":0}`, `{"name":"Go","alerts":1}`, 200},
	} {
		run(t, []scenario{
			{admin, "DELETE " + c.path, `{"basedOn":` + c.stale + `}`, 409, `"stale"`},
			{admin, "DELETE " + c.path, `{"basedOn":` + c.fresh + `}`, c.status, ""},
			{admin, "DELETE " + c.path, `{"basedOn":` + c.fresh + `}`, 404, ""},
		})
	}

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

func TestQueuesTopicsAndSchemasRefuseStaleWrites(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	key := server.NewTenant(t)
	c := anonymous(t, server).key(key)
	arn := c.must(201, "POST /api/queues", `{"name":"q","basedOn":null}`).field("arn")
	c.must(201, "POST /api/topics", `{"name":"t","basedOn":null}`)
	subscribe := `{"queueArn":"` + arn + `","basedOn":null}`
	subscription := "PATCH /api/topics/t/subscriptions/" + c.must(201, "POST /api/topics/t/subscriptions", subscribe).field("id")
	_, err := server.Client(key).SetQueueAttributes(t.Context(), &sqs.SetQueueAttributesInput{
		QueueUrl: new(c.must(200, "GET /api/queues/q").field("url")), Attributes: map[string]string{"VisibilityTimeout": "60"},
	})
	require.NoError(t, err)
	const register = "POST /api/registry/subjects/s/versions"

	run(t, []scenario{
		{c, "POST /api/queues", `{"name":"q"}`, 201, ""},
		{c, "POST /api/queues", `{"name":"q","basedOn":null}`, 409, `"exists"`},
		{c, "POST /api/queues", `{"name":"q","attributes":{"DelaySeconds":"9"},"basedOn":null}`, 409, `"exists"`},
		{c, "POST /api/queues", `{"name":"q","region":"eu-west-1","basedOn":null}`, 201, ""},
		{c, "DELETE /api/queues/q?region=eu-west-1", `{"basedOn":{"attributes":{"CreatedTimestamp":"1"}}}`, 409, `"stale"`},
		{c, "DELETE /api/queues/q?region=eu-west-1", "", 200, ""},
		{c, "PATCH /api/queues/q", `{"attributes":{"VisibilityTimeout":"5"},"basedOn":{"attributes":{"VisibilityTimeout":"30"}}}`, 409, `"stale"`},
		{c, "PATCH /api/queues/q", `{"attributes":{"DelaySeconds":"5"},"basedOn":{"attributes":{"DelaySeconds":"0"}}}`, 200, `"VisibilityTimeout":"60"`},
		{c, "POST /api/queues/q/tags", `{"tags":{"team":"a"},"basedOn":{"tags":{"team":null}}}`, 200, ""},
		{c, "POST /api/queues/q/tags", `{"tags":{"team":"b"},"basedOn":{"tags":{"team":null}}}`, 409, `"stale"`},
		{c, "DELETE /api/queues/q/tags/team", `{"basedOn":{"tags":{"team":"b"}}}`, 409, `"stale"`},
		{c, "GET /api/queues/q", "", 200, `"team":"a"`},

		{c, "POST /api/topics", `{"name":"t","basedOn":null}`, 409, `"exists"`},
		{c, "POST /api/topics/t/subscriptions", subscribe, 409, `"exists"`},
		{c, subscription, `{"attributes":{"RawMessageDelivery":"true"},"basedOn":{"attributes":{"RawMessageDelivery":"false"}}}`, 200, ""},
		{c, subscription, `{"attributes":{"RawMessageDelivery":"false"},"basedOn":{"attributes":{"RawMessageDelivery":"false"}}}`, 409, `"stale"`},
		{c, "DELETE /api/topics/t", `{"basedOn":{"subscriptions":0}}`, 409, `"stale"`},

		{c, register, `{"schema":"\"int\"","basedOn":null}`, 200, ""},
		{c, register, `{"schema":"\"long\"","basedOn":null}`, 409, `"exists"`},
		{c, register, `{"schema":"\"long\"","basedOn":{"versions":[{"version":1}]}}`, 200, `"version":2`},
		{c, "DELETE /api/registry/subjects/s", `{"basedOn":{"versions":[{"version":1}]}}`, 409, `"stale"`},
		{c, "PUT /api/registry/config/s", `{"compatibility":"NONE","basedOn":{"mode":"FULL"}}`, 409, `"stale"`},
		{c, "GET /api/registry/subjects/s/versions", "", 200, "[1,2]"},
	})
}

func TestASendSaysThatItWasADuplicate(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	c := anonymous(t, server).key(server.NewTenant(t))
	c.must(201, "POST /api/queues", `{"name":"q.fifo","attributes":{"FifoQueue":"true"}}`)
	const send, message = "POST /api/queues/q.fifo/messages", `{"body":"x","groupId":"g","deduplicationId":"d"}`
	retried := c.asOneOperation()
	run(t, []scenario{
		{retried, send, message, 200, `"duplicate":false`},
		{retried, send, message, 200, `"duplicate":false`},
		{c, send, message, 200, `"duplicate":true`},
	})
}

func TestADryRunCountsWhatShorterRetentionTakes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(job(1), job(50), "да")
	d.move(d.cards("")[0], "taken")
	d.psql(`UPDATE "Cards" SET "ReceivedAt" = now() - interval '5 days'`)
	d.psql(`UPDATE "RejectedItems" SET "RejectedAt" = now() - interval '2 days'`)
	try := func(changes string) fields { return d.call("POST /api/settings/dry-run", changes).object() }

	assert.Subset(t, try(`{"archiveAfterDays":6}`), fields{"archives": 0.0, "purgesRejects": 0.0})
	assert.Subset(t, try(`{"archiveAfterDays":4,"autoArchive":false}`), fields{"archives": 0.0})
	const shorter = `{"archiveAfterDays":4,"rejectDays":1}`
	assert.Subset(t, try(shorter), fields{"archives": 1.0, "purgesRejects": 1.0})
	d.call("PATCH /api/settings", shorter)
	d.drain()
	assert.Len(t, d.cards("col=archive"), 1)
	assert.Empty(t, d.rejects(""))
}
