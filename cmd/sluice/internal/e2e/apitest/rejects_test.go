package apitest

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARejectIsRewrittenReturnedAndDeleted(t *testing.T) {
	t.Parallel()
	d, message := newDesk(t), fields{"dialogId": "-100", "msgId": 7}
	assert.Equal(t, "r_-100_7", d.reject("коротко", message)["id"])
	d.call("PATCH /api/settings", `{"stopPhrases":["лендинг"]}`)
	reject := d.reject(anOrder, message)
	require.Len(t, d.rejects(""), 1)

	stranger, giveBack := deskOn(t, d.server), "POST "+rejectPath(reject)+"/return"
	stranger.call("DELETE " + rejectPath(reject))
	assert.JSONEq(t, `{"ok":true,"cleared":0}`, stranger.call("POST /api/pipeline/rejected/clear").text)
	returned := d.call(giveBack, `{"reason":"нужный заказ"}`).object()
	assert.Subset(t, returned, fields{"id": "r_-100_7", "returned": true})
	assert.Equal(t, "new|t", d.psql(`SELECT "Status", "Force" FROM "QueueItems"`))
	run(t, []scenario{
		{d.client, giveBack, "{}", 400, "Сообщение уже возвращено в обработку"},
		{d.english().client, giveBack, "{}", 400, "already been returned"},
		{stranger.client, giveBack, "{}", 404, "Запись не найдена"},
		{d.client, "POST /api/pipeline/rejected/%00%ff/return", "{}", 404, "Запись не найдена"},
	})
	d.drain()
	assert.Len(t, d.cards(""), 1)

	d.call("PATCH /api/settings", `{"stopPhrases":[]}`)
	assert.Subset(t, d.reject(anOrder, message), fields{"stage": "stop", "returned": true, "returnedAt": returned["returnedAt"], "returnReason": "нужный заказ"},
		"a dup leaves a returned reject as it is")
	assert.Subset(t, d.reject("коротко", message), fields{"stage": "length", "returned": false, "returnedAt": nil, "returnReason": ""})

	d.psql(`UPDATE "RejectedItems" SET "Text" = ''`)
	run(t, []scenario{{d.client, giveBack, "", 400, "В записи нет текста сообщения"}})
	for range 2 {
		assert.JSONEq(t, `{"ok":true}`, d.call("DELETE "+rejectPath(reject)).text)
	}
	assert.Regexp(t, "^r_[0-9a-f]+$", d.reject("без номера")["id"])
	assert.JSONEq(t, `{"ok":true,"cleared":1}`, d.call("POST /api/pipeline/rejected/clear").text)
}

func TestARejectOfAnyDialogCanBeReached(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	for i, dialog := range []string{"https://t.me/jobs?a=1#b", "чат 100%", "t.me/+invite", "a%2Fb"} {
		reject := d.reject(fmt.Sprint("пост ", i), fields{"dialogId": dialog, "msgId": 1})
		path := "/api/pipeline/rejected/" + url.PathEscape(reject["id"].(string))
		assert.Equal(t, reject["id"], d.call("POST "+path+"/return").field("id"))
		d.call("DELETE " + path)
		assert.Empty(t, d.rejects(""), dialog)
	}
}

func TestRejectsArePagedAndFiltered(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	for _, text := range []string{"один", "два", "три"} {
		d.ingest(text, fields{"dialogId": "chat", "channelName": "Чат"})
	}
	d.process(aResume)

	page := d.call("GET /api/pipeline/rejected?offset=1&limit=2")
	assert.JSONEq(t, `{"total":4,"offset":1,"limit":2}`, pick(page.object(), "total", "offset", "limit"))
	assert.Equal(t, []any{"три", "два"}, pluck(page.list("items"), "text"))
	assert.Subset(t, d.call("GET /api/pipeline/rejected").object(), fields{"offset": 0.0, "limit": 100.0})
	assert.Subset(t, d.call("GET /api/pipeline/rejected?offset=-1&limit=501").object(), fields{"offset": 0.0, "limit": 500.0})
	assert.Subset(t, d.call("GET /api/pipeline/rejected?offset=99999999999").object(), fields{"items": []any{}, "total": 4.0})
	assert.Len(t, d.rejects("stage=resume"), 1)
	assert.Len(t, d.rejects("channel=chat"), 3)
	assert.Equal(t, []any{3.0, 1.0}, pluck(d.call("GET /api/pipeline/rejected/channels").list("items"), "count"))
}
