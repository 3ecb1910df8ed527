package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/postgres"
)

const (
	// format1Version is the schema that the release which wrote format 1 had.
	format1Version = 10
	// stepTimeout bounds a statement that goes over all that was imported.
	stepTimeout = 30 * time.Minute
	maxNotes    = 100
)

var errUnread = fault.New(fault.Invalid, "invalid_export", "The upload broke off.")

// Imported is a tenant that was made from a file.
type Imported struct {
	Key *identity.Key
	// Notes say what the file could not hold, and somebody has to enter again.
	Notes []string
}

// Import is one import under way, as a [Part] sees it.
type Import struct {
	// Tenant has its scope and its account id, and is nobody's yet.
	Tenant *identity.Tenant
	Format int
	// Away is the time since the export, or since the suspension in which it was made. It counts towards no expiry.
	Away time.Duration

	service *Service
	parts   []Part
	rules   map[string]Rule
	readers map[string]Reader
	rows    *inserter
	users   []identity.User
	notes   []string
}

// Note tells the operator something, once.
func (im *Import) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); len(im.notes) < maxNotes && !slices.Contains(im.notes, note) {
		im.notes = append(im.notes, note)
	}
}

// Add adds a row, by its table's rule, once the batch of records that it comes from has been read. A column that it lacks gets its default.
func (im *Import) Add(table string, row Row) error {
	if rule := im.rules[table]; rule.Import != nil {
		if err := rule.Import(im, row); err != nil {
			return err
		}
	}
	return im.rows.add(table, row)
}

// Import makes a tenant of an export, with a new id and key. It is all or nothing, as a creation is: the
// schema is filled while it is nobody's, and one last transaction makes it a tenant.
func (s *Service) Import(ctx context.Context, body io.Reader) (Imported, error) {
	f, err := openFile(body)
	if err != nil {
		return Imported{}, err
	}
	head, err := readHeader(f)
	if err != nil {
		return Imported{}, err
	}
	im := &Import{Format: head.Format, service: s, parts: s.parts(head.Format)}
	im.Away = max(s.config.DB.Now().Sub(*cmp.Or(head.Tenant.SuspendedAt, &head.ExportedAt)), 0)
	im.rules, im.readers = rulesOf(im.parts), map[string]Reader{}
	if head.Format > 1 {
		im.readers[tablesSection] = Each(readTableRecord)
	}
	for _, part := range im.parts {
		maps.Copy(im.readers, part.Readers)
	}

	key, err := s.config.Tenants.ImportTenant(ctx, identity.TenantImport{
		NewTenant: identity.NewTenant{Name: head.Tenant.Name, Email: head.Tenant.Email, AccountID: head.Tenant.AccountID, By: audit.Operator},
		Limits:    identity.Limits{MaxQueues: head.Tenant.MaxQueues, MaxBytes: head.Tenant.MaxBytes, MaxRate: head.Tenant.MaxRate},
		Away:      im.Away,
		Fill: func(ctx context.Context, tenant *identity.Tenant) error {
			im.Tenant = tenant
			return im.fill(ctx, f, head.Tenant.SchemaVersion)
		},
		Activate: im.activate,
	})
	if known := fault.From(err); err != nil && known.Kind == fault.Invalid {
		return Imported{}, fault.New(fault.Invalid, "invalid_export", "Nothing was imported. %s", known.Message).Because(err)
	}
	return Imported{Key: key, Notes: im.notes}, err
}

func readHeader(f *file) (head header, err error) {
	head.Format = 1
	members := map[string]any{"format": &head.Format, "exported_at": &head.ExportedAt, "tenant": &head.Tenant}
	for err == nil && members[f.name] != nil {
		err = f.member(members[f.name])
	}
	switch {
	case err != nil:
		return head, err
	case head.Tenant == nil || head.Tenant.AccountID == "" || head.ExportedAt.IsZero():
		return head, Invalid(`The file is not a tenant's export, which begins with "exported_at" and "tenant".`)
	case head.Format > Format || head.Tenant.SchemaVersion > postgres.LatestTenantVersion():
		return head, Invalid("A newer Sluice wrote this export: upgrade this one first.")
	case head.Format < 1 || head.Tenant.SchemaVersion < format1Version || head.Format == 1 && head.Tenant.SchemaVersion != format1Version:
		return head, Invalid("No release of Sluice wrote format %d at schema version %d.", head.Format, head.Tenant.SchemaVersion)
	}
	return head, nil
}

