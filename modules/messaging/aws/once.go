package aws

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

// invocationHeader is the same on all of an AWS SDK's attempts at one call.
const invocationHeader = "Amz-Sdk-Invocation-Id"

// Work is a decoded call that a service is about to run.
type Work interface {
	// Run returns a pointer to the action's output, or nil if it has none.
	Run(ctx context.Context) (any, error)
	// IsExactlyOnce reports whether what it adds messages to takes an SDK's invocation id for an operation id.
	IsExactlyOnce(ctx context.Context) (bool, error)
	// Describe returns the tenant whose data it changes, and what tells it from other calls of its action.
	Describe() (owner *identity.Tenant, input any, about []string)
}

// Do runs work and writes its answer. A call with an operation id takes effect once.
func (c *Call) Do(ctx context.Context, work Work) error {
	id, repeatable := c.operationID(ctx, work)
	if !repeatable {
		output, err := work.Run(ctx)
		if err != nil {
			return err
		}
		return c.Answer(output)
	}

	owner, input, about := work.Describe()
	about = append([]string{c.Action.Name}, about...)
	request, err := json.Marshal(input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	answer := func(ctx context.Context) (encoded result, err error) {
		output, err := work.Run(ctx)
		if err != nil {
			return encoded, err
		}
		return c.encode(new(bytes.Buffer), output)
	}

	var (
		op      *operation.Operation
		encoded result
	)
	if c.Action.Effect == ChangesSettings {
		op = operation.New(c.Caller.Tenant.ID, id, request, append(about, c.Protocol.ContentType()[0])...)
		encoded, err = operation.Do(ctx, c.handler.config.Operations, op, func(scope *postgres.Scope) (result, error) {
			c.Caller = c.Caller.Through(scope).(*identity.Caller)
			return answer(ctx)
		})
	} else {
		if owner.ID != c.Caller.Tenant.ID { // the id commits in the owner's schema, where it must not meet the owner's own
			id = uuid.NewSHA1(id, []byte(c.Caller.Tenant.AccountID))
		}
		op = operation.New(owner.ID, id, request, about...)
		encoded, err = answer(operation.With(ctx, op))
	}
	if op.Replayed {
		c.Messages, c.Bytes = 0, 0
		c.Writer.Header().Set(operation.ReplayedHeader, "true")
	}
	if err == nil {
		c.write(encoded)
	}
	return err
}

// operationID finds the client's own id, or else the SDK's where it is asked for.
func (c *Call) operationID(ctx context.Context, work Work) (uuid.UUID, bool) {
	if ids := telemetry.IDsFrom(ctx); ids.OperationGiven && c.Action.Effect != ChangesNothing {
		return uuid.MustParse(ids.OperationID), true
	}
	invocation := c.Request.Header[invocationHeader]
	if c.Action.Effect != AddsMessages || len(invocation) == 0 || invocation[0] == "" {
		return uuid.Nil, false
	}
	// If that cannot be read just now, the id may be wanted, and does no harm.
	if wanted, err := work.IsExactlyOnce(ctx); err == nil && !wanted {
		return uuid.Nil, false
	}
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(invocation[0])), true
}
