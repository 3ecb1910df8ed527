package embedded

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// step makes room on a disk that is short of it.
type step func(context.Context, *pgx.Conn) error

// whileShort repeats a step for as long as the disk is short of room. It rests for at least pause, and so many times as long as it works.
func (s *Server) whileShort(ctx context.Context, pause time.Duration, rest int, step step) {
	for took := time.Duration(0); sleep(ctx, max(pause, time.Duration(rest)*took)) == nil; {
		began := time.Now()
		if err := s.ifShort(ctx, step); err != nil && ctx.Err() == nil {
			s.cluster.logger.DebugContext(ctx, "could not make room on the disk; retrying", "error", err)
		}
		took = time.Since(began)
	}
}

func (s *Server) ifShort(ctx context.Context, step step) error {
	now, err := s.cluster.disk.space()
	if err != nil || now.total == 0 || !now.isShort() {
		return err
	}
	conn, err := pgx.Connect(ctx, s.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return step(ctx, conn)
}

// compactor gives the space of deleted rows back to the file system. Left alone, PostgreSQL keeps it for new rows of the same table.
type compactor struct {
	disk *disk
	done map[string]compacted // by table
}

type compacted struct{ changes, reusable int64 }

type table struct {
	Name string
	// RowSize is an expression for the stored size of a row.
	RowSize string
	Indexes int64
	Changes int64
}

const largestTables = `
SELECT t.relid::regclass::text,
	(SELECT string_agg(format('coalesce(pg_column_size(%I), 0)', attname), ' + ') FROM pg_attribute WHERE attrelid = t.relid AND attnum > 0 AND NOT attisdropped),
	(SELECT count(*) FROM pg_index WHERE indrelid = t.relid), t.changes
FROM (
	SELECT relid, n_tup_ins + n_tup_del AS changes, pg_table_size(relid) AS size FROM pg_stat_user_tables
	WHERE schemaname ~ '^(control$|river$|tenant_)' ORDER BY size DESC NULLS LAST LIMIT 50
) t WHERE t.size > 524288`

func (c *compactor) run(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "SET lock_timeout = '1s'"); err != nil {
		return err
	}
	rows, _ := conn.Query(ctx, largestTables) // the rows report an error
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[table])
	if err != nil {
		return err
	}
	done, reusable := map[string]compacted{}, int64(0)
	for _, t := range tables {
		state, known := c.done[t.Name]
		if !known || state.changes != t.Changes {
			var failure error
			if state.reusable, known, failure = c.compact(ctx, conn, t); failure != nil {
				err = failure
			}
		}
		if known {
			done[t.Name], reusable = compacted{t.Changes, state.reusable}, reusable+state.reusable
		}
	}
	c.done = done
	c.disk.reusable.Store(reusable)
	return err
}

// compact rewrites a table whose live rows take much less than it does, if they fit the disk. Otherwise it
// says how much of the table is free. It is not finished while an old snapshot keeps deleted rows.
func (c *compactor) compact(ctx context.Context, conn *pgx.Conn, t table) (reusable int64, finished bool, err error) {
	const rowOverhead, indexEntry = 32, 64
	if _, err := conn.Exec(ctx, "VACUUM (TRUNCATE, INDEX_CLEANUP ON) "+t.Name); err != nil {
		return 0, false, err
	}
	var rows, live, size, dead int64
	err = conn.QueryRow(ctx, `SELECT count(*), coalesce(sum(`+t.RowSize+`), 0), pg_table_size($1::text::regclass), pg_stat_get_dead_tuples($1::text::regclass)
		FROM `+t.Name, t.Name).Scan(&rows, &live, &size, &dead)
	if err != nil || dead > rows/10 {
		return 0, false, err
	}
	live = (live + rows*rowOverhead) * 9 / 8
	now, err := c.disk.space()
	switch {
	case err != nil || size > 0 && live > size*3/4:
		return 0, err == nil, err
	case 3*(live+rows*t.Indexes*indexEntry) > now.free: // the copy, its log, and as much to spare
		return size - live, true, nil
	}
	_, err = conn.Exec(ctx, "VACUUM FULL "+t.Name)
	return 0, err == nil, err
}
