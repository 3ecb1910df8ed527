package apitest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const goVacancy = "#вакансия\nSenior Go-разработчик\nКомпания: Пример\nСтек: Golang, PostgreSQL\nЗарплата: до 2к$ в месяц\nКонтакты: hr@example.com, @hr_example, @jobs_channel"

func TestACardHoldsWhatThePostSays(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	card := d.card(goVacancy, fields{"dialogId": "chat", "msgId": 7, "channelName": "Jobs", "channelHandle": "jobs_channel", "channelHue": "#123456"})
	assert.Regexp(t, "^l_", card["id"])
	assert.JSONEq(t, `{"col":"inbox","prevCol":"inbox","title":"Senior Go-разработчик","stack":["Go","PostgreSQL"],
		"budget":{"from":null,"to":2000,"cur":"USD","period":"month"},"contact":"@hr_example","ch":{"name":"Jobs","handle":"jobs_channel","hue":"#123456"},
		"sourceDialogId":"chat","sourceMsgId":7,"matchHits":[],"isVacancy":true,"isVacancyKnown":false,"comments":[],"ratesBundled":true}`,
		pick(card, "col", "prevCol", "title", "stack", "budget", "contact", "ch", "sourceDialogId", "sourceMsgId", "matchHits", "isVacancy",
			"isVacancyKnown", "comments", "ratesBundled"))
	assert.Contains(t, card["summary"], "Компания: Пример")
	assert.ElementsMatch(t, []any{fields{"type": "tg", "value": "@hr_example"}, fields{"type": "email", "value": "hr@example.com"}}, card["contacts"])
	assert.Subset(t, card["converted"], fields{"from": nil, "cur": "RUB"})
	card["fullText"] = goVacancy
	assert.Equal(t, card, d.call("GET "+cardPath(card)).object())

	d.call("PATCH /api/settings", `{"targetCurrency":"USD"}`)
	assert.Subset(t, d.card("Нужен скрипт для биржи, бюджет 300 USDT")["converted"], fields{"from": 300.0, "to": 300.0, "cur": "USD"})
	d.call("PATCH /api/settings", `{"conversionOn":false}`)
	assert.Nil(t, d.card(job(1))["converted"])
	assert.JSONEq(t, `{"budget":null,"stack":[],"contacts":[],"contact":""}`, pick(d.card("Нужно перевести договор с немецкого"), "budget", "stack", "contacts", "contact"))
	assert.Equal(t, card, d.call("GET "+cardPath(card)).object(), "converted once")

	long := "Нужен редактор. " + strings.Repeat("ы", 5000)
	d.process(long)
	assert.Equal(t, string([]rune(long)[:4000]), d.cards("")[0]["sourceMsg"])
	assert.Equal(t, long, d.call("GET "+cardPath(d.cards("")[0])).field("fullText"))
}

func TestCardsAreMovedCommentedAndDeleted(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	stranger := deskOn(t, d.server)
	d.process(job(3), job(1), job(2))
	assert.Equal(t, []any{job(3), job(2), job(1)}, pluck(d.cards("sort=pay"), "sourceMsg"))
	page := d.call("GET /api/leads?offset=1&limit=1")
	assert.EqualValues(t, 3, page.object()["total"])
	card := page.list("items")[0]
	require.Equal(t, job(1), card["sourceMsg"])

	d.move(card, "taken")
	assert.Subset(t, d.move(card, "trash").object(), fields{"col": "trash", "prevCol": "taken"})
	assert.Equal(t, "taken", d.call("POST "+cardPath(card)+"/undo").field("col"))
	assert.Equal(t, []any{"<b>позвонить</b>"}, pluck(d.call("POST "+cardPath(card)+"/comments", `{"text":" <b>позвонить</b> "}`).list("comments"), "text"))
	run(t, []scenario{
		{d.client, "PATCH " + cardPath(card), `{"col":"b_none"}`, 400, "b_none"},
		{d.client, "PATCH " + cardPath(card), `{}`, 400, "col"},
		{d.client, "PATCH " + cardPath(card), `{"col":"inbox","spam":true}`, 400, "spam"},
		{d.client, "POST " + cardPath(card) + "/comments", `{"text":" "}`, 400, "text"},
		{d.client, "POST /api/leads/clear-col", `{"col":""}`, 400, "col"},
		{d.client, "GET /api/leads?sort=luck", ``, 400, "sort"},
		{stranger.client, "GET " + cardPath(card), ``, 404, "Карточка не найдена"},
		{stranger.client, "PATCH " + cardPath(card), `{"col":"trash"}`, 404, ""},
		{stranger.client, "POST " + cardPath(card) + "/undo", ``, 404, ""},
		{stranger.client, "POST " + cardPath(card) + "/comments", `{"text":"a"}`, 404, ""},
		{stranger.english().client, "DELETE " + cardPath(card), ``, 404, "No such card"},
		{stranger.client, "POST /api/leads/clear-col", `{"col":"inbox"}`, 200, `"cleared":0`},
		{stranger.client, "GET /api/leads", ``, 200, `{"items":[],"total":0}`},
	})

	assert.JSONEq(t, `{"ok":true,"cleared":2}`, d.call("POST /api/leads/clear-col", `{"col":"inbox"}`).text)
	assert.Equal(t, card["id"], d.psql(`SELECT "LeadId" FROM "DedupEntries"`))
	assert.JSONEq(t, `{"ok":true}`, d.call("DELETE "+cardPath(card)).text)
	d.process(job(1), job(2))
	assert.Len(t, d.cards(""), 2, "deleted for good, so welcome again")
}

