package apitest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func asking(query string) string { return "q=" + url.QueryEscape(query) }

func (d desk) search(query string) []any {
	d.t.Helper()
	return pluck(d.call("GET /api/search?"+asking(query)).list("leads"), "sourceMsg")
}

func TestSearchReadsWhatPeopleType(t *testing.T) {
	t.Parallel()
	const (
		developer = "Нужен разработчик на C#, работа удалённо. Срочно, очень!"
		designer  = "Нужен дизайнер: очень срочно, предоплата 50%, пишите @art_lead"
		analyst   = "Ищем аналитика на Python/Django, 50 отчётов, artxlead"
	)
	cards := newDesk(t)
	rejects := deskOn(t, cards.server)
	rejects.call("PATCH /api/settings", `{"minLen":1000}`)
	cards.process(developer, designer, analyst)
	rejects.process(developer, designer, analyst)

	for query, want := range map[string][]any{
		"разработчику": {developer}, "РАЗРАБОТЧИКОВ": {developer}, "удаленно": {developer}, "отчёт": {analyst}, "дизай": {designer},
		"ищем анал": {analyst}, "работчи": {developer}, "django": {analyst}, "c#": {developer}, "срочно очень": {developer, designer},
		`"срочно, очень!"`: {developer}, `"очень срочно"`: {designer}, `"очень срочно!"`: {}, `"очень срочно" 50%`: {designer}, `"очень срочно" 50#`: {},
		"50%": {designer}, "art_lead": {designer},
		"%%": {}, "__": {}, "бухгалтер": {},
	} {
		assert.ElementsMatch(t, want, cards.search(query), "search for %s", query)
		assert.ElementsMatch(t, want, pluck(cards.cards(asking(query)), "sourceMsg"), "cards with %s", query)
		found := rejects.call("GET /api/pipeline/rejected?" + asking(query))
		assert.ElementsMatch(t, want, pluck(found.list("items"), "text"), "rejects with %s", query)
		assert.EqualValues(t, len(want), found.object()["total"], query)
	}
	assert.Empty(t, rejects.search("разработчик"), "another tenant's")

	for _, syntax := range []string{`a & | b`, `!(`, `'`, `a':*`, `\`, `аб\`, `""`, `"`, `<->`, `:*`, "\x00\x00", "\xff\xfe", "🔥🔥", "и на", strings.Repeat("я", 1000)} {
		for _, path := range []string{"search", "leads", "leads/export.csv", "pipeline/rejected", "pipeline/rejected/export.csv"} {
			cards.call("GET /api/" + path + "?" + asking(syntax))
			rejects.call("GET /api/" + path + "?" + asking(syntax))
		}
	}
	run(t, []scenario{{cards.client, "GET /api/search?" + asking(strings.Repeat("я", 1001)), "", 400, "1000"}})
}

func TestSearchShowsTheBestTwelveThatAreNotTaken(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	best := "Вакансия: инженер. Инженеру помогут инженеры, инженерам нужен инженер"
	d.process(append([]string{best}, jobs(14)...)...)
	d.move(d.cards("")[0], "taken")

	found := d.search("инженер")
	assert.Len(t, found, 12)
	assert.Equal(t, []any{best, job(12), job(11)}, found[:3])
	for _, query := range []string{"", "и", " и "} {
		assert.JSONEq(t, `{"leads":[],"messages":[]}`, d.call("GET /api/search?"+asking(query)).text)
	}
}

func TestFullTextReachesPastTheNewestRows(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(anOrder, "старый лендинг")
	d.psql(`INSERT INTO "Cards" ("Id", "Title") SELECT 'l_' || n, 'карточка' FROM generate_series(1, 5000) n;
		INSERT INTO "RejectedItems" ("Id", "Text", "Stage", "Source") SELECT 'r_' || n, 'запись', 'length', 'stop' FROM generate_series(1, 5000) n`)
	d.psql(`DROP INDEX "IX_Cards_SearchTsv"`)
	d.psql(`DROP INDEX "IX_RejectedItems_SearchTsv"`)
	assert.JSONEq(t, `{"ok":true,"ready":true}`, d.call("POST /api/admin/fts/rebuild").text)
	assert.Equal(t, "2", d.psql(`SELECT count(*) FROM pg_indexes WHERE schemaname = current_schema() AND indexdef LIKE '%gin ("SearchTsv")'`))

	assert.Equal(t, []any{anOrder}, d.search("лендингов"))
	assert.Len(t, d.rejects(asking("лендингов")), 1)
	assert.Empty(t, d.search("ендинг"))
	assert.Empty(t, d.rejects(asking("ендинг")))
}
