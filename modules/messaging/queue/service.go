// Package queue keeps queues and messages in a tenant's schema, with SQS's rules.
//
// Every method takes its caller, and access.go decides what that caller may do.
// A request is checked, hashed and encrypted in its caller's goroutine (send.go,
// receive.go, settle.go), against the queue as the catalog has it in memory. Then the
// engine commits it together with whatever else is waiting. PostgreSQL's clock decides
// visibility and expiry; the background jobs only reclaim space, encrypt backlogs and move dead letters back.
package queue

import (
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/limits"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/cache"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// Config holds what a Service depends on. The fields up to MaxPolls are required.
type Config struct {
	DB         *postgres.DB
	Keyring    *secrets.Keyring
	Jobs       *jobs.Runner // not yet started: New registers the queue's jobs
	Operations *operation.Store
	Schemas    Schemas
	Accounts   Accounts
	Logger     *slog.Logger
	// Limits admits new messages.
	Limits *limits.Service
	// Guard decides which addresses a push target may name.
	Guard *outbound.Guard

	// MaxPolls caps the long polls that one tenant has waiting on this node.
	MaxPolls int
	// SlowPoll replaces the interval at which long polls look for messages whose
	// notification was lost. Zero is the default; tests raise it, so that only a wake-up delivers.
	SlowPoll time.Duration
	// Reserve waits until a request may hold so many more bytes.
	Reserve func(ctx context.Context, bytes int) error
	// NoCooldown lets a deleted name be used, and a queue be purged, again at once. AWS makes both wait a minute.
	NoCooldown bool
}

// Service is the one way to queues and messages, for every edge.
type Service struct {
	// OnCreate and OnDelete join the transaction that makes or removes a queue.
	OnCreate, OnDelete dbutil.Hooks[Identity]
	// OnActivity is told, after the commit, of whatever changes a queue's messages. It must not block. Set it before the service is used.
	OnActivity func(tenantID uuid.UUID, queueID int64, counts Counts)

	limits     *limits.Service
	guard      *outbound.Guard
	noCooldown bool
	reserve    func(ctx context.Context, bytes int) error
	bus        *postgres.Bus
	keyring    *secrets.Keyring
	jobs       *jobs.Runner
	operations *operation.Store
	schemas    Schemas
	accounts   Accounts
	logger     *slog.Logger
	catalog    *cache.Cache[catalogKey, *queue]
	receipts   *receiptSigner
	engine     *engine.Engine
	watches    []watch
}

// New returns a running service.
func New(config Config) *Service {
	if config.Reserve == nil {
		config.Reserve = func(context.Context, int) error { return nil }
	}
	s := &Service{
		OnActivity: func(uuid.UUID, int64, Counts) {},
		limits:     config.Limits,
		guard:      config.Guard,
		reserve:    config.Reserve,
		noCooldown: config.NoCooldown,
		bus:        config.DB.Bus(),
		keyring:    config.Keyring,
		jobs:       config.Jobs,
		operations: config.Operations,
		schemas:    config.Schemas,
		accounts:   config.Accounts,
		logger:     config.Logger,
		receipts:   newReceiptSigner(config.Keyring.Derive("receipt handles with message ids")),
		engine: engine.New(engine.Config{
			DB: config.DB, Operations: config.Operations, Logger: config.Logger, MaxPolls: config.MaxPolls, SlowPoll: config.SlowPoll, Reserve: config.Reserve,
		}),
	}
	s.catalog = s.newCatalog(config.DB)
	s.catalog.Listen()
	s.jobs.Register(jobReclaim, s.reclaim)
	s.jobs.Register(jobMove, s.move)
	s.jobs.Register(jobSeal, s.sealBacklogs)
	return s
}

// EndPolls answers the waiting long polls, and turns later ones into short polls.
func (s *Service) EndPolls() { s.engine.EndPolls() }

// Close finishes the requests under way, and refuses later ones. It is safe to call twice.
func (s *Service) Close() {
	s.engine.Close()
	s.catalog.Close()
}

// one is the argument of a queued query that runs once.
func one[T any](value T) []T { return []T{value} }

// orZero reads a nullable column.
func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// orNull writes a nullable column.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
