package outside

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	ada = "ada@example.com"

	hangUp = -1 // as a mock's status: close the connection
	stall  = -2 // never answer
)

// mock is a validator or a JWKS on loopback.
type mock struct {
	*httptest.Server

	mu     sync.Mutex
	status int
	body   string
	asked  []string // the method and Authorization header of each request
}

func newMock(t *testing.T, status int, body string) *mock {
	t.Helper()
	m := &mock{status: status, body: body}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		m.asked = append(m.asked, r.Method+" "+r.Header.Get("Authorization"))
		status, body := m.status, m.body
		m.mu.Unlock()
		switch {
		case status == hangUp:
			panic(http.ErrAbortHandler)
		case status == stall:
			<-r.Context().Done()
		case r.URL.Path != "/elsewhere":
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		}
	}))
	t.Cleanup(m.Close)
	return m
}

func (m *mock) answer(status int, body string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status, m.body = status, body
}

func (m *mock) requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.asked
}

// clocked is a verifier whose time the test moves.
type clocked struct {
	*Verifier

	elapsed time.Duration
}

func newClocked(t *testing.T, config Config) *clocked {
	t.Helper()
	config.Issuer, config.Audience = "idp", "sluice"
	c := &clocked{Verifier: New(config, slog.New(slog.DiscardHandler))}
	began := time.Now()
	c.now = func() time.Time { return began.Add(c.elapsed) }
	t.Cleanup(c.Close)
	return c
}

// expect checks the verdict at a time; a nil error means that the token is Ada's.
func (c *clocked) expect(t *testing.T, at time.Duration, token string, want error, about ...any) {
	t.Helper()
	c.elapsed = at
	email, err := c.Email(t.Context(), token)
	if want != nil {
		assert.ErrorContains(t, err, want.Error(), about...)
	} else if assert.NoError(t, err, about...) {
		assert.Equal(t, ada, email, about...)
	}
}

type signer struct {
	kid     string
	public  ed25519.PublicKey
	private ed25519.PrivateKey
}

func newSigner(kid string) signer {
	public, private, _ := ed25519.GenerateKey(nil)
	return signer{kid, public, private}
}

