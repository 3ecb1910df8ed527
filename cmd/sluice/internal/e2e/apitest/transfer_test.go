package apitest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources/sourcetest"
)

const importTenant = "POST /admin/tenants/import"

// staysBehind says why a table that holds a tenant's data is not the same after an import. A new table must either
// be listed here, or get a row in furnish; a new column of bytes that is sealed needs a rule, and a place in differs.
var staysBehind = map[string]string{
	"__TenantMigrationsHistory": "the schema's own", "Operations": "sealed, and brief", "ReceiveAttempts": "brief", "PendingSends": "always empty",
	"DeletedQueues": "brief", "AlertPaces": "brief", "GroupHeads": "made anew from the messages",

	"control.access_keys": "secret", "control.users": "compared as a section", "control.usage": "likewise", "control.audit_log": "likewise", "control.chain_heads": "linked anew",
	"control.bootstraps": "the server's", "control.unowned_schemas": "likewise", "control.imported_rows": "likewise", "control.full_tenants": "measured anew",
	"control.work_hints": "every job is started", "control.new_hints": "likewise", "control.usage_inbox": "becomes usage within seconds",
}

// differs has the columns that an import changes on purpose, or that the new tenant's jobs do at once.
var differs = map[string]string{
	"Messages": "SentAt Lineage Body Attributes", "Alerts": "Address Destination Enabled", "Alarms": "Address", "LlmSettings": "SealedKey",
	"TelegramAccounts": "Status Secret DueAt Lease LeasedUntil", "Pushes": "Holder LeasedUntil", "Sources": "Secret LastError LastErrorEn LastErrorAt LastErrorCode",
	"Queues": "ReclaimedSeq", "control.queue_history": "tenant_id", "control.queue_totals": "tenant_id",
}

// plainBytes are the other columns of bytes, which hold nothing that is sealed.
const plainBytes = "Cards.Terms FitLessons.Terms Fingerprints.Sketch Lessons.Features Schemas.Fingerprint"

const furnitureSecret = "123456:not-to-be-exported"

