package outbound

import (
	"errors"
	"net/http"

	"github.com/failsafe-go/failsafe-go/circuitbreaker"
)

const maxDestinations = 10_000

// ErrBreakerOpen means that the call was not made, because its destination has been failing.
var ErrBreakerOpen = errors.New("the destination keeps failing, so calls to it are paused")

// breaker counts calls, not attempts: one that a retry saved did not fail.
type breaker struct {
	circuitbreaker.CircuitBreaker[any]

	errorRate float64
	minCalls  uint
}

func newBreaker(config Config) *breaker {
	// The library rounds its rate to whole percents and opens at it, not above.
	// So it is set to 100%, for its sliding window, and record applies the real one.
	circuit := circuitbreaker.NewBuilder[any]().
		WithFailureRateThreshold(1, config.BreakerMinCalls, config.BreakerWindow).
		WithDelay(config.BreakerRest).
		WithSuccessThreshold(config.BreakerProbes).
		Build()
	return &breaker{CircuitBreaker: circuit, errorRate: config.BreakerErrorRate, minCalls: config.BreakerMinCalls}
}

// record also gives back the call's permit.
func (b *breaker) record(response *http.Response, err error) {
	// A call that was cancelled or refused is not held against the destination, but is no good probe either.
	if failed(response, err) || err != nil && b.IsHalfOpen() {
		b.RecordFailure()
	} else {
		b.RecordSuccess()
	}
	window := b.Metrics()
	failures, calls := window.Failures(), window.Executions()
	if b.IsClosed() && calls >= b.minCalls && float64(failures)/float64(calls) > b.errorRate {
		b.Open()
	}
}
