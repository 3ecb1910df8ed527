package pipeline

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"sluice/modules/platform/telemetry"
)

// traceOutcomes adds to each post's trace a span from its arrival to its card or reject.
func (p *pass) traceOutcomes(ctx context.Context, items []*item) {
	tracer := p.service.config.Tracer
	if tracer == nil {
		return
	}
	for _, it := range items {
		span := telemetry.Span{Kind: trace.SpanKindConsumer, Start: it.CreatedAt}
		if it.card != nil {
			span.Name, span.Attributes = "pipeline card", []attribute.KeyValue{attribute.String("sluice.card.id", it.card.ID)}
		} else {
			span.Name, span.Attributes = "pipeline reject", []attribute.KeyValue{attribute.String("sluice.reject.stage", it.refusal.stage)}
		}
		telemetry.End(tracer.Resume(ctx, telemetry.Lineage(it.Lineage)), span)
	}
}
