package transfer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/postgres"
)

const tablesSection = "tables"

// tableRecord is a row of a table or, with Counters, the last values of its identity columns.
type tableRecord struct {
	Table    string           `json:"table"`
	Row      json.RawMessage  `json:"row,omitempty"`
	Counters map[string]int64 `json:"counters,omitempty"`
}

// Export writes the context's tenant, which described shows: a list for each section with a record on each line,
// their lengths and checksums, and "complete" last. It is no snapshot: each section reads page by page.
func (s *Service) Export(ctx context.Context, w io.Writer, described any) error {
	tenant := identity.CallerFrom(ctx).Tenant
	var encoded bytes.Buffer
	encoder, sum, sums := json.NewEncoder(&encoded), newChecksum(), map[string]string{}
	encoder.SetEscapeHTML(false)
	put := func(before string, value any) error {
		encoded.Reset()
		encoded.WriteString(before)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		sum.addValue(encoded.Bytes()[len(before):])
		_, err := encoded.WriteTo(w)
		return err
	}
	member := func(before, name string, value any) error {
		defer func() { sums[name] = sum.finish() }()
		return put(fmt.Sprintf("%s%q:", before, name), value)
	}

	err := cmp.Or(member("{", "exported_at", s.config.DB.Now().UTC().Format(time.RFC3339)), member(",", "format", Format), member(",", "tenant", described))
	if err != nil {
		return err
	}
	counts := map[string]int64{}
	// The tables come first, since sections that are read refer to their rows.
	for _, section := range slices.Concat([]httpapi.Section{httpapi.EachSection(tablesSection, s.eachRow)}, s.config.Sections) {
		if _, err := fmt.Fprintf(w, ",%q:[\n", section.Name); err != nil {
			return err
		}
		sum.addToken(jsontext.BeginArray)
		separator := ""
		counts[section.Name] = 0
		err := section.Records(ctx, func(record any) error {
			defer func() { separator = "," }()
			counts[section.Name]++
			return put(separator, record)
		})
		if err != nil {
			return fmt.Errorf("export %s: %w", section.Name, err)
		}
		if _, err := io.WriteString(w, "]"); err != nil {
			return err
		}
		sum.addToken(jsontext.EndArray)
		sums[section.Name] = sum.finish()
	}
	// Had the tenant been deleted meanwhile, the later sections would only have looked empty.
	if _, err := s.config.Tenants.Tenant(ctx, tenant.ID); err != nil {
		return err
	}
	if err := cmp.Or(put(`,"counts":`, counts), put(`,"`+checksums+`":`, sums)); err != nil {
		return err
	}
	_, err = io.WriteString(w, `,"complete":true}`+"\n")
	return err
}

func (s *Service) eachRow(ctx context.Context, scope *postgres.Scope, emit func(tableRecord) error) error {
	rules := rulesOf(s.parts(Format))
	tables, err := tablesOf(ctx, scope, rules)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if rule := rules[t.Name]; !rule.Skip {
			err = t.each(ctx, scope, func(row json.RawMessage) (err error) {
				if row, err = rule.export(scope, row); err != nil || row == nil {
					return err
				}
				return emit(tableRecord{Table: t.Name, Row: row})
			})
		}
		if err == nil {
			err = emitCounters(ctx, scope, t, emit)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	return nil
}

// export returns nil for a row that stays behind.
func (r Rule) export(scope *postgres.Scope, raw json.RawMessage) (json.RawMessage, error) {
	if r.Export == nil {
		return raw, nil
	}
	var row Row
	if err := decode(raw, &row); err != nil {
		return nil, err
	}
	if keep, err := r.Export(scope, row); err != nil || !keep {
		return nil, err
	}
	return json.Marshal(row)
}

// emitCounters keeps the ids of deleted rows from being used again.
func emitCounters(ctx context.Context, scope *postgres.Scope, t table, emit func(tableRecord) error) error {
	counters := map[string]int64{}
	for _, c := range t.Columns {
		if c.Sequence == "" || t.isShared() {
			continue
		}
		last, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (last int64, err error) {
			err = conn.QueryRow(ctx, `SELECT coalesce(pg_sequence_last_value($1::text::regclass), 0)`, c.Sequence).Scan(&last)
			return last, err
		})
		if err != nil {
			return err
		} else if last > 0 {
			counters[c.Name] = last
		}
	}
	if len(counters) == 0 {
		return nil
	}
	return emit(tableRecord{Table: t.Name, Counters: counters})
}
