package apitest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// colleague is another user of the tenant, on another node.
func (d desk) colleague(login string) desk {
	d.t.Helper()
	d.must(201, "POST /api/users", credentials(login, password))
	d.client = anonymous(d.t, d.server.StartNode(d.t)).login(login, password)
	return d
}

func (d desk) columns() []any { return pluck(d.cards("sort=pay"), "col") }

func undoing(step answer) fields { return fields{"moveId": step.field("moveId")} }

func TestManyCardsMoveAsOneStepAndAnUndoSparesAColleaguesMove(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ann, stranger := d.colleague("ann"), deskOn(t, d.server)
	d.process(jobs(3)...)
	cards := d.cards("sort=pay")
	ids := pluck(cards, "id")
	run(t, []scenario{
		{d.client, "POST /api/leads/bulk", `{"ids":["l_1"],"col":"b_none"}`, 400, "col"},
		{d.client, "POST /api/leads/bulk", `{"ids":["l_1"],"col":"taken","spam":true}`, 400, "spam"},
		{d.client, "POST /api/leads/bulk", `{"col":"taken"}`, 400, "ids"},
		{d.client, "GET /api/leads/assignees", ``, 200, `{"items":["ann"]}`},
	})
	assert.EqualValues(t, 0, stranger.call("POST /api/leads/bulk", fields{"ids": ids, "col": "trash"}).object()["moved"])

	first := d.call("POST /api/leads/bulk", fields{"ids": append(ids, "l_none", ids[0]), "col": "archive"})
	second := d.call("POST /api/leads/bulk", fields{"ids": ids, "col": "trash", "spam": true, "from": fields{ids[2].(string): "inbox"}})
	assert.Equal(t, []any{3.0, 2.0}, []any{first.object()["moved"], second.object()["moved"]})
	assert.Equal(t, []any{true, true, false}, pluck(d.cards("sort=pay"), "spam"))
	assert.EqualValues(t, 2, d.call("GET /api/ml/status").object()["examples"])

	ann.move(cards[0], "taken")
	assert.Equal(t, "moved_since", d.must(409, "POST "+cardPath(cards[0])+"/undo").field("code"))
	stranger.must(409, "POST /api/leads/undo", pick(second.object(), "moveId"))
	assert.EqualValues(t, 1, d.call("POST /api/leads/undo", undoing(second)).object()["moved"])
	assert.Equal(t, []any{"taken", "archive", "archive"}, d.columns())
	assert.EqualValues(t, 2, d.call("POST /api/leads/undo", undoing(first)).object()["moved"])
	assert.Equal(t, []any{"taken", "inbox", "inbox"}, d.columns())
	d.must(409, "POST /api/leads/undo", pick(first.object(), "moveId"))
}

func TestClearingDeletesNoMoreThanWasSeen(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(job(1), job(2), "раз")
	seen, newest := d.call("GET /api/boards").object()["asOf"], pick(d.rejects("")[0], "rejectedAt")
	d.process(job(3), "два")

	d.must(409, "POST /api/leads/clear-col", `{"col":"inbox","count":2}`)
	require.Len(t, d.cards(""), 3)
	assert.JSONEq(t, `{"ok":true,"cleared":2}`, d.call("POST /api/leads/clear-col", fields{"col": "inbox", "count": 2, "asOf": seen}).text)
	assert.Equal(t, []any{job(3)}, d.texts(""))

	d.call("POST /api/pipeline/rejected/clear?upTo=" + newest[len(`{"rejectedAt":`):len(newest)-1])
	assert.Equal(t, []any{"два"}, pluck(d.rejects(""), "text"))
}

func TestStoredCardsAreFiledByTodaysRules(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(jobs(4)...)
	cards := d.cards("sort=pay")
	d.move(cards[0], "taken")
	d.move(cards[1], "archive")
	d.move(cards[1], "inbox")
	d.call("PATCH "+cardPath(cards[2]), `{"title":"Моё название"}`)
	const rules = `"rules":{"keywords":["инженер"]}}`
	board := d.board(`{"name":"Инженеры",` + rules)

	assert.EqualValues(t, 2, d.call("POST /api/boards/dry-run", `{`+rules).object()["takes"])
	assert.EqualValues(t, 0, d.call("POST /api/leads/reclassify").object()["moved"], "the board does not file by itself")
	taken := d.call("POST /api/boards/" + board + "/take")
	assert.Equal(t, []any{"taken", "inbox", board, board}, d.columns())
	assert.EqualValues(t, 0, d.call("POST /api/leads/reclassify").object()["moved"], "nor does it lose what it accepts")
	d.call("POST /api/leads/undo", undoing(taken))
	assert.Equal(t, []any{"taken", "inbox", "inbox", "inbox"}, d.columns())

	d.call("PATCH /api/boards/"+board, `{"autoFile":true}`)
	d.psql(`UPDATE "Cards" SET "Title" = 'misread' WHERE "Title" <> 'Моё название'`)
	assert.EqualValues(t, 2, d.call("POST /api/leads/reclassify", `{}`).object()["moved"])
	filed := d.cards("sort=pay")
	assert.Equal(t, []any{cards[0]["title"], cards[1]["title"], "Моё название", cards[3]["title"]}, pluck(filed, "title"))
	assert.Subset(t, filed[3], fields{"col": board, "matchHits": []any{"инженер"}, "converted": cards[3]["converted"]})
	assert.EqualValues(t, 1, d.call("GET /api/ml/status").object()["examples"], "rules teach the model nothing")

	d.call("PATCH /api/boards/"+board, `{"rules":{"keywords":["сварщик"]}}`)
	assert.EqualValues(t, 0, d.call("POST /api/leads/reclassify", `{"col":"inbox"}`).object()["moved"])
	assert.EqualValues(t, 2, d.call("POST /api/leads/reclassify", fields{"col": board}).object()["moved"])
	run(t, []scenario{{d.client, "POST /api/leads/reclassify", `{"col":"b_none"}`, 400, "col"}, {d.client, "POST /api/boards/b_none/take", ``, 404, ""}})
}

func TestADeletedRejectIsRestoredAndAReturnedOneCountsOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	reject := d.reject("Нужен логотип", fields{"dialogId": "chat", "msgId": 7})
	const stored = `SELECT to_jsonb(r) FROM "RejectedItems" r`
	row, restore := d.psql(stored), "POST "+rejectPath(reject)+"/restore"
	d.call("DELETE " + rejectPath(reject))
	require.Empty(t, d.rejects(""))
	deskOn(t, d.server).must(404, restore)
	d.call(restore)
	assert.Equal(t, row, d.psql(stored))

	d.call("POST " + rejectPath(reject) + "/return")
	d.drain()
	assert.JSONEq(t, `{"total":1,"cards":1}`, pick(d.call("GET /api/pipeline/funnel").object(), "total", "cards"))

	d.call("DELETE " + rejectPath(reject))
	d.psql(`UPDATE "DeletedRejects" SET "DeletedAt" = now() - interval '11 minutes'; UPDATE control.new_hints SET due_at = now() WHERE kind = 'pipeline_storage';
		UPDATE control.work_hints SET due_at = now() WHERE kind = 'pipeline_storage'`)
	d.must(404, restore)
	d.eventually("its last trace to go", func() bool { return d.psql(`SELECT count(*) FROM "DeletedRejects"`) == "0" })

	d.call("POST /api/pipeline/ingest?force=true", `{"text":"Нужен баннер"}`)
	d.drain()
	assert.Equal(t, "Нужен баннер", d.texts("")[0])
}
