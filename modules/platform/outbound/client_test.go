package outbound

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const deadline = 15 * time.Second

// mock is a destination on loopback that counts its requests.
type mock struct {
	*httptest.Server

	hits atomic.Int32
}

func newMock(t *testing.T, answer func(nth int32, w http.ResponseWriter, r *http.Request)) *mock {
	t.Helper()
	m := &mock{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(m.hits.Add(1), w, r) }))
	t.Cleanup(m.Close)
	return m
}

// statusInPath answers /503 with 503.
func statusInPath(_ int32, w http.ResponseWriter, r *http.Request) {
	status, _ := strconv.Atoi(r.URL.Path[1:])
	w.WriteHeader(status)
}

func call(ctx context.Context, client *http.Client, url string, body io.Reader) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, body)
	if err != nil {
		return 0, err
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return response.StatusCode, err
}

func TestDefaults(t *testing.T) {
	assert.Equal(t, Config{
		ConnectTimeout: 200 * time.Millisecond, InternetConnectTimeout: 5 * time.Second, RequestTimeout: 5 * time.Second,
		Attempts: 3, Backoff: 50 * time.Millisecond, MaxBackoff: time.Second, MaxRetryAfter: 30 * time.Second,
		BreakerErrorRate: 0.05, BreakerWindow: 10 * time.Second, BreakerMinCalls: 20, BreakerRest: 30 * time.Second, BreakerProbes: 5,
	}, Config{}.withDefaults())
}

func TestWhichStatusesAreRetried(t *testing.T) {
	t.Parallel()
	for status, attempts := range map[int]int32{
		429: 3, 500: 3, 502: 3, 503: 3, 504: 3,
		200: 1, 400: 1, 401: 1, 403: 1, 404: 1, 408: 1, 409: 1, 501: 1, 505: 1,
	} {
		m := newMock(t, statusInPath)
		got, err := call(t.Context(), New(Config{}), fmt.Sprintf("%s/%d", m.URL, status), nil)
		require.NoError(t, err)
		assert.Equal(t, status, got)
		assert.Equal(t, attempts, m.hits.Load(), "status %d", status)
	}
}

func TestNetworkErrorsAreRetriedWithTheBody(t *testing.T) {
	t.Parallel()
	m := newMock(t, func(nth int32, _ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, "payload", string(body))
		if nth != 3 {
			panic(http.ErrAbortHandler)
		}
	})
	status, err := call(t.Context(), New(Config{}), m.URL, strings.NewReader("payload"))
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, status)

	_, err = call(t.Context(), New(Config{}), m.URL, io.MultiReader(strings.NewReader("payload")))
	require.Error(t, err)
	assert.EqualValues(t, 4, m.hits.Load(), "a body that cannot be read twice is sent once")
}

//nolint:bodyclose // there are no responses here
func TestBackoffDoublesToItsCap(t *testing.T) {
	t.Parallel()
	var pauses []time.Duration
	policy := (&transport{config: Config{Attempts: 8}.withDefaults()}).retryPolicy(t.Context()).
		OnRetryScheduled(func(event failsafe.ExecutionScheduledEvent[*http.Response]) { pauses = append(pauses, event.Delay) })
	require.ErrorIs(t, failsafe.With(policy.Build()).Run(func() error { return io.EOF }), io.EOF)
	assert.InEpsilonSlice(t, []time.Duration{50e6, 100e6, 200e6, 400e6, 800e6, 1e9, 1e9}, pauses, 0.1001)
	assert.NotEqual(t, pauses[5], pauses[6])
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	t.Parallel()
	for form, header := range map[string]func(time.Time) string{
		"seconds": func(time.Time) string { return "1" },
		"date":    func(now time.Time) string { return now.Add(2 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			m := newMock(t, func(nth int32, w http.ResponseWriter, _ *http.Request) {
				if nth == 1 {
					w.Header().Set("Retry-After", header(time.Now()))
					w.WriteHeader(http.StatusTooManyRequests)
				}
			})
			began := time.Now()
			status, err := call(t.Context(), New(Config{}), m.URL, nil)
			require.NoError(t, err)
			assert.Equal(t, http.StatusOK, status)
			assert.GreaterOrEqual(t, time.Since(began), time.Second)
		})
	}
}

