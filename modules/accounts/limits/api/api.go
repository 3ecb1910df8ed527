// Package api shows the operator how near a tenant is to its limits.
package api

import (
	"context"
	"math"
	"net/http"

	"golang.org/x/sync/semaphore"

	"sluice/modules/accounts/billing"
	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/platform/httpapi"
)

// measuresAtOnce keeps a screen of tenants, each of whose rows are all read, from taking the pool.
const measuresAtOnce = 2

// TenantStats is what a tenant uses now.
type TenantStats struct {
	StoredBytes int64   `json:"stored_bytes" doc:"Of messages and posts, as max_bytes counts them."`
	Rate        float64 `json:"rate" doc:"Billed requests a second on all nodes, over the last ten seconds or so."`
}

// Register adds the route to the operator's group of one tenant.
func Register(tenant *httpapi.Group, service *limits.Service, meter *billing.Meter) {
	measuring := semaphore.NewWeighted(measuresAtOnce)
	httpapi.Handle(tenant, httpapi.Route{
		ID: "getTenantStats", Method: http.MethodGet, Path: "/stats", Summary: "Measure a tenant's storage and rate",
	}, func(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[TenantStats], error) {
		if err := measuring.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer measuring.Release(1)
		stored, err := service.Stored(ctx, identity.CallerFrom(ctx).Tenant)
		if err != nil {
			return nil, err
		}
		rate, err := meter.Rate(ctx, httpapi.TenantID(ctx))
		return httpapi.Answer(TenantStats{StoredBytes: stored, Rate: math.Round(rate*10) / 10}), err
	})
}
