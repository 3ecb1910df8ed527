package identity

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// Tenant is a customer: the owner of a schema, and of everything in it.
type Tenant struct {
	ID        uuid.UUID
	Name      string // a label for people; several tenants may share one
	AccountID string // twelve digits, as in queue URLs and ARNs
	Scope     *postgres.Scope
	Limits

	// SuspendedAt is nil for a tenant that is at work.
	SuspendedAt *time.Time
	// ExpiryRestsUntil makes up for a suspension: until then no card or reject expires.
	ExpiryRestsUntil time.Time

	Email         string // empty, or the address whose outside logins reach this tenant
	SchemaVersion int64  // compare with [postgres.LatestTenantVersion]
	CreatedAt     time.Time
}

// Schema returns the name of the tenant's schema.
func (t *Tenant) Schema() string { return postgres.SchemaName(t.ID) }

func (s *Service) tenantFrom(row db.ControlTenant) *Tenant {
	tenant := &Tenant{
		ID:               row.ID,
		Name:             row.Name,
		AccountID:        row.AccountID,
		Limits:           Limits{MaxQueues: int(row.MaxQueues), MaxBytes: row.MaxBytes, MaxRate: int(row.MaxRate)},
		SuspendedAt:      row.SuspendedAt,
		ExpiryRestsUntil: row.ExpiryRestsUntil,
		Scope:            s.db.Tenant(row.ID),
		SchemaVersion:    row.SchemaVersion,
		CreatedAt:        row.CreatedAt,
	}
	if row.Email != nil {
		tenant.Email = *row.Email
	}
	return tenant
}

// Tenant returns the tenant with the id, or [ErrNoTenant].
func (s *Service) Tenant(ctx context.Context, id uuid.UUID) (*Tenant, error) {
	return getTenant(ctx, s, (*db.Queries).TenantGet, id)
}

// TenantByAccount returns the tenant that has the account id, or [ErrNoTenant].
// It answers from memory if it was asked in the last few seconds.
func (s *Service) TenantByAccount(ctx context.Context, accountID string) (*Tenant, error) {
	if !isAccountID(accountID) {
		return nil, ErrNoTenant
	}
	tenant, err := s.accounts.Get(ctx, accountID)
	if err == nil && tenant == nil {
		return nil, ErrNoTenant
	}
	return tenant, err
}

func (s *Service) loadAccount(ctx context.Context, accountID string) (*Tenant, uuid.UUID, error) {
	tenant, err := getTenant(ctx, s, (*db.Queries).TenantGetByAccount, accountID)
	if errors.Is(err, ErrNoTenant) {
		return nil, uuid.Nil, nil
	} else if err != nil {
		return nil, uuid.Nil, err
	}
	return tenant, tenant.ID, nil
}

// CachedTenant is [Service.Tenant] from memory, and a few seconds behind at most. A caller that holds a transaction must give it.
func (s *Service) CachedTenant(ctx context.Context, tx *postgres.Tx, id uuid.UUID) (tenant *Tenant, err error) {
	if tx == nil {
		return s.tenants.Get(ctx, id)
	}
	return s.tenants.GetWith(ctx, id, func(ctx context.Context, id uuid.UUID) (*Tenant, uuid.UUID, error) {
		row, err := db.New(tx).TenantGet(ctx, id)
		return s.tenantFrom(row), id, dbutil.OrAbsent(err, ErrNoTenant)
	})
}

func (s *Service) loadTenant(ctx context.Context, id uuid.UUID) (*Tenant, uuid.UUID, error) {
	tenant, err := s.Tenant(ctx, id)
	return tenant, id, err
}

func getTenant[Key any](ctx context.Context, s *Service, get func(*db.Queries, context.Context, Key) (db.ControlTenant, error), key Key) (*Tenant, error) {
	row, err := read(ctx, s, func(ctx context.Context, q *db.Queries) (db.ControlTenant, error) { return get(q, ctx, key) })
	if err != nil {
		return nil, dbutil.OrAbsent(err, ErrNoTenant)
	}
	return s.tenantFrom(row), nil
}

// Tenants returns every tenant, oldest first.
func (s *Service) Tenants(ctx context.Context) ([]*Tenant, error) {
	rows, err := read(ctx, s, func(ctx context.Context, q *db.Queries) ([]db.ControlTenant, error) { return q.TenantList(ctx) })
	if err != nil {
		return nil, err
	}
	tenants := make([]*Tenant, len(rows))
	for i, row := range rows {
		tenants[i] = s.tenantFrom(row)
	}
	return tenants, nil
}

// FindTenant returns the tenant with the given id or name. A name that several
// share is an error that lists their ids, unless [Service.EnsureTenant] made one of them.
func (s *Service) FindTenant(ctx context.Context, idOrName string) (*Tenant, error) {
	if id, err := uuid.Parse(idOrName); err == nil {
		if tenant, err := s.Tenant(ctx, id); !errors.Is(err, ErrNoTenant) {
			return tenant, err
		}
	}
	if err := checkText("The tenant's id or name", idOrName, 1, maxNameLength); err != nil {
		return nil, err
	}
	rows, err := read(ctx, s, func(ctx context.Context, q *db.Queries) ([]db.TenantListNamedRow, error) {
		return q.TenantListNamed(ctx, idOrName)
	})
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, fault.New(fault.NotFound, ErrNoTenant.Code, "No tenant has the id or name %q.", idOrName)
	case len(rows) == 1 || rows[0].Bootstrapped:
		return s.tenantFrom(rows[0].ControlTenant), nil
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ControlTenant.ID.String()
	}
	return nil, fault.New(fault.Conflict, "ambiguous_name", "Several tenants are named %q; give an id instead: %s.",
		idOrName, strings.Join(ids, ", "))
}

// writeLocked is write for a change that depends on a count of the tenant's
// keys or users. The tenant's row lock makes such changes take turns.
func writeLocked(ctx context.Context, tenant *Tenant, fn func(context.Context, *postgres.Tx, *db.Queries) error) error {
	return write(ctx, tenant.Scope, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		if _, err := q.TenantLock(ctx, tenant.ID); err != nil {
			return dbutil.OrAbsent(err, ErrNoTenant)
		}
		return fn(ctx, tx, q)
	})
}
