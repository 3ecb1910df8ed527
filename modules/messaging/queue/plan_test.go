package queue

import (
	"context"
	"crypto/rand"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/pgtest"
)

// newCountedNode has one session, and one connection as the tenant's share, which so hold every cached plan and every count.
func newCountedNode(t *testing.T) *node {
	t.Helper()
	return newCountedNodeOn(t, pgtest.NewDatabase(t))
}

func newCountedNodeOn(t *testing.T, url string) *node {
	t.Helper()
	db, err := postgres.Open(t.Context(), postgres.Config{URL: url, PoolSize: 3})
	require.NoError(t, err)
	t.Cleanup(db.Close)
	require.NoError(t, db.MigrateShared(t.Context()))
	return newNodeOn(t, url, db)
}

// rowsRead is the number of rows and index entries that PostgreSQL has read in the tenant's tables, dead ones included.
func (n *node) rowsRead(t *testing.T) int {
	t.Helper()
	const flush = `SELECT pg_stat_force_next_flush() FROM tenant."Pump"` // on Citus, the table leads it to the worker
	require.NoError(n.t, n.db.Sessions()[0].Write(n.ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.Use(n.tenant.Scope)
		_, err := tx.Exec(ctx, flush)
		return err
	}))
	n.exec(flush)
	return n.statistic(t, `SELECT (SELECT sum(seq_tup_read) FROM pg_stat_all_tables WHERE schemaname LIKE 'tenant%' AND relname NOT LIKE 'Pump%')
		+ (SELECT sum(idx_tup_read) FROM pg_stat_all_indexes WHERE schemaname LIKE 'tenant%')`)
}

// TestPlansReadFewRows counts the rows that PostgreSQL reads for each kind of
// request, with plans and statistics made on an empty table and then on a full one.
func TestPlansReadFewRows(t *testing.T) {
	t.Parallel()
	const backlog, allowed = 10_000, 2_000

	n := newCountedNode(t)
	groups := map[string]string{"plain": "", "fair": "g", "deep.fifo": "g", "wide.fifo": "g"}
	for name := range groups {
		n.create("dead-" + name)
		n.create(name, attrRedrive, redriveTo("dead-"+name, 1))
	}
	use := func(name string) {
		n.send(name, groups[name], rand.Text(), rand.Text(), rand.Text())
		options := ReceiveOptions{MaxMessages: new(3), WaitSeconds: new(1), AttemptID: new(rand.Text())}
		got := n.receiveWith(name, options)
		require.Len(t, got, 3)
		if isFIFOName(name) {
			require.Equal(t, got, n.receiveWith(name, options))
		}
		n.remove(name, got[0], got[1])
		require.NoError(t, n.change(name, got[2].ReceiptHandle, 0))
		n.remove(name, n.receive(name, 1)...)
	}
	check := func(state string) {
		for name := range groups {
			before := n.rowsRead(t)
			use(name)
			read := n.rowsRead(t) - before
			require.Positive(t, read)
			require.Less(t, read, allowed, "%s, %s", name, state)
		}
	}

	for _, table := range []string{"Messages", "MessageGroups", "GroupHeads", "Deduplications"} {
		n.exec(`ALTER TABLE tenant."` + table + `" SET (autovacuum_enabled = false)`)
		n.exec(`VACUUM ANALYZE tenant."` + table + `"`)
	}
	for range 7 { // PostgreSQL settles on a plan after five runs
		check("empty")
	}

	n.fill("plain", backlog, "NULL")
	n.fill("fair", backlog, "'noisy'")
	n.fill("deep.fifo", backlog, "'blocked'")
	n.fill("wide.fifo", backlog, "i::text")
	n.exec(`INSERT INTO tenant."Deduplications" SELECT "QueueId", "Seq", '2999-01-01', "MessageId", "DedupId"
		FROM tenant."Messages" WHERE "Body" = 'filler' AND "DedupId" IS NOT NULL`)
	require.Equal(t, "blocked", n.receive("deep.fifo", 1)[0].GroupID)
	check("full, with the plans of the empty table")

	n.exec(`ANALYZE tenant."Messages", tenant."MessageGroups", tenant."GroupHeads", tenant."Deduplications"`)
	check("full and analyzed")
}

// median returns the rows read by the middle one of some runs, which leaves out the rescans.
func (n *node) median(t *testing.T, work func()) int {
	t.Helper()
	reads := make([]int, 21)
	for i := range reads {
		before := n.rowsRead(t)
		work()
		reads[i] = n.rowsRead(t) - before
	}
	return slices.Sorted(slices.Values(reads))[len(reads)/2]
}

func TestAnOldSnapshotDoesNotSlowAFIFOGroup(t *testing.T) {
	t.Parallel()
	n := newCountedNode(t)
	n.create("jobs.fifo")
	n.hold(t, `SELECT pg_current_xact_id() FROM "Pump"`)
	send := func() { n.send("jobs.fifo", "g", rand.Text()) }
	for range 300 {
		send()
		n.remove("jobs.fifo", n.receive("jobs.fifo", 1)...)
	}
	require.Less(t, n.median(t, send), 30)
}
