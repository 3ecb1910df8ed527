package telemetry

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryMetricCarriesEnvAndVersion(t *testing.T) {
	t.Parallel()
	recorder := httptest.NewRecorder()
	NewMetrics("staging", "v1.2.3").Handler().ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	require.Equal(t, http.StatusOK, recorder.Code)
	require.Contains(t, recorder.Body.String(), "go_goroutines{")

	for line := range strings.Lines(recorder.Body.String()) {
		if !strings.HasPrefix(line, "#") {
			assert.Contains(t, line, `env="staging"`)
			assert.Contains(t, line, `version="v1.2.3"`)
		}
	}
}