func TestBoardsTakeCardsByTheirRules(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.board(`{"name":"By hand","rules":{"stack":["go"]}}`)
	d.board(`{"name":"No rules","autoFile":true}`)
	d.board(`{"name":"Rich","autoFile":true,"rules":{"minBudget":5000000}}`)
	d.board(`{"name":"No seniors","autoFile":true,"rules":{"stack":["go"],"exclude":["senior"]}}`)
	backend := d.board(`{"name":"Backend","autoFile":true,"rules":{"keywords":["Разработчик","тимлид"],"stack":["golang"],"levels":["senior"],"type":"hire"}}`)
	orders := d.board(`{"name":"Orders","autoFile":true,"rules":{"type":"order"}}`)

	d.ingest(goVacancy)
	assert.Subset(t, d.call("POST /api/admin/tick").object()["pipeline"], fields{"rulesStored": 1.0})
	card := d.cards("")[0]
	assert.Subset(t, card, fields{"col": backend, "prevCol": "inbox", "matchHits": []any{"Разработчик", "golang", "senior", "hire"}})
	assert.Equal(t, orders, d.card(anOrder)["col"])
	assert.Equal(t, "inbox", d.card(job(1))["col"])

	assert.JSONEq(t, `{"id":"`+orders+`","name":"Orders","color":"#fff","position":-1,"suggested":false,"autoFile":true,
		"rules":{"keywords":[],"exclude":[],"stack":[],"levels":[],"type":"order","minBudget":null,"minBudgetPeriod":"month",
		"keepUnstatedPay":false,"workFormats":[],"locations":[],"channels":[]}}`,
		d.call("PATCH /api/boards/"+orders, `{"color":"#fff","position":-1}`).text)
	assert.Equal(t, orders, d.call("GET /api/boards").list("items")[0]["id"])

	stranger := deskOn(t, d.server)
	run(t, []scenario{
		{d.client, "POST /api/boards", `{}`, 400, "name"},
		{d.client, "POST /api/boards", `{"name":"a","color":"url(x)"}`, 400, "color"},
		{d.client, "PATCH /api/boards/" + orders, `{"rules":{"type":"gig"}}`, 400, "rules.type"},
		{d.client, "PATCH /api/boards/" + orders, `{"rules":{"minBudget":-1}}`, 400, "rules.minBudget"},
		{d.client, "DELETE /api/boards/inbox", ``, 404, "Доска не найдена"},
		{stranger.client, "PATCH /api/boards/" + orders, `{"name":"Mine"}`, 404, ""},
		{stranger.client, "DELETE /api/boards/" + orders, ``, 404, ""},
		{stranger.client, "GET /api/boards", ``, 200, `"items":[]`},
		{d.client, "DELETE /api/boards/" + backend, ``, 200, `"ok":true`},
	})
	assert.Subset(t, d.call("GET /api/boards").object()["counts"], fields{"inbox": 2.0, orders: 1.0})
}

func TestTheStorageTickKeepsEachPeriod(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(append(jobs(6), "три дня", "два дня")...)
	for i, col := range []string{"inbox", "inbox", "trash", "trash", "archive", "taken"} {
		d.move(d.cards(asking(`"` + job(i) + `"`))[0], col)
	}
	for i, days := range []int{13, 15, 29, 31, 999, 999} {
		d.psql(fmt.Sprintf(`UPDATE "Cards" SET "ReceivedAt" = now() - interval '%[1]d days', "MovedAt" = now() - interval '%[1]d days' WHERE "Contact" = '@employer_%d'`, days, i))
	}
	d.psql(`UPDATE "RejectedItems" SET "RejectedAt" = now() - interval '73h' WHERE "Text" = 'три дня';
		UPDATE "RejectedItems" SET "RejectedAt" = now() - interval '71h' WHERE "Text" = 'два дня'`)

	assert.JSONEq(t, `{"storage":{"archived":1,"purgedTrash":1,"purgedRejected":1}}`, pick(d.call("POST /api/admin/tick").object(), "storage"))
	assert.Equal(t, "inbox\narchive\ntrash\narchive\ntaken", d.psql(`SELECT "Col" FROM "Cards" ORDER BY "Contact"`))
	assert.Equal(t, []any{"два дня"}, pluck(d.rejects(""), "text"))
	d.card(job(3))

	// Nobody ticks now: a minute's wait is cut short, and the River job does it.
	d.psql(`UPDATE "RejectedItems" SET "RejectedAt" = now() - interval '73h'; UPDATE control.new_hints SET due_at = now() WHERE kind = 'pipeline_storage';
		UPDATE control.work_hints SET due_at = now() WHERE kind = 'pipeline_storage'`)
	d.eventually("the purge", func() bool { return len(d.rejects("")) == 0 })
}
