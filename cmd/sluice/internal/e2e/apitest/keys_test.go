package apitest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

// withNewKey adds a key, and returns a client that logs in with it and reads English.
func (c client) withNewKey(body string) client {
	c.t.Helper()
	made := c.must(201, "POST /api/keys", body)
	return c.basic(made.field("accessKey"), made.field("secretKey")).with("Accept-Language", "en")
}

func TestAKeyKeepsItsNameScopeAndExpiry(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	first := server.NewTenant(t)
	admin, root := anonymous(t, server).key(first), operator(t, server)
	expiry := time.Now().Add(time.Hour).Truncate(time.Second).UTC()
	const scope = `{"queues":["invoices","billing-*","*.fifo"],"actions":["send","receive"]}`
	arn := "arn:aws:iam::" + first.Tenant.AccountID + ":user/"

	made := admin.must(201, "POST /api/keys", fmt.Sprintf(`{"name":"worker","scope":%s,"expiresAt":%d}`, scope, expiry.UnixMilli()))
	twin := root.must(201, "POST "+tenantPath(first)+"/keys", fmt.Sprintf(`{"name":"worker","scope":%s,"expires_at":%q}`, scope, expiry.Format(time.RFC3339)))
	listed, operators := admin.must(200, "GET /api/keys").list("items"), root.must(200, "GET "+tenantPath(first)+"/keys").list("items")
	exported := root.must(200, "GET "+tenantPath(first)+"/export").list("access_keys")
	for _, key := range []map[string]any{made.object(), listed[1], listed[2], twin.object(), operators[1], exported[2]} {
		shown, err := json.Marshal(key["scope"])
		require.NoError(t, err)
		assert.JSONEq(t, scope, string(shown))
		assert.Subset(t, key, map[string]any{"name": "worker", "arn": arn + "worker", "roles": []any{}})
		assert.True(t, key["expiresAt"] == float64(expiry.UnixMilli()) || key["expires_at"] == expiry.Format(time.RFC3339), key)
	}
	assert.Equal(t, arn+first.AccessKey, listed[0]["arn"])
	assert.NotContains(t, listed[0], "scope")

	admin.basic(twin.field("access_key"), "not its secret").must(401, "GET /api/auth/me")
	admin.basic(made.field("accessKey"), made.field("secretKey")).must(403, "GET /api/auth/me")
	require.Eventually(t, func() bool {
		listed = admin.do("GET /api/keys").list("items")
		return listed[1]["lastUsedAt"] != nil
	}, timeout, poll)
	assert.InDelta(t, time.Now().UnixMilli(), listed[1]["lastUsedAt"], float64(timeout.Milliseconds()))
	assert.NotContains(t, listed[2], "lastUsedAt", "a wrong secret is no use")
	assert.Contains(t, root.must(200, "GET "+tenantPath(first)+"/keys").list("items")[1], "last_used_at")
}

