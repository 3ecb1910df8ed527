package apitest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACardsMarksAreSetAndCleared(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	card := d.card(job(1))
	route := "PATCH " + cardPath(card)
	marks := func(card fields) string { return pick(card, "seen", "assignee", "remindAt", "col", "edited") }
	const none = `{"seen":false,"assignee":null,"remindAt":null,"col":"inbox","edited":[]}`
	run(t, []scenario{
		{d.client, route, `{"seen":true,"remindAt":-1}`, 400, "remindAt"}, {d.client, route, `{"remindAt":"soon"}`, 400, "remindAt"},
		{d.client, route, `{"seen":"yes"}`, 400, "seen"}, {d.client, route, `{"assignee":7}`, 400, "assignee"},
		{d.client, "PATCH /api/leads/l_none", `{"seen":true}`, 404, ""},
		{d.client, "PATCH /api/settings", `{"replyTemplates":[{"name":"Hello"}]}`, 400, "replyTemplates"},
	})
	assert.JSONEq(t, none, marks(d.cards("")[0]))
	d.call(route, `{"assignee":" ann ","remindAt":4102444800000}`)
	assert.JSONEq(t, `{"seen":true,"assignee":"ann","remindAt":4102444800000,"col":"inbox","edited":[]}`, marks(d.call(route, `{"seen":true}`).object()))
	assert.JSONEq(t, none, marks(d.call(route, `{"seen":false,"assignee":null,"remindAt":null}`).object()))
}

func TestAReminderComesOnceInTheAppAndByAnAlert(t *testing.T) {
	t.Parallel()
	d, hook := newDesk(t, loopbackHooks), newHookMock(t, nil)
	d.process(jobs(3)...)
	cards := d.cards("")
	d.webhook(hook, fields{"mode": "digest"})
	assert.Equal(t, fields{"inbox": 1.0}, d.call("GET /api/boards").object()["alerts"])
	d.call("PATCH "+cardPath(cards[0]), `{"col":"taken","remindAt":1000}`)
	d.call("PATCH "+cardPath(cards[1]), `{"col":"trash","remindAt":1000}`)
	assert.Equal(t, []any{cards[0]["id"]}, pluck(d.call("POST /api/admin/tick").list("reminders"), "id"))
	assert.Empty(t, d.call("POST /api/admin/tick").list("reminders"))
	sent := hook.await(t, 1)[0].event()
	assert.Equal(t, []any{"card.reminder", cards[0]["id"]}, []any{sent.Type, sent.Data.Card["id"]}, "without waiting for the digest")

	// Nobody ticks now.
	next := d.on(d.server.StartNode(t)).watch()
	d.call("PATCH "+cardPath(cards[2]), fields{"remindAt": time.Now().Add(time.Second).UnixMilli()})
	require.Equal(t, "lead_changed", next().name)
	due := next()
	assert.Equal(t, "reminder_due", due.name)
	assert.Subset(t, due.data, fields{"id": cards[2]["id"], "reminded": true})

	assert.EqualValues(t, 2, d.call("GET /api/boards").object()["due"])
	d.call("PATCH "+cardPath(cards[0]), `{"remindAt":null}`)
	assert.Equal(t, []any{cards[2]["id"]}, pluck(d.cards("due=true"), "id"))
}
