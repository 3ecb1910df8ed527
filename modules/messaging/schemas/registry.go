// Package schemas is each tenant's schema registry, with the model of Confluent's:
// a subject is a list of numbered versions, and each names a schema by its id.
//
// The package format holds all that is known of the two languages. This one
// stores, and keeps in memory what a queue needs to check a body. A [Registry]
// makes the changes, a [View] reads one tenant's part, and [View.Bind] finds a body's schema.
package schemas

import (
	"context"
	"runtime"

	"github.com/google/uuid"
	"github.com/maypok86/otter/v2"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/messaging/schemas/internal/db"
	"sluice/modules/platform/cache"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fair"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/postgres"
)

const (
	cachedVersions = 1 << 20
	// A parsed schema takes some tens of times the room of its text.
	cachedTextBytes = 8 << 20
)

// Registry holds every tenant's schemas.
type Registry struct {
	subjects *cache.Cache[subjectKey, []Version]
	parsed   memo.Cache[schemaKey, *format.Schema] // an id's schema never changes
	cores    *fair.Semaphore
}

type subjectKey struct {
	tenant  uuid.UUID
	subject string
}

type schemaKey struct {
	tenant uuid.UUID
	id     int32
}

// New returns a registry.
func New(database *postgres.DB) *Registry {
	cores := runtime.GOMAXPROCS(0)
	r := &Registry{
		cores: fair.NewSemaphore(2*cores, max(cores/2, 1)),
		subjects: cache.New(cache.Config[subjectKey, []Version]{
			DB: database, Topic: "schemas", MaxWeight: cachedVersions, Weigh: func(versions []Version) int { return len(versions) },
		}),
		parsed: otter.Must(&otter.Options[schemaKey, *format.Schema]{
			MaximumWeight: cachedTextBytes,
			Weigher:       func(_ schemaKey, s *format.Schema) uint32 { return uint32(max(s.Size, 100)) },
		}),
	}
	r.subjects.Listen()
	return r
}

// Close stops the caches' goroutines.
func (r *Registry) Close() {
	r.subjects.Close()
	r.parsed.StopAllGoroutines()
}

// View reads one tenant's registry.
type View struct {
	registry *Registry
	scope    *postgres.Scope
	tx       *postgres.Tx
	by       audit.Actor // of a change
}

// View reads through tx, or, if that is nil, on a connection that it takes for each query.
func (r *Registry) View(scope *postgres.Scope, tx *postgres.Tx) View {
	return View{registry: r, scope: scope, tx: tx}
}

func query[T any](ctx context.Context, v View, run func(context.Context, *db.Queries) (T, error)) (T, error) {
	if v.tx != nil {
		return run(ctx, db.New(v.tx))
	}
	return dbutil.Value(ctx, v.scope.Read, func(ctx context.Context, conn postgres.Conn) (T, error) { return run(ctx, db.New(conn)) })
}

// Compute runs work that uses a schema, and so may be long. A tenant gets half of the cores for it.
// The work must not wait for the database: the next in line may hold the connections.
func (v View) Compute(ctx context.Context, work func() error) error {
	release, err := v.registry.cores.Acquire(ctx, v.scope.ID())
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// audit logs a change that the view's transaction makes.
func (v View) audit(action, subject string, details map[string]any) {
	audit.Record(v.tx, v.by, audit.Act{Tenant: v.scope.ID(), Action: action, Target: subject, Details: details})
}

// write changes a tenant's registry under its lock, and then drops its subjects on every node.
func (r *Registry) write(ctx context.Context, caller *identity.Caller, change func(context.Context, View, *db.Queries) error) error {
	scope := caller.Tenant.Scope
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).RegistryLock(ctx); err != nil {
			return err
		}
		r.subjects.InvalidateTx(tx, scope.ID())
		return change(ctx, View{registry: r, scope: scope, tx: tx, by: caller.Actor()}, db.New(tx))
	})
}
