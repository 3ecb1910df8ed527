package apitest

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/platform/postgres/pgtest"
)

func TestAnOutageIsNeverARefusal(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	nobody, op, key := anonymous(t, server), operator(t, server), server.NewTenant(t)
	user := nobody.login("admin", server.AdminPassword)
	database := server.Database.Direct().Config().ConnConfig.Database

	pgtest.Superuser(t, "ALTER DATABASE "+database+" ALLOW_CONNECTIONS false")
	pgtest.Superuser(t, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1", database)
	server.Billing.Record(key.Tenant.ID, "SendMessage", 1, 1)
	require.Error(t, server.Billing.Flush(t.Context()))
	run(t, []scenario{
		{user, "GET /api/auth/me", "", 503, "unavailable"},
		{nobody.key(key), "GET /api/auth/me", "", 503, "unavailable"},
		{nobody, "POST /api/auth/login", credentials("admin", server.AdminPassword), 503, "unavailable"},
		{op, "POST /admin/tenants", `{"name":"acme"}`, 503, "unavailable"},
		{op, "GET " + tenantPath(key) + "/export", "", 503, "unavailable"},
		{op, "DELETE " + tenantPath(key), "", 503, "unavailable"},
	})

	pgtest.Superuser(t, "ALTER DATABASE "+database+" ALLOW_CONNECTIONS true")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Equal(c, map[string][3]float64{"SendMessage": {1, 1, 1}}, totals(nobody.key(key).do("GET /api/usage"), "msgCount"))
	}, timeout, poll)
	user.must(200, "GET /api/auth/me")
}

// With a separate direct URL nothing is prepared, and pgx must guess each parameter's type.
func TestQueriesWorkAsBehindAPooler(t *testing.T) {
	t.Parallel()
	pooled := pgtest.NewDatabase(t)
	direct, err := url.Parse(pooled)
	require.NoError(t, err)
	direct.RawQuery += "&application_name=direct"
	server := apptest.Start(t, apptest.Settings{"DATABASE_URL": pooled, "SLUICE_DIRECT_DATABASE_URL": direct.String()})
	op, key := operator(t, server), server.NewTenant(t)
	owner := op.key(key)

	user := "/api/users/" + owner.must(201, "POST /api/users", credentials("ada", password)).field("id")
	server.Billing.Record(key.Tenant.ID, "SendMessage", 1, 1)
	require.NoError(t, server.Billing.Flush(t.Context()))
	run(t, []scenario{
		{owner, "POST /api/keys", "", 201, `"roles":[]`},
		{owner, "PATCH " + user, `{"roles":["admin"]}`, 200, ""},
		{anonymous(t, server).login("ada", password), "POST /api/auth/password", `{"currentPassword":"` + password + `","newPassword":"another one"}`, 200, ""},
		{op, "GET " + tenantPath(key) + "/export", "", 200, `"msg_count":1`},
		{op, "DELETE " + tenantPath(key), "", 204, ""},
	})
}
