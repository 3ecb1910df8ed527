package apitest

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

// The OpenAPI document lists the routes, so a new one cannot escape this test.
func TestEveryRouteNeedsItsLogin(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	closed := server.StartNode(t, apptest.Settings{"SLUICE_ADMIN_TOKEN": ""})
	key, nobody := server.NewTenant(t), anonymous(t, server)
	user := nobody.login("admin", server.AdminPassword)

	var document struct {
		OpenAPI string
		Paths   map[string]map[string]struct{ Security []any }
	}
	require.NoError(t, json.Unmarshal([]byte(nobody.must(200, "GET /api/openapi.json").text), &document))
	assert.Equal(t, "3.1.0", document.OpenAPI)
	require.Contains(t, document.Paths, "/api/credentials")
	require.Contains(t, document.Paths, "/admin/tenants/{id}/export")

	var scenarios []scenario
	for path, operations := range document.Paths {
		for method, operation := range operations {
			if path == "/api/auth/login" {
				continue
			}
			assert.NotEmpty(t, operation.Security, path)
			route := strings.ToUpper(method) + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, key.Tenant.ID.String())
			refused := []client{nobody, nobody.bearer("wrong"), nobody.basic(key.AccessKey, "wrong"), nobody.with("Cookie", "sluice_session=wrong")}
			if strings.HasPrefix(path, "/admin") {
				refused = append(refused, nobody.key(key), user)
				scenarios = append(scenarios, scenario{operator(t, server).on(closed), route, "{", 404, "SLUICE_ADMIN_TOKEN"})
			} else {
				refused = append(refused, operator(t, server), user.bearer("wrong"))
			}
			for _, as := range refused {
				scenarios = append(scenarios, scenario{as, route, "{", 401, ""})
			}
		}
	}
	run(t, scenarios)
}
