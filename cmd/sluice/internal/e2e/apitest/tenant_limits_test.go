package apitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/leads/sources/sourcetest"
)

// govern changes the desk's tenant as the operator.
func (d desk) govern(change string) answer {
	d.t.Helper()
	return operator(d.t, d.server).must(200, "PATCH "+tenantPath(d.owner), change)
}

func (d desk) stats() fields {
	d.t.Helper()
	return operator(d.t, d.server).must(200, "GET "+tenantPath(d.owner)+"/stats").object()
}

func TestTheOperatorChangesLimits(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	op, change := operator(t, d.server), "PATCH "+tenantPath(d.owner)
	run(t, []scenario{
		{op, change, `{"max_queues":1,"max_bytes":5000000000}`, 200, `"max_queues":1,"max_bytes":5000000000,"max_rate":0,"suspended":false`},
		{op, change, `{"max_bytes":5000000000}`, 200, `"max_queues":1`},
		{op, change, `{"suspended":true,"max_rate":-1}`, 400, "max_rate"},
		{op, change, `{"max_bytes":-1}`, 400, "max_bytes"},
		{op, change, `{"max_queues":4294967297}`, 400, "max_queues"},
		{op, change, `{"suspend":true}`, 400, "suspend"},
		{op, change, `{"suspended":"yes"}`, 400, "suspended"},
		{op, "PATCH /admin/tenants/00000000-0000-0000-0000-000000000001", `{}`, 404, "tenant"},
		{d.client, "POST /api/queues", `{"name":"a"}`, 201, ""},
		{d.client, "POST /api/queues", `{"name":"b"}`, 403, "OverLimit"},
		{op, change, `{"max_queues":0}`, 200, `"max_queues":0`},
		{d.client, "POST /api/queues", `{"name":"b"}`, 201, ""},
		{op, "POST /admin/tenants", `{"name":"small","max_bytes":10,"max_rate":20}`, 201, `"max_bytes":10,"max_rate":20`},
	})
	assert.Len(t, d.call("GET /api/audit?action=tenant.set_limits").list("items"), 2)

	d.enqueue("a", "one", "two")
	d.eventually("the rate shows", func() bool { return d.stats()["rate"].(float64) > 0 })
	d.govern(`{"max_rate":1}`)
	var refused answer
	d.eventually("a call is throttled", func() bool { refused = d.english().do("GET /api/boards"); return refused.status == 429 })
	assert.Equal(t, "1", refused.header.Get("Retry-After"))
	assert.Contains(t, refused.text, "max_rate")
	op.must(200, "GET "+tenantPath(d.owner)+"/queues")
}

func TestPostsCountTowardsStorageOnEveryWayIn(t *testing.T) {
	t.Parallel()
	d := newDesk(t, loopbackHooks).english()
	d.newQueue("posts", `"SqsManagedSseEnabled":"false"`, "")
	d.enqueue("posts", job(9))
	card := d.card(job(1))
	d.reject("коротко")
	d.ingest(job(2))
	assert.EqualValues(t, len(job(9)+job(1)+"коротко"+job(2)), d.stats()["stored_bytes"])

	d.govern(fmt.Sprintf(`{"max_bytes":%d}`, len(job(9)+job(1)+job(2))))
	run(t, []scenario{
		{d.client, "POST /api/pipeline/ingest", `{"text":"more"}`, 403, "OverLimit"},
		{d.client, importRoute, "text\nmore", 403, "max_bytes"},
		{d.client, "POST /api/queues/posts/messages", `{"body":"more"}`, 403, "OverLimit"},
		{operator(t, d.server), "POST " + tenantPath(d.owner) + "/queues/posts/messages", `{"body":"more"}`, 403, "OverLimit"},
	})
	d.call("POST /api/sources", fields{"text": sourcetest.NewFeed(t, sourcetest.RSS(job(3))).URL})
	d.call("POST /api/queues/posts/tags", `{"tags":{"sluice:pipeline":"in"}}`)
	d.eventually("both sources say why they wait", func() bool { return strings.Count(d.call("GET /api/sources").text, `"code":"OverLimit"`) == 2 })
	assert.Equal(t, "1", d.psql(`SELECT count(*) FROM "QueueItems"`))

	d.call("DELETE " + cardPath(card))
	d.govern(`{"max_bytes":0}`)
	for _, source := range d.call("GET /api/sources").list("items") {
		d.call("POST /api/sources/" + source["id"].(string) + "/poll")
	}
	d.eventually("neither has lost its post", func() bool { return d.psql(`SELECT count(*) FROM "QueueItems"`) == "3" })
}

