// Package api serves logins, keys and users under /api, and tenants under /admin.
// It also guards every other module's tenant routes, whose handlers find their
// caller with [identity.CallerFrom].
package api

import (
	"cmp"
	"context"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/identity/outside"
	"sluice/modules/accounts/limits"
	"sluice/modules/accounts/transfer"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/i18n"
)

var (
	errNoLogin     = fault.Translated(fault.Unauthenticated, "login_required", i18n.T("Войдите или передайте ключ доступа либо bearer-токен.", "Log in, or send an access key or a bearer token."))
	errScoped      = fault.Translated(fault.Forbidden, "forbidden", i18n.T("Ключу со scope доступны только его очереди.", "A key with a scope reaches only its queues."))
	errOtherTenant = fault.Translated(fault.Unauthenticated, "other_tenant", i18n.T("Этот вход относится к другому рабочему пространству.", "This login belongs to another workspace."))
)

type handlers struct {
	service  *identity.Service
	verifier *outside.Verifier
	limits   *limits.Service
	transfer *transfer.Service
}

// Register adds the routes, and returns the groups to which other modules add theirs.
func Register(root *httpapi.API, service *identity.Service, verifier *outside.Verifier, limiter *limits.Service, transfers *transfer.Service) httpapi.TenantRoutes {
	h := &handlers{service: service, verifier: verifier, limits: limiter, transfer: transfers}

	anyone := root.Public.Under("", h.requireLogin, httpapi.SchemeSession, httpapi.SchemeAccessKey, httpapi.SchemeToken)
	member := anyone.Under("", requireMember)
	routes := httpapi.TenantRoutes{
		Queues:   anyone,
		Member:   member,
		Admin:    member.Under("", requireAdmin),
		Operator: root.Operator.Under("/tenants/{id}", h.requireTenant),
	}
	h.addSessionRoutes(root.Public, routes.Member)
	h.addKeyRoutes(routes.Admin)
	h.addUserRoutes(routes.Admin)
	h.addTenantRoutes(root.Operator, routes.Operator)
	h.addOperatorKeyRoutes(routes.Operator)
	return routes
}

func (h *handlers) requireLogin(c *gin.Context) (context.Context, error) {
	caller, err := h.authenticate(c)
	if err != nil {
		return nil, err
	}
	// A browser's tabs share one cookie, so each names the tenant that it shows. A link or an EventSource can set no header.
	if meant := cmp.Or(c.GetHeader("X-Tenant-Id"), c.Request.URL.Query().Get("tenantId")); meant != "" && !strings.EqualFold(meant, caller.Tenant.ID.String()) {
		return nil, errOtherTenant
	}
	return withCaller(c, caller), h.limits.AdmitRequest(caller.Tenant)
}

// authenticate never falls back from a bad Authorization header to the cookie, which may be another tenant's.
func (h *handlers) authenticate(c *gin.Context) (*identity.Caller, error) {
	ctx := c.Request.Context()
	if anyone := h.service.Anyone(); anyone != nil {
		return anyone, nil
	}
	if accessKey, secret, ok := c.Request.BasicAuth(); ok {
		return h.service.AuthenticateKey(ctx, accessKey, secret)
	}
	if token := httpapi.BearerToken(c.Request); token != "" {
		email, err := h.verifier.Email(ctx, token)
		if err != nil {
			return nil, err
		}
		return h.service.AuthenticateEmail(ctx, email)
	}
	if cookie, err := c.Request.Cookie(httpapi.SessionCookie); err == nil && c.GetHeader("Authorization") == "" {
		return h.service.AuthenticateSession(ctx, cookie.Value)
	}
	return nil, errNoLogin
}

func requireMember(c *gin.Context) (context.Context, error) {
	ctx := c.Request.Context()
	switch caller := identity.CallerFrom(ctx); {
	case caller.Scope != nil:
		return nil, errScoped
	case caller.Roles.Has(identity.RoleReadOnly) && httpapi.Changes(ctx):
		return nil, identity.ErrReadOnly
	}
	return ctx, nil
}

func requireAdmin(c *gin.Context) (context.Context, error) {
	return c.Request.Context(), identity.CallerFrom(c.Request.Context()).NeedAdmin()
}

// requireTenant makes the operator a caller for the tenant in the path.
func (h *handlers) requireTenant(c *gin.Context) (context.Context, error) {
	id, err := uuid.Parse(c.Param("id"))
	if err != nil {
		return nil, identity.ErrNoTenant
	}
	tenant, err := h.service.Tenant(c.Request.Context(), id)
	if err != nil {
		return nil, err
	}
	return withCaller(c, identity.Operator(tenant)), nil
}

func withCaller(c *gin.Context, caller *identity.Caller) context.Context {
	ctx := c.Request.Context()
	caller.Peer = httpapi.RequestFrom(ctx).Peer
	return httpapi.WithCaller(ctx, caller)
}
