// Package api serves a tenant's settings under /api.
package api

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/settings"
	"sluice/modules/platform/httpapi"
)

// MaxBodyBytes leaves room for every list at its longest.
const MaxBodyBytes = 2 << 20

// Changes is a request's body: new values of some settings.
type Changes settings.Changes

// Schema documents it as the settings, none of them required.
func (Changes) Schema(registry huma.Registry) *huma.Schema {
	schema := huma.SchemaFromType(registry, reflect.TypeFor[settings.Settings]())
	schema.Required = nil
	return schema
}

// Register adds the routes to the group of a tenant's members.
func Register(member *httpapi.Group, service *settings.Service) {
	get := func(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[settings.Settings], error) {
		current, err := service.Get(ctx, httpapi.Scope(ctx))
		return httpapi.Answer(identity.Shown(ctx, current)), err
	}
	httpapi.Handle(member, httpapi.Route{ID: "getSettings", Method: http.MethodGet, Path: "/settings", Summary: "Show every setting"}, get)
	httpapi.HandleBased(member.Announcing(httpapi.KindSettings), httpapi.Route{
		ID: "updateSettings", Method: http.MethodPatch, Path: "/settings", Summary: "Change some settings", MaxBodyBytes: MaxBodyBytes, ChecksBody: true,
	}, func(ctx context.Context, in *struct{ Body Changes }) (*httpapi.JSON[settings.Settings], error) {
		changes, err := allowed(ctx, service, settings.Changes(in.Body))
		if err != nil {
			return nil, err
		}
		updated, err := service.Update(ctx, httpapi.Scope(ctx), changes)
		return httpapi.Answer(identity.Shown(ctx, updated)), err
	}, func(ctx context.Context, _ *struct{ Body Changes }) (settings.Settings, error) {
		return httpapi.BodyOf(get(ctx, nil))
	})
}

// allowed keeps a caller from writing over what they see masked.
func allowed(ctx context.Context, service *settings.Service, changes settings.Changes) (settings.Changes, error) {
	refusal := identity.NeedPII(ctx)
	if refusal == nil {
		return changes, nil
	}
	current, err := service.Get(ctx, httpapi.Scope(ctx))
	if err != nil {
		return nil, err
	}
	if rest, isClear := current.OverMask(changes); isClear {
		return rest, nil
	}
	return nil, refusal
}

// Section is the settings' part of a tenant's export.
func Section(service *settings.Service) httpapi.Section {
	return httpapi.ValueSection("settings", service.Get)
}
