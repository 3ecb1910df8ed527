package transfer

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

const (
	sharedPrefix = "control."

	// A page of rows, or a batch of records, ends at whichever comes first.
	batchRows  = 500
	batchBytes = 1 << 20
)

// Bytes spells bytes as a [Row] has them.
func Bytes(data []byte) any {
	if data == nil {
		return nil
	}
	return `\x` + hex.EncodeToString(data)
}

// Bytes undoes [Bytes].
func (r Row) Bytes(name string) ([]byte, error) {
	return hex.DecodeString(strings.TrimPrefix(r.Text(name), `\x`))
}

// table is what PostgreSQL's catalog says of one.
type table struct {
	Name    string
	Columns []column
	// Key is the primary key's columns.
	Key []string
	// Parents are the conditions under which a row r has all that its foreign keys name.
	Parents []string
}

type column struct {
	Name, Type string
	NotNull    bool
	// Sequence is set for an identity.
	Sequence string
}

// A generated column is no data. Foreign keys out of a shared table lead to the tenant, which is there when its rows go in.
const listTables = `
SELECT CASE WHEN n.nspname = 'control' THEN 'control.' ELSE '' END || c.relname,
	(SELECT json_agg(json_build_object('Name', a.attname, 'Type', format_type(a.atttypid, NULL), 'NotNull', a.attnotnull,
		'Sequence', CASE WHEN a.attidentity <> '' THEN pg_get_serial_sequence(c.oid::regclass::text, a.attname) ELSE '' END) ORDER BY a.attnum)
	FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''),
	ARRAY(SELECT a.attname::text FROM pg_constraint k, unnest(k.conkey) WITH ORDINALITY u (attnum, place), pg_attribute a
		WHERE k.conrelid = c.oid AND k.contype = 'p' AND a.attrelid = c.oid AND a.attnum = u.attnum ORDER BY u.place),
	ARRAY(SELECT (
		SELECT format('(%s OR EXISTS (SELECT FROM %s p WHERE %s))', string_agg(format('r.%I IS NULL', own.attname), ' OR '), k.confrelid::regclass,
			string_agg(format('p.%I = r.%I', their.attname, own.attname), ' AND '))
		FROM unnest(k.conkey, k.confkey) u (own_number, their_number), pg_attribute own, pg_attribute their
		WHERE own.attrelid = c.oid AND own.attnum = u.own_number AND their.attrelid = k.confrelid AND their.attnum = u.their_number
	) FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'f' AND n.nspname <> 'control')
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'r' AND c.oid IN (
	SELECT objid FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace($1) AND classid = 'pg_class'::regclass
	UNION ALL SELECT to_regclass(unnest($2::text[]))::oid)`

// tablesOf returns the tenant's tables and the shared ones that have a rule, each after those that it refers to.
func tablesOf(ctx context.Context, scope *postgres.Scope, rules map[string]Rule) ([]table, error) {
	shared := []string{}
	for name := range rules {
		if strings.HasPrefix(name, sharedPrefix) {
			shared = append(shared, name)
		}
	}
	tables, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]table, error) {
		rows, _ := conn.Query(ctx, listTables, postgres.SchemaName(scope.ID()), shared) // the rows report an error
		return pgx.CollectRows(rows, func(row pgx.CollectableRow) (t table, err error) {
			var columns []byte
			if err = row.Scan(&t.Name, &columns, &t.Key, &t.Parents); err == nil {
				err = json.Unmarshal(columns, &t.Columns)
			}
			return t, err
		})
	})
	rank := func(t table) int { return cmp.Or(rules[t.Name].Turn, min(len(t.Parents), 1)) } // no table that is referred to refers to another
	slices.SortFunc(tables, func(a, b table) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Name, b.Name)) })
	return tables, err
}

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

func (t table) isShared() bool { return strings.HasPrefix(t.Name, sharedPrefix) }

