package postgres

import (
	"context"
	"errors"
	"regexp"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

// SQLSTATE codes.
const (
	divisionByZero       = "22012"
	uniqueViolation      = "23505"
	readOnlyTransaction  = "25006"
	undefinedSchema      = "3F000"
	serializationFailure = "40001"
	deadlockDetected     = "40P01"
	undefinedTable       = "42P01"
	diskFull             = "53100"
	lockNotAvailable     = "55P03"
	internalError        = "XX000"
)

var errUnavailable = fault.Translated(fault.Unavailable, "ServiceUnavailable", i18n.T("база данных недоступна; повторите попытку", "the database is unavailable; try again"))

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

func isTransient(err error) bool {
	code := sqlState(err)
	if code == "" {
		return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
	}
	switch code[:2] {
	case "08", "53", "57", "58": // connection, resources, operator intervention, I/O
		return true
	}
	return code == readOnlyTransaction || code == serializationFailure || IsBlocked(err) || IsSchemaGone(err)
}

// IsRolledBack reports whether the server refused the transaction, so that it
// certainly changed nothing. After any other error it may have committed.
func IsRolledBack(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.SeverityUnlocalized == "ERROR"
}

// IsBlocked reports whether the transaction gave way to another one's lock.
func IsBlocked(err error) bool {
	code := sqlState(err)
	return code == lockNotAvailable || code == deadlockDetected
}

// IsAssertionFailure reports whether a statement failed on purpose. Plain SQL can only do so by dividing by zero.
func IsAssertionFailure(err error) bool { return sqlState(err) == divisionByZero }

// IsSchemaGone reports whether the tenant's tables are missing, as they are once it is deleted.
func IsSchemaGone(err error) bool {
	code := sqlState(err)
	return code == undefinedTable || code == undefinedSchema
}

// isWorkerLost is for an error on Citus, which has one code for a worker that is lost in mid-transaction and for any answer
// of a worker to the rows of an INSERT … SELECT. Of those, only the text tells a shutdown or a full disk from a bad row.
func isWorkerLost(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == internalError && (failure.Routine != "ReportCopyError" || workerTrouble.MatchString(failure.Message))
}

var workerTrouble = regexp.MustCompile(`^(terminating connection|canceling statement|could not |out of |deadlock )`)

// shardConstraint finds the name in an error that Citus passes on, where it is only in the text and ends in a shard's number.
var shardConstraint = regexp.MustCompile(`(\w+)_\d{6,}\b`)

// ViolatedUnique returns the name of the unique constraint that err reports, for comparing with a known one.
func ViolatedUnique(err error) string {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || failure.Code != uniqueViolation && failure.Code != internalError {
		return ""
	}
	if onWorker := shardConstraint.FindStringSubmatch(failure.Message); failure.ConstraintName == "" && onWorker != nil {
		return onWorker[1]
	}
	return failure.ConstraintName
}
