package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/embedded"
)

// Database is where a backup is taken or restored.
type Database struct {
	// URL leads past any pooler.
	URL string
	// BinDir, if set, is searched first for PostgreSQL's programs.
	BinDir string
}

// A schema that no tenant owns is being built, which would trip pg_dump up, or erased, and so must not be kept.
// Citus is left out, so that any PostgreSQL can take the backup.
const describe = `
SELECT pg_export_snapshot(), now(), (SELECT count(*) FROM control.tenants),
	(SELECT max(version_id) FROM control.goose_db_version), (SELECT coalesce(max(schema_version), 0) FROM control.tenants),
	current_setting('server_version_num')::int / 10000, (SELECT wrapped FROM control.data_keys ORDER BY id LIMIT 1),
	ARRAY(SELECT DISTINCT pg_get_userbyid(refobjid)::text FROM pg_shdepend
		WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND deptype = 'a'),
	ARRAY(SELECT '--exclude-schema=tenant_' || replace(tenant_id::text, '-', '') FROM control.unowned_schemas)
		|| ARRAY(SELECT '--extension=' || quote_ident(extname) FROM pg_extension WHERE extname NOT LIKE 'citus%')`

// Take writes a backup of one moment, while the database is in use.
func Take(ctx context.Context, from Database, w io.Writer) (m Manifest, err error) {
	conn, err := pgx.Connect(ctx, from.URL)
	if err != nil {
		return m, err
	}
	defer conn.Close(ctx)
	// The lock comes before the snapshot, so that every schema in the snapshot is still there for pg_dump.
	for _, statement := range []string{
		"SET idle_in_transaction_session_timeout = 0; SET statement_timeout = 0; SET lock_timeout = 0",
		"SELECT pg_advisory_lock(hashtextextended('" + postgres.BackupLock + "', 0))", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
	} {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return m, err
		}
	}
	var (
		snapshot  string
		selection []string
	)
	err = conn.QueryRow(ctx, describe).Scan(&snapshot, &m.TakenAt, &m.Tenants, &m.ControlVersion, &m.TenantVersion, &m.ServerMajor, &m.WrappedKey, &m.Roles, &selection)
	if err != nil {
		return m, err
	}
	program, major, err := embedded.FindClient(ctx, from.BinDir, "pg_dump", m.ServerMajor)
	if err != nil {
		return m, err
	}
	sum := sha256.New()
	// The changes are known by transaction ids, which mean nothing to another server.
	err = from.run(ctx, program, nil, io.MultiWriter(w, sum),
		append(selection, "--format=custom", "--compress=1", "--snapshot="+snapshot, "--exclude-table-data=control.cache_changes")...)
	if err != nil {
		return m, err
	}
	m.DumpMajor, m.SHA256 = major, sum.Sum(nil)
	return m, m.writeTrailer(w)
}

// Restore loads a verified backup into an empty database. Unless that will be thrown away after a
// failure, give atomic: one transaction then does it all, which takes a lock for every table and index.
func (f *File) Restore(ctx context.Context, into Database, atomic bool, progress io.Writer) error {
	conn, err := pgx.Connect(ctx, into.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if err := f.checkTarget(ctx, conn); err != nil {
		return err
	}
	program, _, err := embedded.FindClient(ctx, into.BinDir, "pg_restore", f.DumpMajor)
	if err != nil {
		return err
	}
	mode := "--exit-on-error"
	if atomic {
		mode = "--single-transaction"
	}
	if err := into.run(ctx, program, f.read(progress), nil, mode, "--no-owner", "--no-comments", "--no-tablespaces", "--no-publications", "--no-subscriptions"); err != nil {
		return err
	}
	_, _ = conn.Exec(ctx, "ANALYZE") // the data is in, and autovacuum would get to it
	return nil
}

func (f *File) checkTarget(ctx context.Context, conn *pgx.Conn) error {
	var (
		major   int
		used    bool
		missing []string
	)
	err := conn.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000,
		EXISTS (SELECT FROM pg_namespace WHERE nspname IN ('control', 'river')),
		ARRAY(SELECT unnest($1::text[]) EXCEPT SELECT rolname::text FROM pg_roles)`, f.Roles).Scan(&major, &used, &missing)
	switch {
	case err != nil:
		return err
	case used:
		return errors.New("the database already holds Sluice's tables: restore into a new data folder, or a new and empty database")
	case major < f.ServerMajor:
		return fmt.Errorf("the backup is of PostgreSQL %d, and cannot go into the older %d", f.ServerMajor, major)
	case len(missing) > 0:
		return fmt.Errorf("the backup grants rights to roles that this server lacks; create them first: %s", strings.Join(missing, ", "))
	}
	return nil
}

// CreateRoles makes those of the backup's roles that a server lacks, with no right to log in.
func (f *File) CreateRoles(ctx context.Context, superuserURL string) error {
	conn, err := pgx.Connect(ctx, superuserURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var statements string
	err = conn.QueryRow(ctx, `SELECT coalesce(string_agg(format('CREATE ROLE %I;', name), ''), '') FROM unnest($1::text[]) name
		WHERE name NOT IN (SELECT rolname FROM pg_roles)`, f.Roles).Scan(&statements)
	if err == nil {
		_, err = conn.Exec(ctx, statements)
	}
	return err
}

func (d Database) run(ctx context.Context, program string, in io.Reader, out io.Writer, args ...string) error {
	cmd, err := postgres.ClientCommand(ctx, program, d.URL, "public", append(args, "--no-password")...)
	if err != nil {
		return err
	}
	var complaints bytes.Buffer
	written := &watchedWriter{Writer: out}
	if cmd.Stdin, cmd.Stderr = in, &complaints; out != nil {
		cmd.Stdout = written
	}
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case ctx.Err() != nil || written.err != nil: // the program only saw its pipe break
		return errors.Join(ctx.Err(), written.err)
	default:
		return fmt.Errorf("%s failed (%w): %.600s", filepath.Base(program), err, strings.Join(strings.Fields(complaints.String()), " "))
	}
}

type watchedWriter struct {
	io.Writer

	err error
}

func (w *watchedWriter) Write(data []byte) (n int, _ error) {
	n, w.err = w.Writer.Write(data)
	return n, w.err
}
