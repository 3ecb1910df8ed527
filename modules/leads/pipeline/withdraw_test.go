package pipeline

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/postgres"
)

func (x tenant) post(dialog string, id int64, post Post) {
	x.tb.Helper()
	post.DialogID, post.MsgID, post.SourceID = dialog, &id, "s_"+dialog
	_, _, err := x.Submit(x.tb.Context(), x.scope, post)
	require.NoError(x.tb, err)
	x.process()
}

func (x tenant) withdraw(dialog string, ids ...int64) {
	x.tb.Helper()
	require.NoError(x.tb, x.scope.Write(x.tb.Context(), func(ctx context.Context, tx *postgres.Tx) error {
		return x.WithdrawTx(ctx, tx, x.scope, dialog, ids)
	}))
}

func TestACardIsClosedWhileItsChatHasNoPostOfIt(t *testing.T) {
	x := newTenant(t)
	closed := func() bool {
		cards := x.cards()
		require.Len(t, cards, 1)
		return cards[0].Closed
	}
	x.post("own", 1, Post{Text: vacancy(1)})
	x.post("other", 1, Post{Text: vacancy(1)})
	x.post("own", 2, Post{Text: vacancy(1)})

	x.withdraw("own", 1)
	assert.False(t, closed(), "its repost stands")
	x.withdraw("own", 2)
	assert.True(t, closed(), "another chat's copy says nothing")
	x.post("other", 2, Post{Text: vacancy(1)})
	assert.True(t, closed())
	x.post("own", 3, Post{Text: vacancy(1)})
	assert.False(t, closed(), "it was bumped")
	x.withdraw("other", 1, 2, 3)
	assert.False(t, closed())
	x.withdraw("own", 3)
	assert.True(t, closed())
}

func TestASourceHadACardFirstIfItPublishedItFirst(t *testing.T) {
	x := newTenant(t)
	now := time.Now()
	x.post("slow", 1, Post{Text: vacancy(1), MsgAt: now.Add(-time.Hour)})
	x.post("quick", 1, Post{Text: vacancy(1), MsgAt: now.Add(-2 * time.Hour)}) // read later, published sooner
	x.post("slow", 2, Post{Text: anOrder})
	x.sql(`UPDATE tenant."Cards" SET "Col" = 'taken' WHERE "SourceMsgId" = 2`)

	counts, err := x.config.Kanban.CountBySource(t.Context(), x.scope)
	require.NoError(t, err)
	assert.Equal(t, map[string]kanban.SourceCount{"s_slow": {Carried: 2, HadFirst: 1, Taken: 1}, "s_quick": {Carried: 1, HadFirst: 1}}, counts)
}

func TestAReturnedPostKeepsWhereItWasForwardedFrom(t *testing.T) {
	x := newTenant(t)
	x.post("chat", 1, Post{Text: aResume, ForwardedFrom: "@origin"})
	_, err := x.Return(t.Context(), x.scope, x.rejects()[0].ID, "")
	require.NoError(t, err)
	x.process()
	assert.Equal(t, "@origin", x.cards()[0].ForwardedFrom)
}
