package api

import (
	"cmp"
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources"
	"sluice/modules/platform/httpapi"
)

type sourceAnswer = httpapi.JSON[sources.Source]

func (h handlers) addSourceRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{ID: "listSources", Method: http.MethodGet, Path: "/sources", Summary: "List the sources, with their health"}, h.list)
	httpapi.Handle(g, httpapi.Route{
		ID: "addSources", Method: http.MethodPost, Path: "/sources", Summary: "Add channels and feeds from a pasted list, or a bot", MaxBodyBytes: 256 << 10,
	}, h.add)
	httpapi.Handle(g, httpapi.Route{ID: "getSource", Method: http.MethodGet, Path: "/sources/{id}", Summary: "Get a source"}, h.get)
	httpapi.HandleBased(g, httpapi.Route{ID: "changeSource", Method: http.MethodPatch, Path: "/sources/{id}", Summary: "Change a source"}, h.change,
		httpapi.OfID[httpapi.Change[sources.SourceChange]](h.current))
	httpapi.HandleBased(g, httpapi.Route{ID: "deleteSource", Method: http.MethodDelete, Path: "/sources/{id}", Summary: "Delete a source, keeping its cards"},
		httpapi.Delete(h.service.Delete), httpapi.OfID[httpapi.ByID](h.current))
	httpapi.Handle(g, httpapi.Route{ID: "pollSource", Method: http.MethodPost, Path: "/sources/{id}/poll", Summary: "Start a poll now"}, h.poll)
	httpapi.Handle(g, httpapi.Route{ID: "backfillSource", Method: http.MethodPost, Path: "/sources/{id}/backfill", Summary: "Read a channel or a dialog further back"}, h.backfill)
}

func (h handlers) list(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[sources.Source]], error) {
	all, err := h.service.List(ctx, httpapi.Scope(ctx))
	return httpapi.ListOf(all, func(source sources.Source) sources.Source { return identity.Shown(ctx, source) }), err
}

func (h handlers) current(ctx context.Context, id string) (sources.Source, error) {
	source, err := h.service.Get(ctx, httpapi.Scope(ctx), id)
	return identity.Shown(ctx, source), err
}

func (h handlers) get(ctx context.Context, in *httpapi.ByID) (*sourceAnswer, error) {
	return httpapi.Result(h.current(ctx, in.ID))
}

func (h handlers) add(ctx context.Context, in *struct{ Body sources.NewSources }) (*httpapi.JSON[httpapi.List[sources.Addition]], error) {
	additions, err := h.service.Add(ctx, httpapi.Scope(ctx), in.Body)
	return httpapi.Answer(httpapi.List[sources.Addition]{Items: additions}), err
}

func (h handlers) change(ctx context.Context, in *httpapi.Change[sources.SourceChange]) (*sourceAnswer, error) {
	if refusal := identity.NeedPII(ctx); refusal != nil && in.Body.Name != nil {
		if source, err := h.current(ctx, in.ID); err != nil || source.IsPersonal() {
			return nil, cmp.Or(err, refusal)
		}
	}
	source, err := h.service.Change(ctx, httpapi.Scope(ctx), in.ID, in.Body)
	return httpapi.Answer(identity.Shown(ctx, source)), err
}

func (h handlers) poll(ctx context.Context, in *httpapi.ByID) (*sourceAnswer, error) {
	source, err := h.service.PollNow(ctx, httpapi.Scope(ctx), in.ID)
	return httpapi.Answer(identity.Shown(ctx, source)), err
}

func (h handlers) backfill(ctx context.Context, in *httpapi.Change[sources.Backfill]) (*sourceAnswer, error) {
	source, err := h.service.Backfill(ctx, httpapi.Scope(ctx), in.ID, in.Body)
	return httpapi.Answer(identity.Shown(ctx, source)), err
}
