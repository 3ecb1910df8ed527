package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// Tenants lists the tenants, oldest first. A database that was never migrated has none.
func (d *Database) Tenants(ctx context.Context) ([]*identity.Tenant, error) {
	tenants, err := d.directory.Tenants(ctx)
	if postgres.IsSchemaGone(err) {
		return nil, nil
	}
	return tenants, err
}

// CreateTenant returns the new tenant's first key. It sets up a new database first.
func (d *Database) CreateTenant(ctx context.Context, spec identity.NewTenant) (*identity.Key, error) {
	service, err := d.unlockIdentity(ctx)
	if err != nil {
		return nil, err
	}
	defer service.Stop()
	spec.By = audit.Command
	return service.CreateTenant(ctx, spec)
}

// DeleteTenant erases a tenant.
func (d *Database) DeleteTenant(ctx context.Context, tenant *identity.Tenant) error {
	return d.directory.DeleteTenant(ctx, audit.Command, tenant.ID)
}

// Keys returns a tenant's access keys with their secrets, oldest first. It migrates nothing.
func (d *Database) Keys(ctx context.Context, tenant *identity.Tenant) ([]*identity.Key, error) {
	keyring, err := d.loadKeyring(ctx)
	if err != nil {
		return nil, err
	}
	service := identity.New(d.DB, keyring, d.logger)
	defer service.Stop()
	return service.Keys(ctx, tenant)
}

// loadKeyring is for a database that has been set up. It migrates nothing.
func (d *Database) loadKeyring(ctx context.Context) (*secrets.Keyring, error) {
	masterKey, err := d.masterKey(ctx)
	if err != nil {
		return nil, err
	}
	return d.openKeyring(ctx, masterKey)
}

// Credentials makes the key that spec describes or, if that is nil, finds the oldest that reaches every queue.
func (d *Database) Credentials(ctx context.Context, tenant *identity.Tenant, spec *identity.NewKey) (*identity.Key, error) {
	service, err := d.unlockIdentity(ctx)
	if err != nil {
		return nil, err
	}
	defer service.Stop()
	if spec != nil {
		return service.AddKey(ctx, identity.Operator(tenant), *spec)
	}
	key, err := service.Credentials(ctx, identity.Operator(tenant))
	if fault.Is(err, fault.NotFound) {
		err = fmt.Errorf("the tenant %q has no working access key for all its queues; make one with --queues and --actions", tenant.Name)
	}
	return key, err
}

// unlockIdentity returns a service that can read and make access keys. It migrates
// the shared schemas, since no server of this version may have run yet.
func (d *Database) unlockIdentity(ctx context.Context) (*identity.Service, error) {
	keyring, err := d.unlock(ctx)
	if err != nil {
		return nil, err
	}
	return identity.New(d.DB, keyring, d.logger), nil
}

// SetPassword gives a user a new password, and ends that user's sessions.
func (d *Database) SetPassword(ctx context.Context, login, password string) error {
	err := d.directory.SetPassword(ctx, login, password)
	switch {
	case errors.Is(err, identity.ErrNoUser):
		return fmt.Errorf("no user has the login %q", login)
	case postgres.IsSchemaGone(err):
		return ErrNotMigrated
	}
	return err
}

// VerifyAudit checks one tenant's chain or, for "", all of them, and returns their heads. The error names every broken chain.
func (d *Database) VerifyAudit(ctx context.Context, idOrName string, earlier map[uuid.UUID]audit.Head) (heads []audit.Head, broken error) {
	log := audit.New(d.DB)
	chains, err := d.chainsToVerify(ctx, log, idOrName)
	if err != nil {
		return nil, err
	}
	for _, id := range chains {
		head, err := log.Verify(ctx, id, earlier[id])
		if _, isBroken := errors.AsType[*audit.BrokenError](err); err != nil && !isBroken {
			return nil, err
		}
		heads, broken = append(heads, head), errors.Join(broken, err)
	}
	return heads, broken
}

// chainsToVerify includes the tenants that have no chain, since theirs may have been removed.
func (d *Database) chainsToVerify(ctx context.Context, log *audit.Log, idOrName string) ([]uuid.UUID, error) {
	if idOrName != "" {
		tenant, err := d.FindTenant(ctx, idOrName)
		if err != nil {
			return nil, err
		}
		return []uuid.UUID{tenant.ID}, nil
	}
	chains, err := log.Chains(ctx)
	if postgres.IsSchemaGone(err) {
		return nil, ErrNotMigrated
	} else if err != nil {
		return nil, err
	}
	tenants, err := d.directory.Tenants(ctx)
	chains = append(chains, uuid.Nil)
	for _, tenant := range tenants {
		chains = append(chains, tenant.ID)
	}
	slices.SortFunc(chains, func(a, b uuid.UUID) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(chains), err
}
