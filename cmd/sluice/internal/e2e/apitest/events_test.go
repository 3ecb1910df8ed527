package apitest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type event struct {
	name, id string
	data     fields
}

// watch opens an event stream. Its next returns the zero event once the stream has ended.
func (c client) watch(query ...string) (next func() event) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 4*timeout)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.url+"/api/events"+strings.Join(query, ""), nil)
	require.NoError(c.t, err)
	request.Header = c.header
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { cancel(); response.Body.Close() })
	require.Contains(c.t, response.Header.Get("Content-Type"), "text/event-stream")

	lines := bufio.NewScanner(response.Body)
	return func() (e event) {
		for lines.Scan() {
			switch name, value, _ := strings.Cut(lines.Text(), ": "); {
			case name == "event":
				e.name = value
			case name == "id":
				e.id = value
			case name == "data":
				require.NoError(c.t, json.Unmarshal([]byte(value), &e.data))
			case e.name == "pipeline_stats" && c.header.Get("Test-Stats") == "": // it comes between any two others
				e = event{}
			case e.name != "":
				return e
			}
		}
		require.NoError(c.t, lines.Err())
		return event{}
	}
}

func TestEventsReachEveryNodeAndOnlyTheirTenant(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	other, stranger := d.server.StartNode(t), deskOn(t, d.server)
	d.card(job(0))
	here, there, strangers := d.watch(), d.english().on(other).watch(), stranger.on(other).watch()

	card := d.card(job(1))
	seen := here()
	assert.Equal(t, event{"new_lead", seen.id, card}, seen)
	assert.Equal(t, seen, there())

	d.process("раз", "два")
	d.psql(`UPDATE "RejectedItems" SET "RejectedAt" = now() - interval '4 days'`)
	d.drain()
	assert.Equal(t, event{"toast", seen.id, fields{"text": "Отсев очищен: 2 записей (3 дн.)", "icon": "trash"}}, here())
	assert.Equal(t, "Rejects purged: 2 records (3 days)", there().data["text"])

	assert.Equal(t, stranger.card(job(2)), strangers().data)
	require.NoError(t, other.Stop())
	assert.Zero(t, there(), "a stop ends the stream")

	d.process(jobs(60)[2:]...)
	resumed := d.with("Last-Event-ID", seen.id).watch()
	for _, missed := range jobs(60)[2:] {
		assert.Equal(t, missed, resumed().data["sourceMsg"])
	}
}

func TestEveryChangeIsSentLiveAndAfterABreak(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	other := d.on(d.server.StartNode(t))
	card, live := d.card(job(0)), other.watch()
	var board, start string
	var sent []string
	for _, step := range []struct {
		do   func()
		want []string
	}{
		{func() { board = d.board(`{"name":"Mine"}`) }, []string{"boards_changed"}},
		{func() { d.move(card, board) }, []string{"lead_changed"}},
		{func() { d.call("POST "+cardPath(card)+"/comments", `{"text":"call"}`) }, []string{"lead_changed"}},
		{func() { d.reject(job(0), fields{"dialogId": "elsewhere"}) }, []string{"lead_changed"}},
		{func() { d.call("PATCH /api/boards/"+board, `{"name":"Ours"}`) }, []string{"boards_changed"}},
		{func() { d.call("DELETE /api/boards/" + board) }, []string{"boards_changed", "lead_changed"}},
		{func() { d.call("POST /api/leads/mark-seen", `{"col":"inbox"}`) }, []string{"lead_changed"}},
		{func() { d.call("POST /api/leads/reclassify") }, []string{"leads_reclassified"}},
		{func() { d.call("POST /api/leads/bulk", fields{"ids": []any{card["id"]}, "col": "trash"}) }, []string{"lead_changed"}},
		{func() { d.call("POST " + cardPath(card) + "/undo") }, []string{"lead_changed"}},
	} {
		step.do()
		for _, name := range step.want {
			got := live()
			require.Equal(t, name, got.name, sent)
			start, sent = cmp.Or(start, got.id), append(sent, name)
		}
	}
	resumed := other.with("Last-Event-ID", start).watch()
	for _, name := range sent[1:] {
		assert.Equal(t, name, resumed().name)
	}
	d.call("POST /api/leads/clear-col", `{"col":"inbox"}`)
	removed := live()
	assert.Equal(t, event{"lead_removed", removed.id, fields{"id": card["id"]}}, removed)

	d.psql(`DELETE FROM "BoardChanges" WHERE "Seq" BETWEEN 1 AND 5`)
	late := other.with("Last-Event-ID", start).watch()
	assert.Equal(t, []string{"boards_changed", "leads_reclassified"}, []string{late().name, late().name}, "for what is no longer kept")

	stats := other.with("Test-Stats", "on").watch()
	d.call("DELETE " + rejectPath(d.rejects("")[0]))
	counted := stats()
	assert.Equal(t, event{"pipeline_stats", counted.id, d.call("GET /api/pipeline/stats").object()}, counted)
}

func TestAStreamEndsWithItsLogin(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.must(201, "POST /api/users", credentials("ann", password))
	ann := anonymous(t, d.server).login("ann", password)
	next := ann.watch()
	require.Less(t, ann.do("POST /api/auth/logout").status, 300)
	time.Sleep(1100 * time.Millisecond) // a check of the login holds for a second
	d.card(job(0))
	assert.Equal(t, event{}, next())
}
