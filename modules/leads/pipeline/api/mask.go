package api

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/search"
)

func (h handlers) shownRejects(ctx context.Context, filter pipeline.RejectFilter, offset, limit int) ([]pipeline.Reject, int64, error) {
	if identity.SeesPII(ctx) || strings.TrimSpace(filter.Text) == "" {
		rejects, total, err := h.service.Rejects(ctx, httpapi.Scope(ctx), filter, offset, limit)
		for i := range rejects {
			rejects[i] = identity.Shown(ctx, rejects[i])
		}
		return rejects, total, err
	}
	rejects, _, err := h.service.Rejects(ctx, httpapi.Scope(ctx), filter, 0, search.MaskedRows)
	if err != nil {
		return nil, 0, err
	}
	// They come ranked by their whole text, which must not show even in a tie.
	slices.SortFunc(rejects, func(a, b pipeline.Reject) int {
		return cmp.Or(cmp.Compare(b.RejectedAt, a.RejectedAt), cmp.Compare(b.ID, a.ID))
	})
	rejects, err = search.Masked(ctx, httpapi.Scope(ctx), filter.Text, rejects, true)
	return search.Page(rejects, offset, limit), int64(len(rejects)), err
}

func (h handlers) eachShownReject(ctx context.Context, filter pipeline.RejectFilter, emit func(pipeline.Reject) error) error {
	each := func(emit func(pipeline.Reject) error) error {
		return h.service.EachReject(ctx, httpapi.Scope(ctx), filter, emit)
	}
	if identity.SeesPII(ctx) {
		return each(emit)
	}
	return search.EachMasked(ctx, httpapi.Scope(ctx), filter.Text, each, emit)
}
