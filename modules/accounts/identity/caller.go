package identity

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// Method is the way in which a caller logged in.
type Method string

// The ways to log in.
const (
	ByPassword  Method = "password"
	ByAccessKey Method = "accessKey"
	ByToken     Method = "token"
	ByOperator  Method = "operator"
	ByDev       Method = "dev"
)

// Caller is whoever makes a request, and the tenant that it acts for.
type Caller struct {
	Tenant *Tenant
	Roles  Roles
	Method Method
	// Name is the user's login, the access key, or an outside login's e-mail.
	Name string
	// KeyName, Scope and ExpiresAt are set only for [ByAccessKey], and may be empty.
	KeyName   string
	Scope     *Scope
	ExpiresAt *time.Time
	// UserID and SessionID are set only for [ByPassword].
	UserID, SessionID uuid.UUID
	// Peer is the other end of the request's connection.
	Peer httpserver.Peer
}

// ARN names the caller in policies.
func (c *Caller) ARN() string {
	if c.Method == ByOperator {
		return "arn:aws:iam::" + c.Tenant.AccountID + ":root"
	}
	return "arn:aws:iam::" + c.Tenant.AccountID + ":user/" + cmp.Or(c.KeyName, c.Name)
}

// Rights sums up what the caller may do, as text that is equal for callers with equal rights.
func (c *Caller) Rights() string {
	rights := strings.Join(c.Roles, " ")
	if c.Scope != nil {
		rights += fmt.Sprint(*c.Scope)
	}
	if c.ExpiresAt != nil {
		rights += fmt.Sprint(" until ", c.ExpiresAt.UnixMicro())
	}
	return rights
}

// Operator returns the caller that stands for the server's operator, acting for a tenant.
func Operator(tenant *Tenant) *Caller {
	return &Caller{Tenant: tenant, Roles: AllRoles(), Method: ByOperator, Name: "operator"}
}

// LetAnyoneActFor turns off every login, for a development server. Call it before the first request.
func (s *Service) LetAnyoneActFor(tenant *Tenant) { s.anyones = tenant }

// Anyone returns the caller of every request to a development server, and nil on a real one.
func (s *Service) Anyone() *Caller {
	if s.anyones == nil {
		return nil
	}
	return &Caller{Tenant: s.anyones, Roles: AllRoles(), Method: ByDev, Name: "dev"}
}

// Actor is the caller in the audit log.
func (c *Caller) Actor() audit.Actor { return audit.Actor{Method: string(c.Method), Name: c.Name} }

// TenantScope implements [httpapi.Caller].
func (c *Caller) TenantScope() *postgres.Scope { return c.Tenant.Scope }

// Through implements [httpapi.Caller].
func (c *Caller) Through(scope *postgres.Scope) httpapi.Caller {
	caller, tenant := *c, *c.Tenant
	caller.Tenant, tenant.Scope = &tenant, scope
	return &caller
}

// NeedAdmin refuses a caller who lacks the role.
func (c *Caller) NeedAdmin() error {
	if c.Roles.Has(RoleAdmin) {
		return nil
	}
	return forbidden(i18n.T("Для этого нужна роль %s.", "This needs the role %s.").With(RoleAdmin))
}

// CallerFrom returns the caller of a request to a route that needs a login.
func CallerFrom(ctx context.Context) *Caller { return httpapi.CallerFrom(ctx).(*Caller) }

// SeesPII reports whether the context's caller may see personal data.
func SeesPII(ctx context.Context) bool {
	return CallerFrom(ctx).Roles.Has(RolePIIViewer)
}

// Shown returns a record as the context's caller may see it.
func Shown[T interface{ Masked() T }](ctx context.Context, record T) T {
	if SeesPII(ctx) {
		return record
	}
	return record.Masked()
}

// NeedPII refuses an act that would take personal data past its mask, unless the caller may see it anyway.
func NeedPII(ctx context.Context) error {
	if SeesPII(ctx) {
		return nil
	}
	return forbidden(i18n.T("Это открыло бы личные данные, поэтому нужна роль %s.", "This would disclose personal data, so it needs the role %s.").With(RolePIIViewer))
}
