package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/httpapi"
)

type rejectListing struct {
	pipeline.RejectFilter
	httpapi.Paging
}

// RejectPage is a page of rejects.
type RejectPage struct {
	Items  []pipeline.Reject `json:"items"`
	Total  int64             `json:"total"`
	Offset int               `json:"offset"`
	Limit  int               `json:"limit"`
}

// ClearedRejects says how many rejects were deleted.
type ClearedRejects struct {
	OK      bool  `json:"ok"`
	Cleared int64 `json:"cleared"`
}

// ReturnNote says why the user returns a reject.
type ReturnNote struct {
	Reason string `json:"reason,omitempty" doc:"Cut to 500 characters."`
}

// Returned answers a return.
type Returned struct {
	ID         string `json:"id"`
	Returned   bool   `json:"returned"`
	ReturnedAt int64  `json:"returnedAt"`
}

var rejectHeader = []string{
	"id", "rejectedAt", "stage", "stageLabel", "source", "reason", "kw", "channel", "dialogId", "msgAt", "link", "returned", "returnReason", "text",
}

func (h handlers) addRejectRoutes(g *httpapi.Group) {
	g = g.Under("/pipeline/rejected", nil)
	httpapi.Handle(g, httpapi.Route{ID: "listRejects", Method: http.MethodGet, Summary: "List or search rejects"}, h.listRejects)
	httpapi.Handle(g, httpapi.Route{ID: "listRejectChannels", Method: http.MethodGet, Path: "/channels", Summary: "List the channels that have rejects"}, httpapi.ShowList(h.service.RejectChannels))
	httpapi.Handle(g, httpapi.Route{ID: "clearRejects", Method: http.MethodPost, Path: "/clear", Summary: "Delete every reject"}, h.clearRejects)
	httpapi.Handle(g, httpapi.Route{ID: "deleteReject", Method: http.MethodDelete, Path: "/{id}", Summary: "Delete a reject"}, httpapi.Delete(h.service.DeleteReject))
	httpapi.Handle(g, httpapi.Route{ID: "restoreReject", Method: http.MethodPost, Path: "/{id}/restore", Summary: "Undo a reject's deletion, within 10 minutes"}, h.restoreReject)
	httpapi.Handle(g, httpapi.Route{ID: "returnReject", Method: http.MethodPost, Path: "/{id}/return", Summary: "Send a reject through again, past the filters"}, h.returnReject)
	httpapi.CSV(g, httpapi.Route{ID: "exportRejects", Method: http.MethodGet, Path: "/export.csv", Summary: "Download rejects as CSV, newest first"},
		"rejects.csv", rejectHeader, h.exportRejects)
}

func (h handlers) listRejects(ctx context.Context, in *rejectListing) (*httpapi.JSON[RejectPage], error) {
	offset, limit := in.Clamped()
	rejects, total, err := h.shownRejects(ctx, in.RejectFilter, offset, limit)
	return httpapi.Answer(RejectPage{Items: rejects, Total: total, Offset: offset, Limit: limit}), err
}

func (h handlers) restoreReject(ctx context.Context, in *httpapi.ByID) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.service.RestoreReject(ctx, httpapi.Scope(ctx), in.ID))
}

func (h handlers) clearRejects(ctx context.Context, in *struct {
	UpTo int64 `query:"upTo" default:"253402300799999" minimum:"0" maximum:"253402300799999" doc:"The rejectedAt of the newest reject that the caller saw. Later ones stay."`
},
) (*httpapi.JSON[ClearedRejects], error) {
	cleared, err := h.service.ClearRejects(ctx, httpapi.Scope(ctx), time.UnixMilli(in.UpTo+1))
	return httpapi.Answer(ClearedRejects{OK: true, Cleared: cleared}), err
}

func (h handlers) returnReject(ctx context.Context, in *httpapi.Change[*ReturnNote]) (*httpapi.JSON[Returned], error) {
	var reason string
	if in.Body != nil {
		reason = in.Body.Reason
	}
	at, err := h.service.Return(ctx, httpapi.Scope(ctx), in.ID, reason)
	return httpapi.Answer(Returned{ID: in.ID, Returned: true, ReturnedAt: at.UnixMilli()}), err
}

func (h handlers) exportRejects(ctx context.Context, in *pipeline.RejectFilter, emit func([]string) error) error {
	return h.eachShownReject(ctx, *in, func(r pipeline.Reject) error {
		return emit([]string{
			r.ID, httpapi.TimeCell(r.RejectedAt), r.Stage, r.StageLabel, r.Source, r.Reason, r.Keyword, r.Channel.Name, r.DialogID,
			httpapi.TimeCell(r.MsgAt), r.Link, strconv.FormatBool(r.Returned), r.ReturnReason, r.Text,
		})
	})
}
