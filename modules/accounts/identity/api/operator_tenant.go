package api

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/platform/httpapi"
)

// Tenant is a tenant as the operator sees it.
type Tenant struct {
	ID            string     `json:"id"`
	Name          string     `json:"name"`
	Email         string     `json:"email,omitempty"`
	AccountID     string     `json:"account_id"`
	Schema        string     `json:"schema"`
	SchemaVersion int64      `json:"schema_version"`
	MaxQueues     int        `json:"max_queues" doc:"0 is no limit, as for the next two."`
	MaxBytes      int64      `json:"max_bytes"`
	MaxRate       int        `json:"max_rate"`
	Suspended     bool       `json:"suspended"`
	SuspendedAt   *time.Time `json:"suspended_at,omitempty"`
	CreatedAt     time.Time  `json:"created_at"`
}

func describeTenant(tenant *identity.Tenant) Tenant {
	return Tenant{
		ID:            tenant.ID.String(),
		Name:          tenant.Name,
		Email:         tenant.Email,
		AccountID:     tenant.AccountID,
		Schema:        tenant.Schema(),
		SchemaVersion: tenant.SchemaVersion,
		MaxQueues:     tenant.MaxQueues,
		MaxBytes:      tenant.MaxBytes,
		MaxRate:       tenant.MaxRate,
		Suspended:     tenant.SuspendedAt != nil,
		SuspendedAt:   convert(tenant.SuspendedAt, time.Time.UTC),
		CreatedAt:     tenant.CreatedAt.UTC(),
	}
}

// NewTenant describes a tenant to create.
type NewTenant struct {
	Name      string `json:"name"`
	Email     string `json:"email,omitempty" doc:"Outside logins with this address act for the tenant."`
	AccountID string `json:"account_id,omitempty" doc:"Twelve digits; random by default."`
	MaxQueues *int   `json:"max_queues,omitempty" doc:"1000 by default."`
	MaxBytes  int64  `json:"max_bytes,omitempty" doc:"Of stored messages and posts. No limit by default."`
	MaxRate   int    `json:"max_rate,omitempty" doc:"Requests a second, over all nodes. No limit by default."`
	AccessKey string `json:"access_key,omitempty" doc:"With secret_key, the first key; random by default."`
	SecretKey string `json:"secret_key,omitempty"`
	Login     string `json:"login,omitempty" doc:"With password, creates the first user."`
	Password  string `json:"password,omitempty"`
}

// CreatedTenant is a new tenant with its first key.
type CreatedTenant struct {
	Tenant

	AccessKey string `json:"access_key"`
	SecretKey string `json:"secret_key"`
}

func describeCreated(key *identity.Key) CreatedTenant {
	return CreatedTenant{Tenant: describeTenant(key.Tenant), AccessKey: key.AccessKey, SecretKey: key.Secret}
}

type tenantPath struct {
	ID string `path:"id"`
}

func (h *handlers) addTenantRoutes(operator, tenant *httpapi.Group) {
	httpapi.Handle(operator, httpapi.Route{
		ID: "createTenant", Method: http.MethodPost, Path: "/tenants", Summary: "Create a tenant", Status: http.StatusCreated, Strict: true,
	}, h.createTenant)
	httpapi.Handle(operator, httpapi.Route{
		ID: "importTenant", Method: http.MethodPost, Path: "/tenants/import", Summary: "Make a tenant of an export", Status: http.StatusCreated,
		Upload: true, Repeat: httpapi.RepeatHarmless,
	}, h.importTenant)
	httpapi.Handle(operator, httpapi.Route{
		ID: "listTenants", Method: http.MethodGet, Path: "/tenants", Summary: "List the tenants",
	}, h.listTenants)
	// Not in the tenant's group: repeating a deletion must be able to finish it.
	httpapi.Handle(operator, httpapi.Route{
		ID: "deleteTenant", Method: http.MethodDelete, Path: "/tenants/{id}", Summary: "Erase a tenant and all its data", Repeat: httpapi.RepeatHarmless,
	}, h.deleteTenant)
	httpapi.Handle(tenant, httpapi.Route{
		ID: "getTenant", Method: http.MethodGet, Summary: "Describe a tenant",
	}, h.getTenant)
	httpapi.Handle(tenant, httpapi.Route{
		ID: "changeTenant", Method: http.MethodPatch, Summary: "Set a tenant's limits, or suspend it", Strict: true,
	}, h.changeTenant)
	httpapi.Stream(tenant, httpapi.Route{
		ID: "exportTenant", Method: http.MethodGet, Path: "/export", Summary: "Export everything a tenant has stored",
	}, "application/json", h.export)
}

func (h *handlers) createTenant(ctx context.Context, in *httpapi.JSON[NewTenant]) (*httpapi.JSON[CreatedTenant], error) {
	key, err := h.service.CreateTenant(ctx, identity.NewTenant{
		Name:      in.Body.Name,
		Email:     in.Body.Email,
		AccountID: in.Body.AccountID,
		MaxQueues: in.Body.MaxQueues,
		MaxBytes:  in.Body.MaxBytes,
		MaxRate:   in.Body.MaxRate,
		AccessKey: in.Body.AccessKey,
		SecretKey: in.Body.SecretKey,
		Login:     in.Body.Login,
		Password:  in.Body.Password,
		By:        audit.Operator,
	})
	if err != nil {
		return nil, err
	}
	return httpapi.Answer(describeCreated(key)), nil
}

func (h *handlers) listTenants(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[Tenant]], error) {
	tenants, err := h.service.Tenants(ctx)
	return httpapi.ListOf(tenants, describeTenant), err
}

func (h *handlers) getTenant(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[Tenant], error) {
	return httpapi.Answer(describeTenant(identity.CallerFrom(ctx).Tenant)), nil
}

func (h *handlers) changeTenant(ctx context.Context, in *httpapi.JSON[identity.TenantChange]) (*httpapi.JSON[Tenant], error) {
	tenant, err := h.service.ChangeTenant(ctx, identity.CallerFrom(ctx), in.Body)
	if err != nil {
		return nil, err
	}
	return httpapi.Answer(describeTenant(tenant)), nil
}

func (h *handlers) deleteTenant(ctx context.Context, in *tenantPath) (*httpapi.None, error) {
	id, err := uuid.Parse(in.ID)
	if err != nil {
		return nil, identity.ErrNoTenant
	}
	return nil, h.service.DeleteTenant(ctx, audit.Operator, id)
}
