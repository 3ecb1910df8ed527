package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/httpapi"
)

// WaitingPosts are the oldest posts of the queue.
type WaitingPosts struct {
	Items    []pipeline.QueuedPost `json:"items"`
	Counts   pipeline.QueueCounts  `json:"counts"`
	Rejected int64                 `json:"rejected"`
}

// SearchReady says that the search indexes are in place.
type SearchReady struct {
	OK    bool `json:"ok"`
	Ready bool `json:"ready"`
}

func (h handlers) addPumpRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{ID: "getPipelineStats", Method: http.MethodGet, Path: "/pipeline/stats", Summary: "Count the queue and the rejects"}, httpapi.Show(h.service.Stats))
	httpapi.Handle(g, httpapi.Route{ID: "getFunnel", Method: http.MethodGet, Path: "/pipeline/funnel", Summary: "Show where the last day's posts went"}, httpapi.Show(h.service.Funnel))
	httpapi.Handle(g, httpapi.Route{ID: "getModelStatus", Method: http.MethodGet, Path: "/ml/status", Summary: "Describe the learning model"}, httpapi.Show(h.service.ModelStatus))
	httpapi.Handle(g, httpapi.Route{ID: "listWaitingPosts", Method: http.MethodGet, Path: "/pipeline/queue", Summary: "List waiting posts, oldest first"}, h.queue)
	httpapi.Handle(g, httpapi.Route{
		ID: "tick", Method: http.MethodPost, Path: "/admin/tick", Summary: "Run the storage tick and one pass of the pump", Repeat: httpapi.RepeatUnderLease,
	}, h.tick)
	httpapi.Handle(g, httpapi.Route{ID: "rebuildSearch", Method: http.MethodPost, Path: "/admin/fts/rebuild", Summary: "Recreate missing search indexes"}, h.rebuildSearch)
}

func (h handlers) queue(ctx context.Context, in *struct {
	Limit int64 `query:"limit" default:"100" doc:"Clamped to 1–500."`
},
) (*httpapi.JSON[WaitingPosts], error) {
	_, limit := httpapi.Paging{Limit: in.Limit}.Clamped()
	posts, stats, err := h.service.Queue(ctx, httpapi.Scope(ctx), limit)
	for i := range posts {
		posts[i] = identity.Shown(ctx, posts[i])
	}
	return httpapi.Answer(WaitingPosts{Items: posts, Counts: stats.Queue, Rejected: stats.Rejected}), err
}

func (h handlers) tick(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[pipeline.TickReport], error) {
	report, err := h.service.Tick(ctx, httpapi.Scope(ctx))
	for i, card := range report.Reminders {
		report.Reminders[i] = identity.Shown(ctx, card)
	}
	return httpapi.Answer(report), err
}

func (h handlers) rebuildSearch(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[SearchReady], error) {
	return httpapi.Answer(SearchReady{OK: true, Ready: true}), h.service.RebuildSearch(ctx, httpapi.Scope(ctx))
}
