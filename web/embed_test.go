package web_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"sluice/web"
)

func get(t *testing.T, path string, header http.Header) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)
	request.Header = header
	response := httptest.NewRecorder()
	web.Handler().ServeHTTP(response, request)
	return response
}

func TestThePageIsServedWhereABrowserMayOpenIt(t *testing.T) {
	t.Parallel()
	browser := http.Header{"Accept": {"text/html,*/*"}}
	for _, test := range []struct {
		path   string
		header http.Header
		status int
	}{
		{"/", nil, http.StatusOK},
		{"/queues/orders.fifo", browser, http.StatusOK},
		{"/queues/orders.fifo", nil, http.StatusNotFound},
		{"/assets/gone.js", browser, http.StatusNotFound},
		{"/assets/", nil, http.StatusNotFound},
	} {
		response := get(t, test.path, test.header)
		isPage := strings.Contains(response.Body.String(), `<div id="app">`) && response.Header().Get("Cache-Control") == "no-cache"
		if response.Code != test.status || isPage != (test.status == http.StatusOK) {
			t.Errorf("%s with %v: status %d, the uncached page: %t", test.path, test.header, response.Code, isPage)
		}
	}
}

func TestThePolicyAllowsOnlyTheAppsOwnFiles(t *testing.T) {
	t.Parallel()
	policy := get(t, "/", nil).Header().Get("Content-Security-Policy")
	for _, required := range []string{"default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"} {
		if !strings.Contains(policy, required) {
			t.Errorf("%q lacks %q", policy, required)
		}
	}
	if loose := regexp.MustCompile(`unsafe|[*:]`).FindString(policy); loose != "" {
		t.Errorf("%q has %q", policy, loose)
	}
}

func TestThePagesAssetsAreThereCachedAndCompressed(t *testing.T) {
	t.Parallel()
	paths := regexp.MustCompile(`/assets/[^"]+`).FindAllString(get(t, "/", nil).Body.String(), -1)
	if len(paths) == 0 {
		t.Fatal("the page names no assets")
	}
	for _, path := range paths {
		plain, packed := get(t, path, nil), get(t, path, http.Header{"Accept-Encoding": {"gzip, br"}})
		if plain.Code != http.StatusOK || !strings.Contains(plain.Header().Get("Cache-Control"), "immutable") {
			t.Fatalf("%s: status %d, headers %v", path, plain.Code, plain.Header())
		}
		reader, err := gzip.NewReader(packed.Body)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if unpacked, err := io.ReadAll(reader); err != nil || string(unpacked) != plain.Body.String() {
			t.Errorf("%s: the compressed copy differs: %v", path, err)
		}
	}
}
