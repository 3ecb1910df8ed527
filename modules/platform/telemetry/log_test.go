package telemetry

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONLines(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	logger := NewLogger(&out, LogAuto, slog.LevelInfo)
	ids := NewIDs()
	logger.DebugContext(t.Context(), "too quiet")
	logger.InfoContext(t.Context(), "outside")
	logger.WithGroup("jobs").WarnContext(WithIDs(t.Context(), ids), "inside\nof a trace")

	decoder := json.NewDecoder(&out)
	for _, want := range []map[string]string{
		{"level": "INFO", "message": "outside", "service.name": "sluice", "trace_id": "", "span_id": ""},
		{
			"level": "WARN", "message": "inside\nof a trace", "service.name": "sluice", "group": "jobs",
			"trace_id": ids.TraceID, "span_id": ids.SpanID, "operation_id": ids.OperationID,
		},
	} {
		var line map[string]string
		require.NoError(t, decoder.Decode(&line))
		assert.Regexp(t, `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z$`, line["timestamp"])
		delete(line, "timestamp")
		assert.Equal(t, want, line)
	}
}

func TestTintDoesNotColourAPipe(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	NewLogger(&out, LogTint, slog.LevelInfo).InfoContext(t.Context(), "ready", "port", 9324)
	assert.Regexp(t, `^\d\d:\d\d:\d\d INF ready port=9324\n$`, out.String())
}
