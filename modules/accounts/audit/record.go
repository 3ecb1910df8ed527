package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit/internal/db"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

// Actor is whoever an administrative act is put down to. The zero Actor is the server itself.
type Actor struct {
	// Method is the way in, such as "password", "accessKey" or "operator".
	Method string
	// Name is a login, an access key or an e-mail address.
	Name string
}

// The actors that act for no tenant in particular.
var (
	Operator = Actor{Method: "operator", Name: "operator"}
	Command  = Actor{Method: "command"}
)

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

// Record logs the act if, and only if, tx commits. The entry is written
// last, so that a transaction that holds a chain's lock waits for no other kind.
// The tenant's open windows hear of it by the plural of its noun, such as "queues".
func Record(tx *postgres.Tx, by Actor, act Act) {
	if noun, _, _ := strings.Cut(act.Action, "."); act.Tenant != uuid.Nil {
		tx.Announce(act.Tenant, noun+"s")
	}
	tx.BeforeCommit(func(ctx context.Context, tx *postgres.Tx) (err error) {
		details := []byte("{}")
		if len(act.Details) > 0 {
			if details, err = json.Marshal(act.Details); err != nil {
				return fmt.Errorf("audit %s: %w", act.Action, err)
			}
		}
		if act.Tenant == uuid.Nil {
			by.Name = ""
		}
		ids := telemetry.IDsFrom(ctx)
		return db.New(tx).EntryAppend(ctx, db.EntryAppendParams{
			TenantID: act.Tenant, Method: cmp.Or(by.Method, "server"), Actor: by.Name, Action: act.Action, Target: act.Target,
			Details: string(details), OperationID: cmp.Or(ids.OperationID, telemetry.NewIDs().OperationID), TraceID: ids.TraceID,
		})
	})
}

// EraseTx removes a tenant's chain, which the database allows only once its schema is gone.
func EraseTx(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID) error {
	return db.New(tx).ChainErase(ctx, tenantID)
}
