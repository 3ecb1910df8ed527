package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const basedOnDoc = "The body may hold `basedOn`: the values that the caller last saw, or null for none. If they have changed, the answer is a 409 and nothing changes."

var (
	errStale = fault.Translated(fault.Conflict, "stale", i18n.T(
		"Ничего не сделано: данные тем временем изменились. Проверьте их и повторите.",
		"Nothing was done: this has changed in the meantime. Look at it again, and repeat if you still want to."))
	errExists = fault.Translated(fault.Conflict, "exists", i18n.T("Это имя уже занято.", "This name is taken already."))
)

type basisKey struct{}

// basis is the value of a body's basedOn.
type basis struct{ seen any }

// HandleBased is [Handle] for a write that may say what it was based on: the body's member basedOn holds
// some of what current returns, or null if that should find nothing. If it no longer does, the write is undone.
//
// The check is atomic against every other writer, with no version column. The handler runs first and locks
// what it changes; current then reads from outside that transaction, and so sees the very state that the commit would
// replace. For that, both must reach the database through the caller's scope, and current must not wait for a lock or use a cache.
func HandleBased[In, Out, State any](
	g *Group, route Route, handler func(context.Context, *In) (*Out, error), current func(context.Context, *In) (State, error),
) {
	route.based = true
	Handle(g, route, func(ctx context.Context, in *In) (*Out, error) {
		given, ok := ctx.Value(basisKey{}).(basis)
		if !ok {
			return handler(ctx, in)
		}
		var out *Out
		caller := CallerFrom(ctx)
		err := caller.TenantScope().Atomically(ctx, func(scope *postgres.Scope) (err error) {
			// A refusal may only come of the staleness, which is then the cause to name.
			if out, err = handler(WithCaller(ctx, caller.Through(scope)), in); err != nil && !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.Invalid) {
				return err
			}
			state, readErr := current(WithCaller(ctx, caller.Through(scope.Committed())), in)
			if stale := given.check(state, readErr); stale != nil {
				return stale
			}
			return err
		})
		return out, err
	})
}

// OfID makes the current of [HandleBased] from a read by the path's {id}.
func OfID[In interface{ pathID() string }, State any](read func(context.Context, string) (State, error)) func(context.Context, *In) (State, error) {
	return func(ctx context.Context, in *In) (State, error) { return read(ctx, (*in).pathID()) }
}

// BodyOf makes the current of [HandleBased] from the handler of a GET.
func BodyOf[T any](answer *JSON[T], err error) (none T, _ error) {
	if err != nil {
		return none, err
	}
	return answer.Body, nil
}

// Find makes the current of [HandleBased] from a list. It is nil if no item fits.
func Find[T any](items []T, fits func(T) bool) *T {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return &items[i]
	}
	return nil
}

func (b basis) check(state any, err error) error {
	if fault.Is(err, fault.NotFound) {
		state = nil
	} else if err != nil {
		return err
	}
	var now any
	encoded, err := json.Marshal(state)
	if err == nil {
		err = json.Unmarshal(encoded, &now)
	}
	switch {
	case err != nil || holds(b.seen, now):
		return err
	case b.seen == nil:
		return errExists
	}
	return errStale
}

// holds compares two JSON values. Only the members that seen names count, and null stands for an absent one.
func holds(seen, now any) bool {
	switch seen := seen.(type) {
	case map[string]any:
		members, ok := now.(map[string]any)
		for name, value := range seen {
			ok = ok && holds(value, members[name])
		}
		return ok
	case []any:
		items, ok := now.([]any)
		return ok && slices.EqualFunc(seen, items, holds)
	}
	return seen == now
}

// takeBasis moves basedOn from the body to the context, so that no route's schema need know of it.
func (g *Group) takeBasis(ctx huma.Context, next func(huma.Context)) {
	body, err := readBody(ctx)
	if err != nil {
		g.refuse(ctx, err)
		return
	}
	if rest, value := cutMember(body, "basedOn"); value != nil {
		var given basis
		if err := unmarshal(value, &given.seen); err != nil {
			g.refuse(ctx, fault.BadInput(i18n.T("basedOn: %s", "basedOn: %s").With(i18n.Text{RU: inRussian.Replace(err.Error()), EN: err.Error()})))
			return
		}
		ctx, body = huma.WithValue(ctx, basisKey{}, given), rest
	}
	next(bufferedBody{ctx, bytes.NewReader(body)})
}

// cutMember leaves the other members as they were written. The value is nil if object lacks the member, or is no JSON object.
func cutMember(object []byte, wanted string) (rest, value []byte) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return nil, nil
	}
	rest = []byte{'{'}
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadValue()
		if err != nil {
			return nil, nil
		}
		name = name.Clone()
		member, err := decoder.ReadValue()
		if err != nil {
			return nil, nil
		}
		if string(name) == `"`+wanted+`"` {
			value = member.Clone()
			continue
		}
		if len(rest) > 1 {
			rest = append(rest, ',')
		}
		rest = append(append(append(rest, name...), ':'), member...)
	}
	// The brace, and whatever follows it, is for huma to judge.
	return append(rest, object[decoder.InputOffset():]...), value
}
