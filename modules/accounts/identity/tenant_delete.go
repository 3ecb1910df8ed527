package identity

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

const (
	// schemaLease is how long an unowned schema is left to whoever is building or dropping it.
	schemaLease     = time.Minute
	reclaimInterval = 5 * time.Second

	dropTimeout  = 20 * time.Second
	dropPause    = 100 * time.Millisecond
	quickTimeout = 5 * time.Second
)

// DeleteTenant erases a tenant: its keys, users and sessions, and then its schema. Its usage stays, to be billed.
//
// The two steps are apart so that the keys stop working even while a dump, or the tenant's
// own traffic, holds locks in the schema. If the second fails, calling again finishes it, and so does any node.
func (s *Service) DeleteTenant(ctx context.Context, by audit.Actor, id uuid.UUID) error {
	var existed bool
	err := write(ctx, s.db.Control(), func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		deleted, err := q.TenantDelete(ctx, id)
		if existed = deleted > 0; err != nil || !existed {
			return err
		}
		s.invalidateKeys(tx, id)
		audit.Record(tx, by, audit.Act{Action: "tenant.erase", Target: id.String()})
		return q.UnownedSchemaInsert(ctx, id, quickTimeout.Seconds())
	})
	if err != nil {
		return err
	}
	if existed && s.OnErase != nil {
		then := s.OnErase(context.WithoutCancel(ctx), s.db.Tenant(id))
		defer then()
	}
	dropped, err := s.dropUnowned(context.WithoutCancel(ctx), id)
	for until := time.Now().Add(quickTimeout); isBusy(err) && time.Now().Before(until); {
		time.Sleep(dropPause)
		dropped, err = s.dropUnowned(context.WithoutCancel(ctx), id)
	}
	switch {
	case isBusy(err):
		return fault.New(fault.Unavailable, "unavailable", "The tenant is deleted, but a backup or another session is using its schema. "+
			"The nodes drop it once that ends; repeat the call to see it done.").Because(err)
	case err != nil && existed:
		return fault.New(fault.Unavailable, "unavailable",
			"The tenant is deleted, but its schema could not be dropped yet; repeat the call to finish.").Because(err)
	case err == nil && !existed && !dropped:
		return ErrNoTenant
	}
	return err
}

// dropUnowned drops the schema only if it is listed as unowned, so it never harms
// a tenant whose creation committed without the answer getting back.
//
// A node drops one schema at a time, and waits only a moment for a lock: however many
// tenants are erased during a dump, they hold one connection between them.
func (s *Service) dropUnowned(ctx context.Context, id uuid.UUID) (dropped bool, err error) {
	select {
	case s.dropping <- struct{}{}:
		defer func() { <-s.dropping }()
	case <-time.After(quickTimeout):
		return false, errBusy
	}
	ctx, cancel := context.WithTimeout(ctx, dropTimeout)
	defer cancel()
	err = write(ctx, s.db.Control(), func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		listed, err := q.UnownedSchemaDelete(ctx, id)
		if dropped = listed > 0; err != nil || !dropped {
			return err
		}
		if err := s.db.DropTenant(ctx, tx, id); err != nil {
			return err
		}
		if err := q.ImportedRowsDelete(ctx, id); err != nil {
			return err
		}
		return audit.EraseTx(ctx, tx, id)
	})
	return dropped, err
}

func isBusy(err error) bool { return postgres.IsBlocked(err) || errors.Is(err, errBusy) }

// reclaim drops the schemas that a crashed creation or deletion left behind.
func (s *Service) reclaim(ctx context.Context) error {
	ids, err := read(ctx, s, func(ctx context.Context, q *db.Queries) ([]uuid.UUID, error) { return q.UnownedSchemaListDue(ctx) })
	for _, id := range ids {
		if _, dropErr := s.dropUnowned(ctx, id); !isBusy(dropErr) {
			err = errors.Join(err, dropErr)
		}
	}
	return err
}

func (s *Service) reclaimLoop(ctx context.Context) {
	for failing := false; ; {
		err := s.reclaim(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			s.logger.WarnContext(ctx, "could not reclaim abandoned schemas", "error", err)
		}
		failing = err != nil
		select {
		case <-time.After(reclaimInterval):
		case <-ctx.Done():
			return
		}
	}
}
