// Package outbound makes the HTTP client through which Sluice calls anything else.
//
// The client bounds each attempt in time, repeats the failures that may pass, and
// keeps a circuit breaker for each destination. Given a [Guard], it also refuses
// to connect to private addresses: use one for every URL that a tenant supplied.
package outbound

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/maypok86/otter/v2"

	"sluice/modules/platform/memo"
	"sluice/modules/platform/telemetry"
)

// An HTTP/2 connection outlives the calls that time out on it. So one that is silent
// for maxPingTimeout is pinged, and closed after as long again.
const maxPingTimeout = 4 * time.Second

// Config overrides the client's defaults. The zero value of a field means its default.
type Config struct {
	// Guard, if set, decides which addresses may be reached, and through which proxy.
	Guard *Guard
	// Proxy, if set, takes the place of HTTPS_PROXY and HTTP_PROXY for a client without a guard.
	Proxy *url.URL
	// NoRedirects returns a redirect as the answer, instead of following it.
	NoRedirects bool

	// ConnectTimeout is for a loopback or private address: 200 ms.
	ConnectTimeout time.Duration
	// InternetConnectTimeout is for any other, and covers looking up the name: 5 s.
	InternetConnectTimeout time.Duration
	// RequestTimeout bounds one attempt, from connecting to the end of the answer's body: 5 s.
	RequestTimeout time.Duration

	// Attempts counts the first one too: 3. A request with a body but no GetBody gets one.
	Attempts int
	// Backoff is the first pause, 50 ms. It doubles up to MaxBackoff, 1 s, and varies by a tenth.
	Backoff, MaxBackoff time.Duration
	// MaxRetryAfter is the longest Retry-After that is waited out: 30 s. An answer
	// that asks for more, or for more than the context has left, goes to the caller.
	MaxRetryAfter time.Duration

	// The breaker opens when more than BreakerErrorRate (0.05) of the calls in
	// BreakerWindow (10 s) failed, given BreakerMinCalls (20). It rests for
	// BreakerRest (30 s), and closes after BreakerProbes (5) good calls in a row.
	BreakerErrorRate               float64
	BreakerWindow, BreakerRest     time.Duration
	BreakerMinCalls, BreakerProbes uint
	// Account, if set, says whose account at the destination a call uses. Each has
	// its own breaker, so that one tenant's spent quota does not cut off the others.
	Account func(*http.Request) string
}

func (c Config) withDefaults() Config {
	if c.Guard != nil {
		c.ConnectTimeout = cmp.Or(c.ConnectTimeout, c.Guard.ConnectTimeout)
	}
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, 200*time.Millisecond)
	c.InternetConnectTimeout = cmp.Or(c.InternetConnectTimeout, 5*time.Second)
	c.RequestTimeout = cmp.Or(c.RequestTimeout, 5*time.Second)
	c.Attempts = cmp.Or(c.Attempts, 3)
	c.Backoff = cmp.Or(c.Backoff, 50*time.Millisecond)
	c.MaxBackoff = cmp.Or(c.MaxBackoff, time.Second)
	c.MaxRetryAfter = cmp.Or(c.MaxRetryAfter, 30*time.Second)
	c.BreakerErrorRate = cmp.Or(c.BreakerErrorRate, 0.05)
	c.BreakerWindow = cmp.Or(c.BreakerWindow, 10*time.Second)
	c.BreakerRest = cmp.Or(c.BreakerRest, 30*time.Second)
	c.BreakerMinCalls = cmp.Or(c.BreakerMinCalls, 20)
	c.BreakerProbes = cmp.Or(c.BreakerProbes, 5)
	return c
}

// New returns a client. Keep it: it holds the connections and the breakers.
func New(config Config) *http.Client {
	config = config.withDefaults()
	ping := min(config.RequestTimeout, maxPingTimeout)
	base := &http.Transport{
		DialContext:         config.dialGuarded,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: ping, PingTimeout: ping},
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: config.RequestTimeout,
		MaxIdleConns:        256,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
	}
	if config.Guard == nil {
		base.Proxy = http.ProxyFromEnvironment
		if config.Proxy != nil {
			base.Proxy = http.ProxyURL(config.Proxy)
		}
	}
	t := &transport{config: config, base: base, breakers: otter.Must(&otter.Options[string, *breaker]{MaximumSize: maxDestinations})}
	t.traced = telemetry.Transport(roundTripper(t.retry))
	client := &http.Client{Transport: t}
	if config.NoRedirects {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	return client
}

// transport sees each hop of a redirect as a call of its own.
type transport struct {
	config   Config
	base     *http.Transport
	traced   http.RoundTripper // one span for all of a call's attempts
	breakers memo.Cache[string, *breaker]
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	destination := request.URL.Scheme + "://" + request.URL.Host
	if t.config.Account != nil {
		destination += " " + t.config.Account(request)
	}
	breaker, _ := t.breakers.ComputeIfAbsent(destination, func() (*breaker, bool) {
		return newBreaker(t.config), false
	})
	if !breaker.TryAcquirePermit() {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, ErrBreakerOpen
	}
	response, err := t.traced.RoundTrip(request)
	breaker.record(response, err)
	return response, err
}

// CloseIdleConnections is what [http.Client.CloseIdleConnections] looks for.
func (t *transport) CloseIdleConnections() { t.base.CloseIdleConnections() }

func (t *transport) attempt(request *http.Request, isRepeat bool) (response *http.Response, err error) {
	ctx, cancel := context.WithTimeout(request.Context(), t.config.RequestTimeout)
	if guard := t.config.Guard; guard != nil {
		ctx, err = guard.withProxy(ctx, request)
	}
	request = request.WithContext(ctx)
	if err == nil && isRepeat && request.GetBody != nil {
		request.Body, err = request.GetBody()
	}
	if err == nil {
		response, err = t.base.RoundTrip(request)
	}
	if err != nil {
		cancel()
		return nil, err
	}
	response.Body = cancelOnClose{response.Body, cancel}
	return response, nil
}

type cancelOnClose struct {
	io.ReadCloser

	cancel context.CancelFunc
}

func (b cancelOnClose) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
