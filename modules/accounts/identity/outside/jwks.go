package outside

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	// A key set is fetched again after jwksFresh, and serves until jwksUsable if that fails.
	jwksFresh  = 5 * time.Minute
	jwksUsable = time.Hour

	// Anyone can send a token with an unknown key id, so the fetches that they cause are limited.
	jwksFetchEvery = 2 * time.Second
	jwksFetchBurst = 5

	// clockLeeway is how far the issuer's clock may be from this node's.
	clockLeeway = 30 * time.Second
)

// publicKeyMethods leaves out HMAC, for which a published key would be a published secret.
var publicKeyMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

// jwks verifies signatures. It fetches the keys itself, where keyfunc would hold
// up the server's start and report an outage as an unknown key.
type jwks struct {
	config  Config
	client  *http.Client
	logger  *slog.Logger
	keys    atomic.Pointer[keySet]
	failing atomic.Bool // the last fetch failed
	fetches *rate.Limiter
	flight  singleflight.Group
}

type keySet struct {
	keyfunc.Keyfunc

	fetchedAt time.Time
}

func newJWKS(config Config, client *http.Client, logger *slog.Logger) *jwks {
	return &jwks{config: config, client: client, logger: logger, fetches: rate.NewLimiter(rate.Every(jwksFetchEvery), jwksFetchBurst)}
}

func (j *jwks) verify(ctx context.Context, token string, now time.Time) error {
	_, err := jwt.Parse(token, func(parsed *jwt.Token) (any, error) { return j.keyFor(ctx, parsed, now) },
		jwt.WithValidMethods(publicKeyMethods), jwt.WithExpirationRequired(), jwt.WithStrictDecoding(), jwt.WithLeeway(clockLeeway),
		jwt.WithIssuer(j.config.Issuer), jwt.WithAudience(j.config.Audience), jwt.WithTimeFunc(func() time.Time { return now }))
	switch {
	case errors.Is(err, ErrUnreachable):
		return ErrUnreachable
	case err != nil:
		return ErrNotAccepted.Because(err)
	}
	return nil
}

func (j *jwks) keyFor(ctx context.Context, token *jwt.Token, now time.Time) (any, error) {
	known := func(maxAge time.Duration) (any, bool) {
		keys := j.keys.Load()
		if keys == nil || now.Sub(keys.fetchedAt) > maxAge {
			return nil, false
		}
		key, err := keys.KeyfuncCtx(ctx)(token)
		return key, err == nil
	}
	if key, ok := known(jwksFresh); ok {
		return key, nil
	}
	j.refresh(ctx, now)
	if key, ok := known(jwksUsable); ok {
		return key, nil
	}
	if j.failing.Load() {
		return nil, ErrUnreachable
	}
	return nil, errors.New("the JWKS has no such key")
}

func (j *jwks) refresh(ctx context.Context, now time.Time) {
	_, _, _ = j.flight.Do("", func() (any, error) {
		if !j.fetches.AllowN(now, 1) {
			return nil, nil
		}
		keys, err := j.download(ctx)
		if err == nil {
			j.keys.Store(&keySet{Keyfunc: keys, fetchedAt: now})
		} else {
			j.logger.WarnContext(ctx, "could not fetch SLUICE_JWKS_URL", "error", err)
		}
		j.failing.Store(err != nil)
		return nil, nil
	})
}

func (j *jwks) download(ctx context.Context) (keyfunc.Keyfunc, error) {
	status, body, err := fetch(ctx, j.client, j.config.JWKSURL, "")
	if err != nil {
		return nil, err
	}
	if !isSuccess(status) {
		return nil, fmt.Errorf("status %d", status)
	}
	var set struct{ Keys []json.RawMessage }
	if err := json.Unmarshal(body, &set); err != nil {
		return nil, err
	}
	storage := jwkset.NewMemoryStorage()
	for _, raw := range set.Keys {
		// A key of a kind that is not understood must not spoil the others.
		if key, err := parseKey(raw); err == nil {
			if err := storage.KeyWrite(ctx, key); err != nil {
				return nil, err
			}
		}
	}
	return keyfunc.New(keyfunc.Options{Storage: storage, UseWhitelist: []jwkset.USE{"", jwkset.UseSig}})
}

// parseKey leaves the certificate out. It is the JWKS's address that vouches for a key, and
// the library refuses a thumbprint that is spelled as Auth0 spells it.
func parseKey(raw json.RawMessage) (jwkset.JWK, error) {
	var key jwkset.JWKMarshal
	if err := json.Unmarshal(raw, &key); err != nil {
		return jwkset.JWK{}, err
	}
	key.X5C, key.X5T, key.X5TS256, key.X5U = nil, "", "", ""
	return jwkset.NewJWKFromMarshal(key, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
}
