package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/platform/httpapi"
)

// CompatibilityLevel is a mode as it is read.
type CompatibilityLevel struct {
	Level format.Mode `json:"compatibilityLevel"`
}

// CompatibilityChange is a mode as it is set.
type CompatibilityChange struct {
	Compatibility string `json:"compatibility"`
}

// RegistryMode says whether the registry takes changes, which it always does.
type RegistryMode struct {
	Mode string `json:"mode"`
}

type configInput struct {
	Subject         string `path:"subject"`
	DefaultToGlobal bool   `query:"defaultToGlobal"`
}

type changeInput struct {
	Subject string `path:"subject"`
	Body    CompatibilityChange
}

func (h handlers) addConfigRoutes(g *httpapi.Group) {
	const global, own = "/config", "/config/{subject}"
	put := func(id, path, summary string) httpapi.Route {
		return httpapi.Route{ID: id, Method: http.MethodPut, Path: path, Summary: summary, ChecksBody: true}
	}
	httpapi.Handle(g, get("getSubjectConfig", own, "Get a subject's compatibility mode"), h.getConfig)
	httpapi.HandleBased(g, put("setSubjectConfig", own, "Set a subject's compatibility mode"), h.setConfig,
		func(ctx context.Context, in *changeInput) (*SubjectSummary, error) { return h.summary(ctx, in.Subject) })
	httpapi.HandleBased(g, httpapi.Route{ID: "resetSubjectConfig", Method: http.MethodDelete, Path: own, Summary: "Make a subject follow the registry's mode"}, h.resetConfig,
		func(ctx context.Context, in *configInput) (*SubjectSummary, error) { return h.summary(ctx, in.Subject) })

	httpapi.Handle(g, get("getConfig", global, "Get the registry's compatibility mode"),
		func(ctx context.Context, _ *httpapi.None) (*answer[CompatibilityLevel], error) {
			return h.getConfig(ctx, &configInput{Subject: schemas.Global})
		})
	httpapi.HandleBased(g, put("setConfig", global, "Set the registry's compatibility mode"),
		func(ctx context.Context, in *httpapi.JSON[CompatibilityChange]) (*answer[CompatibilityChange], error) {
			return h.setConfig(ctx, &changeInput{Subject: schemas.Global, Body: in.Body})
		}, func(ctx context.Context, _ *httpapi.JSON[CompatibilityChange]) (RegistryOverview, error) {
			return httpapi.BodyOf(h.overview(ctx, nil))
		})
	httpapi.Handle(g, httpapi.Route{ID: "resetConfig", Method: http.MethodDelete, Path: global, Summary: "Return the registry's mode to BACKWARD"},
		func(ctx context.Context, _ *httpapi.None) (*answer[CompatibilityLevel], error) {
			return h.resetConfig(ctx, &configInput{Subject: schemas.Global})
		})
	httpapi.Handle(g, get("getRegistryMode", "/mode", "Say that the registry is READWRITE"),
		func(context.Context, *httpapi.None) (*answer[RegistryMode], error) {
			return reply(RegistryMode{"READWRITE"}, nil)
		})
}

func (h handlers) getConfig(ctx context.Context, in *configInput) (*answer[CompatibilityLevel], error) {
	mode, own, err := h.view(ctx).Mode(ctx, in.Subject)
	if err == nil && !own && !in.DefaultToGlobal {
		err = schemas.NoOwnMode(in.Subject)
	}
	return reply(CompatibilityLevel{mode}, err)
}

func (h handlers) setConfig(ctx context.Context, in *changeInput) (*answer[CompatibilityChange], error) {
	mode, err := h.Registry.SetMode(ctx, identity.CallerFrom(ctx), in.Subject, in.Body.Compatibility)
	return reply(CompatibilityChange{string(mode)}, err)
}

func (h handlers) resetConfig(ctx context.Context, in *configInput) (*answer[CompatibilityLevel], error) {
	was, err := h.Registry.ResetMode(ctx, identity.CallerFrom(ctx), in.Subject)
	return reply(CompatibilityLevel{was}, err)
}
