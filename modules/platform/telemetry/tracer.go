package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const defaultShare = 0.1

// Tracer exports spans over OTLP. A nil Tracer exports nothing and costs nothing.
//
// The SDK hears of a span only once it has ended and is known to be kept. That
// is how every failure is kept, while the spans that are not cost no allocation.
type Tracer struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
	share    sdk.Sampler
	// followsCaller keeps every trace that its caller marked as sampled.
	followsCaller bool
}

// NewTracer reads the standard OTEL_* variables, and returns nil if they name no exporter.
func NewTracer(ctx context.Context, env, version string, logger *slog.Logger) (*Tracer, error) {
	exporter := os.Getenv("OTEL_TRACES_EXPORTER")
	switch protocol := traceSetting("PROTOCOL"); {
	case exporter == "none", exporter == "" && traceSetting("ENDPOINT") == "", strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"):
		return nil, nil //nolint:nilnil // a nil Tracer is usable
	case exporter != "" && exporter != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER must be otlp or none, not %q", exporter)
	case protocol == "grpc":
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, not %q", protocol)
	}

	t := &Tracer{}
	if err := t.readSampler(); err != nil {
		return nil, err
	}
	described, err := resource.New(ctx, resource.WithAttributes(
		attribute.String("service.name", serviceName), attribute.String("service.version", version),
		attribute.String("deployment.environment.name", env),
	), resource.WithHost(), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	// The SDK has no other way to keep its complaints in the log's format.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { logger.Warn("traces were not exported", "error", err) }))
	otlp, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_ENDPOINT: %w", err)
	}
	t.provider = sdk.NewTracerProvider(
		sdk.WithBatcher(otlp), sdk.WithResource(described), sdk.WithSampler(sdk.AlwaysSample()), sdk.WithIDGenerator(contextIDs{}),
	)
	t.tracer = t.provider.Tracer(serviceName)
	return t, nil
}

func traceSetting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

func (t *Tracer) readSampler() (err error) {
	name := cmp.Or(os.Getenv("OTEL_TRACES_SAMPLER"), "parentbased_traceidratio")
	kind, followsCaller := strings.CutPrefix(name, "parentbased_")
	share, known := map[string]float64{"always_on": 1, "always_off": 0, "traceidratio": defaultShare}[kind]
	if !known {
		return fmt.Errorf("OTEL_TRACES_SAMPLER must be always_on, always_off or traceidratio, with or without parentbased_, not %q", name)
	}
	if text := os.Getenv("OTEL_TRACES_SAMPLER_ARG"); text != "" && kind == "traceidratio" {
		if share, err = strconv.ParseFloat(text, 64); err != nil || !(share >= 0 && share <= 1) {
			return fmt.Errorf("OTEL_TRACES_SAMPLER_ARG must be a number from 0 to 1, not %q", text)
		}
	}
	t.share, t.followsCaller = sdk.TraceIDRatioBased(share), followsCaller
	return nil
}

// keeps goes by the trace's id, so every node, and every later stage, decides alike.
func (t *Tracer) keeps(ids IDs) bool {
	if t.followsCaller && ids.callerSampled {
		return true
	}
	id, _ := trace.TraceIDFromHex(ids.TraceID) // checked or made by this package
	return t.share.ShouldSample(sdk.SamplingParameters{TraceID: id}).Decision == sdk.RecordAndSample
}

// Shutdown exports what is still waiting.
func (t *Tracer) Shutdown(ctx context.Context) error {
	if t == nil {
		return nil
	}
	return t.provider.Shutdown(ctx)
}

// contextIDs gives a span the ids that its log lines already have.
type contextIDs struct{}

func (g contextIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	id, _ := trace.TraceIDFromHex(IDsFrom(ctx).TraceID)
	return id, g.NewSpanID(ctx, id)
}

func (contextIDs) NewSpanID(ctx context.Context, _ trace.TraceID) trace.SpanID {
	id, _ := trace.SpanIDFromHex(IDsFrom(ctx).SpanID)
	return id
}
