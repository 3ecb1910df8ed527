package limits

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	jobStorage = "tenant_storage"

	// Measuring reads every row, so it rests for a multiple of the time that it took: longer while there seems to be room.
	restWithRoom = 100
	restWhenFull = 10
	leastRest    = 2 * time.Second
	// measureWait is how long a send waits for a measurement that decides it.
	measureWait = time.Second
)

// Stored measures the bytes of a tenant's messages and posts.
func (s *Service) Stored(ctx context.Context, tenant *identity.Tenant) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	return dbutil.Value(ctx, tenant.Scope.Read, func(ctx context.Context, conn postgres.Conn) (int64, error) {
		return db.New(conn).StorageMeasure(ctx, tenant.Now())
	})
}

// gauge is what a node knows of a tenant's storage.
type gauge struct {
	mu sync.Mutex
	// estimate is the last measurement, and all that this node has admitted since it began.
	estimate, admitted int64
	measuredAt         time.Time
	cost               time.Duration
	measuredFull       bool
	measuring          chan struct{} // nil unless a measurement is under way
}

func (s *Service) gaugeOf(id uuid.UUID) *gauge {
	found, ok := s.gauges.Load(id)
	if !ok {
		found, _ = s.gauges.LoadOrStore(id, &gauge{})
	}
	return found.(*gauge)
}

// AdmitData counts so many new bytes. It refuses them if the disk is full, or the tenant is
// suspended or has reached its limit. tx is nil unless the caller holds a transaction.
func (s *Service) AdmitData(ctx context.Context, tx *postgres.Tx, id uuid.UUID, bytes int) error {
	if s == nil {
		return nil
	} else if s.DiskFull() {
		return ErrDiskFull
	}
	tenant, err := s.active(ctx, tx, id)
	if err != nil || tenant.MaxBytes == 0 {
		return err
	}

	g := s.gaugeOf(id)
	g.mu.Lock()
	defer g.mu.Unlock()
	age, rest := time.Since(g.measuredAt), max(leastRest, restWithRoom*g.cost)
	// The estimate knows of no deletes, so it refuses nothing that a measurement could soon allow.
	if decides := age > 2*rest || g.estimate >= tenant.MaxBytes && age > restWhenFull*g.cost; decides || age > rest {
		if done := s.measure(g, tenant); decides {
			g.mu.Unlock()
			select {
			case <-done:
			case <-time.After(measureWait):
			}
			g.mu.Lock()
		}
	}
	if g.estimate >= tenant.MaxBytes {
		return fault.Translated(fault.Forbidden, "OverLimit", i18n.T(
			"Организация заняла отведённые ей %d байт (max_bytes). Удалите сообщения или посты либо попросите оператора поднять предел.",
			"This tenant has reached its storage limit of %d bytes (max_bytes). Delete messages or posts, or ask the operator for more.").With(tenant.MaxBytes))
	}
	g.estimate, g.admitted = g.estimate+int64(bytes), g.admitted+int64(bytes)
	return nil
}

// measure starts a measurement, unless one is under way, and returns its end. The caller holds the gauge's lock.
func (s *Service) measure(g *gauge, tenant *identity.Tenant) <-chan struct{} {
	if g.measuring != nil {
		return g.measuring
	}
	done, before, began := make(chan struct{}), g.admitted, time.Now()
	g.measuring = done
	s.measuring.Go(func() {
		defer close(done)
		stored, err := s.Stored(s.lifetime, tenant)
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.measuring, g.measuredAt = nil, time.Now(); err != nil { // the estimate stands, and the callers' own writes meet the cause
			return
		}
		g.estimate, g.cost = stored+g.admitted-before, time.Since(began)
		if was := g.measuredFull; stored >= tenant.MaxBytes && !was {
			s.config.Jobs.Schedule(tenant.ID, jobStorage, 0)
		}
		g.measuredFull = stored >= tenant.MaxBytes
	})
	return done
}

// SentInSQL has a tenant's storage looked at soon, since no node counted those sends.
func (s *Service) SentInSQL(id uuid.UUID) {
	if tenant, err := s.active(s.lifetime, nil, id); err == nil && tenant.MaxBytes > 0 {
		s.config.Jobs.Schedule(id, jobStorage, 0)
	}
}

// publishStorage is the job that tells sqs_send whether a tenant is full. It goes on for as long as the tenant is.
func (s *Service) publishStorage(ctx context.Context, scope *postgres.Scope) (time.Duration, error) {
	tenant, err := s.config.Tenants.Tenant(ctx, scope.ID())
	if fault.Is(err, fault.NotFound) || err == nil && tenant.MaxBytes == 0 {
		return jobs.Never, nil
	} else if err != nil {
		return 0, err
	}
	g := s.gaugeOf(tenant.ID)
	g.mu.Lock()
	if wait := restWhenFull*g.cost - time.Since(g.measuredAt); wait > leastRest {
		g.mu.Unlock()
		return wait, nil
	}
	done := s.measure(g, tenant)
	g.mu.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
		return 0, ctx.Err()
	}

	g.mu.Lock()
	full, again := g.measuredFull, max(leastRest, restWithRoom*g.cost/2)
	g.mu.Unlock()
	if !full {
		again = jobs.Never
	}
	return again, s.config.DB.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return db.New(tx).StorageSetFull(ctx, tenant.ID, full)
	})
}
