// Package transfer writes all that a tenant has stored as one JSON object, and makes a tenant of such a file again.
//
// The file has the modules' sections, which are views for people and programs, and "tables": the rows of every table, as they
// are. An import goes by those rows, so a new table or column travels with no code. A module declares only the exceptions, as a
// [Part]: what must not leave, what is sealed to its tenant, and sections that it reads itself. The new schema is built at the
// file's version and migrated afterwards, so an old export gets the same upgrade as an old database.
package transfer

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

// Format is that of the files that are written now. One that names none is of format 1, which has no "tables".
const Format = 2

// Row is a table's row as JSON has it, by column. Numbers are [json.Number], and bytes are [Bytes].
type Row map[string]any

// Text returns a value that is text or a number, and otherwise "".
func (r Row) Text(name string) string {
	switch value := r[name].(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	}
	return ""
}

// Rule says how a table differs from the usual, which is to copy its rows as they are.
type Rule struct {
	// Table is one of the tenant's or, as control.name, a shared one with a column tenant_id.
	Table string
	// Skip leaves it out: its rows matter only for a moment, or a section stands for them.
	Skip bool
	// Turn, if negative, has it read before the tables that its data moves to, so that nothing is missed on its way.
	Turn int
	// Export may change a row on its way out, or drop it.
	Export func(scope *postgres.Scope, row Row) (keep bool, _ error)
	// Import may change a row on its way in.
	Import func(im *Import, row Row) error
}

// Reader takes some records of a section.
type Reader func(ctx context.Context, im *Import, records []json.RawMessage) error

// Each is the reader that takes them one by one.
func Each[T any](read func(*Import, T) error) Reader {
	return func(_ context.Context, im *Import, records []json.RawMessage) error {
		for _, raw := range records {
			var record T
			if err := decode(raw, &record); err != nil {
				return Invalid("%.300s", err)
			}
			if err := read(im, record); err != nil {
				return err
			}
		}
		return nil
	}
}

func decode(raw []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Part is what a module has to say about its data. It serves one export or import, so it may keep state.
type Part struct {
	Rules []Rule
	// Readers are by section. Any other section is a view of the tables, and is passed over.
	Readers map[string]Reader
	// Finish runs once the rows are in and the schema is migrated.
	Finish func(ctx context.Context, im *Import) error
}

// Invalid refuses a file.
func Invalid(format string, args ...any) error {
	return fault.New(fault.Invalid, "invalid_export", format, args...)
}

// Config holds what a Service depends on.
type Config struct {
	DB       *postgres.DB
	Tenants  *identity.Service
	Limits   *limits.Service
	Jobs     *jobs.Runner
	Sections []httpapi.Section
	// Parts returns new parts for a file of a format.
	Parts func(format int) []Part
}

// Service exports and imports tenants.
type Service struct{ config Config }

// New returns a service.
func New(config Config) *Service { return &Service{config} }

// parts adds those of the accounts' own data.
func (s *Service) parts(format int) []Part {
	return append([]Part{accountsPart(s.config.DB)}, s.config.Parts(format)...)
}

func rulesOf(parts []Part) map[string]Rule {
	rules := map[string]Rule{`__TenantMigrationsHistory`: {Skip: true}}
	for _, part := range parts {
		for _, rule := range part.Rules {
			rules[rule.Table] = rule
		}
	}
	return rules
}

// header is what a file says before its sections.
type header struct {
	Format     int       `json:"format"`
	ExportedAt time.Time `json:"exported_at"`
	Tenant     *struct {
		Name          string     `json:"name"`
		Email         string     `json:"email"`
		AccountID     string     `json:"account_id"`
		SchemaVersion int64      `json:"schema_version"`
		MaxQueues     int        `json:"max_queues"`
		MaxBytes      int64      `json:"max_bytes"`
		MaxRate       int        `json:"max_rate"`
		SuspendedAt   *time.Time `json:"suspended_at"`
	} `json:"tenant"`
}