func TestARequestThatGrantsAccessIsReadStrictly(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	key := server.NewTenant(t)
	admin, root := anonymous(t, server).key(key).with("Accept-Language", "en"), operator(t, server)
	user := "PATCH /api/users/" + admin.must(201, "POST /api/users", credentials("ada", password)).field("id")
	operatorKeys := "POST " + tenantPath(key) + "/keys"
	scoped := func(queues, actions string) string {
		return fmt.Sprintf(`{"scope":{"queues":%s,"actions":%s}}`, queues, actions)
	}

	scenarios := []scenario{
		{admin, "POST /api/keys", fmt.Sprintf(`{"expiresAt":%d}`, time.Now().Add(time.Hour).Unix()), 400, "milliseconds"},
		{admin, "POST /api/keys", fmt.Sprintf(`{"expiresAt":%d}`, time.Now().Add(time.Hour).UnixMicro()), 400, "milliseconds"},
		{admin, "POST /api/keys", `{"expiresAt":0}`, 400, "future"},
		{admin, "POST /api/keys", `{"expiresAt":-9223372036854775808}`, 400, "future"},
		{admin, "POST /api/keys", `{"expires_at":"2999-01-01T00:00:00Z"}`, 400, "expires_at: unknown"},
		{admin.with("X-Operation-Id", uuid.Must(uuid.NewV7()).String()), "POST /api/keys", `{"queues":["a"]}`, 400, "queues: unknown"},
		{admin.with("Accept-Language", "ru"), "POST /api/keys", `{"queues":["a"]}`, 400, "queues: неизвестное поле"},
		{root, operatorKeys, `{"expires_at":"2001-01-01T00:00:00Z"}`, 400, "future"},
		{root, operatorKeys, `{"expires_at":"0001-01-01T00:00:00Z"}`, 400, "future"},
		{root, operatorKeys, `{"expires_at":"tomorrow"}`, 400, "expires_at"},
		{root, operatorKeys, `{"expiresAt":1}`, 400, "expiresAt: unknown"},
		{admin, "POST /api/users", `{"login":"bob","password":"long enough","role":["read-only"]}`, 400, "role: unknown"},
		{admin, "POST /api/users", `{"login":"bob","password":"long enough","roles":["readonly"]}`, 400, "readonly"},
		{admin, user, `{"roles":["read-only"],"Roles":["admin"]}`, 400, "Roles: unknown"},
		{admin, user, `{"roles":["read-only"],"roles":["admin"]}`, 400, "roles: the member is given twice"},
		{root, "POST /admin/tenants", `{"name":"acme","scope":{}}`, 400, "scope: unknown"},
		{root, "POST /admin/tenants", `{"name":"acme","login":"bob","password":"1"}`, 400, "password must have 8"},
	}
	for body, named := range map[string]string{
		`{"queues":["a"]}`: "queues: unknown",
		`{"Scope":{"queues":["a"],"actions":["send"]}}`:                   "Scope: unknown",
		`{"scope":{"queue":["a"],"actions":["send"]}}`:                    "scope.queue: unknown",
		`{"scope":{"queues":["a"],"QUEUES":["*"],"actions":["send"]}}`:    "scope.QUEUES: unknown",
		`{"scope":{"queues":["a"],"queues":["*"],"actions":["send"]}}`:    "scope.queues: the member is given twice",
		`{"scope":{"queues":["a"],"actions":["send"]},"scope":null}`:      "scope: the member is given twice",
		`{"scope":{"queues":["a"],"actions":["send"]},"roles":["admin"]}`: "no roles",
		`{"scope":null}`:                                           "scope",
		`{"scope":{}}`:                                             "queues",
		`{"scope":[]}`:                                             "scope",
		`{"scope":{"queues":["a"]}}`:                               "actions",
		`{"name":"a"}{"scope":{}}`:                                 "",
		`{"name":"a/b"}`:                                           "name",
		`{"name":"` + strings.Repeat("n", 65) + `"}`:               "name",
		scoped(`null`, `null`):                                     "scope.queues",
		scoped(`[]`, `["send"]`):                                   "scope.queues",
		scoped(`[null]`, `["send"]`):                               "scope.queues",
		scoped(`[""]`, `["send"]`):                                 "scope.queues",
		scoped(`["a?"]`, `["send"]`):                               "a?",
		scoped(`["[a-z]"]`, `["send"]`):                            "[a-z]",
		scoped(`["a.b"]`, `["send"]`):                              "a.b",
		scoped(`["a\n"]`, `["send"]`):                              "scope.queues",
		scoped(`[`+strings.Repeat(`"a",`, 100)+`"a"]`, `["send"]`): "1 to 100",
		scoped(`["a"]`, `[]`):                                      "scope.actions",
		scoped(`["a"]`, `["Send"]`):                                "Send",
	} {
		scenarios = append(scenarios, scenario{admin, "POST /api/keys", body, 400, named}, scenario{root, operatorKeys, body, 400, named})
	}
	run(t, scenarios)
	assert.Len(t, admin.must(200, "GET /api/keys").list("items"), 1)
	assert.Len(t, admin.must(200, "GET /api/users").list("items"), 1)
}

