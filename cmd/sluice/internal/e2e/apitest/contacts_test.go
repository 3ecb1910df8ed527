package apitest

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const postWithContacts = `Ищем Python-разработчика, пишите @zorro_hr\nКомпания: Ромашка\nЗарплата: 200 000 руб.\n` +
	`Требования: Django. Вопросы по тел. 8 (912) 345-67-89 или на quokka@example.com, [профиль](https://linkedin.com/in/wombat)`

// contactParts are what gives those contacts away.
var contactParts = []string{"zorro", "345-67", "3456789", "quokka", "wombat", "Аделаида"}

// newContactLab has that post as a card, a reject and a waiting post, and the card in a queue.
func newContactLab(t *testing.T) (lab *sourceLab, clerk client, cardID string) {
	t.Helper()
	lab = newSourceLab(t, pumpOff)
	lab.createTagged("cards", "out", nil)
	ingest := func() {
		lab.must(200, "POST /api/pipeline/ingest", `{"text":"`+postWithContacts+`","author":"Аделаида"}`)
	}
	for range 2 {
		ingest()
		lab.must(200, "POST /api/admin/tick")
	}
	ingest()
	cardID = lab.must(200, "GET /api/leads").list("items")[0]["id"].(string)
	lab.must(200, "POST /api/leads/"+cardID+"/comments", `{"text":"zorro_hr молчит, набрать 9123456789"}`)
	lab.must(200, "PATCH /api/settings", `{"blockedAuthors":["Аделаида Вторая"],"profile":"Пишу на Django, quokka@example.com",`+
		`"replyTemplates":[{"name":"Первый","text":"Возьмусь за {title}: @wombat_dev"}]}`)
	return lab, lab.withoutPII(), cardID
}

func assertNoContacts(t *testing.T, text, where string) {
	t.Helper()
	for _, part := range contactParts {
		assert.NotContains(t, text, part, where)
	}
}

// The OpenAPI document lists the routes, so a new one that shows a card cannot escape this test.
func TestNoRouteShowsContactsWithoutTheRole(t *testing.T) {
	t.Parallel()
	lab, clerk, cardID := newContactLab(t)
	card := "/api/leads/" + cardID
	calls := map[string]string{
		"GET /api/search?q=django": "", "PATCH " + card: `{"col":"archive"}`, "POST " + card + "/comments": `{"text":"ок"}`,
		"POST /api/pipeline/preview": `{"text":"` + postWithContacts + `"}`, "POST /api/queues/cards/consume?visibilityTimeout=0": "",
		"POST /api/boards/dry-run": `{"rules":{"keywords":["django"]}}`, "POST /api/settings/dry-run": `{"stopPhrases":["django"]}`,
	}
	for path, operations := range lab.must(200, "GET /api/openapi.json").object()["paths"].(map[string]any) {
		if _, reads := operations.(map[string]any)["get"]; reads && path != "/api/events" {
			calls["GET "+strings.NewReplacer("{id}", cardID, "{name}", "cards").Replace(path)] = ""
		}
	}
	showing := 0
	for route, body := range calls {
		got := clerk.do(route, body).text
		if assertNoContacts(t, got, route); strings.Contains(lab.do(route, body).text, "zorro_hr") {
			showing++
			assert.Contains(t, got, "***", route)
		}
	}
	assert.GreaterOrEqual(t, showing, 12)
	assertNoContacts(t, clerk.must(200, "POST "+card+"/undo").text, "undo")
	assert.Contains(t, clerk.must(200, "GET "+card).field("sourceMsg"), "Зарплата: 200 000 руб.")

	request := sure(http.NewRequestWithContext(t.Context(), http.MethodGet, lab.url+"/api/events", nil))
	request.Header = clerk.with("Last-Event-ID", "0").header
	stream, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer stream.Body.Close()
	lines := bufio.NewScanner(stream.Body)
	for !strings.Contains(lines.Text(), cardID) {
		require.True(t, lines.Scan())
	}
	assertNoContacts(t, lines.Text(), "events")

	run(t, []scenario{
		{clerk, "POST /api/alerts", `{"col":"inbox","kind":"webhook","url":"` + lab.url + `"}`, 403, "pii-viewer"},
		{clerk, "PUT /api/llm", `{"url":"` + lab.url + `","model":"m"}`, 403, "pii-viewer"},
	})
}