func (s signer) keySet() string {
	return fmt.Sprintf(`{"keys":[{"kty":"future"},{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, s.kid, base64.RawURLEncoding.EncodeToString(s.public))
}

// claimsWith returns good claims with changes, where nil removes one.
func claimsWith(changes jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"iss": "idp", "aud": "sluice", "sub": "1", "email": ada, "email_verified": true, "exp": time.Now().Add(24 * time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims
}

func sign(t *testing.T, method jwt.SigningMethod, kid string, key any, changes jwt.MapClaims) string {
	t.Helper()
	token := jwt.NewWithClaims(method, claimsWith(changes))
	token.Header["kid"] = kid
	signed, err := token.SignedString(key)
	require.NoError(t, err)
	return signed
}

func (s signer) token(t *testing.T, changes jwt.MapClaims) string {
	t.Helper()
	return sign(t, jwt.SigningMethodEdDSA, s.kid, s.private, changes)
}

func TestWithNothingConfiguredNoTokenCounts(t *testing.T) {
	newClocked(t, Config{}).expect(t, 0, newSigner("a").token(t, nil), ErrNotAccepted)
}

func TestJWKS(t *testing.T) {
	t.Parallel()
	idp := newSigner("a")
	keys := newMock(t, 200, idp.keySet())
	v := newClocked(t, Config{JWKSURL: keys.URL})

	for name, row := range map[string]struct {
		token string
		want  error
	}{
		"good":                 {idp.token(t, nil), nil},
		"one of its audiences": {idp.token(t, jwt.MapClaims{"aud": []string{"x", "sluice"}, "email_verified": "true"}), nil},
		"another key":          {newSigner("a").token(t, nil), ErrNotAccepted},
		"unsigned":             {sign(t, jwt.SigningMethodNone, "a", jwt.UnsafeAllowNoneSignatureType, nil), ErrNotAccepted},
		"public key as secret": {sign(t, jwt.SigningMethodHS256, "a", []byte(idp.public), nil), ErrNotAccepted},
		"another issuer":       {idp.token(t, jwt.MapClaims{"iss": "x"}), ErrNotAccepted},
		"another audience":     {idp.token(t, jwt.MapClaims{"aud": "x"}), ErrNotAccepted},
		"no audience":          {idp.token(t, jwt.MapClaims{"aud": nil}), ErrNotAccepted},
		"expired":              {idp.token(t, jwt.MapClaims{"exp": time.Now().Unix() - 35}), ErrNotAccepted},
		"a clock behind":       {idp.token(t, jwt.MapClaims{"exp": time.Now().Unix() - 10}), nil},
		"a clock ahead":        {idp.token(t, jwt.MapClaims{"nbf": time.Now().Unix() + 10, "iat": time.Now().Unix() + 10}), nil},
		"no expiry":            {idp.token(t, jwt.MapClaims{"exp": nil}), ErrNotAccepted},
		"not yet valid":        {idp.token(t, jwt.MapClaims{"nbf": time.Now().Unix() + 600}), ErrNotAccepted},
		"no e-mail":            {idp.token(t, jwt.MapClaims{"email": nil}), ErrNoEmail},
		"unverified":           {idp.token(t, jwt.MapClaims{"email_verified": false}), ErrUnverified},
		"unverified, as text":  {idp.token(t, jwt.MapClaims{"email_verified": "false"}), ErrUnverified},
		"not said":             {idp.token(t, jwt.MapClaims{"email_verified": nil}), ErrUnvouched},
		"said oddly":           {idp.token(t, jwt.MapClaims{"email_verified": 1}), ErrUnverified},
		"no JWT":               {"a.b.c", ErrNotAccepted},
	} {
		v.expect(t, 0, row.token, row.want, name)
	}
	assert.Len(t, keys.requests(), 1)
}

// Auth0 encodes the thumbprint's hexadecimal digits, where the standard encodes its bytes.
func TestAKeyWithAuth0sThumbprint(t *testing.T) {
	t.Parallel()
	idp := newSigner("a")
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, idp.public, idp.private)
	require.NoError(t, err)
	extra := fmt.Sprintf(`"x5c":[%q],"x5t":%q,"kid"`, base64.StdEncoding.EncodeToString(certificate), base64.RawURLEncoding.EncodeToString([]byte(strings.Repeat("5F", 20))))
	keys := newMock(t, 200, strings.Replace(idp.keySet(), `"kid"`, extra, 1))
	newClocked(t, Config{JWKSURL: keys.URL}).expect(t, 0, idp.token(t, nil), nil)
}

func TestWhoVouchesForAnAddressThatTheTokenDoesNot(t *testing.T) {
	t.Parallel()
	idp := newSigner("a")
	keys := newMock(t, 200, idp.keySet()).URL
	silent, denied := idp.token(t, jwt.MapClaims{"email_verified": nil}), idp.token(t, jwt.MapClaims{"email_verified": false})

	for name, row := range map[string]struct {
		config Config
		want   error
	}{
		"nobody":       {Config{JWKSURL: keys}, ErrUnvouched},
		"the operator": {Config{JWKSURL: keys, TrustEmail: true}, nil},
		"a validator":  {Config{JWKSURL: keys, Validators: []string{newMock(t, 200, "").URL}}, nil},
		"no validator": {Config{JWKSURL: keys, Validators: []string{newMock(t, 401, "").URL}}, ErrNotAccepted},
	} {
		v := newClocked(t, row.config)
		v.expect(t, 0, silent, row.want, name)
		v.expect(t, 0, denied, ErrUnverified, name)
	}
}

func TestJWKSRotationAndOutage(t *testing.T) {
	t.Parallel()
	old, next := newSigner("old"), newSigner("next")
	keys := newMock(t, hangUp, "")
	v := newClocked(t, Config{JWKSURL: keys.URL})
	v.expect(t, 0, old.token(t, nil), ErrUnreachable)

	keys.answer(200, old.keySet())
	v.expect(t, 0, old.token(t, nil), nil)
	keys.answer(200, next.keySet())
	v.expect(t, 0, next.token(t, nil), nil)
	before := len(keys.requests())
	for range 50 {
		v.expect(t, 0, old.token(t, nil), ErrNotAccepted)
	}
	assert.LessOrEqual(t, len(keys.requests())-before, jwksFetchBurst)

	keys.answer(404, "")
	v.expect(t, jwksUsable, next.token(t, nil), nil)
	v.expect(t, jwksUsable+time.Second, next.token(t, nil), ErrUnreachable)
}

func TestValidatorsAreAskedInOrder(t *testing.T) {
	t.Parallel()
	token := newSigner("a").token(t, nil)
	for _, row := range []struct {
		statuses []int
		asked    int
		want     error
	}{
		{[]int{200, 401}, 1, nil},
		{[]int{204}, 1, nil},
		{[]int{401, 200}, 1, ErrNotAccepted},
		{[]int{403, 200}, 1, ErrNotAccepted},
		{[]int{302}, 1, ErrNotAccepted},
		{[]int{404}, 1, ErrNotAccepted},
		{[]int{500}, 1, ErrNotAccepted},
		{[]int{hangUp, 401}, 2, ErrNotAccepted},
		{[]int{hangUp, 307, 404, 503, 200}, 5, nil},
		{[]int{hangUp, hangUp}, 2, ErrUnreachable},
		{[]int{stall}, 1, ErrUnreachable},
	} {
		t.Run(fmt.Sprint(row.statuses), func(t *testing.T) {
			t.Parallel()
			var config Config
			var mocks []*mock
			for i, status := range row.statuses {
				mocks = append(mocks, newMock(t, status, ""))
				config.Validators = append(config.Validators, mocks[i].URL)
			}
			newClocked(t, config).expect(t, 0, token, row.want)
			for i, m := range mocks {
				if i < row.asked {
					assert.Contains(t, m.requests(), "GET Bearer "+token)
				} else {
					assert.Empty(t, m.requests())
				}
			}
		})
	}
}

func TestTheValidatorsIdentityWins(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		answer string
		claims jwt.MapClaims
		want   error
	}{
		{`{"email":"ada@example.com"}`, jwt.MapClaims{"email": "eve@example.com", "email_verified": false}, nil},
		{`{"email":"ada@example.com","email_verified":true}`, jwt.MapClaims{"email_verified": false}, nil},
		{`{"email":"ada@example.com"}`, jwt.MapClaims{"email_verified": false}, ErrUnverified},
		{`{"email_verified":false}`, jwt.MapClaims{"email_verified": true}, ErrUnverified},
		{`{"sub":12345678901}`, jwt.MapClaims{"sub": "12345678901"}, nil},
		{`{"sub":"someone else"}`, nil, ErrNoEmail},
		{`<p>fine</p>`, nil, nil},
		{`{}`, jwt.MapClaims{"email": nil}, ErrNoEmail},
		{strings.Repeat(" ", maxAnswerBytes+1), nil, ErrUnreachable},
	} {
		v := newClocked(t, Config{Validators: []string{newMock(t, 200, row.answer).URL}})
		v.expect(t, 0, newSigner("a").token(t, row.claims), row.want, "%.60s", row.answer)
	}
}

func TestVerdictsAreCached(t *testing.T) {
	t.Parallel()
	idp := newSigner("a")
	token, brief := idp.token(t, nil), idp.token(t, jwt.MapClaims{"exp": time.Now().Add(6 * time.Minute).Unix()})
	accepted := func() (*clocked, *mock) {
		validator := newMock(t, 200, "")
		v := newClocked(t, Config{Validators: []string{validator.URL}})
		v.expect(t, 0, token, nil)
		v.expect(t, 0, brief, nil)
		return v, validator
	}

	v, validator := accepted()
	validator.answer(401, "")
	v.expect(t, 5*time.Minute-time.Second, token, nil)
	v.expect(t, 5*time.Minute, token, ErrNotAccepted)
	validator.answer(hangUp, "")
	v.expect(t, 6*time.Minute, token, ErrNotAccepted, "a rejection ends the grace")
	assert.Len(t, validator.requests(), 3)

	for status, afterGrace := range map[int]error{hangUp: ErrUnreachable, 503: ErrNotAccepted} {
		v, validator = accepted()
		validator.answer(status, "")
		v.expect(t, 5*time.Minute+time.Second, brief, nil)
		v.expect(t, 6*time.Minute+time.Second, brief, ErrNotAccepted, "never past its expiry")
		v.expect(t, 7*time.Minute-time.Second, token, nil)
		v.expect(t, 7*time.Minute, token, afterGrace)
	}

	v, validator = accepted()
	validator.answer(404, "")
	v.expect(t, 5*time.Minute, token, ErrNotAccepted, "a validator that answers is not unreachable")
}

func TestValidatorsStandBehindTheJWKS(t *testing.T) {
	t.Parallel()
	idp, validator := newSigner("a"), newMock(t, 200, `{"email":"ada@example.com"}`)
	v := newClocked(t, Config{JWKSURL: newMock(t, 200, idp.keySet()).URL, Validators: []string{validator.URL}})
	v.expect(t, 0, idp.token(t, nil), nil)
	assert.Empty(t, validator.requests())
	v.expect(t, 0, "an-opaque-token", nil)
	v.expect(t, 0, idp.token(t, jwt.MapClaims{"email": nil}), nil)
	assert.Len(t, validator.requests(), 2)
}
