package api

import (
	"context"
	"io"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/postgres"
)

// ImportedTenant is a tenant that was made from an export, with its first key.
type ImportedTenant struct {
	CreatedTenant

	Notes []string `json:"notes" doc:"What an export does not hold, and has to be entered again."`
}

// Sections are the keys' and the users' parts of a tenant's export.
func Sections(service *identity.Service) []httpapi.Section {
	h := handlers{service: service}
	return []httpapi.Section{h.keySection(), h.userSection()}
}

func (h *handlers) export(ctx context.Context, w io.Writer) error {
	return h.transfer.Export(ctx, w, describeTenant(identity.CallerFrom(ctx).Tenant))
}

func (h *handlers) importTenant(ctx context.Context, in *struct{ httpapi.Upload }) (*httpapi.JSON[ImportedTenant], error) {
	file, err := in.File()
	if err != nil {
		return nil, err
	}
	imported, err := h.transfer.Import(ctx, file)
	if err != nil {
		in.Drain(ctx)
		return nil, err
	}
	return httpapi.Answer(ImportedTenant{describeCreated(imported.Key), dbutil.NotNil(imported.Notes)}), nil
}

func (h *handlers) keySection() httpapi.Section {
	return listSection("access_keys", h.service.Keys, func(key *identity.Key) any { return describeTenantKey(key) })
}

func (h *handlers) userSection() httpapi.Section {
	return listSection("users", h.service.Users, func(user *identity.User) any {
		return map[string]any{"id": user.ID, "login": user.Login, "roles": user.Roles, "created_at": user.CreatedAt.UTC()}
	})
}

// listSection is for lists that a quota keeps short.
func listSection[T any](name string, list func(context.Context, *identity.Tenant) ([]T, error), record func(T) any) httpapi.Section {
	return httpapi.ListSection(name, func(ctx context.Context, _ *postgres.Scope) ([]any, error) {
		items, err := list(ctx, identity.CallerFrom(ctx).Tenant)
		return httpapi.ListOf(items, record).Body.Items, err
	})
}
