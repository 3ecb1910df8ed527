package embedded

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhenADiskRefuses(t *testing.T) {
	t.Parallel()
	for about, c := range map[string]struct {
		free, reusable   int64
		spent, was, want bool
	}{
		"above the margin":           {free: 810},
		"below it":                   {free: 790, want: true},
		"just above it, having been": {free: 810, was: true, want: true},
		"well above it":              {free: 900, was: true},
		"by the reserve's space":     {free: 850, spent: true, want: true},
		"with room in the tables":    {free: 600, reusable: 5000, was: true},
		"which was not taken":        {free: 390, reusable: 5000, want: true},
	} {
		now := space{free: c.free, margin: 800, working: reserve{size: 64, held: 64}}
		if c.spent {
			now.working.held = 0
		}
		assert.Equal(t, c.want, now.refuses(c.was, c.reusable), about)
	}
}

func TestTheReservesAreMadeOnlyWithRoomForThem(t *testing.T) {
	t.Parallel()
	d := &disk{dir: t.TempDir()}
	held := func(margin int64, down bool) [2]int64 {
		d.givenMargin = margin
		for range 2 {
			require.NoError(t, d.adjustReserves(func() bool { return down }))
		}
		now, err := d.space()
		require.NoError(t, err)
		return [2]int64{now.working.held, now.recovery.held}
	}
	assert.Equal(t, [2]int64{}, held(4<<20, true))
	assert.Equal(t, [2]int64{0, maxRecovery}, held(1<<60, false))
	assert.Equal(t, [2]int64{3 << 19, 3 << 19}, held(4<<20, false))
}

func TestCompactingGivesBackDeletedRowsThatNoSnapshotNeeds(t *testing.T) {
	t.Parallel()
	server := open(t, testConfig(t.TempDir()))
	connect := func(statements ...string) *pgx.Conn {
		conn, err := pgx.Connect(t.Context(), server.URL())
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close(t.Context()) })
		for _, statement := range statements {
			_, err := conn.Exec(t.Context(), statement)
			require.NoError(t, err)
		}
		return conn
	}
	connect(`CREATE SCHEMA tenant_a; CREATE TABLE tenant_a."Rows" AS SELECT n, repeat('x', 500) AS body FROM generate_series(1, 10000) n`)
	dump := connect("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	conn, c := connect(`DELETE FROM tenant_a."Rows" WHERE n % 100 <> 0`), &compactor{disk: &server.cluster.disk}
	const isSmall = `SELECT (pg_table_size('tenant_a."Rows"') < 200000)::text`

	require.NoError(t, c.run(t.Context(), conn))
	assert.Equal(t, "false", mustQuery(t, server, isSmall))
	_, err := dump.Exec(t.Context(), "COMMIT")
	require.NoError(t, err)
	require.NoError(t, c.run(t.Context(), conn))
	assert.Equal(t, "true", mustQuery(t, server, isSmall))
	assert.Equal(t, "100", mustQuery(t, server, `SELECT count(*)::text FROM tenant_a."Rows"`))
}
