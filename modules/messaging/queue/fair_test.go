package queue

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestQuietGroupsPassAFlood(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	n.send("jobs", "noisy", "first")
	n.fill("jobs", 5000, "'noisy'")
	for range 3 {
		require.Len(t, n.receive("jobs", 10), 10)
	}

	n.send("jobs", "a", "a1", "a2")
	n.send("jobs", "z", "z1")
	n.send("jobs", "", "ungrouped")
	require.ElementsMatch(t, []string{"a1", "a2", "z1", "ungrouped"}, bodies(n.receive("jobs", 4)))
	require.Len(t, n.receive("jobs", 10), 10, "the flood is still served")
}

func TestEveryGroupGetsItsTurn(t *testing.T) {
	t.Parallel()
	const groups = 48 // three surveys' worth
	n := newNode(t)
	n.create("jobs")
	n.send("jobs", "0", "first")
	n.fill("jobs", 50*groups, "(i / 51)::text")

	for served := map[string]int{}; len(served) < groups; {
		got := n.receive("jobs", 1)
		served[got[0].GroupID]++
		require.Less(t, served[got[0].GroupID], 40, "only %d groups have had a turn", len(served))
		n.remove("jobs", got...)
	}
}

func TestDelayedMessagesDoNotSlowAFairQueueOrBlindIt(t *testing.T) {
	t.Parallel()
	n := newCountedNode(t)
	n.create("jobs")
	n.send("jobs", "noisy", "first")
	n.fill("jobs", 100_000, "'later-' || i")
	n.exec(`UPDATE tenant."Messages" SET "VisibleAt" = now() + '15 min' WHERE "GroupId" LIKE 'later%'`)
	n.exec(`VACUUM tenant."Messages"`)
	n.fill("jobs", 1000, "'noisy'")
	surveyed := func() int {
		n.rowsRead(t)
		return n.statistic(t, `SELECT sum(idx_blks_hit + idx_blks_read) FROM pg_statio_user_indexes WHERE indexrelname LIKE 'Messages_Fair%'`)
	}
	pages, before := n.statistic(t, `SELECT sum(pg_relation_size(oid))::bigint / 8192 FROM pg_class WHERE relname LIKE 'Messages_Fair%'`), surveyed()
	for range 50 {
		require.Len(t, n.receive("jobs", 1), 1)
	}
	require.Less(t, surveyed()-before, 10*pages, "the delayed messages' pages are read by few of the receives")

	n.send("jobs", "quiet", "mine")
	require.Equal(t, []string{"mine"}, bodies(n.receive("jobs", 1)))
}

func TestMessagesFromBeforeTheFirstGroupAreStillServed(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	n.send("jobs", "", "old")
	n.send("jobs", "g", "new")
	require.ElementsMatch(t, []string{"old", "new"}, bodies(n.receive("jobs", 10)))
}