func (im *Import) fill(ctx context.Context, f *file, version int64) error {
	database, scope := im.service.config.DB, im.Tenant.Scope
	if err := database.MigrateTenantTo(ctx, scope.ID(), version); err != nil {
		return err
	}
	tables, err := tablesOf(ctx, scope, im.rules)
	if err != nil {
		return err
	}
	im.rows = newInserter(scope, tables)
	if err := im.readSections(ctx, f); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if err := im.rows.setCounters(ctx); err != nil {
		return blame("its counters", err)
	}
	if _, err := database.MigrateTenant(ctx, scope.ID()); err != nil {
		return blame("its upgrade", err)
	}
	for _, part := range im.parts {
		if part.Finish != nil {
			if err := part.Finish(ctx, im); err != nil {
				return blame("its data", err)
			}
		}
	}
	return im.readBack(ctx)
}

func (im *Import) readSections(ctx context.Context, f *file) (err error) {
	var (
		found, promised = map[string]int64{}, map[string]int64{}
		sums            map[string]string
		complete        bool
	)
	for err == nil && f.name != "" {
		_, repeated := found[f.name]
		switch name := f.name; {
		case name == "complete":
			err = f.member(&complete)
		case name == checksums:
			err = f.member(&sums)
		case name == "counts":
			err = f.member(&promised)
		case repeated || im.readers[name] == nil && !slices.ContainsFunc(im.service.config.Sections, func(s httpapi.Section) bool { return s.Name == name }):
			err = Invalid("The file was altered: an export has no such member as %.80q there.", name)
		case !f.atList():
			if _, err = f.value(); err == nil { // unless it is cut just there
				err = Invalid("The file was altered: %s is not a list.", name)
			}
		case im.readers[name] == nil:
			found[name], err = f.list(nil)
		default:
			found[name], err = f.list(func(records []json.RawMessage) error {
				return blame(name, im.readBatch(ctx, im.readers[name], records))
			})
		}
	}
	switch {
	case err != nil:
		return err
	case !complete:
		return Invalid(`The file is incomplete: it does not say "complete": true.`)
	case im.Format > 1 && (len(promised) == 0 || !maps.Equal(found, promised)):
		return Invalid(`The file was altered: its sections do not have the numbers of records that "counts" gives.`)
	}
	return f.verify(sums)
}

func (im *Import) readBatch(ctx context.Context, read Reader, records []json.RawMessage) error {
	if im.service.config.Limits.DiskFull() {
		return limits.ErrDiskFull
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := read(ctx, im, records); err != nil {
		return err
	}
	return im.rows.flush(ctx)
}

func readTableRecord(im *Import, record tableRecord) error {
	if record.Counters != nil {
		return im.rows.noteCounters(record.Table, record.Counters)
	}
	var row Row
	if err := decode(record.Row, &row); err != nil || len(row) == 0 || im.rules[record.Table].Skip {
		return Invalid("an export has no such row of %.80q", record.Table)
	}
	return im.Add(record.Table, row)
}

// blame puts an error down to a part of the file, if it comes of the data.
func blame(part string, err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && slices.Contains([]string{"22", "23", "54"}, failure.Code[:2]) { // data, constraints, limits
		err = Invalid("%.300s", failure.Message)
	}
	if fault.Is(err, fault.Invalid) {
		return Invalid("The file was altered, in %s: %s.", part, fault.From(err).Message)
	}
	return err
}

// readBack shows the new tenant's data as its users will see it, since a row can fit its table and yet make no sense.
func (im *Import) readBack(ctx context.Context) error {
	ctx = httpapi.WithCaller(ctx, identity.Operator(im.Tenant))
	for _, section := range im.service.config.Sections {
		if im.Format > 1 && im.readers[section.Name] != nil {
			continue
		}
		if err := section.Records(ctx, func(any) error { return nil }); fault.Is(err, fault.Unavailable) {
			return err
		} else if err != nil {
			return Invalid("The file was altered: its %s make no sense (%.300s).", section.Name, err)
		}
	}
	return nil
}

func (im *Import) activate(ctx context.Context, tx *postgres.Tx) error {
	config := im.service.config
	if err := im.rows.moveShared(ctx, tx); err != nil {
		return blame("its shared rows", err)
	}
	taken, err := config.Tenants.RestoreUsersTx(ctx, tx, im.Tenant.ID, im.users)
	if err != nil {
		return blame("users", err)
	}
	for _, login := range taken {
		im.Note("The login %s is in use on this server, so that user was left out.", login)
	}
	if len(taken) < len(im.users) {
		im.Note(`Passwords are not exported: give each user one with "sluice user passwd LOGIN".`)
	}
	config.Jobs.ScheduleAllTx(ctx, tx, im.Tenant.ID)
	return nil
}
