package apitest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ingestRoute = "POST /api/pipeline/ingest"

func TestIngestQueuesAPostOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	first := d.ingest("  "+job(1)+"\n", fields{"dialogId": "chat", "msgId": 7, "channelName": "Jobs", "channelHandle": "jobs", "msgAt": 1_700_000_000_000})
	assert.Regexp(t, "^p_", first.field("id"))
	assert.JSONEq(t, `{"ok":true,"queue":{"new":1,"ai":0,"total":1}}`, pick(first.object(), "ok", "queue"))
	for _, skipped := range []fields{{"dialogId": "chat", "msgId": 7}, {"dialogId": " "}} {
		assert.JSONEq(t, `{"ok":true,"id":null,"queue":{"new":1,"ai":0,"total":1}}`, d.ingest(job(2), skipped).text)
	}
	d.ingest(strings.Repeat("я", 7000), fields{"dialogId": nil, "channelName": nil, "channelHue": nil, "msgId": nil, "msgAt": nil})

	queue := d.call("GET /api/pipeline/queue")
	assert.JSONEq(t, `{"counts":{"new":2,"ai":0,"total":2},"rejected":0}`, pick(queue.object(), "counts", "rejected"))
	items := queue.list("items")
	require.Len(t, items, 2)
	assert.Equal(t, []any{job(1), strings.Repeat("я", 6000)}, pluck(items, "text"))
	assert.JSONEq(t, `{"dialogId":"chat","msgId":7,"status":"new","ch":{"name":"Jobs","handle":"jobs","hue":"#666"},"msgAt":1700000000000}`,
		pick(items[0], "dialogId", "msgId", "status", "ch", "msgAt"))
	assert.JSONEq(t, `{"dialogId":"api","msgId":null}`, pick(items[1], "dialogId", "msgId"))
	assert.InDelta(t, time.Now().UnixMilli(), items[1]["msgAt"], 60_000)
	assert.InDelta(t, time.Now().UnixMilli(), items[0]["queuedAt"], 60_000)
	for limit, listed := range map[string]int{"0": 1, "-3": 1, "1": 1, "99999999999": 2} {
		assert.Len(t, d.call("GET /api/pipeline/queue?limit="+limit).list("items"), listed, limit)
	}
	assert.JSONEq(t, `{"queue":{"new":0,"ai":0,"total":0},"rejected":0}`, deskOn(t, d.server).call("GET /api/pipeline/stats").text)
}

func TestIngestExplainsBadInput(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	run(t, []scenario{
		{d.client, ingestRoute, `{"text":" \n "}`, 400, "Текст сообщения пуст"},
		{d.client, ingestRoute, `{}`, 400, "Текст сообщения пуст"},
		{d.client, ingestRoute, `{"text":null}`, 400, "Текст сообщения пуст"},
		{d.english().client, ingestRoute, `{"text":""}`, 400, "The message text is empty"},
		{d.client, "POST /api/pipeline/preview", `{"text":""}`, 400, "Текст сообщения пуст"},
		{d.client, ingestRoute, `{"text":5}`, 400, "text: ожидается строка"},
		{d.english().client, ingestRoute, `{"text":5}`, 400, "text: expected string"},
		{d.client, ingestRoute, `{"text":"a","msgId":1e30}`, 400, "msgId"},
		{d.client, ingestRoute, `{"text":"a","msgAt":9000000000000000000}`, 400, "msgAt"},
		{d.client, ingestRoute, `{"text":"a","dialogId":"` + strings.Repeat("d", 501) + `"}`, 400, "dialogId"},
		{d.client, ingestRoute, `{"text":`, 400, "JSON"},
		{d.client, ingestRoute, ``, 400, "тело"},
		{d.client, ingestRoute, strings.Repeat("[", 100_000), 400, ""},
		{d.with("Content-Type", "application/json; charset=klingon"), ingestRoute, `{"text":"a"}`, 400, "klingon"},
		{d.client, "GET /api/pipeline/queue?limit=many", ``, 400, "limit: ожидается целое число"},
		{d.client, "POST /api/demo/ingest", `{"text":"a"}`, 404, "Демо-режим отключён"},
	})
	assert.Equal(t, "0", d.psql(`SELECT count(*) FROM "QueueItems"`))
}

func TestAnyTextGetsAnOutcome(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	bodies := []string{
		strings.Repeat("🔥", 40), strings.Repeat("я", 1<<20), strings.Repeat("ab ", 3000), strings.Repeat("9", 6000), strings.Repeat("[a](", 1500),
		`Нужен программист \u0000 на проект \ud800 срочно`, "Нужен дизайнер \xff\xfe на проект, срочно", "Бюджет: 1" + strings.Repeat("0", 400) + " $ в час",
		`'); DROP TABLE \"Cards\"; -- %s %d $1 tenant.`,
	}
	for _, body := range bodies {
		d.call("POST /api/pipeline/preview", `{"text":"`+body+`"}`)
		d.call(ingestRoute, `{"text":"`+body+`"}`)
	}
	d.with("Content-Type", "application/json; charset=windows-1251").must(200, ingestRoute, "{\"text\":\"\xcd\xf3\xe6\xe5\xed Go developer for a project\"}")
	d.drain()

	assert.Empty(t, d.rejects("stage=error"))
	assert.Len(t, append(d.cards(""), d.rejects("")...), len(bodies)+1)
	assert.Subset(t, pluck(d.cards(""), "sourceMsg"), []any{"Нужен программист \ufffd на проект \ufffd срочно", "Нужен Go developer for a project"})
	assert.Regexp(t, `(?m)^encoding_errors_total\S* [1-9]`, d.must(200, "GET /metrics").text)
}
