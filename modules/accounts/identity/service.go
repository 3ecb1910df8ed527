// Package identity knows who is calling: tenants, their access keys and users,
// sessions, and the tokens of outside identity providers.
//
// All of it lives in the schema control. [Service.Key] runs on every SQS
// request and answers from memory; a change to a tenant's keys reaches the other
// nodes by notification, and by expiry if that is lost. Every way of logging in
// ends in a [Caller], which handlers take from the context with [CallerFrom].
package identity

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"

	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/cache"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

const cachedKeys = 50_000

// Service manages tenants, keys and users. It is safe for concurrent use.
type Service struct {
	// OnChange joins the transaction that changes a tenant's limits or suspension.
	OnChange dbutil.Hooks[*Tenant]
	// OnResume joins the one that ends a suspension, and is told its length.
	OnResume dbutil.Hooks[time.Duration]
	// OnErase, if set, is called for a deleted tenant while its schema is still there. What it returns
	// runs once the drop has been tried. Neither can stop the erasure, and each must bound its own time.
	OnErase func(context.Context, *postgres.Scope) (then func())
	// SignupLimits are those of a tenant that an outside login creates, but for its queues. Set them before the first request.
	SignupLimits Limits

	db       *postgres.DB
	keyring  *secrets.Keyring
	logger   *slog.Logger
	keys     *cache.Cache[string, *Key]
	accounts *cache.Cache[string, *Tenant]
	tenants  *cache.Cache[uuid.UUID, *Tenant]
	hasher   *hasher
	throttle *throttle
	anyones  *Tenant // nil but on a development server

	creations   chan struct{}      // holds a token for each tenant being created
	dropping    chan struct{}      // holds a token while a schema is being dropped
	firstLogins singleflight.Group // by e-mail
	keyUses     sync.Map           // when each access key was first used since the last write

	lifetime context.Context // ends the background work
	stop     context.CancelFunc
	start    sync.Once
	running  sync.WaitGroup
}

// New returns a service that is ready for use. A node that serves requests also calls
// [Service.Start]. The keyring may be nil for work that touches no key or session.
func New(database *postgres.DB, keyring *secrets.Keyring, logger *slog.Logger) *Service {
	s := &Service{db: database, keyring: keyring, logger: logger, hasher: newHasher(), throttle: newThrottle()}
	s.creations, s.dropping = make(chan struct{}, concurrentCreations), make(chan struct{}, 1)
	s.keys = cache.New(cache.Config[string, *Key]{DB: database, Topic: "keys", Load: s.loadKey, MaxWeight: cachedKeys})
	s.accounts = cache.New(cache.Config[string, *Tenant]{DB: database, Topic: "keys", Load: s.loadAccount, MaxWeight: cachedKeys})
	s.tenants = cache.New(cache.Config[uuid.UUID, *Tenant]{DB: database, Topic: "keys", Load: s.loadTenant, MaxWeight: cachedKeys})
	s.lifetime, s.stop = context.WithCancel(context.Background())
	return s
}

// Start listens for other nodes' changes, records keys' use and reclaims abandoned schemas, until [Service.Stop].
func (s *Service) Start() {
	s.start.Do(func() {
		s.keys.Listen()
		s.accounts.Listen()
		s.tenants.Listen()
		s.running.Go(func() { s.reclaimLoop(s.lifetime) })
		s.running.Go(func() { s.keyUseLoop(s.lifetime) })
	})
}

// Stop ends the background work and waits for it. It is safe twice, and before Start.
func (s *Service) Stop() {
	s.stop()
	s.running.Wait()
	s.writeKeyUses(context.WithoutCancel(s.lifetime))
	s.keys.Close()
	s.accounts.Close()
	s.tenants.Close()
}

func read[T any](ctx context.Context, s *Service, fn func(context.Context, *db.Queries) (T, error)) (T, error) {
	return dbutil.Value(ctx, s.db.Control().Read, func(ctx context.Context, conn postgres.Conn) (T, error) { return fn(ctx, db.New(conn)) })
}

// writer is the shared tables' scope or, for what a caller asks, that caller's, which may be in a transaction.
type writer interface {
	Write(ctx context.Context, fn func(context.Context, *postgres.Tx) error) error
}

// write runs fn in a transaction, and explains a violated unique constraint.
func write(ctx context.Context, through writer, fn func(context.Context, *postgres.Tx, *db.Queries) error) error {
	err := through.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return fn(ctx, tx, db.New(tx)) })
	if conflict, ok := conflicts[postgres.ViolatedUnique(err)]; ok {
		return conflict
	}
	return err
}
