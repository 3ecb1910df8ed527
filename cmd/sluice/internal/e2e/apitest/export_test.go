package apitest

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// table downloads a CSV file, and returns its rows by their header's names.
func (d desk) table(path string) (rows []fields) {
	d.t.Helper()
	file := d.call("GET " + path)
	assert.Contains(d.t, file.header.Get("Content-Type"), "text/csv")
	assert.Contains(d.t, file.header.Get("Content-Disposition"), "attachment")
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file.text, "\ufeff"))).ReadAll()
	require.NoError(d.t, err)
	for _, line := range lines[1:] {
		row := fields{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVKeepsTextAsText(t *testing.T) {
	t.Parallel()
	const formula = "=HYPERLINK(\"a\",\"b\")\nНужен бот, бюджет 500$, @bot_owner"
	d := newDesk(t)
	d.move(d.card(formula), "taken")
	d.process(job(1), "+1", aResume)

	require.Len(t, d.table("/api/leads/export.csv"), 2)
	for _, filter := range []string{"col=taken", asking("ботов")} {
		rows := d.table("/api/leads/export.csv?" + filter)
		require.Len(t, rows, 1, filter)
		assert.Subset(t, rows[0], fields{"sourceMsg": "'" + formula, "contact": "'@bot_owner", "budgetTo": "500", "budgetCur": "USD"})
	}
	assert.Equal(t, []any{aResume, "'+1"}, pluck(d.table("/api/pipeline/rejected/export.csv"), "text"))
	assert.Equal(t, []any{"too short"}, pluck(d.english().table("/api/pipeline/rejected/export.csv?stage=length"), "stageLabel"))
	assert.Len(t, d.table("/api/pipeline/rejected/export.csv?"+asking("тестировщики")), 1)
	assert.Empty(t, deskOn(t, d.server).table("/api/leads/export.csv"))
}

func TestCSVPagesThroughRowsOfOneMoment(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.psql(`INSERT INTO "Cards" ("Id", "Title") SELECT 'l_' || n, 'a' FROM generate_series(1, 450) n;
		INSERT INTO "RejectedItems" ("Id", "Text", "Stage", "Source", "RejectedAt") SELECT 'r_' || n, 'a', 'length', 'stop', now() FROM generate_series(1, 450) n`)
	assert.Equal(t, pluck(d.cards("limit=500"), "id"), pluck(d.table("/api/leads/export.csv"), "id"))
	assert.Equal(t, pluck(d.rejects("limit=500"), "id"), pluck(d.table("/api/pipeline/rejected/export.csv"), "id"))
}

func TestATenantsExportHoldsItsPipeline(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.call("PATCH /api/settings", `{"minLen":10}`)
	board := d.board(`{"name":"Mine"}`)
	secret := d.call("POST /api/alerts", `{"kind":"webhook","url":"https://crm.example/hook","enabled":false}`).field("secret")
	card := d.card(job(1))
	card = d.call("POST "+cardPath(card)+"/comments", `{"text":"call"}`).object()
	reject := d.english().reject("коротко")
	d.call(importRoute, "text\n"+anOrder)

	export := operator(t, d.server).must(200, "GET "+tenantPath(d.owner)+"/export")
	require.Equal(t, true, export.object()["complete"])
	assert.Equal(t, []fields{card}, export.list("cards"))
	assert.Equal(t, []fields{reject}, export.list("rejects"))
	for section, want := range map[string]fields{
		"settings": {"minLen": 10.0}, "boards": {"id": board}, "alerts": {"kind": "webhook"}, "queued_posts": {"text": anOrder},
		"dedup_entries": {"leadId": card["id"]}, "pipeline_counts": {"aiDecisions": 1.0}, "imports": {"queued": 1.0},
	} {
		require.Len(t, export.list(section), 1, section)
		assert.Subset(t, export.list(section)[0], want, section)
	}
	assert.NotContains(t, export.text, secret)
}
