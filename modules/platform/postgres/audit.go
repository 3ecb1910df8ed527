package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/uuid"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/telemetry"
)

// Actor is whoever an administrative act is put down to.
type Actor struct {
	// Method is the way in, such as "password", "accessKey" or "operator".
	Method string
	// Name is a login, an access key or an e-mail address.
	Name string
}

type actorKey struct{}

// WithActor returns a context whose writes are audited as the actor's. Without one they are the server's own.
func WithActor(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// Act is an administrative act, as the audit log keeps it.
type Act struct {
	// Tenant picks the log. uuid.Nil is the operator's, which outlives tenants and so takes no personal data.
	Tenant uuid.UUID
	// Action is noun.verb, such as "queue.purge".
	Action string
	// Target names what was acted on.
	Target string
	// Details never hold a secret or a message's body.
	Details map[string]any
}

// Audit has the act logged if, and only if, the transaction commits.
func (tx *Tx) Audit(act Act) { tx.acts = append(tx.acts, act) }

// logActs comes last in a transaction, so that one that holds a chain's lock waits for no other kind.
func (tx *Tx) logActs(ctx context.Context) error {
	for _, act := range tx.acts {
		details := []byte("{}")
		if len(act.Details) > 0 {
			var err error
			if details, err = json.Marshal(act.Details); err != nil {
				return fmt.Errorf("audit %s: %w", act.Action, err)
			}
		}
		actor, _ := ctx.Value(actorKey{}).(Actor)
		if act.Tenant == uuid.Nil {
			actor.Name = ""
		}
		ids := telemetry.IDsFrom(ctx)
		if ids.OperationID == "" {
			ids.OperationID = telemetry.NewIDs().OperationID
		}
		err := db.New(tx).AuditAppend(ctx, db.AuditAppendParams{
			TenantID: act.Tenant, Method: cmp.Or(actor.Method, "server"), Actor: actor.Name, Action: act.Action, Target: act.Target,
			Details: string(details), OperationID: ids.OperationID, TraceID: ids.TraceID,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eraseActs removes a tenant's chain, which the database allows only once its schema is gone.
func (tx *Tx) eraseActs(ctx context.Context, tenantID uuid.UUID) error {
	return db.New(tx).AuditErase(ctx, tenantID)
}
