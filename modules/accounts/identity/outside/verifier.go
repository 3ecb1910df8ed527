// Package outside decides whose token a bearer token is, when another identity
// provider issued it: by its signature against a JWKS, or by asking validators.
// It knows nothing of tenants.
package outside

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/outbound"
)

const (
	maxTokenLength = 16 << 10
	maxAnswerBytes = 1 << 20

	// askTimeout bounds the wait for one validator or the JWKS, retries included: a request is waiting.
	askTimeout = 5 * time.Second
)

// The reasons why a token does not count.
var (
	ErrNotAccepted = fault.Translated(fault.Unauthenticated, "invalid_token", i18n.T("Токен не принят.", "The token is not accepted."))
	ErrNoEmail     = fault.Translated(fault.Unauthenticated, "invalid_token", i18n.T("В токене нет адреса почты.", "The token names no email address."))
	ErrUnverified  = fault.Translated(fault.Unauthenticated, "invalid_token", i18n.T(
		"Адрес почты в токене не подтверждён: email_verified не равно true, и SLUICE_JWT_TRUST_EMAIL этого не отменяет.",
		"The token's email address is not verified: email_verified is not true, which SLUICE_JWT_TRUST_EMAIL does not override."))
	ErrUnvouched = fault.Translated(fault.Unauthenticated, "invalid_token", i18n.T(
		"В токене нет email_verified. Добавьте это поле у провайдера или, если он проверяет все адреса, задайте SLUICE_JWT_TRUST_EMAIL=true.",
		"The token has no email_verified claim. Have the provider add it or, if it verifies every address, set SLUICE_JWT_TRUST_EMAIL=true."))
	ErrUnreachable = fault.Translated(fault.Unavailable, "unavailable", i18n.T("Токен сейчас не проверить; повторите попытку.", "The token cannot be checked now; try again."))
)

// Config says who is trusted. With neither a JWKS nor validators, no token counts.
type Config struct {
	// JWKSURL needs Issuer and Audience.
	JWKSURL, Issuer, Audience string
	// TrustEmail takes an address from the JWKS's issuer as verified, unless its token says that it is not.
	TrustEmail bool
	// Validators are URLs, asked in order.
	Validators []string
	// ConnectTimeout, if set, replaces the outbound client's.
	ConnectTimeout time.Duration
}

// Verifier checks tokens. It is safe for concurrent use, and calls nobody until it gets one.
type Verifier struct {
	client     *http.Client
	now        func() time.Time
	jwks       *jwks       // nil if not configured
	validators *validators // likewise
}

// New returns a verifier.
func New(config Config, logger *slog.Logger) *Verifier {
	// A redirect would carry the token elsewhere, or to a login page that answers 200.
	v := &Verifier{client: outbound.New(outbound.Config{NoRedirects: true, ConnectTimeout: config.ConnectTimeout}), now: time.Now}
	if config.JWKSURL != "" {
		v.jwks = newJWKS(config, v.client, logger)
	}
	if len(config.Validators) > 0 {
		v.validators = newValidators(config.Validators, v.client, logger)
	}
	return v
}

// Close drops the idle connections.
func (v *Verifier) Close() { v.client.CloseIdleConnections() }

// Email returns the address of the token's owner.
func (v *Verifier) Email(ctx context.Context, token string) (string, error) {
	if token == "" || len(token) > maxTokenLength || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", ErrNotAccepted
	}
	now := v.now()

	// The claims count for nothing until someone vouches for the token. A token that is no JWT has none.
	claims := jwt.MapClaims{}
	_, _, _ = jwt.NewParser(jwt.WithJSONNumber()).ParseUnverified(token, claims)
	expiry, err := claims.GetExpirationTime()
	if err != nil || expiry != nil && !now.Before(expiry.Add(clockLeeway)) {
		return "", ErrNotAccepted
	}
	claimed := personFrom(claims)

	err = ErrNotAccepted
	if v.jwks != nil {
		if err = v.jwks.verify(ctx, token, now); err == nil {
			// A validator may still supply the address, or vouch for it.
			email, err := claimed.verifiedEmail(v.jwks.config.TrustEmail)
			if err == nil || errors.Is(err, ErrUnverified) || v.validators == nil {
				return email, err
			}
		}
	}
	if v.validators == nil {
		return "", err
	}
	if expiry != nil && !now.Before(expiry.Time) { // no verdict outlives its token
		return "", ErrNotAccepted
	}
	vouched, err := v.validators.verdict(ctx, token, now)
	if err != nil {
		return "", err
	}
	return vouched.over(claimed).verifiedEmail(true)
}