func TestContactsCannotBeGuessedBySearchingOrTryingRules(t *testing.T) {
	t.Parallel()
	lab, clerk, _ := newContactLab(t)
	for _, route := range []string{
		"GET /api/search?q=", "GET /api/leads?q=", "GET /api/leads?sort=pay&q=", "GET /api/leads/export.csv?q=",
		"GET /api/pipeline/rejected?q=", "GET /api/pipeline/rejected/export.csv?q=",
	} {
		nothing := clerk.must(200, route+"absent").text
		for _, guess := range []string{"@zor", "zorro_hr", "django quokka@example.com", `"пишите @z"`, "345-6", "wombat"} {
			assert.Contains(t, lab.must(200, route+url.QueryEscape(guess)).text, "Ромашка", route+guess)
			assert.Equal(t, nothing, clerk.must(200, route+url.QueryEscape(guess)).text, route+guess)
		}
		for _, word := range []string{"разработчику", "djan", `"Компания: ромашка"`} {
			assert.Contains(t, clerk.must(200, route+url.QueryEscape(word)).text, "Ромашка", route+word)
		}
	}

	for route, body := range map[string]string{
		"POST /api/boards/dry-run": `{"rules":{"keywords":["quokka"]}}`, "POST /api/settings/dry-run": `{"stopPhrases":["quokka"]}`,
	} {
		affected := func(as client) int {
			var run struct{ Gained, Lost struct{ Total int } }
			require.NoError(t, json.Unmarshal([]byte(as.must(200, route, body).text), &run))
			return run.Gained.Total + run.Lost.Total
		}
		assert.Equal(t, []int{1, 0}, []int{affected(lab.client), affected(clerk)}, route)
	}
}

func TestMaskedFieldsAreNotCorrectedWithoutTheRole(t *testing.T) {
	t.Parallel()
	lab, clerk, cardID := newContactLab(t)
	route := "PATCH /api/leads/" + cardID
	lab.must(200, route, `{"applyUrl":"https://wombat.example/form","company":"пишите zorro_hr","summary":"Спросить @zorro_hr"}`)
	for _, body := range []string{`{"contacts":[]}`, `{"company":"пишите ***"}`, `{"summary":"Спросить *** завтра"}`} {
		assert.Contains(t, clerk.must(403, route, body).text, "pii-viewer")
	}
	assertNoContacts(t, clerk.must(200, route, `{"closed":true,"location":"Пермь"}`).text, route)

	const settings = "PATCH /api/settings"
	stored, shown := lab.must(200, "GET /api/settings").text, clerk.must(200, "GET /api/settings").text
	assertNoContacts(t, clerk.must(200, settings, shown).text, "the settings, saved as they were shown")
	run(t, []scenario{
		{clerk, "GET /api/settings", "", 200, `"profile":"Пишу на Django, ***"`},
		{clerk, settings, `{"blockedAuthors":["***","Пётр"]}`, 403, "pii-viewer"},
		{clerk, settings, `{"blockedAuthors":[]}`, 403, "pii-viewer"},
		{clerk, settings, `{"profile":"Пишу на Go, ***"}`, 403, "pii-viewer"},
		{clerk, settings, `{"replyTemplates":[]}`, 403, "pii-viewer"},
		{clerk, settings, `{"minLen":24,"basedOn":{"blockedAuthors":["Аделаида Вторая"]}}`, 409, `"stale"`},
		{lab.client, "GET /api/settings", "", 200, stored},
		{lab.client, settings, `{"profile":"Пишу на Django"}`, 200, ""},
		{clerk, settings, `{"profile":"Пишу на Go"}`, 200, `"profile":"Пишу на Go"`},
	})
}