func TestScopedAndReadOnlyCallersAreRefusedByDefault(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, apptest.Settings{"SLUICE_DEMO": "true"})
	admin := anonymous(t, server).key(server.NewTenant(t))
	scoped := admin.withNewKey(`{"scope":{"queues":["*"],"actions":["send","receive","manage"]}}`)
	looker := admin.withNewKey(`{"roles":["admin","pii-viewer","read-only"]}`)
	harmless := []string{"logout", "changePassword", "preview", "trySettings", "tryBoardRules", "lookUpSchema", "checkSchema", "checkSchemaAgainst"}

	var document struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	require.NoError(t, json.Unmarshal([]byte(admin.must(200, "GET /api/openapi.json").text), &document))
	require.Contains(t, document.Paths, "/api/events")
	for path, operations := range document.Paths {
		if !strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/api/queues") || strings.HasPrefix(path, "/api/topics") || path == "/api/auth/login" {
			continue
		}
		for method, operation := range operations {
			id, route := operation.OperationID, strings.ToUpper(method)+" "+regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "1")
			refused := id + " (" + route + ") is refused. "
			run(t, []scenario{{scoped, route, "{}", 403, refused + "A key with a scope"}})
			switch {
			case id == "getCredentials" || method != "get" && !slices.Contains(harmless, id):
				run(t, []scenario{{looker, route, "{}", 403, refused + "The role read-only"}})
			case path != "/api/events":
				assert.NotEqual(t, 403, looker.do(route, "{}").status, route)
			}
		}
	}
	refusal := looker.with("Accept-Language", "ru").must(403, "DELETE /api/llm")
	assert.Equal(t, map[string]any{"code": "forbidden", "detail": "Отказано в removeLlm (DELETE /api/llm). Роль read-only позволяет только смотреть."}, refusal.object())
}

func TestAKeyDoesNotOutliveItsExpiry(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	other, first := server.StartNode(t), server.NewTenant(t)
	admin := anonymous(t, server).key(first)
	admin.must(201, "POST /api/users", credentials("ada", password))
	user := "PATCH /api/users/" + admin.must(201, "POST /api/users", `{"login":"bob","password":"long enough","roles":["pii-viewer","read-only"]}`).field("id")
	until := func(at time.Time) string {
		return fmt.Sprintf(`{"roles":["admin","pii-viewer"],"expiresAt":%d}`, at.UnixMilli())
	}
	expiry, operation := time.Now().Add(time.Hour), uuid.Must(uuid.NewV7()).String()
	expiring := admin.withNewKey(until(expiry))
	lasting := admin.with("X-Operation-Id", operation).must(201, "POST /api/keys", "{}")

	run(t, []scenario{
		{expiring, "POST /api/keys", "{}", 403, "outlast"},
		{expiring, "POST /api/keys", until(expiry.Add(time.Second)), 403, "outlast"},
		{expiring, "POST /api/keys", until(expiry), 201, ""},
		{expiring, "POST /api/users", credentials("eve", password), 403, "outlast"},
		{expiring, user, `{"roles":["pii-viewer"]}`, 403, "outlast"},
		{expiring, user, `{"roles":["admin","read-only"]}`, 403, "outlast"},
		{expiring, user, `{"roles":["read-only"]}`, 200, ""},
	})
	assert.NotContains(t, expiring.with("X-Operation-Id", operation).do("POST /api/keys", "{}").text, lasting.field("accessKey"))
	assert.Equal(t, expiring.must(200, "GET /api/auth/me").field("login"), expiring.must(200, "GET /api/credentials").field("accessKey"))

	expiry = time.Now().Add(3 * time.Second)
	brief := admin.withNewKey(until(expiry))
	brief.on(other).must(200, "GET /api/auth/me")
	time.Sleep(time.Until(expiry) + time.Second)
	run(t, []scenario{{brief, "GET /api/auth/me", "", 401, "key_expired"}, {brief.on(other), "GET /api/queues", "", 401, "expired at"}})
}

func TestAnAlertGivesNothingAway(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, apptest.Settings{"SLUICE_OUTBOUND_ALLOW": "127.0.0.0/8"})
	admin := anonymous(t, server).key(server.NewTenant(t))
	alert := admin.must(200, "POST /api/alerts", `{"col":"inbox","kind":"webhook","url":"`+server.URL+`/hooks/hidden?token=hidden"}`)

	listed := admin.withNewKey(`{"roles":["admin","pii-viewer","read-only"]}`).must(200, "GET /api/alerts")
	assert.Equal(t, server.URL+"/***", listed.list("items")[0]["url"])
	assert.NotRegexp(t, "hidden|whsec", listed.text)
	run(t, []scenario{{admin.withNewKey(`{"roles":["admin"]}`), "PATCH /api/alerts/" + alert.field("id"), `{"url":"` + server.URL + `"}`, 403, "pii-viewer"}})
}

func TestAShortAdminPasswordMakesNoUser(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	require.ErrorContains(t, server.Identity.SetPassword(t.Context(), "admin", "1"), "8 to")
	restarted := server.StartNode(t, apptest.Settings{"SLUICE_ADMIN_PASSWORD": "1"})
	anonymous(t, restarted).must(401, "POST /api/auth/login", credentials("admin", "1"))
}
