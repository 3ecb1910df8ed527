// Package dbutil holds what modules need around their sqlc queries: a read or a
// write that returns a [Value], paging, [Hooks] that join a transaction, and the
// conversions between rows and Go's values.
package dbutil

import (
	"context"
	"encoding/hex"
	"errors"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"sluice/modules/platform/postgres"
)

// BulkTimeout bounds a call that may touch every row of a table.
const BulkTimeout = 2 * time.Minute

// Value returns what fn does when run calls it. run is a scope's Read, ReadIndexed or Write.
func Value[Conn, T any](
	ctx context.Context, run func(context.Context, func(context.Context, Conn) error) error, fn func(context.Context, Conn) (T, error),
) (value T, err error) {
	err = run(ctx, func(ctx context.Context, conn Conn) (err error) {
		value, err = fn(ctx, conn)
		return err
	})
	return value, err
}

// indexedReader is a tenant's scope, or that of the shared tables.
type indexedReader interface {
	ReadIndexed(ctx context.Context, fn func(context.Context, postgres.Conn) error) error
}

// EachPage emits rows until read returns fewer than size. read is given the last row
// of the page before, at first the zero one. No connection is held during emit.
func EachPage[Row any](
	ctx context.Context, scope indexedReader, size int, read func(context.Context, postgres.Conn, Row) ([]Row, error), emit func(Row) error,
) error {
	for last := *new(Row); ; {
		bounded, cancel := context.WithTimeout(ctx, BulkTimeout) // a rare word's page may take reading every row
		rows, err := Value(bounded, scope.ReadIndexed, func(ctx context.Context, conn postgres.Conn) ([]Row, error) { return read(ctx, conn, last) })
		cancel()
		for i := 0; i < len(rows) && err == nil; i++ {
			last, err = rows[i], emit(rows[i])
		}
		if err != nil || len(rows) < size {
			return err
		}
	}
}

// InBatches hands to use, size at a time and then the rest, the records that each emits.
func InBatches[T any](size int, each func(emit func(T) error) error, use func([]T) error) error {
	var batch []T
	err := each(func(record T) (err error) {
		if batch = append(batch, record); len(batch) == size {
			err, batch = use(batch), nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return use(batch)
}

// Hooks are told of a change inside its transaction, which their error undoes.
type Hooks[Change any] []func(context.Context, *postgres.Tx, *postgres.Scope, Change) error

// Add adds a hook. Call it before serving.
func (h *Hooks[Change]) Add(hook func(context.Context, *postgres.Tx, *postgres.Scope, Change) error) {
	*h = append(*h, hook)
}

// Run calls the hooks in order, until one fails.
func (h *Hooks[Change]) Run(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, change Change) error {
	for _, hook := range *h {
		if err := hook(ctx, tx, scope, change); err != nil {
			return err
		}
	}
	return nil
}

// OrAbsent turns "no rows" into the given error.
func OrAbsent(err, absent error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return absent
	}
	return err
}

// Affected fails with pgx.ErrNoRows if a statement changed none.
func Affected(rows int64, err error) error {
	if err == nil && rows == 0 {
		return pgx.ErrNoRows
	}
	return err
}

// NewID returns an id that grows with time, which keeps its index compact.
func NewID(prefix string) string {
	id := uuid.Must(uuid.NewV7())
	return prefix + hex.EncodeToString(id[:])
}

// UnixMilli gives a nullable time in epoch milliseconds.
func UnixMilli(at *time.Time) *int64 {
	if at == nil {
		return nil
	}
	return new(at.UnixMilli())
}

// Duration reads an interval that a query gave in seconds.
func Duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// NullableText spells a number for a query's array, which has no nulls: "" stands for one.
func NullableText(number *int64) string {
	if number == nil {
		return ""
	}
	return strconv.FormatInt(*number, 10)
}

// NotNil keeps a JSON array, or a query's, from being null.
func NotNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
