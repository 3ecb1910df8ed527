package httpapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/fault"
)

func init() { gin.SetMode(gin.TestMode) }

type fixture struct {
	*API

	engine *gin.Engine
	logs   bytes.Buffer
}

func newFixture(t *testing.T, config Config) *fixture {
	t.Helper()
	f := &fixture{engine: gin.New()}
	config.Logger = slog.New(slog.NewTextHandler(&f.logs, nil))
	var err error
	f.API, err = New(f.engine, config)
	require.NoError(t, err)
	return f
}

func (f *fixture) serve(t *testing.T, method, path, body string, header ...string) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	recorder := httptest.NewRecorder()
	f.engine.ServeHTTP(recorder, request)
	return recorder
}

type Note struct {
	Text  string `json:"text"`
	Stars int    `json:"stars,omitempty"`
}

func echo(_ context.Context, in *JSON[Note]) (*JSON[Note], error) { return in, nil }

func TestBodies(t *testing.T) {
	f := newFixture(t, Config{})
	Handle(f.Public, Route{ID: "echo", Method: http.MethodPost, Path: "/echo"}, echo)

	for _, row := range []struct {
		body   string
		status int
		has    string
	}{
		{`{"text":"<ё>","unknown":1,"stars":null}`, 200, `{"text":"<ё>"}`},
		{``, 400, `"code":"invalid"`},
		{`{"text":"hunter2"`, 400, "unexpected end"},
		{`{}`, 400, "text"},
		{`null`, 400, "expected object"},
		{`{"text":"a","stars":"hunter2"}`, 400, "stars: expected integer"},
		{`{"text":"a","stars":1e30}`, 400, "stars"},
		{"{\"text\":\"\xff\"}", 400, "UTF-8"},
		{`{"text":"\ud800"}`, 400, "UTF-8"},
		{`{"text":"` + strings.Repeat("a", defaultMaxBodyBytes) + `"}`, 413, `"code":"too_large"`},
	} {
		answer := f.serve(t, http.MethodPost, "/api/echo", row.body, "Accept-Language", "en")
		assert.Equal(t, row.status, answer.Code, answer.Body)
		assert.Contains(t, answer.Body.String(), row.has)
		assert.NotContains(t, answer.Body.String(), "hunter2")
		assert.Regexp(t, `\p{Cyrillic}`, f.serve(t, http.MethodPost, "/api/echo", row.body).Body.String())
		assert.Equal(t, "application/json", answer.Header().Get("Content-Type"))
	}
	assert.Equal(t, 415, f.serve(t, http.MethodPost, "/api/echo", `{"text":"a"}`, "Content-Type", "text/plain").Code)
	assert.Empty(t, f.logs.String())
}

func TestErrors(t *testing.T) {
	f := newFixture(t, Config{})
	var failure error
	Handle(f.Public, Route{ID: "fail", Method: http.MethodGet, Path: "/fail"}, func(context.Context, *None) (*None, error) { return nil, failure })

	for kind, status := range statuses {
		failure = fault.New(kind, "a_code", "a message").Because(errors.New("a private cause"))
		answer := f.serve(t, http.MethodGet, "/api/fail", "")
		assert.Equal(t, status, answer.Code)
		assert.Contains(t, answer.Body.String(), `"detail":"a message"`)
		assert.NotContains(t, answer.Body.String(), "private")
	}

	failure = errors.New("the disk is on fire")
	assert.JSONEq(t, `{"detail":"внутренняя ошибка","code":"internal"}`, f.serve(t, http.MethodGet, "/api/fail", "").Body.String())
	assert.Equal(t, 1, strings.Count(f.logs.String(), "the disk is on fire"))
}

func TestAdminToken(t *testing.T) {
	for _, row := range []struct {
		token, header string
		status        int
	}{
		{"s3cret", "Bearer s3cret", 200},
		{"s3cret", "bearer s3cret", 200},
		{"s3cret", "Bearer s3cre", 401},
		{"s3cret", "s3cret", 401},
		{"s3cret", "", 401},
		{"", "", 404},
		{"", "Bearer ", 404},
	} {
		f := newFixture(t, Config{AdminToken: row.token})
		Handle(f.Operator, Route{ID: "echo", Method: http.MethodPost, Path: "/echo"}, echo)
		assert.Equal(t, row.status, f.serve(t, http.MethodPost, "/admin/echo", `{"text":"a"}`, "Authorization", row.header).Code, "%+v", row)
	}
}

func TestCrossSiteWrites(t *testing.T) {
	f := newFixture(t, Config{PublicURL: "https://queues.example.org/base"})
	Handle(f.Public, Route{ID: "echo", Method: http.MethodPost, Path: "/echo"}, echo)
	for header, status := range map[[2]string]int{
		{"Sec-Fetch-Site", "same-origin"}:        200,
		{"Sec-Fetch-Site", "same-site"}:          403,
		{"Sec-Fetch-Site", "cross-site"}:         403,
		{"Origin", "https://queues.example.org"}: 200,
		{"Origin", "https://other.example.org"}:  403,
		{"Origin", "null"}:                       403,
	} {
		assert.Equal(t, status, f.serve(t, http.MethodPost, "/api/echo", `{"text":"a"}`, header[:]...).Code, header)
	}
}

func TestAFailedStreamNeverLooksWhole(t *testing.T) {
	f := newFixture(t, Config{})
	for path, size := range map[string]int{"/early": 10, "/late": 3 * streamBufferSize} {
		Stream(f.Public, Route{ID: path, Method: http.MethodGet, Path: path}, "text/plain", func(_ context.Context, w io.Writer) error {
			_, _ = w.Write(make([]byte, size))
			return fault.New(fault.Unavailable, "away", "gone away")
		})
	}
	early := f.serve(t, http.MethodGet, "/api/early", "")
	assert.Equal(t, http.StatusServiceUnavailable, early.Code)
	assert.JSONEq(t, `{"detail":"gone away","code":"unavailable"}`, early.Body.String())

	server := httptest.NewServer(f.engine)
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/api/late", nil)
	require.NoError(t, err)
	late, err := server.Client().Do(request)
	require.NoError(t, err)
	defer late.Body.Close()
	_, err = io.ReadAll(late.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
