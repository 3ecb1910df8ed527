// Package limits holds tenants to their limits, and keeps new data off a full disk.
//
// Each edge asks [Service.AdmitRequest] once it knows its caller (rate.go), and whatever stores messages
// or posts asks [Service.AdmitData] (storage.go). Both answer from memory. sqs_send meets no node, so a
// trigger in control applies the same limits to it, by what the nodes have found.
package limits

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	diskInterval   = 250 * time.Millisecond
	maxDeleteBytes = 16 << 20
)

// ErrDiskFull refuses new data, of any tenant.
var ErrDiskFull = fault.Translated(fault.Unavailable, "disk_full", i18n.T(
	"Диск сервера заполнен, и новые данные не принимаются. Получать, удалять и очищать можно: это освободит место.",
	"The server's disk is full, so it takes no new data. Receives, deletes and purges work, and make room."))

var errErased = fault.Translated(fault.Unavailable, "unavailable", i18n.T("Организация удалена.", "The tenant has been deleted."))

// Config holds what a Service depends on.
type Config struct {
	DB      *postgres.DB
	Tenants *identity.Service
	Jobs    *jobs.Runner // not yet started: New registers a job
	// DiskFull is asked for every send.
	DiskFull func() bool
	// Delete paces large deletions to the disk, as [Service.Delete] says. It is nil if the disk is not Sluice's to watch.
	Delete func(ctx context.Context, most int64, batch func(bytes int64) error) error
	Logger *slog.Logger
}

// Service is safe for concurrent use. A nil one admits everything.
type Service struct {
	config Config
	// These know only the tenants that have the limit.
	requests, pushes allowance
	gauges           sync.Map // tenant id → *gauge

	lifetime  context.Context // ends the measuring
	stop      context.CancelFunc
	measuring sync.WaitGroup
}

// New returns a service that is ready for use.
func New(config Config) *Service {
	bus := config.DB.Bus()
	s := &Service{config: config, requests: allowance{bus: bus, topic: "requests"}, pushes: allowance{bus: bus, topic: "pushes"}}
	s.lifetime, s.stop = context.WithCancel(context.Background())
	config.Jobs.Register(jobStorage, s.publishStorage)
	config.Tenants.OnChange.Add(func(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, _ *identity.Tenant) error {
		config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobStorage, 0)
		return nil
	})
	return s
}

// Close ends the measurements under way. The requests must have ended.
func (s *Service) Close() {
	s.stop()
	s.measuring.Wait()
}

// active returns a tenant that is neither suspended nor erased. tx is nil unless the caller holds a transaction.
func (s *Service) active(ctx context.Context, tx *postgres.Tx, id uuid.UUID) (*identity.Tenant, error) {
	tenant, err := s.config.Tenants.CachedTenant(ctx, tx, id)
	if fault.Is(err, fault.NotFound) {
		return nil, errErased
	} else if err != nil {
		return nil, err
	}
	return tenant, tenant.Active()
}

// ExpiryRest returns for how much longer none of the tenant's cards and rejects may expire, to make up for a suspension.
func (s *Service) ExpiryRest(ctx context.Context, id uuid.UUID) (time.Duration, error) {
	if s == nil {
		return 0, nil
	}
	tenant, err := s.config.Tenants.Tenant(ctx, id) // a job may start before the cache knows of the resumption
	if fault.Is(err, fault.NotFound) {
		return jobs.Never, nil
	} else if err != nil {
		return 0, err
	}
	return max(tenant.ExpiryRestsUntil.Sub(s.config.DB.Now()), 0), nil
}

// DiskFull reports whether work that adds data should wait.
func (s *Service) DiskFull() bool { return s != nil && s.config.DiskFull() }

// Delete runs one batch of a large deletion when the disk has room for its log, and tells it how many bytes of rows it may take.
func (s *Service) Delete(ctx context.Context, batch func(bytes int64) error) error {
	if s == nil || s.config.Delete == nil {
		return batch(maxDeleteBytes)
	}
	return s.config.Delete(ctx, maxDeleteBytes, batch)
}

// WatchDisk logs when the disk fills and when it has room again, and tells sqs_send, until ctx ends.
func (s *Service) WatchDisk(ctx context.Context) {
	for was, told := false, false; ; {
		if full := s.DiskFull(); full && !was {
			was, told = full, false
			s.config.Logger.ErrorContext(ctx, "the disk is full, and new data is refused: purge or delete queues, erase tenants, or free other space")
		} else if was && !full {
			was, told = full, false
			s.config.Logger.InfoContext(ctx, "the disk has room again")
		}
		told = told || s.config.DB.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).DiskSetFull(ctx, was) }) == nil
		select {
		case <-time.After(diskInterval):
		case <-ctx.Done():
			return
		}
	}
}
