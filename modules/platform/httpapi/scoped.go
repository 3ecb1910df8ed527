package httpapi

import (
	"context"

	"sluice/modules/platform/postgres"
)

// These make a handler, or a section of the export, of a service's method that takes the caller's tenant scope.

// ByID is the input of a route that takes only the {id} in its path.
type ByID struct {
	ID string `path:"id"`
}

// Change is the input of a route that takes an {id} and a body.
type Change[Body any] struct {
	ID   string `path:"id"`
	Body Body
}

func (in ByID) pathID() string         { return in.ID }
func (in Change[Body]) pathID() string { return in.ID }

// Show answers with what read returns.
func Show[T any](read func(context.Context, *postgres.Scope) (T, error)) func(context.Context, *None) (*JSON[T], error) {
	return func(ctx context.Context, _ *None) (*JSON[T], error) { return Result(read(ctx, Scope(ctx))) }
}

// ShowList answers with the items that read returns. The list is never null.
func ShowList[T any](read func(context.Context, *postgres.Scope) ([]T, error)) func(context.Context, *None) (*JSON[List[T]], error) {
	return func(ctx context.Context, _ *None) (*JSON[List[T]], error) {
		items, err := read(ctx, Scope(ctx))
		return Answer(List[T]{Items: append([]T{}, items...)}), err
	}
}

// WithID answers with what call returns for the path's {id}.
func WithID[T any](call func(context.Context, *postgres.Scope, string) (T, error)) func(context.Context, *ByID) (*JSON[T], error) {
	return func(ctx context.Context, in *ByID) (*JSON[T], error) { return Result(call(ctx, Scope(ctx), in.ID)) }
}

// Delete answers {"ok": true} once remove has removed the path's {id}.
func Delete(remove func(context.Context, *postgres.Scope, string) error) func(context.Context, *ByID) (*JSON[Done], error) {
	return func(ctx context.Context, in *ByID) (*JSON[Done], error) { return OK(remove(ctx, Scope(ctx), in.ID)) }
}

// Result is [Answer] for a call that may have failed.
func Result[T any](body T, err error) (*JSON[T], error) { return Answer(body), err }

// EachSection is the section of the records that each emits.
func EachSection[T any](name string, each func(context.Context, *postgres.Scope, func(T) error) error) Section {
	return Section{Name: name, Records: func(ctx context.Context, emit func(any) error) error {
		return each(ctx, Scope(ctx), func(record T) error { return emit(record) })
	}}
}

// ListSection is the section of the records that list returns.
func ListSection[S ~[]T, T any](name string, list func(context.Context, *postgres.Scope) (S, error)) Section {
	return Section{Name: name, Records: func(ctx context.Context, emit func(any) error) error {
		records, err := list(ctx, Scope(ctx))
		for i := 0; i < len(records) && err == nil; i++ {
			err = emit(records[i])
		}
		return err
	}}
}

// ValueSection is the section of the one record that read returns.
func ValueSection[T any](name string, read func(context.Context, *postgres.Scope) (T, error)) Section {
	return ListSection(name, func(ctx context.Context, scope *postgres.Scope) ([]T, error) {
		record, err := read(ctx, scope)
		return []T{record}, err
	})
}
