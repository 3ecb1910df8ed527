// Package api serves the pipeline under /api: ingest, the queue, rejects, the tick and events.
package api

import (
	"context"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/postgres"
)

type handlers struct {
	service *pipeline.Service
	demo    bool
}

// Register adds the routes to the group of a tenant's members. Demo turns on /demo/ingest.
func Register(member *httpapi.Group, service *pipeline.Service, demo bool) {
	h := handlers{service, demo}
	h.addIngestRoutes(member)
	h.addPumpRoutes(member)
	h.addRejectRoutes(member)
	h.addEventRoute(member)
	h.addDryRunRoutes(member)
	h.addReclassifyRoutes(member)
}

// Sections are the pipeline's parts of a tenant's export.
func Sections(service *pipeline.Service) []httpapi.Section {
	return []httpapi.Section{
		httpapi.EachSection("queued_posts", service.EachQueued),
		httpapi.EachSection("rejects", func(ctx context.Context, scope *postgres.Scope, emit func(pipeline.Reject) error) error {
			return service.EachReject(ctx, scope, pipeline.RejectFilter{}, emit)
		}),
		httpapi.EachSection("dedup_entries", service.EachDedupEntry),
		httpapi.EachSection("fingerprints", service.EachFingerprint),
		httpapi.ValueSection("pipeline_counts", func(ctx context.Context, scope *postgres.Scope) (map[string]any, error) {
			status, err := service.ModelStatus(ctx, scope)
			if err != nil {
				return nil, err
			}
			funnel, err := service.Funnel(ctx, scope)
			return map[string]any{"mlDecisions": status.MLDecisions, "aiDecisions": status.AIDecisions, "llmDecisions": status.LLMDecisions, "funnel": funnel}, err
		}),
	}
}
