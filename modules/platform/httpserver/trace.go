package httpserver

import (
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"sluice/modules/platform/telemetry"
)

// NameAction tells the server which SQS action an answer is for. The name must come from a bounded set.
func NameAction(w http.ResponseWriter, action string) {
	if ours, ok := w.(*response); ok {
		ours.action = action
	}
}

// endSpan keeps every 5xx. Probes and scrapes that succeed would only be noise.
func endSpan(w *response, r *http.Request, status int, started time.Time) {
	ctx, failed := r.Context(), status >= http.StatusInternalServerError
	if area, _ := classify(r); !failed && (area == areaHealth || area == areaMetrics || !telemetry.Sampled(ctx)) {
		return
	}
	span := telemetry.Span{
		Name: methodLabel(r.Method) + " " + w.route, Kind: trace.SpanKindServer, Start: started, Failed: failed,
		Attributes: []attribute.KeyValue{
			attribute.String("http.request.method", methodLabel(r.Method)),
			attribute.String("http.route", w.route),
			attribute.Int("http.response.status_code", status),
			attribute.String("sluice.operation_id", telemetry.IDsFrom(ctx).OperationID),
		},
	}
	if w.action != "" {
		span.Name = "SQS." + w.action
		span.Attributes = append(span.Attributes, attribute.String("rpc.method", w.action))
	}
	telemetry.EndAndKeep(ctx, span)
}
