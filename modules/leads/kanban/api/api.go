// Package api serves cards, boards and search under /api.
package api

import (
	"context"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/postgres"
)

// Config is what the routes need, also from other modules.
type Config struct {
	Service *kanban.Service
	// Alerts counts a tenant's alerts by column.
	Alerts func(context.Context, *postgres.Scope) (map[string]int64, error)
	// Users lists a tenant's.
	Users func(context.Context, *identity.Tenant) ([]*identity.User, error)
}

type handlers struct {
	service *kanban.Service
	config  Config
}

// Register adds the routes to the group of a tenant's members.
func Register(member *httpapi.Group, config Config) {
	h := handlers{config.Service, config}
	h.addMoveRoutes(member)
	h.addCardRoutes(member)
	h.addExportRoute(member)
	h.addBoardRoutes(member)
}

// Sections are kanban's parts of a tenant's export.
func Sections(service *kanban.Service) []httpapi.Section {
	return []httpapi.Section{
		httpapi.ListSection("boards", service.Boards),
		httpapi.ListSection("fit_lessons", service.FitLessons),
		httpapi.EachSection("cards", func(ctx context.Context, scope *postgres.Scope, emit func(kanban.Card) error) error {
			return service.Each(ctx, scope, kanban.Filter{}, emit)
		}),
	}
}
