package transfer

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"sluice/modules/platform/postgres"
)

// inserter puts rows into a new tenant's tables. Those of shared tables wait in control.imported_rows until the tenant exists.
type inserter struct {
	scope  *postgres.Scope
	tables map[string]table

	pending []*batch
	// begun has the columns of each table that has been given rows.
	begun    map[string][]string
	counters map[[2]string]int64 // by table and column
}

// batch is rows of one table that have the same columns.
type batch struct {
	table   table
	columns []string
	rows    []Row
}

func newInserter(scope *postgres.Scope, tables []table) *inserter {
	in := &inserter{scope: scope, tables: map[string]table{}, begun: map[string][]string{}, counters: map[[2]string]int64{}}
	for _, t := range tables {
		in.tables[t.Name] = t
	}
	return in
}

func (in *inserter) add(name string, row Row) error {
	t, known := in.tables[name]
	if !known {
		return Invalid("there is no table %.80q", name)
	} else if t.isShared() {
		row["tenant_id"] = in.scope.ID()
	}
	columns := slices.Sorted(maps.Keys(row))
	i := slices.IndexFunc(in.pending, func(b *batch) bool { return b.table.Name == name && slices.Equal(b.columns, columns) })
	if i < 0 {
		for _, column := range columns {
			if _, known := t.column(column); !known {
				return Invalid("%s has no column %.80q", name, column)
			}
		}
		i, in.pending = len(in.pending), append(in.pending, &batch{table: t, columns: columns})
	}
	in.pending[i].rows = append(in.pending[i].rows, row)
	return nil
}

// flush stores the batches in the order in which they began, so that a parent comes before its children.
func (in *inserter) flush(ctx context.Context) error {
	pending := in.pending
	if in.pending = nil; len(pending) == 0 {
		return nil
	}
	return in.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		for _, b := range pending {
			if err := in.store(ctx, tx, b); err != nil {
				return err
			}
		}
		return nil
	})
}

func (in *inserter) store(ctx context.Context, tx *postgres.Tx, b *batch) error {
	t, first := b.table, in.begun[b.table.Name] == nil
	rows, err := json.Marshal(b.rows)
	if err != nil {
		return Invalid("%.300s", err)
	}
	if in.begun[t.Name] = b.columns; t.isShared() {
		_, err := tx.Exec(ctx, `INSERT INTO control.imported_rows (tenant_id, name, rows) VALUES ($1, $2, $3::text::jsonb)`, in.scope.ID(), t.Name, string(rows))
		return err
	}
	if first { // a migration may have put a row there
		if _, err := tx.Exec(ctx, "DELETE FROM "+t.sql()); err != nil {
			return err
		}
	}
	if err := tx.UseIndexes(ctx); err != nil { // for the parents, whose statistics are those of an empty table
		return err
	}
	_, err = tx.Exec(ctx, t.insertQuery(b.columns, "json_populate_recordset(NULL::"+t.sql()+", $1::text::json) r"), string(rows))
	return err
}

func (in *inserter) noteCounters(name string, counters map[string]int64) error {
	for column, last := range counters {
		if c, _ := in.tables[name].column(column); c.Sequence == "" {
			return Invalid("%.80q has no counter %.80q", name, column)
		}
		in.counters[[2]string{name, column}] = last
	}
	return nil
}

// setCounters has each identity go on past the file's, and past every row. It also gives the planner its statistics.
func (in *inserter) setCounters(ctx context.Context) error {
	return in.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		for _, t := range in.tables {
			for _, c := range t.Columns {
				if c.Sequence != "" && !t.isShared() && err == nil {
					_, err = tx.Exec(ctx, fmt.Sprintf(`SELECT setval($1::text::regclass, last) FROM (SELECT greatest(max(%s), $2::bigint) AS last FROM %s) found WHERE last > 0`,
						quote(c.Name), t.sql()), c.Sequence, in.counters[[2]string{t.Name, c.Name}])
				}
			}
			if in.begun[t.Name] != nil && !t.isShared() && err == nil {
				_, err = tx.Exec(ctx, "ANALYZE "+t.sql())
			}
		}
		return err
	})
}

// moveShared is part of the transaction that makes the tenant.
func (in *inserter) moveShared(ctx context.Context, tx *postgres.Tx) error {
	for name, columns := range in.begun {
		if t := in.tables[name]; t.isShared() {
			source := "(SELECT rows FROM control.imported_rows WHERE tenant_id = $1 AND name = $2) s, jsonb_populate_recordset(NULL::" + name + ", s.rows) r"
			if _, err := tx.Exec(ctx, t.insertQuery(columns, source), in.scope.ID(), name); err != nil {
				return err
			}
		}
	}
	return nil
}
