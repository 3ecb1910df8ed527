package identity

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// activateTimeout allows for moving a filled schema to a worker, and for the shared rows of a long life.
const activateTimeout = time.Hour

// TenantImport describes a tenant that starts with data.
type TenantImport struct {
	NewTenant NewTenant
	Limits    Limits
	// Away is how long the data has been out of use. It is made up for as a suspension is.
	Away time.Duration
	// Fill builds the schema of the tenant to be. It may take any time.
	Fill func(context.Context, *Tenant) error
	// Activate joins the transaction that makes it a tenant.
	Activate func(context.Context, *postgres.Tx) error
}

// ImportTenant is [Service.CreateTenant] with data, and all or nothing in the same way.
func (s *Service) ImportTenant(ctx context.Context, given TenantImport) (key *Key, err error) {
	spec, id := given.NewTenant, uuid.New()
	if err := cmp.Or(spec.prepare(), given.Limits.check()); err != nil {
		return nil, err
	}
	spec.activate = func(ctx context.Context, tx *postgres.Tx, tenant *Tenant) error {
		tenant.Limits, tenant.ExpiryRestsUntil = given.Limits, tenant.expiryRest(s.db.Now(), given.Away)
		if err := db.New(tx).TenantSetLimits(ctx, limitsOf(tenant)); err != nil {
			return err
		}
		if err := given.Activate(ctx, tx); err != nil {
			return err
		}
		return db.New(tx).ImportedRowsDelete(ctx, id)
	}
	if err := s.reserveSchema(ctx, id, &spec); err != nil {
		return nil, err
	}

	release := s.keepReserved(ctx, id)
	if err = given.Fill(ctx, &Tenant{ID: id, Name: spec.Name, AccountID: spec.AccountID, Scope: s.db.Tenant(id)}); err == nil {
		bounded, cancel := context.WithTimeout(ctx, activateTimeout)
		defer cancel()
		key, err = s.buildTenant(bounded, id, &spec, "")
	}
	if release(); err != nil {
		s.abandon(ctx, id)
		return nil, err
	}
	return key, nil
}

// keepReserved renews the lease on an unowned schema until it is released.
func (s *Service) keepReserved(ctx context.Context, id uuid.UUID) (release func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-time.After(schemaLease / 6):
				// If the schema is reclaimed all the same, the last transaction finds out.
				_ = write(ctx, s.db.Control(), func(ctx context.Context, _ *postgres.Tx, q *db.Queries) error {
					return dbutil.Affected(q.UnownedSchemaSetLease(ctx, schemaLease.Seconds(), id))
				})
			case <-ctx.Done():
			}
		}
	})
	return func() { cancel(); renewing.Wait() }
}

// RestoreUsersTx adds users who have no password yet, and returns the logins that were in use.
func (s *Service) RestoreUsersTx(ctx context.Context, tx *postgres.Tx, tenantID uuid.UUID, users []User) (taken []string, _ error) {
	for _, user := range users {
		roles, err := AllRoles().grant(user.Roles)
		if err := errors.Join(err, checkLogin(user.Login)); err != nil {
			return nil, invalid("the user %.80q has no such login or roles", user.Login)
		}
		added, err := db.New(tx).UserRestore(ctx, db.UserRestoreParams{
			ID: uuid.New(), TenantID: tenantID, Login: user.Login, PasswordHash: decoyHash, Roles: roles, CreatedAt: user.CreatedAt,
		})
		if err != nil {
			return nil, err
		} else if added == 0 {
			taken = append(taken, user.Login)
		}
	}
	return taken, nil
}

// creationAct tells an import from a creation in the audit log.
func (spec *NewTenant) creationAct() string {
	if spec.activate != nil {
		return "tenant.import"
	}
	return "tenant.create"
}
