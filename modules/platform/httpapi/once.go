package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"

	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

// Repeat says how a route that changes a tenant's data honours X-Operation-Id.
type Repeat int

const (
	// RepeatInTransaction gives the handler a scope whose writes commit with the id.
	RepeatInTransaction Repeat = iota
	// RepeatByService leaves the id in the context, for a service that uses [operation.Once].
	RepeatByService
	// RepeatUnderLease is for a route that spans many transactions or calls an outside service: see [operation.Hold].
	RepeatUnderLease
	// RepeatHarmless ignores the id: the route changes nothing, or streams a file and is safe to repeat.
	RepeatHarmless
)

// recorded is an answer as it is stored.
type recorded struct {
	Status int         `json:"status"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
}

var errRefused = errors.New("the handler refused the request")

// once runs after the guards, so a repeat needs the same rights as the first call.
func (g *Group) once(route *Route) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		ids := telemetry.IDsFrom(ctx.Context())
		caller, forTenant := ctx.Context().Value(callerKey{}).(Caller)
		if !ids.OperationGiven || !forTenant {
			next(ctx)
			return
		}
		body, err := readBody(ctx)
		if err != nil {
			g.refuse(ctx, err)
			return
		}
		url := ctx.URL()
		op := operation.New(caller.TenantScope().ID(), uuid.MustParse(ids.OperationID), withoutSecret(body, route.Secret), ctx.Method(), url.Path, url.Query().Encode(), caller.Rights())

		record := func(inner context.Context) (recorded, error) {
			r := &recorder{bufferedBody: bufferedBody{huma.WithContext(ctx, inner), bytes.NewReader(body)}, answer: recorded{Header: http.Header{}}}
			if next(r); r.answer.Status >= http.StatusBadRequest {
				return r.answer, errRefused
			}
			return r.answer, nil
		}
		var answer recorded
		switch route.Repeat {
		case RepeatByService:
			answer, err = record(operation.With(ctx.Context(), op))
		case RepeatUnderLease:
			answer, err = operation.Hold(ctx.Context(), g.operations, op, func() (recorded, error) { return record(ctx.Context()) })
		default:
			answer, err = operation.Do(ctx.Context(), g.operations, op, func(scope *postgres.Scope) (recorded, error) {
				return record(WithCaller(ctx.Context(), caller.Through(scope)))
			})
		}
		if err != nil && !errors.Is(err, errRefused) {
			g.refuse(ctx, err)
			return
		}
		if op.Replayed {
			ctx.SetHeader(operation.ReplayedHeader, "true")
		}
		answer.writeTo(ctx)
	}
}

// withoutSecret returns a copy of body, less the value of the member that secret names.
func withoutSecret(body []byte, secret string) []byte {
	var members map[string]json.RawMessage
	if secret == "" || json.Unmarshal(body, &members) != nil || members[secret] == nil {
		return bytes.Clone(body)
	}
	members[secret] = json.RawMessage(`""`)
	public, _ := json.Marshal(members) // they have just been parsed
	return public
}

func (a recorded) writeTo(ctx huma.Context) {
	for name, values := range a.Header {
		for _, value := range values {
			ctx.AppendHeader(name, value)
		}
	}
	ctx.SetStatus(a.Status)
	_, _ = ctx.BodyWriter().Write(a.Body) // fails only when the client has gone
}

// recorder holds an answer back until its transaction has committed.
type recorder struct {
	bufferedBody

	answer recorded
}

func (r *recorder) SetStatus(status int)            { r.answer.Status = status }
func (r *recorder) Status() int                     { return r.answer.Status }
func (r *recorder) SetHeader(name, value string)    { r.answer.Header.Set(name, value) }
func (r *recorder) AppendHeader(name, value string) { r.answer.Header.Add(name, value) }
func (r *recorder) BodyWriter() io.Writer           { return r }

func (r *recorder) Write(data []byte) (int, error) {
	r.answer.Body = append(r.answer.Body, data...)
	return len(data), nil
}
