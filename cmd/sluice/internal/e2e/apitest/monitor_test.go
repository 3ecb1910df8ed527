package apitest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

// totals sums a queue's history as "sent received deleted deadLettered".
func (d desk) totals(name string, hours int) string {
	sums := make([]any, 4)
	points := d.do(fmt.Sprintf("GET /api/queues/%s/history?hours=%d", name, hours)).list("items")
	for i, key := range []string{"sent", "received", "deleted", "deadLettered"} {
		sum := 0.0
		for _, point := range points {
			sum += point[key].(float64)
		}
		sums[i] = sum
	}
	return fmt.Sprint(sums...)
}

func TestHistoryIsSummedOverNodesAndOutlivesThem(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	there := d
	there.server = d.server.StartNode(t)
	there.client = d.on(there.server)
	d.newQueue("jobs", `"SqsManagedSseEnabled":"false",`+redriveTo(d.newQueue("dead", "", ""), 1), "")
	d.newQueue("idle", "", "")

	d.enqueue("jobs", "poison")
	there.must(200, "POST /api/queues/jobs/consume?visibilityTimeout=0")
	d.must(204, "POST /api/queues/jobs/consume")
	there.enqueue("jobs", "done", "waiting")
	d.call("POST /api/queues/jobs/ack", fields{"receiptHandle": d.call("POST /api/queues/jobs/consume").header.Get("X-Receipt-Handle")})
	d.psql(`SELECT sqs_send('jobs', 'from SQL')`)
	d.eventually("every node has written", func() bool { return d.totals("jobs", 1) == "4 2 1 1" })

	there.enqueue("jobs", "just before the stop")
	require.NoError(t, there.server.Stop())
	assert.Equal(t, "5 2 1 1", d.totals("jobs", 14*24))
	points := d.call("GET /api/queues/jobs/history").list("items")
	assert.Subset(t, points[len(points)-1], fields{"visible": 3.0})
	assert.Regexp(t, `queue_sent_messages_total\{[^}]*queue="jobs"[^}]*\} 5\n`, d.call("GET /api/metrics").text)
	assert.Len(t, d.call("GET /api/queues").list("items")[2]["recentSends"], 60)
	assert.Equal(t, "0", d.psql(`SELECT count(*) FROM control.queue_history WHERE queue_id = (SELECT "Id" FROM "Queues" WHERE "Name" = 'idle')`))

	// Two hours on, the quiet minutes are filled in.
	d.psql(`UPDATE "Queues" SET "CreatedAt" = now() - interval '30 days';
		UPDATE control.queue_history SET at = at - interval '2 hours', sampled_at = sampled_at - interval '2 hours'`)
	points = d.call("GET /api/queues/jobs/history?hours=1").list("items")
	require.Len(t, points, 60)
	assert.Subset(t, points[0], fields{"sent": 0.0, "visible": 3.0})
	assert.Greater(t, points[0]["oldestAgeSeconds"], 3000.0)
	assert.Len(t, d.call("GET /api/queues/jobs/history?hours=336").list("items"), 336)

	run(t, []scenario{
		{d.client, "GET /api/queues/jobs/history?hours=337", "", 400, "hours"},
		{deskOn(t, d.server).client, "GET /api/queues/jobs/history", "", 404, ""},
	})
}

func alarmEvents(calls []hookCall) (events []string) {
	for _, call := range calls {
		var event struct {
			Type string
			Data struct{ Queue, Metric string }
		}
		_ = json.Unmarshal(call.body, &event)
		events = append(events, event.Type+" "+event.Data.Queue+" "+event.Data.Metric)
	}
	return events
}

func TestAnAlarmGoesOnceAndOnceMoreWhenItClears(t *testing.T) {
	t.Parallel()
	chat, hook := newChatMock(t), newHookMock(t, nil)
	d := newDesk(t, loopbackHooks, apptest.Settings{"SLUICE_TELEGRAM_API_URL": chat.url}).english()
	d.server.StartNode(t)
	d.newQueue("jobs", "", "")
	secret := d.must(201, "POST /api/queues/jobs/alarms", `{"metric":"depth","threshold":2,"kind":"webhook","url":"`+hook.url+`"}`).field("secret")
	d.must(201, "POST /api/queues/jobs/alarms", `{"metric":"age","threshold":1,"kind":"telegram","chatId":"7","botToken":"`+alertBotToken+`"}`)
	chat.objections <- botObjection(502, "Bad Gateway", "")

	d.enqueue("jobs", "a", "b", "c")
	call := hook.await(t, 1)[0]
	assert.Equal(t, signatureOf(t, call, secret), call.header.Get("Webhook-Signature"))
	assert.Contains(t, chat.await(t, 1)[0].text, "Alarm: queue jobs")
	assert.Equal(t, []any{true, true}, pluck(d.call("GET /api/queues/jobs/alarms").list("items"), "firing"))

	d.enqueue("jobs", "deeper")
	d.call("POST /api/queues/jobs/purge")
	require.Eventually(t, func() bool { return len(hook.all()) > 1 && len(chat.all()) > 1 }, 3*timeout, poll)
	assert.Equal(t, []string{"alarm.fired jobs depth", "alarm.cleared jobs depth"}, alarmEvents(hook.all()))
	assert.Contains(t, chat.all()[1].text, "Cleared: queue jobs")

	export := operator(t, d.server).must(200, "GET "+tenantPath(d.owner)+"/export")
	assert.Len(t, export.list("monitoring")[0]["alarms"], 2)
	for _, text := range []string{export.text, d.call("GET /api/audit").text, d.call("GET /api/queues/jobs/alarms").text} {
		assert.NotContains(t, text, alertBotToken)
		assert.NotContains(t, text, secret)
	}
}

func TestADeadLetterRaisesAnAlarm(t *testing.T) {
	t.Parallel()
	d, hook := newDesk(t, loopbackHooks), newHookMock(t, nil)
	d.newQueue("jobs", redriveTo(d.newQueue("dead", "", ""), 1), "")
	alarm := `{"metric":"deadLetters","kind":"webhook","url":"` + hook.url + `"}`
	path := "/api/queues/jobs/alarms/" + d.must(201, "POST /api/queues/jobs/alarms", alarm).field("id")
	d.enqueue("jobs", "poison")
	d.call("POST /api/queues/jobs/consume?visibilityTimeout=0")
	d.must(204, "POST /api/queues/jobs/consume")
	hook.await(t, 1)

	run(t, []scenario{
		{d.client, "POST /api/queues/dead/alarms", alarm, 400, "metric"},
		{d.client, "POST /api/queues/jobs/alarms", strings.Replace(alarm, "http:", "file:", 1), 400, "url"},
		{d.client, "POST " + path + "/test", "", 200, `"ok":true`},
		{d.client, "DELETE " + strings.Replace(path, "jobs", "dead", 1), "", 404, ""},
		{d.client, "DELETE " + path, "", 200, ""},
	})
	assert.Equal(t, []string{"alarm.fired jobs deadLetters", "alarm.test jobs deadLetters"}, alarmEvents(hook.all()))
}