func TestASuspendedTenantRests(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, loopbackHooks, apptest.Settings{"SLUICE_PUMP_INTERVAL": "100ms"})
	d, neighbour, hook, op := deskOn(t, server).english(), deskOn(t, server), newHookMock(t, nil), operator(t, server)
	d.must(201, "POST /api/users", credentials("ann", password))
	ann := anonymous(t, server).login("ann", password)
	d.newQueue("jobs", `"SqsManagedSseEnabled":"false"`, pushTo(hook))
	d.enqueue("jobs", "before")
	hook.await(t, 1)
	d.awaitQueue("jobs", emptyQueue)
	d.reject("коротко")

	assert.Equal(t, true, d.govern(`{"suspended":true}`).object()["suspended"])
	run(t, []scenario{
		{d.client, "GET /api/boards", "", 403, "suspended"},
		{ann, "GET /api/auth/me", "", 403, "tenant_suspended"},
		{anonymous(t, server), "POST /api/auth/login", credentials("ann", password), 403, "tenant_suspended"},
		{anonymous(t, server), "POST /api/auth/login", credentials("ann", "a wrong password"), 401, "invalid_credentials"},
		{op, "POST " + tenantPath(d.owner) + "/queues/jobs/messages", `{"body":"m"}`, 403, "suspended"},
		{op, "GET " + tenantPath(d.owner) + "/export", "", 200, `"complete":true`},
	})
	d.eventually("the push has stopped", func() bool { return d.psql(`SELECT count(*) FROM "Pushes" WHERE "LeasedUntil" > now()`) == "0" })

	// Forty days pass, with work waiting.
	d.psql(`INSERT INTO "Messages" ("QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "Body")
			SELECT "Id", now() - interval '40 days', now() - interval '40 days', gen_random_uuid(), false, 'waited' FROM "Queues";
		INSERT INTO "QueueItems" ("Id", "DialogId", "Text") VALUES ('p_1', 'd', 'тоже коротко');
		UPDATE "RejectedItems" SET "RejectedAt" = now() - interval '40 days';
		UPDATE control.tenants SET suspended_at = suspended_at - interval '40 days';
		INSERT INTO control.new_hints (tenant_id, kind, due_at)
		SELECT right(current_schema(), 32)::uuid, unnest('{queue_push,queue_reclaim,pipeline_pump,pipeline_storage}'::text[]), now()`)
	for range 2 {
		neighbour.ingest("коротко")
		neighbour.eventually("the neighbour's jobs run", func() bool { return neighbour.psql(`SELECT count(*) FROM "QueueItems"`) == "0" })
	}
	const counts = `SELECT (SELECT count(*) FROM "Messages"), (SELECT count(*) FROM "QueueItems"), (SELECT count(*) FROM "RejectedItems")`
	assert.Equal(t, "1|1|1", d.psql(counts))
	assert.Contains(t, op.must(200, "GET "+tenantPath(d.owner)+"/export").text, `"body":"waited"`)

	d.govern(`{"suspended":false}`)
	assert.Equal(t, "waited", string(hook.await(t, 2)[1].body))
	d.eventually("its jobs go on", func() bool { return d.psql(counts) == "0|0|2" })
	d.call("POST /api/admin/tick")
	assert.Equal(t, "0|0|2", d.psql(counts), "the old reject has its time back")
	ann.must(200, "GET /api/auth/me")
	assert.Subset(t, auditTrail(op, "/admin/audit"), []string{"operator tenant.suspend " + d.owner.Tenant.ID.String(), "operator tenant.resume " + d.owner.Tenant.ID.String()})
}

// withoutChecksums makes an export that may be edited.
func withoutChecksums(export string) string {
	return regexp.MustCompile(`,"checksums":\{[^}]*}`).ReplaceAllString(export, "")
}

func TestWhatWaitsOutlastsASuspensionAndAnImport(t *testing.T) {
	t.Parallel()
	d := newDesk(t, loopbackHooks)
	op := operator(t, d.server)
	d.webhook(newHookMock(t, func(hookCall) int { return 503 }))
	d.card(job(1))
	d.awaitAlert("lastError", isNotEmpty)
	d.ingest(job(2))
	d.ingest(job(3), fields{"msgAt": time.Now().AddDate(0, 0, -20).UnixMilli()})
	d.govern(`{"suspended":true}`)
	d.psql(`UPDATE "QueueItems" SET "MsgAt" = (SELECT "MsgAt" - interval '40 days'); UPDATE "Alerts" SET "Failures" = 0, "LastError" = '', "LastErrorEn" = '';
		UPDATE "AlertDeliveries" SET "CreatedAt" = (SELECT "CreatedAt" - interval '40 days'); DELETE FROM "AlertPaces";
		UPDATE control.tenants SET suspended_at = suspended_at - interval '40 days'`)
	export := d.export().text
	check := func(d desk) {
		d.drain()
		assert.ElementsMatch(t, []any{job(1), job(2)}, pluck(d.cards(""), "sourceMsg"))
		assert.Equal(t, []any{"stale"}, pluck(d.rejects(""), "stage"), "the post that was too old already")
		assert.Subset(t, d.awaitAlert("lastError", isNotEmpty), fields{"dropped": 0.0})
	}
	d.govern(`{"suspended":false}`)
	check(d)

	// One changed letter is found, while other spacing and escapes are no change.
	op.must(204, "DELETE "+tenantPath(d.owner))
	assert.Contains(t, op.must(400, importTenant, strings.Replace(export, "инженер", "инжинер", 1)).text, `\"tables\" does not match its checksum`)
	var respelled bytes.Buffer
	require.NoError(t, json.Indent(&respelled, []byte(strings.ReplaceAll(export, "и", `\u0438`)), "", " "))
	check(adopt(t, d.server, op.must(201, importTenant, respelled.String())))
}

