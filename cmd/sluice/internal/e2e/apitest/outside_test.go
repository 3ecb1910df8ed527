package apitest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/identity"
)

func TestRacingFirstLoginsShareOneTenant(t *testing.T) {
	t.Parallel()
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[{"kty":"RSA","use":"sig","alg":"RS256","kid":"1","e":"AQAB","n":%q}]}`,
			base64.RawURLEncoding.EncodeToString(private.N.Bytes()))
	}))
	defer provider.Close()
	tokenOf := func(email string) string {
		token := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
			"iss": "idp", "aud": "sluice", "email": email, "exp": time.Now().Add(time.Hour).Unix(),
		})
		token.Header["kid"] = "1"
		signed, err := token.SignedString(private)
		require.NoError(t, err)
		return signed
	}
	server := apptest.Start(t, apptest.Settings{"SLUICE_JWKS_URL": provider.URL, "SLUICE_JWT_ISSUER": "idp", "SLUICE_JWT_AUDIENCE": "sluice", "SLUICE_JWT_TRUST_EMAIL": "true"})
	wary := server.StartNode(t, apptest.Settings{"SLUICE_JWT_TRUST_EMAIL": ""})
	run(t, []scenario{{anonymous(t, wary).bearer(tokenOf("eve@example.com")), "GET /api/auth/me", "", 401, "SLUICE_JWT_TRUST_EMAIL=true"}})
	nodes := []*apptest.Server{server, server.StartNode(t)}
	tokens := []string{tokenOf("ada@example.com"), tokenOf("Ada@Example.com"), tokenOf("ADA@EXAMPLE.COM")}

	answers := make([]answer, 24)
	var racers sync.WaitGroup
	for i := range answers {
		racers.Go(func() { answers[i] = anonymous(t, nodes[i%2]).bearer(tokens[i%3]).do("GET /api/credentials") })
	}
	racers.Wait()
	for _, got := range answers {
		require.Equal(t, 200, got.status, got.text)
		assert.Equal(t, answers[0].field("secretKey"), got.field("secretKey"))
	}
	assert.Contains(t, operator(t, server).must(200, "GET /admin/tenants").text, `"max_bytes":1073741824,"max_rate":500`)
	var schemas int
	require.NoError(t, server.Database.Direct().QueryRow(t.Context(), `SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'tenant\_%'`).Scan(&schemas))
	assert.Equal(t, 2, schemas, "the default tenant's and Ada's")

	nobody, invited := anonymous(t, server), server.NewTenantWith(t, identity.NewTenant{Email: "bob@example.com"})
	run(t, []scenario{
		{nobody.basic(answers[0].field("accessKey"), answers[0].field("secretKey")), "GET /api/auth/me", "", 200, `"tenantName":"ada@example.com"`},
		{nobody.bearer(tokenOf("bob@example.com")), "GET /api/auth/me", "", 200, invited.Tenant.ID.String()},
		{nobody.bearer(tokenOf("nul\x00@example.com")), "GET /api/auth/me", "", 401, "email"},
	})
}

func TestValidators(t *testing.T) {
	t.Parallel()
	validator := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer token-") {
		case "good":
			fmt.Fprint(w, `{"email":"ada@example.com"}`)
		case "unverified":
			fmt.Fprint(w, `{"email":"eve@example.com","email_verified":false}`)
		case "lost":
			panic(http.ErrAbortHandler)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer validator.Close()
	server := apptest.Start(t, apptest.Settings{"SLUICE_TOKEN_VALIDATORS": validator.URL + "/?key=private"})
	nobody := anonymous(t, server)

	run(t, []scenario{
		{nobody.bearer("token-good"), "GET /api/auth/me", "", 200, `"email":"ada@example.com"`},
		{nobody.bearer("token-bad"), "GET /api/auth/me", "", 401, "invalid_token"},
		{nobody.bearer("token-unverified"), "GET /api/auth/me", "", 401, "не подтверждён"},
		{nobody.bearer("token-lost"), "GET /api/auth/me", "", 503, "unavailable"},
	})
	assert.Len(t, operator(t, server).must(200, "GET /admin/tenants").list("items"), 2)
	assert.NotRegexp(t, "token-|private", server.Logs())
}
