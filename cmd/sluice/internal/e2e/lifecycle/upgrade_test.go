package lifecycle

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/pgtest"
)

// Messages, rejects and cards expire, so a dump is moved to the present. The audit log's times
// are hashed, and stay, as do the hours of usage.
const moveToPresent = `DO $$ DECLARE c record; BEGIN
	FOR c IN SELECT table_schema s, table_name t, column_name n FROM information_schema.columns
		WHERE data_type = 'timestamp with time zone' AND table_schema ~ '^(control|tenant_)' AND table_name NOT IN ('audit_log', 'usage')
	LOOP EXECUTE format('UPDATE %%I.%%I SET %%3$I = %%3$I + interval ''%d seconds''', c.s, c.t, c.n); END LOOP;
END $$`

// changesWithTime matches the members that say when, or how far along, and not what was stored.
var changesWithTime = regexp.MustCompile(`(At|_at|Timestamp)$|^(at|hour|schema_version|polling)$`)

// isDefault matches the settings whose recorded values were a release's defaults, which are not stored.
var isDefault = regexp.MustCompile(`^export\.settings\[0]\.(hireMarkers|resumeMarkers|levelTerms)$`)

func TestEveryStoredFormatOpensWhole(t *testing.T) {
	t.Parallel()
	if *recordFormat != "" {
		record(t, filepath.Join(formatsDir, *recordFormat))
	}
	dumps, err := filepath.Glob(filepath.Join(formatsDir, "*.sql.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, dumps)
	for _, dump := range dumps {
		for _, database := range []string{"embedded", "external"} {
			name := strings.TrimSuffix(filepath.Base(dump), ".sql.gz")
			t.Run(name+"/"+database, func(t *testing.T) {
				t.Parallel()
				s, m := openFormat(t, name, database == "embedded")
				s.awaitBackfill(m)
				assertHolds(t, "export", s.Export, s.api("GET /admin/tenants/"+s.TenantID+"/export", ""))
				assert.Contains(t, m.Run("audit", "verify"), "intact")
				s.assertRecords()
				s.assertCallers()
				s.assertQueues()
				s.assertAccess()
				s.assertMessages()
				s.server.Stop()
			})
		}
	}
}

func TestTheUpgradeMendsWhatFormat1Leaked(t *testing.T) {
	t.Parallel()
	s, m := openFormat(t, "1", false,
		`SELECT sqs_send('kept', 'secret')`,
		`GRANT EXECUTE ON FUNCTION sqs_send TO pg_monitor`,
		`INSERT INTO "Imports" ("Id", "Name", "Size", "Error", "ErrorEn") VALUES ('i_1', 'posts.csv', 1,
			'Строка 2: date: в "1/2/26 Жанна" не отличить день', 'Line 2: msgId: "to \"Zhanna\"" is not a whole number')`,
		// A card that was redriven from the dead letters of an "out" queue, and a paused source in another region.
		`INSERT INTO "MoveTasks" ("Id", "SourceId", "DestinationArn", "Status", "Moved", "ToMove", "LastSeq")
			SELECT gen_random_uuid(), "Id", replace("Arn", 'leads-dlq', 'clear'), 'COMPLETED', 1, 1, 0 FROM "Queues" WHERE "Name" = 'leads-dlq';
			SELECT sqs_send('clear', '{"sourceMsg":"write to ada@example.com"}')`,
		`UPDATE "Queues" SET "Arn" = replace("Arn", 'us-east-1', 'eu-west-1') WHERE "Name" = 'inbox'`)
	defer s.server.Stop()
	ask := func(sql string) string { return m.Run("psql", "--tenant", "demo", "-Atc", sql) }

	harness.Await(t, "the body is encrypted", func() bool { return ask(`SELECT count(*) FROM "Messages" WHERE "Body" = 'secret'`) == "0" })
	assert.Len(t, s.receive("kept"), 2)
	assert.Equal(t, "t", ask(`SELECT has_function_privilege('pg_monitor', 'sqs_send'::regproc, 'EXECUTE')`))
	assert.Equal(t, `Строка 2: date: в "…" не отличить день|Line 2: msgId: "…" is not a whole number`, ask(`SELECT "Error", "ErrorEn" FROM "Imports" WHERE "Id" = 'i_1'`))
	assert.Contains(t, fmt.Sprint(s.withPlainKey().api("GET /api/queues/clear/messages", "")), "write to ***")
	assert.Equal(t, "f", ask(`SELECT "Enabled" FROM "Sources" WHERE "Key" = 'inbox@eu-west-1'`))
	assert.Equal(t, "us-east-1", ask(`SELECT "DeadLetterRegion" FROM "Queues" WHERE "Name" = 'inbox'`))
}

// openFormat starts today's code on what a release stored. Either way the master key is the one that it generated.
// changes are statements for its tenant, run before the upgrade.
func openFormat(t *testing.T, name string, embedded bool, changes ...string) (storedTenant, *harness.Machine) {
	t.Helper()
	f := readFormat(t, name)
	m := newMachine(t, f.settings())
	load := func(url string) {
		shell(t, m, url, `gunzip -c "$1" | psql -Xq -v ON_ERROR_STOP=1 "$DATABASE_URL"`, filepath.Join(formatsDir, name+".sql.gz"))
		require.Zero(t, m.Spawn("sh", "-ec", `psql -Xq "$0" -c "$1"`, url, fmt.Sprintf(moveToPresent, int(time.Since(f.DumpedAt).Seconds()))).Wait())
		for _, sql := range changes {
			sql = "SET search_path = tenant_" + strings.ReplaceAll(f.TenantID, "-", "") + "; " + sql
			require.Zero(t, m.Spawn("sh", "-ec", `psql -Xq "$0" -c "$1"`, url, sql).Wait(), sql)
		}
	}
	if embedded {
		withEmbedded(t, m, load)
	} else {
		url := pgtest.NewEmptyDatabase(t)
		load(url)
		m, f.Folder = m.With(settings{"DATABASE_URL": url}), texts{"master.key": f.Folder["master.key"]}
	}
	f.writeFolder(t, m.DataDir)
	return storedTenant{t, f, m.Serve()}, m
}

func readFormat(t *testing.T, name string) (f *storedFormat) {
	t.Helper()
	described, err := os.ReadFile(filepath.Join(formatsDir, name+".json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(described, &f))
	return f
}

// awaitBackfill waits until today's parser has read the stored cards. It takes their fingerprints anew, so those are judged by what they find.
func (s storedTenant) awaitBackfill(m *harness.Machine) {
	harness.Await(s.t, "every card is read", func() bool {
		return m.Run("psql", "--tenant", "demo", "-Atc", `SELECT count(*) FROM "Cards" WHERE "Signature" IS NULL OR "Terms" IS NULL`) == "0"
	})
	had := map[any]bool{}
	for _, fingerprint := range s.Export["fingerprints"].([]any) {
		had[fingerprint.(object)["leadId"]] = true
	}
	delete(s.Export, "fingerprints")

	filled := map[string]int{}
	for _, item := range s.api("GET /api/leads?limit=500", "")["items"].([]any) {
		card := item.(object)
		for _, field := range []string{"company", "workFormat", "location"} {
			if card[field] != nil {
				filled[field]++
			}
		}
		if had[card["id"]] {
			repost, err := json.Marshal(object{"text": card["sourceMsg"].(string) + "\n#repost", "settings": object{"stopPhrases": []string{}}})
			require.NoError(s.t, err)
			assert.Equal(s.t, card["id"], s.api("POST /api/pipeline/preview", string(repost))["kw"], card["title"])
		}
	}
	assert.Len(s.t, filled, 3, "the new fields")
}

func (s storedTenant) assertRecords() {
	sent := 0.0
	for _, item := range s.api("GET /admin/tenants/"+s.TenantID+"/usage", "")["items"].([]any) {
		if usage := item.(object); usage["action"] == "SendMessage" {
			sent += usage["msg_count"].(float64)
		}
	}
	assert.InDelta(s.t, 9+17+1, sent, 0, "the demo's sends, the recorded ones and one in SQL")
	assert.Contains(s.t, fmt.Sprint(s.api("GET /api/audit?limit=500", "")), s.PlainKey["accessKey"])
	assert.Contains(s.t, s.api("GET /api/registry/subjects/people/versions/1", "")["schema"], `"pii":true`)
}

func (s storedTenant) assertCallers() {
	for _, login := range []string{"admin", plainUser} {
		assert.Equal(s.t, http.StatusOK, s.server.Login(login, s.Password), login)
	}
	plain := s.withPlainKey()
	assert.Equal(s.t, s.arn("kept"), plain.attributes("kept")["QueueArn"])
	for _, queue := range []string{"people", "people-dlq"} {
		route := "GET /api/queues/" + queue + "/messages"
		assert.JSONEq(s.t, storedPerson, s.api(route, "")["items"].([]any)[0].(object)["body"].(string), queue)
		assert.JSONEq(s.t, `{"id":7,"email":"***"}`, plain.api(route, "")["items"].([]any)[0].(object)["body"].(string), queue)
	}
}

// assertAccess holds the stored regions, policies and dead letters to today's rules.
func (s storedTenant) assertAccess() {
	send := func(signedAs, queue string) error {
		_, err := s.client(signedAs).SendMessage(s.t.Context(), &sqs.SendMessageInput{QueueUrl: s.url(queue), MessageBody: new("new")})
		return err
	}
	assert.ErrorContains(s.t, send("kept", "eu-jobs"), "this name is in eu-west-1")
	assert.ErrorContains(s.t, send("kept", "policy-deny"), "replace the Policy")
	assert.NoError(s.t, send("kept", "policy-nonsense"))
	for _, queue := range []string{"inbox-dlq", "leads-dlq"} {
		route := "GET /api/queues/" + queue + "/messages"
		assert.Contains(s.t, fmt.Sprint(s.api(route, "")), "@example.com", queue)
		assert.NotContains(s.t, fmt.Sprint(s.withPlainKey().api(route, "")), "@example.com", queue)
	}
}

func (s storedTenant) withPlainKey() storedTenant {
	f := *s.storedFormat
	f.AccessKey, f.Secret = s.PlainKey["accessKey"].(string), s.PlainKey["secretKey"].(string)
	return storedTenant{s.t, &f, s.server}
}

func (s storedTenant) assertQueues() {
	for queue, want := range map[string]texts{
		"kept":          {"SqsManagedSseEnabled": "true"},
		"clear":         {"SqsManagedSseEnabled": "false"},
		"eu-jobs":       {"VisibilityTimeout": "45"},
		"eu-steps.fifo": {"FifoQueue": "true"},
		"eu-failing":    {"RedrivePolicy": s.redrivePolicy("eu-failing")},
		"busy":          {"ApproximateNumberOfMessagesNotVisible": "1", "ApproximateNumberOfMessagesDelayed": "1"},
	} {
		want["QueueArn"] = s.arn(queue)
		assert.Subset(s.t, s.attributes(queue), want, queue)
	}
	require.GreaterOrEqual(s.t, len(s.Policies), 2)
	for queue, policy := range s.Policies {
		assert.JSONEq(s.t, policy, s.attributes(queue)["Policy"], queue)
	}
	tagged, err := s.client("eu-jobs").ListQueueTags(s.t.Context(), &sqs.ListQueueTagsInput{QueueUrl: s.url("eu-jobs")})
	require.NoError(s.t, err)
	assert.Equal(s.t, texts{"team": "ops"}, tagged.Tags)
}

func (s storedTenant) assertMessages() {
	assert.Equal(s.t, s.OperationMessageID, s.sendOnce(), "the operation id is remembered")
	s.send("eu-steps.fifo", sqs.SendMessageInput{MessageBody: new("third"), MessageGroupId: new("g"), MessageDeduplicationId: new("third")})
	s.send("eu-steps.fifo", sqs.SendMessageInput{MessageBody: new("a repeat"), MessageGroupId: new("g"), MessageDeduplicationId: new("first")})

	for queue, want := range map[string][]string{
		"kept": {"запечатано"}, "clear": {"in the clear", "from SQL"}, "eu-jobs": {"in Ireland"}, "once": {"only once"}, "busy": nil,
		"eu-steps.fifo": {"first", "second", "third"}, "fair": {"first", "second"},
		"eu-failing-dlq": {"poison"}, "inbox-dlq": {storedPost}, "people": {storedPerson}, "people-dlq": {storedPerson},
	} {
		var bodies []string
		for _, message := range s.receive(queue) {
			bodies = append(bodies, *message.Body)
			switch source, dead := strings.CutSuffix(queue, "-dlq"); {
			case dead:
				assert.Equal(s.t, s.arn(source), message.Attributes["DeadLetterQueueSourceArn"])
			case queue == "fair":
				assert.Equal(s.t, *message.Body, message.Attributes["MessageGroupId"])
			case queue == "kept":
				assert.Equal(s.t, []byte{0, 1}, message.MessageAttributes["raw"].BinaryValue)
			}
		}
		if strings.HasSuffix(queue, ".fifo") {
			assert.Equal(s.t, want, bodies)
		}
		assert.ElementsMatch(s.t, want, bodies, queue)
	}
	cards := s.receive("leads-dlq")
	require.Len(s.t, cards, 2)
	assert.Contains(s.t, *cards[0].Body+*cards[1].Body, "ops@example.com")

	s.send("eu-failing", sqs.SendMessageInput{MessageBody: new("more poison")})
	s.giveUp("eu-failing")
	assert.Equal(s.t, "1", s.attributes("eu-failing-dlq")["ApproximateNumberOfMessages"], "the redrive policy still works")
}

// assertHolds lets got have members that were added since.
func assertHolds(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case object:
		members, _ := got.(object)
		for name, member := range want {
			if !changesWithTime.MatchString(name) && !isDefault.MatchString(path+"."+name) {
				assertHolds(t, path+"."+name, member, members[name])
			}
		}
	case []any:
		items, _ := got.([]any)
		if strings.HasSuffix(path, "funnel.stages") { // it lists every stage, and some were added since
			items = slices.DeleteFunc(items, func(item any) bool {
				return !slices.ContainsFunc(want, func(old any) bool { return old.(object)["stage"] == item.(object)["stage"] })
			})
		}
		if assert.Len(t, items, len(want), path) {
			for i := range want {
				assertHolds(t, fmt.Sprintf("%s[%d]", path, i), want[i], items[i])
			}
		}
	default:
		assert.Equal(t, want, got, path)
	}
}
