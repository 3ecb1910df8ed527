package apitest

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	djangoJob   = "Вакансия: Python-разработчик\nЛокация: Москва\nФормат: офис\nСтек: Python, Django\nЗарплата: 1500 ₽ в час\nКонтакты: @zebra_hr"
	vueJob      = "Вакансия: Vue-разработчик\nФормат: удалённо\nСтек: Vue, TypeScript\nЗарплата: 200 000 ₽\nКонтакты: @clinic_team"
	logoOrder   = "Нужен дизайнер логотипа для кофейни у дома, бюджет 30 000 ₽, пишите @coffee_owner"
	bannerOrder = "Ищем дизайнера баннеров для маркетплейса, оплата 500 ₽ за штуку, @shop_owner"
)

func (d desk) texts(query string) []any {
	d.t.Helper()
	return pluck(d.cards(query), "sourceMsg")
}

func TestFitFollowsTheProfileAndTheTriage(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(djangoJob, bannerOrder, vueJob)
	logo := d.card(logoOrder)
	assert.JSONEq(t, `{"fit":null,"fitReasons":[]}`, pick(logo, "fit", "fitReasons"))
	assert.Equal(t, d.texts(""), d.texts("sort=fit"), "newest first, with nothing to go on")

	d.call("PATCH /api/settings", `{"profile":"Пишу на питоне, люблю Django"}`)
	best := d.english().on(d.server.StartNode(t)).must(200, "GET /api/leads?sort=fit").list("items")
	require.Equal(t, djangoJob, best[0]["sourceMsg"])
	assert.Greater(t, best[0]["fit"], best[1]["fit"])
	assert.Equal(t, []any{"In your profile: Python, Django"}, best[0]["fitReasons"])
	assert.Equal(t, best[0]["fit"], d.call("GET " + cardPath(best[0])).object()["fit"])
	assert.Equal(t, []any{best[1]["sourceMsg"]}, d.texts("sort=fit&offset=1&limit=1"))
	assert.Equal(t, []any{djangoJob, vueJob}, d.texts("sort=fit&"+asking("разработчик")))
	assert.Nil(t, deskOn(t, d.server).card(djangoJob)["fit"], "another tenant's")

	d.call("PATCH /api/settings", `{"profile":""}`)
	d.move(logo, "taken")
	assert.Equal(t, bannerOrder, d.texts("col=inbox&sort=fit")[0])
	d.move(logo, "archive")
	assert.Equal(t, bannerOrder, d.texts("col=inbox&sort=fit")[0], "a finished deal was a good one")
	d.call("POST " + cardPath(logo) + "/undo")
	d.call("POST " + cardPath(logo) + "/undo")
	assert.Nil(t, d.cards("sort=fit")[0]["fit"], "the lesson is undone too")

	d.move(logo, "trash")
	d.call("POST /api/leads/clear-col", `{"col":"trash"}`)
	assert.Equal(t, bannerOrder, d.texts("sort=fit")[2], "emptying the trash unlearns nothing")
	assert.Len(t, operator(t, d.server).must(200, "GET "+tenantPath(d.owner)+"/export").list("fit_lessons"), 1)
}

func TestCardsOfAnEarlierReleaseAreOrderedAndFiltered(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(bannerOrder, vueJob)
	d.move(d.card(logoOrder), "taken")
	d.psql(`UPDATE "Cards" SET "Terms" = NULL; DELETE FROM "FitLessons"`)
	d.call("POST /api/admin/fts/rebuild")
	d.eventually("the cards to be read", func() bool { return len(d.cards("stack=vue")) == 1 })
	assert.Equal(t, bannerOrder, d.texts("col=inbox&sort=fit")[0])
}

func TestCardsAreFiltered(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	python := d.card(djangoJob, fields{"channelHandle": "py_jobs", "channelName": "Питон"})
	d.process(vueJob, logoOrder)
	d.call("PATCH "+cardPath(python), `{"seen":true,"assignee":"Ann"}`)
	for query, want := range map[string][]any{
		"channel=@PY_jobs": {djangoJob}, "channel=" + url.QueryEscape("питон"): {djangoJob}, "location=" + url.QueryEscape("Москве"): {djangoJob},
		"workFormat=remote": {vueJob}, "stack=vue.js,ts": {vueJob}, "stack=vue,python": {}, "assignee=ann": {djangoJob},
		"minPay=200000&sort=pay": {djangoJob, vueJob}, "minPay=200001": {djangoJob}, "unseen=true": {logoOrder, vueJob},
		"unseen=true&" + asking("разработчик"): {vueJob}, "unseen=true&col=taken": {},
	} {
		assert.Equal(t, want, d.texts(query), query)
		assert.EqualValues(t, len(want), d.call("GET /api/leads?limit=1&" + query).object()["total"], query)
		assert.ElementsMatch(t, want, pluck(d.table("/api/leads/export.csv?"+query), "sourceMsg"), query)
	}
	d.call("PATCH "+cardPath(python), `{"workFormat":"remote"}`)
	assert.Len(t, d.cards("workFormat=remote"), 2, "a correction counts")
	run(t, []scenario{
		{d.client, "GET /api/leads?workFormat=ship", "", 400, "workFormat"}, {d.client, "GET /api/leads?minPay=-1", "", 400, "minPay"},
		{d.client, "GET /api/leads?location=1", "", 400, "location"},
	})

	assert.Equal(t, fields{"inbox": 2.0}, d.call("GET /api/boards").object()["unseen"])
	assert.JSONEq(t, `{"ok":true,"marked":2}`, d.call("POST /api/leads/mark-seen", `{"col":"inbox"}`).text)
	assert.Empty(t, d.call("GET /api/boards").object()["unseen"])
}

func TestContactsCannotBeGuessedByFitOrByFiling(t *testing.T) {
	t.Parallel()
	lab, clerk, cardID := newContactLab(t)
	card := "/api/leads/" + cardID
	lab.must(200, "PATCH "+card, `{"title":"Python, пишите zorro_hr","summary":"Спросить quokka@example.com","location":"Москва @zorro_hr"}`)
	lab.must(200, "PATCH /api/settings", `{"profile":""}`) // one with a contact is not the clerk's to change
	rated := func(profile string) string {
		clerk.must(200, "PATCH /api/settings", `{"profile":"`+profile+`"}`)
		return pick(clerk.must(200, "GET /api/leads?sort=fit").list("items")[0], "fit", "fitReasons")
	}
	assert.Equal(t, rated("python koala llama"), rated("python zorro quokka"))
	assert.Empty(t, clerk.must(200, "GET /api/leads?location=zorro").list("items"))

	board := clerk.must(200, "POST /api/boards", `{"name":"Guess","autoFile":true,"rules":{"keywords":["quokka"]}}`).field("id")
	assert.Contains(t, clerk.must(200, "POST /api/boards/"+board+"/take").text, `"moved":0`)
	assert.Contains(t, clerk.must(200, "POST /api/leads/reclassify").text, `"moved":0`)
	assert.Contains(t, lab.must(200, "POST /api/boards/"+board+"/take").text, `"moved":1`)

	assertNoContacts(t, clerk.must(200, "PATCH "+card, `{"remindAt":1}`).text, "a reminder")
	tick := clerk.must(200, "POST /api/admin/tick")
	require.Len(t, tick.list("reminders"), 1)
	assertNoContacts(t, tick.text, "the tick")
}
