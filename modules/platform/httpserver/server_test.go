package httpserver

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/telemetry"
)

func listen(t *testing.T, files TLSFiles) *Server {
	t.Helper()
	return listenWithin(t, files, Limits{Connections: 1000, Bytes: 64 << 20})
}

func listenWithin(t *testing.T, files TLSFiles, limits Limits) *Server {
	t.Helper()
	server, err := Listen(t.Context(), Config{
		Addr:    "127.0.0.1:0",
		TLS:     files,
		Limits:  limits,
		Logger:  slog.New(slog.DiscardHandler),
		Metrics: telemetry.NewMetrics("test", "v0"),
		RefuseSQS: func(w http.ResponseWriter, _ *http.Request, status int, message string) {
			http.Error(w, "sqs refusal: "+message, status)
		},
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Shutdown(context.Background(), func() {})) })
	return server
}

func testRoutes(t *testing.T) Routes {
	t.Helper()
	engine := NewEngine()
	engine.GET("/api/queues/:name", func(c *gin.Context) { c.String(http.StatusOK, "api for "+c.Param("name")) })
	engine.GET("/api/panic", func(*gin.Context) { panic("secret detail") })
	return Routes{
		API: engine,
		Web: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "web page") }),
		SQS: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/panic" {
				panic("secret detail")
			}
			_, _ = io.WriteString(w, "sqs over "+r.Proto+" in trace "+telemetry.IDsFrom(r.Context()).TraceID)
		}),
		Problem: func() string { return "" },
	}
}

// call sends a request such as "GET http://…" and returns the status and body,
// or 0 and the error.
func call(t *testing.T, client *http.Client, request string, header http.Header) (int, string) {
	t.Helper()
	method, url, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	if err != nil {
		return 0, err.Error()
	}
	r.Header = header
	answer, err := client.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil {
		return 0, err.Error()
	}
	return answer.StatusCode, string(body)
}

func TestDispatch(t *testing.T) {
	t.Parallel()
	server := listen(t, TLSFiles{})
	server.Mount(testRoutes(t))
	base := "http://" + server.Addr()

	const trace = "4bf92f3577b34da6a3ce929d0e0e4736"
	badID := http.Header{"X-Operation-Id": {"17"}}
	for _, row := range []struct {
		method, path string
		header       http.Header
		status       int
		body         string
	}{
		{"GET", "/", nil, 200, "web page"},
		{"GET", "/?utm_source=mail", nil, 200, "web page"},
		{"GET", "/queues/orders.fifo?tab=tags", nil, 200, "web page"},
		{"GET", "/123456789012/payroll", nil, 200, "sqs over"},
		{"GET", "/queue/payroll?Action=ReceiveMessage", nil, 200, "sqs over"},
		{"GET", "/?Action=ListQueues", nil, 200, "sqs over"},
		{"POST", "/", http.Header{"Traceparent": {"00-" + trace + "-00f067aa0ba902b7-01"}}, 200, trace},
		{"POST", "/123456789012/payroll", nil, 200, "sqs over"},
		{"BREW", "/apiary", nil, 200, "sqs over"},
		{"GET", "/api/queues/payroll", nil, 200, "api for payroll"},
		{"GET", "/api/queues/payroll/", nil, 404, `"detail"`},
		{"PUT", "/api/queues/payroll", nil, 405, `"detail"`},
		{"GET", "/admin", nil, 404, `"detail"`},
		{"POST", "/", badID, 400, "sqs refusal: the X-Operation-Id header"},
		{"GET", "/api/queues/payroll", badID, 400, `"detail":"the X-Operation-Id header`},
		{"POST", "/panic", nil, 500, "sqs refusal: Internal error."},
		{"GET", "/api/panic", nil, 500, `"detail":"Internal error."`},
	} {
		status, body := call(t, http.DefaultClient, row.method+" "+base+row.path, row.header)
		assert.Equal(t, row.status, status, "%s %s", row.method, row.path)
		assert.Contains(t, body, row.body, "%s %s", row.method, row.path)
	}

	_, metrics := call(t, http.DefaultClient, "GET "+base+"/metrics", nil)
	assert.Contains(t, metrics, `http_requests_total{env="test",method="POST",route="sqs",status="200",version="v0"} 2`)
	assert.Contains(t, metrics, `http_requests_total{env="test",method="GET",route="/api/panic",status="500",version="v0"} 1`)
	assert.Contains(t, metrics, `http_request_duration_seconds_count{env="test",route="/api/queues/:name",version="v0"} 1`)
	assert.NotContains(t, metrics, "payroll")
	assert.NotContains(t, metrics, "BREW")
}

func TestCleartextHTTP2(t *testing.T) {
	t.Parallel()
	server := listen(t, TLSFiles{})
	server.Mount(testRoutes(t))
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()

	_, body := call(t, &http.Client{Transport: transport}, "POST http://"+server.Addr(), nil)
	assert.Contains(t, body, "sqs over HTTP/2.0")
}

func TestHealthFollowsTheLifecycle(t *testing.T) {
	t.Parallel()
	server := listen(t, TLSFiles{})
	health := func() (statuses []int) {
		for _, path := range []string{"/healthz", "/startup", "/ready"} {
			status, _ := call(t, http.DefaultClient, "GET http://"+server.Addr()+path, nil)
			statuses = append(statuses, status)
		}
		return statuses
	}
	assert.Equal(t, []int{200, 503, 503}, health(), "while migrating")

	var away atomic.Bool
	routes := testRoutes(t)
	routes.Problem = func() string {
		if away.Load() {
			return "database unreachable"
		}
		return ""
	}
	server.Mount(routes)
	assert.Equal(t, []int{200, 200, 200}, health())

	away.Store(true)
	assert.Equal(t, []int{200, 200, 503}, health(), "with the database away")
}

func TestShutdownReleasesWaitersAndFinishesThem(t *testing.T) {
	t.Parallel()
	server := listen(t, TLSFiles{})
	parked, release := make(chan struct{}), make(chan struct{})
	server.Mount(Routes{SQS: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(parked)
		<-release
		_, _ = io.WriteString(w, "finished")
	})})
	answered := make(chan string, 1)
	go func() {
		_, body := call(t, http.DefaultClient, "POST http://"+server.Addr(), nil)
		answered <- body
	}()

	<-parked
	require.NoError(t, server.Shutdown(t.Context(), func() { close(release) }))
	assert.Equal(t, "finished", <-answered)
}
