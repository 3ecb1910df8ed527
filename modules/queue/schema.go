package queue

import (
	"context"

	"sluice/modules/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

// TagSchema names the subject that a queue's bodies must fit. A message that has been checked keeps the
// subject in its lineage, under the same name, so that its personal data stays masked wherever it moves.
const TagSchema = ownTagPrefix + "schema"

// Schemas checks bodies.
type Schemas interface {
	// Fit checks a body against a subject's version, or its latest for "", and returns the version
	// that it used. If it must read, it does so through tx, unless that is nil.
	Fit(ctx context.Context, scope *postgres.Scope, tx *postgres.Tx, subject, version, body string) (string, error)
}

// Traits are what an edge may need to know of a queue before it sends or shows a message.
type Traits struct {
	// Tags holds only those that start with "sluice:". It must not be changed.
	Tags               map[string]string
	FIFO, ContentDedup bool
}

// Traits returns a queue's traits, from memory if it is in use.
func (s *Service) Traits(ctx context.Context, t *identity.Tenant, name string) (Traits, error) {
	q, err := s.catalog.lookup(ctx, t.Scope, name)
	if err != nil {
		return Traits{}, err
	}
	return Traits{Tags: q.tags, FIFO: q.fifo, ContentDedup: q.contentDedup}, nil
}

// fit checks a message against its queue's schema, and returns its lineage with the subject and the version.
func (s *Service) fit(ctx context.Context, tx *postgres.Tx, q *queue, message Outgoing) (telemetry.Lineage, error) {
	subject := q.tags[TagSchema]
	if subject == "" {
		return message.Lineage, nil
	}
	values := message.Lineage.Values()
	// Only Sluice sends inside a transaction, and the version that such a message brings may be another subject's.
	if tx != nil && values[TagSchema] != subject {
		delete(values, telemetry.HeaderSchemaVersion)
	}
	version, err := s.schemas.Fit(ctx, q.scope, tx, subject, values[telemetry.HeaderSchemaVersion], message.Body)
	switch {
	case fault.Is(err, fault.NotFound):
		return "", MissingSchema(err)
	case fault.Is(err, fault.Invalid):
		return "", fault.New(fault.Invalid, CodeInvalidMessageContents, "%s", fault.From(err).Message)
	case err != nil:
		return "", err
	}
	values[TagSchema], values[telemetry.HeaderSchemaVersion] = subject, version
	return telemetry.NewLineage(values), nil
}

// MissingSchema restates the registry's "not found" as a fault of the send, since the queue itself exists.
func MissingSchema(cause error) error {
	return invalidParameter("The queue's schema is missing. %s", fault.From(cause).Message)
}

// isFailure tells an error of [Service.wrap] that is no fault of the message, and so fails its whole batch.
func isFailure(err error) bool { return err != nil && !fault.Is(err, fault.Invalid) }
