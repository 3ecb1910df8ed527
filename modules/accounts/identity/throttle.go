package identity

import (
	"crypto/sha256"
	"net/netip"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/memo"
)

const throttleBuckets = 100_000

var errThrottled = fault.Translated(fault.Throttled, "too_many_attempts", i18n.T("Слишком много неудачных попыток входа; повторите позже.", "Too many failed logins; try again later."))

// throttledError is errThrottled with the time to wait.
type throttledError struct{ wait time.Duration }

func (e throttledError) Error() string             { return errThrottled.Error() }
func (e throttledError) Unwrap() error             { return errThrottled }
func (e throttledError) RetryAfter() time.Duration { return e.wait }

// throttle limits failed logins on this node.
type throttle struct {
	buckets memo.Cache[[sha256.Size]byte, *rate.Limiter]
}

func newThrottle() *throttle {
	return &throttle{otter.Must(&otter.Options[[sha256.Size]byte, *rate.Limiter]{MaximumSize: throttleBuckets})}
}

// allowance is the buckets that an attempt draws on.
type allowance []*rate.Limiter

// allowanceOf is tightest for one login from one address, so that a single
// guesser runs out long before it can lock the user, or its own neighbours, out.
func (t *throttle) allowanceOf(login string, from netip.Addr) allowance {
	if from = from.Unmap(); from.Is6() {
		from = netip.PrefixFrom(from.WithZone(""), 64).Masked().Addr() // one subscriber has a whole /64
	}
	login = strings.ToLower(login)
	return allowance{
		t.bucket("pair "+from.String()+" "+login, 10, 30*time.Second),
		t.bucket("login "+login, 50, 6*time.Second),
		t.bucket("address "+from.String(), 100, 2*time.Second),
	}
}

func (t *throttle) bucket(name string, burst int, refill time.Duration) *rate.Limiter {
	bucket, _ := t.buckets.ComputeIfAbsent(sha256.Sum256([]byte(name)), func() (*rate.Limiter, bool) {
		return rate.NewLimiter(rate.Every(refill), burst), false
	})
	return bucket
}

// check fails while any of the buckets is empty.
func (a allowance) check(now time.Time) error {
	var wait time.Duration
	for _, bucket := range a {
		wait = max(wait, time.Duration((1-bucket.TokensAt(now))/float64(bucket.Limit())*float64(time.Second)))
	}
	if wait > 0 {
		return throttledError{wait}
	}
	return nil
}

func (a allowance) spend(now time.Time) {
	for _, bucket := range a {
		bucket.ReserveN(now, 1) // may go into debt, so that racing failures all count
	}
}