func TestARetryAfterTooLongToWaitGoesToTheCaller(t *testing.T) {
	t.Parallel()
	for seconds, timeout := range map[string]time.Duration{"31": time.Hour, "99999999999999999999": time.Hour, "20": deadline} {
		m := newMock(t, func(_ int32, w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", seconds)
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		status, err := call(ctx, New(Config{}), m.URL, nil)
		cancel()
		require.NoError(t, err)
		assert.Equal(t, http.StatusServiceUnavailable, status)
		assert.EqualValues(t, 1, m.hits.Load())
	}
}

func TestRequestTimeoutBoundsEachAttemptAndItsBody(t *testing.T) {
	t.Parallel()
	m := newMock(t, func(nth int32, w http.ResponseWriter, r *http.Request) {
		if nth > 1 {
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	status, err := call(t.Context(), New(Config{RequestTimeout: time.Second}), m.URL, nil)
	assert.Equal(t, http.StatusOK, status, "the second attempt got its headers")
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestEachAccountHasItsOwnBreaker(t *testing.T) {
	t.Parallel()
	m := newMock(t, statusInPath)
	client := New(Config{Attempts: 1, BreakerMinCalls: 2, Account: func(r *http.Request) string { return r.URL.RawQuery }})
	var err error
	for range 3 {
		_, err = call(t.Context(), client, m.URL+"/429?spent", nil)
	}
	require.ErrorIs(t, err, ErrBreakerOpen)
	_, err = call(t.Context(), client, m.URL+"/200?other", nil)
	require.NoError(t, err)
}

func TestBreaker(t *testing.T) {
	t.Parallel()
	// send reports whether all n calls were let through.
	send := func(client *http.Client, m *mock, status, n int) bool {
		for range n {
			if _, err := call(t.Context(), client, fmt.Sprintf("%s/%d", m.URL, status), nil); errors.Is(err, ErrBreakerOpen) {
				return false
			}
		}
		return true
	}
	m, other := newMock(t, statusInPath), newMock(t, statusInPath)

	for _, row := range []struct {
		good, bad int
		opens     bool
	}{{0, 19, false}, {0, 20, true}, {19, 1, false}, {18, 2, true}, {38, 2, false}, {37, 2, true}} {
		client := New(Config{Attempts: 1})
		require.True(t, send(client, m, 404, row.good) && send(client, m, 503, row.bad))
		before := m.hits.Load()
		assert.Equal(t, row.opens, !send(client, m, 200, 1), "%+v", row)
		assert.Equal(t, row.opens, m.hits.Load() == before)
		assert.True(t, send(client, other, 200, 1), "each destination has its own")
	}

	t.Run("failures leave the window", func(t *testing.T) {
		const window = 200 * time.Millisecond
		client := New(Config{Attempts: 1, BreakerWindow: window})
		require.True(t, send(client, m, 503, 19))
		time.Sleep(2 * window)
		assert.True(t, send(client, m, 200, 25))
	})

	t.Run("it rests, and closes after five good probes", func(t *testing.T) {
		const rest = time.Second
		client := New(Config{Attempts: 1, BreakerRest: rest})
		require.True(t, send(client, m, 503, 19))
		began := time.Now()
		require.True(t, send(client, m, 503, 1))
		probe := func() bool { return send(client, m, 200, 1) }
		require.Eventually(t, probe, deadline, 10*time.Millisecond)
		assert.GreaterOrEqual(t, time.Since(began), rest)

		require.True(t, send(client, m, 200, 3) && send(client, m, 503, 1))
		require.False(t, probe(), "the fifth probe failed")
		require.Eventually(t, probe, deadline, 10*time.Millisecond)
		assert.True(t, send(client, m, 200, 4) && send(client, m, 503, 1) && probe())
	})
}

func TestAGuardGivesItsClientsTheOperatorsConnectTimeout(t *testing.T) {
	guard := NewGuard(nil)
	guard.ConnectTimeout = time.Second
	assert.Equal(t, time.Second, Config{Guard: guard}.withDefaults().ConnectTimeout)
}
