// Package api serves alerts under /api.
package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/alerts"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/notify"
)

type handlers struct{ service *alerts.Service }

// AlertTrial says how a trial message fared.
type AlertTrial struct {
	OK    bool   `json:"ok"`
	Error string `json:"error" doc:"Why the receiver did not take it."`
}

// Register adds the routes to the group of a tenant's admins: an alert takes cards out of Sluice.
func Register(admin *httpapi.Group, service *alerts.Service) {
	h, g := handlers{service}, admin.Under("/alerts", nil).Announcing("alerts")
	httpapi.Handle(g, httpapi.Route{ID: "listAlerts", Method: http.MethodGet, Summary: "List alerts, each with its health"}, h.list)
	httpapi.Handle(g, httpapi.Route{ID: "createAlert", Method: http.MethodPost, Summary: "Send a board's new cards to Telegram or a webhook"}, h.create)
	httpapi.HandleBased(g, httpapi.Route{ID: "updateAlert", Method: http.MethodPatch, Path: "/{id}", Summary: "Change an alert"}, h.update,
		httpapi.OfID[httpapi.Change[alerts.AlertChange]](h.current))
	httpapi.HandleBased(g, httpapi.Route{ID: "deleteAlert", Method: http.MethodDelete, Path: "/{id}", Summary: "Delete an alert"}, httpapi.Delete(service.Delete),
		httpapi.OfID[httpapi.ByID](h.current))
	httpapi.Handle(g, httpapi.Route{
		ID: "testAlert", Method: http.MethodPost, Path: "/{id}/test", Summary: "Send a trial message now", Repeat: httpapi.RepeatUnderLease,
	}, h.test)
}

// Section is the alerts' part of a tenant's export. It holds no token or signing secret.
func Section(service *alerts.Service) httpapi.Section {
	return httpapi.ListSection("alerts", service.List)
}

func (h handlers) list(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[alerts.Alert]], error) {
	all, err := h.service.List(ctx, httpapi.Scope(ctx))
	if identity.CallerFrom(ctx).Roles.Has(identity.RoleReadOnly) {
		for i := range all {
			all[i].URL = notify.HostOnly(all[i].URL)
		}
	}
	return httpapi.Answer(httpapi.List[alerts.Alert]{Items: all}), err
}

func (h handlers) create(ctx context.Context, in *struct{ Body alerts.AlertChange }) (*httpapi.JSON[alerts.Alert], error) {
	if err := identity.NeedPII(ctx); err != nil {
		return nil, err
	}
	return httpapi.Result(h.service.Create(ctx, httpapi.Scope(ctx), in.Body))
}

func (h handlers) update(ctx context.Context, in *httpapi.Change[alerts.AlertChange]) (*httpapi.JSON[alerts.Alert], error) {
	if err := identity.NeedPII(ctx); err != nil {
		return nil, err
	}
	return httpapi.Result(h.service.Update(ctx, httpapi.Scope(ctx), in.ID, in.Body))
}

func (h handlers) current(ctx context.Context, id string) (*alerts.Alert, error) {
	all, err := h.service.List(ctx, httpapi.Scope(ctx))
	return httpapi.Find(all, func(alert alerts.Alert) bool { return alert.ID == id }), err
}

func (h handlers) test(ctx context.Context, in *httpapi.ByID) (*httpapi.JSON[AlertTrial], error) {
	failure, err := h.service.Test(ctx, httpapi.Scope(ctx), in.ID)
	return httpapi.Answer(AlertTrial{OK: failure == "", Error: failure}), err
}
