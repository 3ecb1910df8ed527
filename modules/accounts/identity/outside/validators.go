package outside

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"

	"sluice/modules/platform/memo"
	"sluice/modules/platform/outbound"
)

const (
	verdictLifetime = 5 * time.Minute
	verdictGrace    = 2 * time.Minute
	cachedVerdicts  = 20_000
)

// errNoVerdict is what validators say when they answer, but only that they are in trouble.
var errNoVerdict = ErrNotAccepted.Because(errors.New("no validator gave a verdict"))

// validators asks other services whether a token is good, and remembers their verdicts.
type validators struct {
	urls     []string
	client   *http.Client
	logger   *slog.Logger
	verdicts memo.Cache[string, verdict] // by the token's digest
	flight   singleflight.Group
}

type verdict struct {
	accepted bool
	person   person
	givenAt  time.Time
}

func newValidators(urls []string, client *http.Client, logger *slog.Logger) *validators {
	return &validators{urls: urls, client: client, logger: logger, verdicts: otter.Must(&otter.Options[string, verdict]{MaximumSize: cachedVerdicts})}
}

// verdict returns what the accepting validator said of the token's owner. The caller checks the token's expiry.
func (v *validators) verdict(ctx context.Context, token string, now time.Time) (person, error) {
	digest := sha256.Sum256([]byte(token))
	key := string(digest[:])
	shared, err, _ := v.flight.Do(key, func() (any, error) {
		last, known := v.verdicts.GetIfPresent(key)
		if known && now.Sub(last.givenAt) < verdictLifetime {
			return last, nil
		}
		fresh, err := v.ask(ctx, token)
		switch {
		case err == nil:
			fresh.givenAt = now
			v.verdicts.Set(key, fresh)
		case known && now.Sub(last.givenAt) < verdictLifetime+verdictGrace && (errors.Is(err, ErrUnreachable) || errors.Is(err, errNoVerdict)):
			return last, nil
		}
		return fresh, err
	})
	if given := shared.(verdict); err != nil || given.accepted {
		return given.person, err
	}
	return person{}, ErrNotAccepted
}

// ask goes down the list until a validator accepts or rejects the token.
func (v *validators) ask(ctx context.Context, token string) (verdict, error) {
	var answered, healthy bool
	for i, url := range v.urls {
		status, body, err := fetch(ctx, v.client, url, token)
		switch {
		case isSuccess(status):
			return verdict{accepted: true, person: personIn(body)}, nil
		case status == http.StatusUnauthorized, status == http.StatusForbidden:
			return verdict{}, nil
		case err == nil:
			answered, healthy = true, healthy || !outbound.IsTransient(status)
		}
		v.logger.WarnContext(ctx, "a token validator gave no verdict", "position", i+1, "status", status, "error", err)
	}
	switch {
	case healthy:
		return verdict{}, ErrNotAccepted
	case answered:
		return verdict{}, errNoVerdict
	}
	return verdict{}, ErrUnreachable
}

// personIn reads a validator's answer, which need not be JSON at all.
func personIn(body []byte) person {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	_ = decoder.Decode(&fields)
	return personFrom(fields)
}