// furnish gives a tenant something of every kind, and leaves it at rest.
func (d desk) furnish() {
	hook := newHookMock(d.t, nil)
	d.must(201, "POST /api/users", credentials("ann", password))
	d.call("PATCH /api/settings", `{"minLen":10,"minBudget":null}`)
	board := d.board(`{"name":"Mine"}`)
	card := d.card(job(1), fields{"dialogId": "a", "msgId": 1})
	d.ingest(job(1), fields{"dialogId": "b", "msgId": 2, "channelName": "B"})
	d.reject("коротко")
	d.call("POST "+cardPath(card)+"/comments", `{"text":"call"}`)
	d.move(card, board)
	d.move(d.card(job(2)), "trash")
	d.card("Вакансия: инженер по надёжности в команду платёжного шлюза\nЗадачи: дежурить по кластеру, разбирать сбои вместе с разработчиками, " +
		"писать инструкции, улучшать выкладку сервисов и следить за резервными копиями баз данных.\nТребования: три года работы с Linux, " +
		"понимание сетей, привычка всё автоматизировать и спокойно объяснять сложное коллегам.\nЗарплата: 280 000 ₽\nКонтакты: @gateway_hr")
	d.call(importRoute, "text\n"+anOrder)
	d.call("POST /api/registry/subjects/people/versions", fields{"schemaType": "JSON", "schema": `{"type":"object"}`})
	d.call("PUT /api/registry/config/people", `{"compatibility":"FULL"}`)
	d.call("PUT /api/llm", fields{"url": hook.url + "/v1", "model": "m", "apiKey": furnitureSecret})
	d.call("POST /api/alerts", fields{"kind": "webhook", "url": hook.url, "mode": "digest"})
	d.call("POST /api/alerts", fields{"kind": "telegram", "chatId": "1", "botToken": furnitureSecret})
	d.call("POST /api/sources", fields{"text": sourcetest.NewFeed(d.t, sourcetest.RSS()).URL + "?token=" + furnitureSecret})

	dead := d.newQueue("dead", "", "")
	jobs := d.newQueue("jobs", redriveTo(dead, 5), `"sluice:long-delays":"true"`)
	d.newQueue("steps.fifo", `"FifoQueue":"true","ContentBasedDeduplication":"true","SqsManagedSseEnabled":"false"`, "")
	d.newQueue("pushed", "", pushTo(hook))
	d.enqueue("dead", "purged")
	d.call("POST /api/queues/dead/purge")
	d.call("POST /api/queues/dead/redrives", `{}`)
	d.enqueue("pushed", "gone")
	d.call("POST /api/queues/jobs/messages", `{"body":"запечатано <&>","attributes":[{"name":"n","dataType":"Number","stringValue":"1"}]}`)
	d.call("POST /api/queues/jobs/messages", `{"body":"later","delaySeconds":86400}`)
	d.psql(`SELECT sqs_send('steps.fifo', n::text, message_group_id => 'g') FROM generate_series(1, 3) n`)
	d.must(201, "POST /api/queues/jobs/alarms", fmt.Sprintf(`{"metric":"depth","threshold":1000,"kind":"telegram","chatId":"1","botToken":%q}`, furnitureSecret))
	d.must(201, "POST /api/topics", `{"name":"news"}`)
	d.must(201, "POST /api/topics/news/subscriptions", fmt.Sprintf(`{"queueArn":%q}`, jobs))
	d.awaitQueue("pushed", emptyQueue)
	d.eventually("it is at rest", func() bool {
		return d.psql(`SELECT (SELECT count(*) FROM control.queue_history WHERE sent >= 3), (SELECT count(*) FROM "MoveTasks" WHERE "Status" = 'RUNNING'),
			(SELECT count(*) FROM "Sources" WHERE "LastSuccessAt" IS NULL), (SELECT count(*) FROM "Pushes" WHERE "SucceededAt" IS NOT NULL)`) == "2|0|0|1"
	})
	d.psql(`UPDATE "Sources" SET "Enabled" = false;
		INSERT INTO "TelegramAccounts" ("Id", "Status", "TelegramId", "Secret", "DueAt") VALUES ('t_1', 'active', 7, '` + furnitureSecret + `', now() + interval '1 day');
		INSERT INTO "Sources" ("Id", "Kind", "Key", "Address", "IntervalSeconds", "Enabled", "Cursor") VALUES ('s_1', 'dialog', '7:c1', 'Chat', 60, false, '{"last": 9007199254740993}');
		UPDATE "Deduplications" SET "ExpiresAt" = now() + interval '1 hour';
		INSERT INTO "HiddenSuggestions" VALUES ('@dull');
		INSERT INTO "LlmUsage" ("Day", "Calls") VALUES ('2026-01-31', 3);
		INSERT INTO "WaitingCopies" ("ItemId", "Copy") SELECT "Id", '{}' FROM "QueueItems";
		INSERT INTO "AlertDeliveries" ("AlertId", "CardId") SELECT (SELECT "Id" FROM "Alerts" WHERE "Kind" = 'webhook'), unnest(ARRAY(SELECT "Id" FROM "Cards"));
		INSERT INTO "TopicDeduplications" ("TopicId", "ExpiresAt", "MessageId", "Key") SELECT "Id", '2999-01-01', md5('k')::uuid, 'k' FROM "Topics";
		INSERT INTO "RejectedItems" ("Id", "Text", "Stage", "Source") SELECT 'r_' || n, repeat('я', n * 4), 'length', 'stop' FROM generate_series(1, 1200) n`)
	d.call("DELETE /api/pipeline/rejected/r_1")
}

// adopt returns the desk of a tenant that has been imported.
func adopt(t *testing.T, server *apptest.Server, imported answer) desk {
	t.Helper()
	key := sure(server.Identity.Key(t.Context(), imported.field("access_key")))
	return desk{client: anonymous(t, server).basic(key.AccessKey, imported.field("secret_key")), server: server, owner: key}
}

func (d desk) export() answer {
	return operator(d.t, d.server).must(200, "GET "+tenantPath(d.owner)+"/export")
}

