package postgres

import "context"

// The probe does in small what Sluice's work needs: a commit that reaches the log and any synchronous standby,
// the libraries of PL/pgSQL and the stemmer, and a megabyte of disk. A temporary file asks for that with no lock or dead row.
const probe = `SELECT FROM control.goose_db_version LIMIT 1 FOR KEY SHARE; DO 'BEGIN END'; SELECT to_tsvector('russian', 'проба'); SET LOCAL work_mem = '64kB';
	SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), '{1024}')) WHERE current_setting('temp_file_limit') = '-1'`

// Probe returns "" if the database can do Sluice's work, and otherwise a few words that anyone may read, and the cause.
func (db *DB) Probe(ctx context.Context) (problem string, cause error) {
	err := db.control.Write(ctx, func(ctx context.Context, tx *Tx) error {
		_, err := tx.Exec(ctx, probe)
		return err
	})
	switch {
	case err == nil:
		return "", nil
	case sqlState(err) == diskFull:
		return ProblemDiskFull, err
	case sqlState(err) == readOnlyTransaction:
		return "database read-only", err
	case IsRolledBack(err):
		return "database failing", err
	}
	return "database unreachable", err
}

// ProblemDiskFull is the one problem under which reads and deletes may still work.
const ProblemDiskFull = "disk full"
