package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/httpapi"
)

// Reclassifying narrows a run to a column.
type Reclassifying struct {
	Col string `json:"col,omitempty" doc:"Every column if absent."`
}

func (h handlers) addReclassifyRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{
		ID: "reclassify", Method: http.MethodPost, Path: "/leads/reclassify", Summary: "Parse stored cards again, and file them by today's rules", Repeat: httpapi.RepeatUnderLease,
	}, h.reclassify)
	httpapi.Handle(g, httpapi.Route{
		ID: "takeMatching", Method: http.MethodPost, Path: "/boards/{id}/take", Summary: "Move the inbox's matching cards to a board", Repeat: httpapi.RepeatUnderLease,
	}, h.takeMatching)
}

func askerOf(ctx context.Context) pipeline.Asker {
	return pipeline.Asker{Name: identity.CallerFrom(ctx).Name, Masked: !identity.SeesPII(ctx)}
}

func (h handlers) reclassify(ctx context.Context, in *struct{ Body *Reclassifying }) (*httpapi.JSON[kanban.Moved], error) {
	var col string
	if in.Body != nil {
		col = in.Body.Col
	}
	return httpapi.Result(h.service.Reclassify(ctx, httpapi.Scope(ctx), col, askerOf(ctx)))
}

func (h handlers) takeMatching(ctx context.Context, in *httpapi.ByID) (*httpapi.JSON[kanban.Moved], error) {
	return httpapi.Result(h.service.TakeMatching(ctx, httpapi.Scope(ctx), in.ID, askerOf(ctx)))
}