// rows returns every table that holds some of the tenant's data, as text.
func (d desk) rows() map[string]string {
	tables := map[string]string{}
	for name := range strings.FieldsSeq(d.psql(`SELECT DISTINCT CASE WHEN table_schema = 'control' THEN 'control.' ELSE '' END || table_name
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_type = 'BASE TABLE' AND (table_schema = current_schema() OR table_schema = 'control' AND column_name = 'tenant_id')`)) {
		from := `"` + name + `" t`
		if strings.HasPrefix(name, "control.") {
			from = name + " t WHERE tenant_id = '" + d.owner.Tenant.ID.String() + "'"
		}
		if staysBehind[name] == "" {
			tables[name] = d.psql(`SELECT (to_jsonb(t) - string_to_array('` + differs[name] + `', ' '))::text AS row FROM ` + from + ` ORDER BY 1`)
		}
	}
	return tables
}

func TestAnExportMakesTheSameTenantOnAnotherServer(t *testing.T) {
	t.Parallel()
	d, other := newDesk(t, loopbackHooks), newDesk(t, loopbackHooks).server
	d.furnish()
	d.govern(`{"suspended":true,"max_queues":0,"max_bytes":900000000,"max_rate":5000}`)
	require.NoError(t, d.server.Billing.Flush(t.Context()))
	var (
		before map[string]string
		export answer
	)
	d.eventually("its history is written", func() bool {
		require.NoError(t, d.server.Monitor.Flush(t.Context()))
		before, export = d.rows(), d.export()
		return maps.Equal(before, d.rows())
	})
	assert.NotContains(t, export.text, "not-to-be-exported")
	assert.NotContains(t, export.text, fmt.Sprintf("%x", furnitureSecret))
	for column := range strings.FieldsSeq(d.psql(`SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = current_schema() AND data_type = 'bytea'`)) {
		table, name, _ := strings.Cut(column, ".")
		assert.True(t, staysBehind[table] != "" || slices.Contains(strings.Fields(differs[table]), name) || strings.Contains(plainBytes, column), "is %s sealed?", column)
	}

	operator(t, d.server).must(409, importTenant, export.text)
	imported := operator(t, other).must(201, importTenant, export.text)
	assert.Subset(t, imported.object(), fields{"name": d.owner.Tenant.Name, "account_id": d.owner.Tenant.AccountID, "suspended": false, "max_queues": 0.0, "max_rate": 5000.0})
	assert.Len(t, imported.object()["notes"], 8, imported.text)
	twin := adopt(t, other, imported)
	after := twin.rows()
	for table, rows := range before {
		assert.NotEmpty(t, rows, "furnish gives %s no row", table)
		assert.Equal(t, rows, after[table], table)
	}

	first, again := export.object(), twin.export().object()
	for section, records := range first["counts"].(map[string]any) {
		assert.NotZero(t, records, "furnish leaves %s empty", section)
		blur := func(file map[string]any, members string) string {
			text := fmt.Sprint(file[section].([]any)[:int(records.(float64))])
			return regexp.MustCompile(`\b(`+members+`):(map\[[^]]*]|[^] ]*) ?`).ReplaceAllString(text, "")
		}
		switch section {
		case "tables", "access_keys":
		case "monitoring": // an hour's depth turns into its peak when the hour ends; the stored samples are compared above
			const changed = "id|visible|oldestAgeSeconds"
			assert.Equal(t, blur(first, changed), blur(again, changed), section)
		case "users", "audit", "queues", "alerts", "llm", "telegram_accounts", "sources":
			const changed = "id|hash|grace_seconds|enabled|hasKey|status|lastError|nextAt|oldestAgeSeconds"
			assert.Equal(t, blur(first, changed), blur(again, changed), section)
		default:
			assert.Equal(t, first[section], again[section], section)
		}
	}
	_, err := audit.New(other.Database.DB).Verify(t.Context(), twin.owner.Tenant.ID, audit.Head{})
	require.NoError(t, err)

	// It is at work: ids go on, groups are served in order, topics deliver, and nothing has a password or a key.
	twin.call("POST /api/topics/news/messages", `{"body":"news"}`)
	twin.awaitQueue("jobs", `"visible":2,"inFlight":0,"delayed":1`)
	twin.psql(`SELECT sqs_send('steps.fifo', n::text, message_group_id => 'g') FROM generate_series(3, 4) n`)
	assert.Equal(t, []string{"1", "2", "3", "4"}, twin.receive("steps.fifo"))
	twin.newQueue("fresh", "", "")
	twin.call("DELETE /api/llm")
	twin.card(job(3))
	anonymous(t, other).must(401, "POST /api/auth/login", credentials("ann", password))
	anonymous(t, other).key(d.owner).must(401, "GET /api/auth/me")
	require.NoError(t, other.Identity.SetPassword(t.Context(), "ann", password))
	assert.Contains(t, anonymous(t, other).login("ann", password).must(200, "GET /api/auth/me").text, "pii-viewer")
}

