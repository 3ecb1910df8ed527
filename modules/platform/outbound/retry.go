package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
)

const jitter = 0.1

// IsTransient reports whether a status says "not now" rather than "no".
func IsTransient(status int) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// failed reports whether the destination, or the way to it, let the call down.
func failed(response *http.Response, err error) bool {
	if err != nil {
		return !errors.Is(err, ErrAddressRefused) && !errors.Is(err, context.Canceled)
	}
	return IsTransient(response.StatusCode)
}

func (t *transport) retry(request *http.Request) (*http.Response, error) {
	if request.Body != nil && request.Body != http.NoBody && request.GetBody == nil {
		return t.attempt(request, false)
	}
	ctx := request.Context()
	return failsafe.With(t.retryPolicy(ctx).Build()).WithContext(ctx).
		GetWithExecution(func(call failsafe.Execution[*http.Response]) (*http.Response, error) {
			return t.attempt(request, call.IsRetry())
		})
}

//nolint:bodyclose // the policy only passes responses on, and closes those that it drops
func (t *transport) retryPolicy(ctx context.Context) retrypolicy.Builder[*http.Response] {
	return retrypolicy.NewBuilder[*http.Response]().
		HandleIf(failed).
		AbortIf(func(response *http.Response, err error) bool {
			_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
			wait := RetryAfter(response)
			deadline, bounded := ctx.Deadline()
			return badCertificate || wait > t.config.MaxRetryAfter || bounded && time.Until(deadline) < wait*5/4
		}).
		WithMaxAttempts(t.config.Attempts).
		ReturnLastFailure().
		WithBackoff(t.config.Backoff, t.config.MaxBackoff).
		WithJitterFactor(jitter).
		WithDelayFunc(func(call failsafe.ExecutionAttempt[*http.Response]) time.Duration {
			if wait := RetryAfter(call.LastResult()); wait > 0 {
				return time.Duration(float64(wait) / (1 - jitter)) // so that jitter never makes it early
			}
			return -1 // back off as usual
		}).
		OnRetryScheduled(func(event failsafe.ExecutionScheduledEvent[*http.Response]) {
			if response := event.LastResult(); response != nil {
				_ = response.Body.Close()
			}
		})
}

// RetryAfter reads the header as seconds or as a date. It is not positive if there is none.
func RetryAfter(response *http.Response) time.Duration {
	if response == nil {
		return 0
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