func TestMeasuringManyTenantsLeavesThePoolToOthers(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	conn := sure(pgx.Connect(t.Context(), d.server.DatabaseURL))
	defer conn.Close(t.Context())
	sure(conn.Exec(t.Context(), `BEGIN; LOCK `+d.owner.Tenant.Schema()+`."RejectedItems"`)) // as slow as a large tenant
	var asking sync.WaitGroup
	for range 6 {
		asking.Go(func() { operator(t, d.server).do("GET " + tenantPath(d.owner) + "/stats") })
	}
	const waiting = `SELECT count(*) %s FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ 'StorageMeasure'`
	d.eventually("they are measured", func() bool { return d.psql(fmt.Sprintf(waiting, ">= 2")) == "t" })
	time.Sleep(100 * time.Millisecond)
	assert.Equal(t, "t", d.psql(fmt.Sprintf(waiting, "<= 2")))
	sure(conn.Exec(t.Context(), "COMMIT"))
	asking.Wait()
}

func TestPushesKeepToTheRate(t *testing.T) {
	t.Parallel()
	d, hook := newDesk(t, loopbackHooks), newHookMock(t, nil)
	d.newQueue("jobs", "", "")
	d.enqueue("jobs", strings.Fields("1 2 3 4 5 6 7 8 9 10")...)
	d.govern(`{"max_rate":2}`)
	began := time.Now()
	d.call("POST /api/queues/jobs/tags", `{"tags":{`+pushTo(hook)+`}}`)
	hook.await(t, 10)
	assert.Greater(t, time.Since(began), 2500*time.Millisecond, "two at once, two in the bucket, and then two a second")
}

func TestTheAuditLogIsFilteredAndExported(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.must(201, "POST /api/users", credentials("=Анна", password))
	anna, op := anonymous(t, d.server).login("=Анна", password), operator(t, d.server)
	d.newQueue("orders", "", "")
	time.Sleep(2 * time.Millisecond)
	middle := time.Now()
	time.Sleep(2 * time.Millisecond)
	anna.must(200, "POST /api/queues/orders/purge")
	anna.must(201, "POST /api/queues", `{"name":"-1_Orders"}`)
	op.must(201, "POST "+tenantPath(d.owner)+"/queues", `{"name":"other"}`)

	for filter, want := range map[string][]any{
		"actor=" + url.QueryEscape("анна"):                 {"-1_Orders", "orders"},
		"actor=operator":                                   {"other"},
		"actor=server&action=tenant":                       {d.owner.Tenant.Name},
		"target=ORDERS&action=queue.create":                {"-1_Orders", "orders"},
		"target=%25":                                       {},
		"target=%00%ff":                                    {},
		fmt.Sprint("from=", middle.UnixMilli()):            {"other", "-1_Orders", "orders"},
		fmt.Sprint("action=queue&to=", middle.UnixMilli()): {"orders"},
	} {
		page := d.call("GET /api/audit?" + filter)
		assert.Equal(t, want, pluck(page.list("items"), "target"), filter)
		assert.EqualValues(t, len(want), page.object()["total"], filter)
		assert.Len(t, d.table("/api/audit/export.csv?"+filter), len(want), filter)
	}
	assert.Subset(t, d.table("/api/audit/export.csv?target=-1_")[0], fields{"actor": "'=Анна", "target": "'-1_Orders", "action": "queue.create"})
	d.must(400, "GET /api/audit?from=yesterday")

	since := "?from=" + url.QueryEscape(middle.Format(time.RFC3339Nano))
	assert.Len(t, op.must(200, "GET "+tenantPath(d.owner)+"/audit"+since).list("items"), 3)
	asOperator := desk{client: op}
	assert.Len(t, asOperator.table(tenantPath(d.owner)+"/audit/export.csv"+since), 3)
	assert.Len(t, asOperator.table("/admin/audit/export.csv?target="+d.owner.Tenant.ID.String()), 1)

	d.psql(`SELECT control.audit_append(right(current_schema(), 32)::uuid, 'server', '', 'queue.tag', n::text, '{}', '', '') FROM generate_series(1, 1100) n`)
	rows := d.table("/api/audit/export.csv?action=queue.tag")
	require.Len(t, rows, 1100)
	assert.Equal(t, []any{"1100", "1"}, []any{rows[0]["target"], rows[1099]["target"]})
}