func (t table) sql() string {
	if t.isShared() {
		return t.Name
	}
	return "tenant." + quote(t.Name)
}

func (t table) column(name string) (column, bool) {
	i := slices.IndexFunc(t.Columns, func(c column) bool { return c.Name == name })
	if i < 0 {
		return column{}, false
	}
	return t.Columns[i], true
}

// pageQuery selects rows as JSON, each with its key as text. If it is resumed, its parameters are such a key.
func (t table) pageQuery(scope *postgres.Scope, resumed bool, limit int) string {
	var values, key, keyTexts, after []string
	for _, c := range t.Columns {
		value := "t." + quote(c.Name)
		switch {
		case t.isShared() && c.Name == "tenant_id":
			continue
		case c.Type == "bytea":
			value = `E'\\x' || encode(` + value + `, 'hex')`
		case c.Type == "bit": // a quarter of the length of its digits
			value = `'x' || encode(substr(bit_send(` + value + `), 5), 'hex')`
		}
		values = append(values, value+" AS "+quote(c.Name))
	}
	for i, name := range t.Key {
		c, _ := t.column(name)
		key, keyTexts, after = append(key, "t."+quote(name)), append(keyTexts, "t."+quote(name)+"::text"), append(after, fmt.Sprintf("$%d::text::%s", i+1, c.Type))
	}
	where, order := "true", strings.Join(key, ", ")
	if t.isShared() {
		where = "t.tenant_id = '" + scope.ID().String() + "'"
	}
	if resumed {
		where += " AND (" + order + ") > (" + strings.Join(after, ", ") + ")"
	}
	return fmt.Sprintf("SELECT (SELECT row_to_json(r)::text FROM (SELECT %s) r), ARRAY[%s] FROM %s t WHERE %s ORDER BY %s LIMIT %d",
		strings.Join(values, ", "), strings.Join(keyTexts, ", "), t.sql(), where, order, limit)
}

// each emits the rows in the order of their key. It holds no connection meanwhile, and sizes its pages by the rows that it meets.
func (t table) each(ctx context.Context, scope *postgres.Scope, emit func(json.RawMessage) error) error {
	var after []any
	for limit, more := 4, true; more; {
		var page []json.RawMessage
		size := 0
		err := scope.ReadIndexed(ctx, func(ctx context.Context, conn postgres.Conn) error {
			rows, _ := conn.Query(ctx, t.pageQuery(scope, after != nil, limit), append([]any{pgx.QueryExecModeExec}, after...)...) // the rows report an error
			defer rows.Close()
			for size < 2*batchBytes && rows.Next() {
				var (
					row []byte
					key []string
				)
				if err := rows.Scan(&row, &key); err != nil {
					return err
				}
				page, size, after = append(page, row), size+len(row), nil
				for _, part := range key {
					after = append(after, part)
				}
			}
			return rows.Err()
		})
		for i := 0; i < len(page) && err == nil; i++ {
			err = emit(page[i])
		}
		if err != nil {
			return err
		}
		more = len(page) == limit || size >= 2*batchBytes
		limit = min(max(len(page)*batchBytes/(size+1), 1), 4*limit, batchRows)
	}
	return nil
}

// insertQuery adds the rows r that source gives. An export is no snapshot, so a row whose parent came too late for it is left out.
func (t table) insertQuery(columns []string, source string) string {
	names, values := make([]string, len(columns)), make([]string, len(columns))
	for i, name := range columns {
		names[i], values[i] = quote(name), "r."+quote(name)
		if c, _ := t.column(name); c.NotNull && c.Type == "jsonb" { // where JSON's null is a value
			values[i] = "coalesce(" + values[i] + ", 'null')"
		}
	}
	return fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s WHERE %s",
		t.sql(), strings.Join(names, ", "), strings.Join(values, ", "), source, strings.Join(append([]string{"true"}, t.Parents...), " AND "))
}
