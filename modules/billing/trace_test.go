package billing

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"sluice/modules/platform/postgres/pgtest"
	"sluice/modules/platform/telemetry"
)

func TestAWriteCutShortByAStopIsNoFailureInTheTraces(t *testing.T) {
	failed := make(chan bool, 10)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		var data otlp.TracesData
		assert.NoError(t, proto.Unmarshal(body, &data))
		for _, span := range data.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans() {
			if span.GetName() == "billing write" {
				failed <- span.GetStatus().GetCode() == otlp.Status_STATUS_CODE_ERROR
			}
		}
	}))
	defer collector.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	tracer, err := telemetry.NewTracer(t.Context(), "test", "test", slog.New(slog.NewTextHandler(t.Output(), nil)))
	require.NoError(t, err)
	f := fixture{t, pgtest.Open(t)}
	m, tenant := f.meter(), f.tenant()
	m.tracer = tracer

	m.Record(tenant, "SendMessage", 1, 10)
	f.execute(`ALTER TABLE control.usage ADD CONSTRAINT broken CHECK (false)`)
	require.Error(t, m.Flush(t.Context()))
	f.execute(`ALTER TABLE control.usage DROP CONSTRAINT broken`)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	require.Error(t, m.Flush(stopped))
	require.NoError(t, m.Stop(t.Context()))
	require.NoError(t, tracer.Shutdown(t.Context()))

	require.Len(t, failed, 2)
	assert.True(t, <-failed, "the refused write")
	assert.False(t, <-failed, "the last write")
	assert.Equal(t, []Usage{{noon, "SendMessage", 1, 1, 10}}, f.usage(tenant))
}
