package classify

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

const (
	// callTimeout allows for a local model that answers several calls one after another.
	callTimeout = 90 * time.Second

	// After failuresToRest failed calls in a row an endpoint gets none for restTime. The
	// client's breaker cannot do that for one that hangs: it sees too few calls end.
	failuresToRest = 8
	restTime       = time.Minute
)

// LLM calls each tenant's own OpenAI-compatible endpoint.
type LLM struct {
	keyring *secrets.Keyring
	client  *http.Client
}

// NewLLM returns the client of every tenant.
func NewLLM(keyring *secrets.Keyring, guard *outbound.Guard) *LLM {
	return &LLM{keyring, outbound.New(outbound.Config{
		Guard: guard, NoRedirects: true, RequestTimeout: callTimeout,
		Account: func(r *http.Request) string { return r.Header.Get("Authorization") },
	})}
}

// loadSettings returns nil if the tenant has no LLM.
func loadSettings(ctx context.Context, scope *postgres.Scope) (*db.LlmGetRow, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (*db.LlmGetRow, error) {
		return findSettings(ctx, db.New(conn))
	})
}

func findSettings(ctx context.Context, q *db.Queries) (*db.LlmGetRow, error) {
	row, err := q.LlmGet(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return &row, err
}

// The states of a tenant's LLM. Only one that is ready gets posts.
const (
	stateOff     = "off"
	stateReady   = "ready"
	stateCapped  = "capped"
	stateResting = "resting"
)

func stateOf(stored *db.LlmGetRow) string {
	if stored == nil {
		return stateOff
	}
	switch s := stored.TenantLlmSetting; {
	case stored.CallsToday >= s.DailyCap:
		return stateCapped
	case s.FailedInARow >= failuresToRest && s.LastErrorAt != nil && stored.Now.Sub(*s.LastErrorAt) < restTime:
		return stateResting
	}
	return stateReady
}

func keyBinding(scope *postgres.Scope) []byte { return []byte("llm key " + scope.ID().String()) }
