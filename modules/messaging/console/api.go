// Package console reaches queues from outside the SQS protocol. [Register] adds a tenant's console
// (console*.go, topics.go, monitor.go), publish and consume for JSON and Avro (adapter*.go) and the queues' metrics under /api,
// and the operator's routes under /admin (queues.go, send.go).
//
// It holds no queue rules, and the queue service decides who may do what. Its own job is to mask
// personal data for callers without the role pii-viewer (mask.go), and to bill calls as SQS's are billed.
package console

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"sluice/modules/accounts/billing"
	"sluice/modules/messaging/monitor"
	"sluice/modules/messaging/push"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
)

// maxSendBytes fits the largest message with every character escaped, so that the service is the one to refuse it.
const maxSendBytes = 8 << 20

// Config holds what the routes depend on.
type Config struct {
	Queues  *queue.Service
	Topics  *topic.Service
	Push    *push.Service
	Monitor *monitor.Service
	Meter   *billing.Meter
	Schemas *schemas.Registry
	Cleaner *ingress.Cleaner
	// MaskContacts replaces the contacts in texts that belong together, such as a card's.
	MaskContacts func(texts ...*string)
	// Labels go on every series of /api/metrics.
	Labels prometheus.Labels
}

type handlers struct{ Config }

// Register adds the routes.
func Register(routes httpapi.TenantRoutes, config Config) {
	h := handlers{config}
	httpapi.StreamList(routes.Operator, httpapi.Route{
		ID: "listTenantQueues", Method: http.MethodGet, Path: "/queues", Summary: "List a tenant's queues",
	}, listQueues(h, describeQueue))
	httpapi.Handle(routes.Operator, httpapi.Route{
		ID: "createTenantQueue", Method: http.MethodPost, Path: "/queues", Summary: "Create a queue", Status: http.StatusCreated,
	}, h.create)
	httpapi.Handle(routes.Operator, httpapi.Route{
		ID: "sendTenantMessage", Method: http.MethodPost, Path: "/queues/{name}/messages", Summary: "Send a message", MaxBodyBytes: maxSendBytes,
		Repeat: httpapi.RepeatByService,
	}, h.send)
	httpapi.Stream(routes.Member, httpapi.Route{
		ID: "getMetrics", Method: http.MethodGet, Path: "/metrics", Summary: "Scrape the depth and age of the tenant's queues",
	}, metricsContentType, h.metrics)
	h.addConsoleRoutes(routes.Queues)
	h.addAdapterRoutes(routes.Queues)
	h.addMonitorRoutes(routes.Queues)
	h.addTopicRoutes(routes.Queues)
}

// Sections are the messaging wing's parts of a tenant's export.
func Sections(config Config) []httpapi.Section {
	return []httpapi.Section{
		{Name: "queues", Records: func(ctx context.Context, emit func(any) error) error {
			return httpapi.EmitAll(config.Queues.Export(ctx, tenantOf(ctx)), func(record queue.Exported) queue.Exported { return record }, emit)
		}},
		httpapi.EachSection("topics", func(ctx context.Context, _ *postgres.Scope, emit func(topic.Exported) error) error {
			return config.Topics.Export(ctx, tenantOf(ctx), emit)
		}),
		httpapi.EachSection("monitoring", func(ctx context.Context, _ *postgres.Scope, emit func(monitor.Exported) error) error {
			return config.Monitor.Export(ctx, tenantOf(ctx), emit)
		}),
	}
}
