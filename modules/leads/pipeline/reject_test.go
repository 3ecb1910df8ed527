package pipeline

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/classify/llmtest"
	"sluice/modules/leads/kanban"
)

func TestAReturnedRejectPassesTheFiltersAndUnteachesSpam(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.useLLM(func(llmtest.Call) llmtest.Reply {
		return llmtest.Reply{Content: `{"spam":true,"title":"Лендинг"}`}
	})
	x.process(anOrder)
	reject := x.rejects()[0]
	require.Equal(t, stageSpamAI, reject.Stage)
	assert.Equal(t, "spam|40", x.sql(`SELECT "Label", "Weight" FROM tenant."Lessons"`))

	x.set(`{"minLen":1000,"budgetRequiredOrder":true}`)
	_, err := x.Return(t.Context(), x.scope, reject.ID, " нужный ")
	require.NoError(t, err)
	_, err = x.Return(t.Context(), x.scope, reject.ID, "")
	require.ErrorIs(t, err, errReturned)
	x.process()

	assert.Len(t, x.cards(), 1)
	assert.Equal(t, "true|нужный", x.sql(`SELECT "Returned", "ReturnReason" FROM tenant."RejectedItems"`))
	assert.Equal(t, "spam|-60", x.sql(`SELECT "Label", "Weight" FROM tenant."Lessons"`))
}

func TestRejectSearchPutsWordsBeforeSubstrings(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.process("бот, боты и боту", "нужен бот", "есть работа")
	x.submit(Post{Text: "привет", Channel: kanban.Channel{Name: "Роботы"}})
	x.process()
	find := func(query string, offset, limit int) (texts []string) {
		rejects, total, err := x.Rejects(t.Context(), x.scope, RejectFilter{Text: query}, offset, limit)
		require.NoError(t, err)
		assert.EqualValues(t, 4, total)
		for _, reject := range rejects {
			texts = append(texts, reject.Text)
		}
		return texts
	}

	assert.Equal(t, []string{"бот, боты и боту", "нужен бот", "привет", "есть работа"}, find("бот", 0, 10))
	assert.Equal(t, []string{"нужен бот", "привет"}, find("бот", 1, 2))
	assert.Len(t, find("короче 24", 0, 10), 4, "by reason")
}

func TestMaskedRecordsHoldNoContact(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.set(`{"stopPhrases":["studio"]}`)
	post := Post{Text: anOrder, Author: "Аделаида", Link: "https://t.me/wombat/1"}
	x.submit(post)
	x.process()
	_, err := x.Return(t.Context(), x.scope, x.rejects()[0].ID, "спросить quokka@example.com")
	require.NoError(t, err)
	queued, _, err := x.Queue(t.Context(), x.scope, 1)
	require.NoError(t, err)
	preview, err := x.Preview(t.Context(), x.scope, anOrder, "", nil)
	require.NoError(t, err)
	reject := x.rejects()[0]

	for _, pair := range [][2]any{{reject, reject.Masked()}, {queued[0], queued[0].Masked()}, {preview, preview.Masked()}} {
		assert.Contains(t, fmt.Sprint(pair[0]), "studio_one")
		assert.Contains(t, fmt.Sprint(pair[1]), "сверстать лендинг")
		assert.NotRegexp(t, "studio|Аделаида|wombat|quokka", fmt.Sprintf("%+v", pair[1]))
	}
}

func TestRejectsAreKeptForRejectDays(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.set(`{"rejectDays":10}`)
	x.process("привет")
	x.sql(`UPDATE tenant."RejectedItems" SET "RejectedAt" = now() - interval '5 days' RETURNING 1`)
	for _, step := range []struct{ days, left int }{{10, 1}, {4, 0}} {
		x.set(fmt.Sprintf(`{"rejectDays":%d}`, step.days))
		_, _, err := x.expire(t.Context(), x.scope, time.Minute)
		require.NoError(t, err)
		assert.Len(t, x.rejects(), step.left)
	}
}
