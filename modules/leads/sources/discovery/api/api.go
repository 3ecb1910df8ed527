// Package api serves discovery under /api.
package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources/discovery"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/postgres"
)

// SuggestionChange hides a suggestion, or brings it back.
type SuggestionChange struct {
	Channel string `json:"channel"`
	Hidden  bool   `json:"hidden"`
}

// Register adds the routes to the group of a tenant's members.
func Register(member *httpapi.Group, service *discovery.Service) {
	g := member.Under("/discovery", nil)
	httpapi.Handle(g, httpapi.Route{ID: "listSourceWorth", Method: http.MethodGet, Path: "/worth", Summary: "Say what each source has brought"}, httpapi.ShowList(service.Worth))
	httpapi.Handle(g, httpapi.Route{ID: "listSuggestions", Method: http.MethodGet, Path: "/suggestions", Summary: "Suggest channels to add, the best first"},
		httpapi.ShowList(func(ctx context.Context, scope *postgres.Scope) ([]discovery.ChannelSuggestion, error) {
			return service.Suggest(ctx, scope, identity.SeesPII(ctx))
		}))
	httpapi.Handle(g, httpapi.Route{ID: "changeSuggestion", Method: http.MethodPatch, Path: "/suggestions", Summary: "Hide a suggestion, or bring it back"},
		func(ctx context.Context, in *struct{ Body SuggestionChange }) (*httpapi.JSON[httpapi.Done], error) {
			return httpapi.OK(service.SetHidden(ctx, httpapi.Scope(ctx), in.Body.Channel, in.Body.Hidden))
		})
}

// Section is discovery's part of a tenant's export.
func Section(service *discovery.Service) httpapi.Section {
	return httpapi.ListSection("hidden_suggestions", service.Hidden)
}