func (d desk) receive(name string) (bodies []string) {
	for _, message := range sure(d.server.Client(d.owner).ReceiveMessage(d.t.Context(), &sqs.ReceiveMessageInput{QueueUrl: &name, MaxNumberOfMessages: 10})).Messages {
		bodies = append(bodies, *message.Body)
	}
	return bodies
}

func TestABadExportImportsNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.card(job(1))
	d.newQueue("jobs", `"MessageRetentionPeriod":"60"`, "")
	d.enqueue("jobs", "first", "second")
	d.must(201, "POST /api/users", credentials("ann", password))
	require.NoError(t, d.server.Billing.Flush(t.Context()))
	whole, op := withoutChecksums(d.export().text), operator(t, d.server)
	op.must(204, "DELETE "+tenantPath(d.owner))
	const traces = `SELECT (SELECT count(*) FROM pg_namespace), (SELECT count(*) FROM control.tenants), (SELECT count(*) FROM control.usage), (SELECT count(*) FROM control.users),
		(SELECT count(*) FROM control.audit_log), (SELECT count(*) FROM control.imported_rows), (SELECT count(*) FROM control.unowned_schemas)`
	before := d.psql(traces)

	edit := func(pattern, replacement string) string {
		require.Regexp(t, pattern, whole)
		return regexp.MustCompile(pattern).ReplaceAllString(whole, replacement)
	}
	var scenarios []scenario
	for file, why := range map[string]string{
		"":                                "not a tenant's export",
		`{"messages":[]}`:                 "not a tenant's export",
		whole[:len(whole)/2]:              "cut short",
		whole[:len(whole)-2]:              "cut short",
		whole + "{}":                      "follows its end",
		edit(`,"complete":true`, ""):      "incomplete",
		edit(`"body":"second"`, `"b"`):    "not JSON at byte",
		edit(`.*"body":"second".*\n`, ""): "numbers of records",
		edit(`"format":2`, `"format":3`):  "newer Sluice",
		edit(`"account_id":"\d+"`, `"account_id":"000000000001"`):             "in the account 000000000001",
		edit(`"table":"Pump"`, `"table":"control.access_keys"`):               "no table",
		edit(`"Title":`, `"Title\" text); --":`):                              "no column",
		edit(`"Pay":[\d.]+`, `"Pay":"much"`):                                  "in tables",
		edit(`"Comments":\[]`, `"Comments":7`):                                "its cards make no sense",
		edit(`"MessageRetentionPeriod":"60"`, `"MessageRetentionPeriod":"0"`): "MessageRetentionPeriod",
		edit(`"roles":\["admin","pii-viewer"]`, `"roles":["root"]`):           "ann",
		edit(`"body":"second"`, `"body":"`+strings.Repeat("x", 40<<20)+`"`):   "32 MiB",
	} {
		scenarios = append(scenarios, scenario{op, importTenant, file, 400, why})
	}
	run(t, scenarios)
	assert.Equal(t, before, d.psql(traces))

	// A year in a drawer expires nothing, and a login that has been taken meanwhile stays with its new owner.
	d.server.NewTenantWith(t, identity.NewTenant{Login: "ann", Password: uuid.NewString()})
	aged := regexp.MustCompile(`("(?:exported_at|sent_at|visible_at)":")\d{4}`).ReplaceAllString(whole, "${1}2024")
	imported := op.must(201, importTenant, aged)
	assert.Contains(t, imported.text, "The login ann is in use")
	assert.Equal(t, []string{"first", "second"}, adopt(t, d.server, imported).receive("jobs"))
}
