package classify

import (
	"context"
	"crypto/sha256"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/maypok86/otter/v2"

	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// A node remembers so many servers' habits, and answers that are yet to be used, for an hour.
const remembered = 10_000

// LLM calls each tenant's own OpenAI-compatible endpoint.
type LLM struct {
	keyring *secrets.Keyring
	client  *http.Client
	habits  memo.Cache[string, *habits]
	kept    memo.Cache[[sha256.Size]byte, Answer]
}

// NewLLM returns the client of every tenant.
func NewLLM(keyring *secrets.Keyring, guard *outbound.Guard) *LLM {
	return &LLM{keyring: keyring, habits: forAnHour[string, *habits](), kept: forAnHour[[sha256.Size]byte, Answer](), client: outbound.New(outbound.Config{
		// A batch has its own time-outs, pauses and rests. A call that it ends is not repeated.
		Guard: guard, NoRedirects: true, RequestTimeout: 2 * batchTime, MaxRetryAfter: leastPause, BreakerMinCalls: math.MaxInt32,
	})}
}

func forAnHour[Key comparable, Value any]() memo.Cache[Key, Value] {
	return otter.Must(&otter.Options[Key, Value]{MaximumSize: remembered, ExpiryCalculator: otter.ExpiryCreating[Key, Value](time.Hour)})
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

func keyBinding(scope *postgres.Scope) []byte { return []byte("llm key " + scope.ID().String()) }
