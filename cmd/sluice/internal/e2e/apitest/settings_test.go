package apitest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSettingsChangeWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	defaults := d.call("GET /api/settings").object()
	assert.Subset(t, defaults, fields{
		"stopPhrases": []any{}, "minLen": 24.0, "blockResumes": true, "wantedType": "both", "budgetRequiredHire": false, "budgetRequiredOrder": false,
		"similarDedup": true, "aiEnabled": true, "aiFilterEnabled": true, "mlEnabled": true, "domainKeywords": []any{}, "conversionOn": true,
		"targetCurrency": "RUB", "autoArchive": true, "archiveAfterDays": 14.0, "rejectDays": 3.0,
	})
	for _, list := range []string{"hireMarkers", "resumeMarkers", "levelTerms"} {
		assert.NotEmpty(t, defaults[list], list)
	}

	for key, value := range map[string]string{
		"colour": `1`, "minLen": `-1`, "archiveAfterDays": `1.5`, "wantedType": `"gig"`, "targetCurrency": `"XYZ"`, "stopPhrases": `"spam"`,
		"hireMarkers": `[1]`, "mlEnabled": `null`, "autoArchive": `"yes"`, "rejectDays": `0`,
	} {
		run(t, []scenario{{d.client, "PATCH /api/settings", `{"aiEnabled":false,"` + key + `":` + value + `}`, 400, key}})
	}
	run(t, []scenario{{d.client, "PATCH /api/settings", `[]`, 400, ""}})
	assert.Equal(t, defaults, d.call("PATCH /api/settings", defaults).object(), "what is read can be written back")

	d.call("PATCH /api/settings", `{"stopPhrases":[" казино ","","казино"],"targetCurrency":"usd"}`)
	assert.Subset(t, d.on(d.server.StartNode(t)).must(200, "GET /api/settings").object(), fields{"stopPhrases": []any{"казино"}, "targetCurrency": "USD", "aiEnabled": true})
	assert.Equal(t, defaults, deskOn(t, d.server).call("GET /api/settings").object())
}

func affected(run answer, list string) []fields {
	var posts []fields
	for _, post := range run.object()[list].(fields)["items"].([]any) {
		posts = append(posts, post.(fields))
	}
	return posts
}

func TestADryRunOfSettingsListsGainsAndLosses(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.process(anOrder, job(1), "Нужен логотип", "нужен логотип!", "да", aResume)
	before := d.call("GET /api/settings").text

	tried := d.call("POST /api/settings/dry-run", `{"minLen":10,"stopPhrases":["лендинг"]}`)
	assert.Subset(t, tried.object(), fields{"checked": 6.0, "complete": true})
	assert.Equal(t, []any{"length"}, pluck(affected(tried, "gained"), "stage"), "copies count once")
	assert.Equal(t, []any{"лендинг"}, pluck(affected(tried, "lost"), "kw"))
	assert.Subset(t, d.call("POST /api/settings/dry-run?depth=1", `{}`).object(), fields{"checked": 2.0, "complete": false})
	run(t, []scenario{{d.client, "POST /api/settings/dry-run", `{"minLen":-1}`, 400, "minLen"}})
	assert.JSONEq(t, before, d.call("GET /api/settings").text)
	assert.Len(t, d.cards(""), 2)
}

func TestADryRunOfRulesListsGainsAndLosses(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	order, vacancy := d.card(anOrder), d.card(job(50))
	d.card(job(1))
	board := d.board(`{"name":"Orders","rules":{"type":"order"}}`)

	tried := d.call("POST /api/boards/dry-run", `{"id":"`+board+`","rules":{"minBudget":120000}}`)
	assert.Equal(t, []any{vacancy["id"]}, pluck(affected(tried, "gained"), "id"))
	assert.Equal(t, []any{order["id"]}, pluck(affected(tried, "lost"), "id"))
	assert.Len(t, affected(d.call("POST /api/boards/dry-run", `{"rules":{"keywords":["инженер"]}}`), "matches"), 2)
	run(t, []scenario{{d.client, "POST /api/boards/dry-run", `{"id":"b_none","rules":{}}`, 404, ""}})
	assert.Len(t, d.cards("col=inbox"), 3)
}
