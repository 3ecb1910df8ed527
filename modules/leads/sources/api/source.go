package api

import (
	"context"
	"net/http"

	"sluice/modules/leads/sources"
	"sluice/modules/platform/httpapi"
)

func (h handlers) addSourceRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{ID: "listSources", Method: http.MethodGet, Path: "/sources", Summary: "List the sources, with their health"}, httpapi.ShowList(h.service.List))
	httpapi.Handle(g, httpapi.Route{
		ID: "addSources", Method: http.MethodPost, Path: "/sources", Summary: "Add channels and feeds from a pasted list, or a bot", MaxBodyBytes: 256 << 10,
	}, h.add)
	httpapi.Handle(g, httpapi.Route{ID: "getSource", Method: http.MethodGet, Path: "/sources/{id}", Summary: "Get a source"}, httpapi.WithID(h.service.Get))
	httpapi.HandleBased(g, httpapi.Route{ID: "changeSource", Method: http.MethodPatch, Path: "/sources/{id}", Summary: "Change a source"}, h.change,
		func(ctx context.Context, in *httpapi.Change[sources.SourceChange]) (sources.Source, error) {
			return h.service.Get(ctx, httpapi.Scope(ctx), in.ID)
		})
	httpapi.Handle(g, httpapi.Route{ID: "deleteSource", Method: http.MethodDelete, Path: "/sources/{id}", Summary: "Delete a source, keeping its cards"}, httpapi.Delete(h.service.Delete))
	httpapi.Handle(g, httpapi.Route{ID: "pollSource", Method: http.MethodPost, Path: "/sources/{id}/poll", Summary: "Start a poll now"}, httpapi.WithID(h.service.PollNow))
	httpapi.Handle(g, httpapi.Route{ID: "backfillSource", Method: http.MethodPost, Path: "/sources/{id}/backfill", Summary: "Read a channel or a dialog further back"}, h.backfill)
}

func (h handlers) add(ctx context.Context, in *struct{ Body sources.NewSources }) (*httpapi.JSON[httpapi.List[sources.Addition]], error) {
	additions, err := h.service.Add(ctx, httpapi.Scope(ctx), in.Body)
	return httpapi.Answer(httpapi.List[sources.Addition]{Items: additions}), err
}

func (h handlers) change(ctx context.Context, in *httpapi.Change[sources.SourceChange]) (*httpapi.JSON[sources.Source], error) {
	return httpapi.Result(h.service.Change(ctx, httpapi.Scope(ctx), in.ID, in.Body))
}

func (h handlers) backfill(ctx context.Context, in *httpapi.Change[sources.Backfill]) (*httpapi.JSON[sources.Source], error) {
	return httpapi.Result(h.service.Backfill(ctx, httpapi.Scope(ctx), in.ID, in.Body))
}
