package identity

import (
	"context"
	"errors"

	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

// AuthenticateEmail returns the caller for an address that an outside provider has
// vouched for. The first login creates the address's tenant, and its owner has every role.
func (s *Service) AuthenticateEmail(ctx context.Context, email string) (*Caller, error) {
	email, err := normalizeEmail(email)
	if err != nil {
		return nil, fault.Translated(fault.Unauthenticated, "invalid_token", i18n.T("Поле email в токене — не адрес почты.", "The token's email is not an address."))
	}
	tenant, err := getTenant(ctx, s, (*db.Queries).TenantGetByEmail, email)
	if errors.Is(err, ErrNoTenant) {
		tenant, err = s.firstLogin(ctx, email)
	}
	if err != nil {
		return nil, err
	}
	return &Caller{Tenant: tenant, Roles: AllRoles(), Method: ByToken, Name: email}, nil
}

// firstLogin lets this node's racers share one creation. Between nodes, the address's unique index picks the winner.
func (s *Service) firstLogin(ctx context.Context, email string) (*Tenant, error) {
	_, err, _ := s.firstLogins.Do(email, func() (any, error) {
		return s.CreateTenant(context.WithoutCancel(ctx), NewTenant{Name: email, Email: email, MaxBytes: s.SignupLimits.MaxBytes, MaxRate: s.SignupLimits.MaxRate})
	})
	if err != nil && !errors.Is(err, errEmailInUse) {
		return nil, err
	}
	return getTenant(ctx, s, (*db.Queries).TenantGetByEmail, email)
}
