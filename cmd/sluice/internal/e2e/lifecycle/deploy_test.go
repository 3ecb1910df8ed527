package lifecycle

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func deployFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../../../../../docs/deploy", name))
	require.NoError(t, err)
	return string(content)
}

func TestDashboardAndAlertsNameRealMetrics(t *testing.T) {
	t.Parallel()
	m := newExternalMachine(t, nil)
	server := m.Serve()
	require.Equal(t, http.StatusForbidden, server.Status("/?Action=ListQueues")) // an error, to be counted
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/metrics", nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	scraped, err := io.ReadAll(response.Body)
	require.NoError(t, err)

	rules := deployFile(t, "alerts.yml")
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(deployFile(t, "dashboard.json")), &dashboard))
	queries := []string{rules}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	for _, query := range queries {
		names := regexp.MustCompile(`sluice:[\w:]+|\w+_\w+\{`).FindAllString(query, -1)
		require.NotEmpty(t, names, query)
		for _, name := range names {
			if strings.HasPrefix(name, "sluice:") {
				assert.Contains(t, rules, "record: "+name+"\n")
			} else {
				assert.Contains(t, string(scraped), "\n"+name)
			}
		}
	}
	assert.Regexp(t, `sluice_sqs_request_duration_seconds_bucket\{.*le="0.05"`, string(scraped))
}
