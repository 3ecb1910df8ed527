package httpserver

import (
	"encoding/json"
	"errors"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"sluice/modules/platform/telemetry"
)

// startupTimeout is how long a request waits for a starting server. Most
// starts are shorter, and the client never notices the restart.
const startupTimeout = 10 * time.Second

// Route labels that are not a path.
const (
	routeSQS       = "sqs"
	routeUnmatched = "unmatched"
)

// Refuser writes an error answer. The status is 400, 403, 500 or 503.
type Refuser func(w http.ResponseWriter, r *http.Request, status int, message string)

// area is the part of the port that a request is for.
type area int

const (
	areaSQS area = iota
	areaAPI
	areaWeb
	areaHealth
	areaMetrics
)

// classify is all the routing that SQS requests pay for; they never enter gin.
func classify(r *http.Request) (area, string) {
	switch path := r.URL.Path; {
	case under(path, "/api"), under(path, "/admin"):
		return areaAPI, routeUnmatched
	case path == pathLive, path == pathReady, path == pathStartup:
		return areaHealth, path
	case path == "/metrics":
		return areaMetrics, path
	case isBrowsing(r) && !isQueueURL(path):
		return areaWeb, "/"
	}
	return areaSQS, routeSQS
}

func under(path, prefix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// isQueueURL relies on no page of the web app starting with a digit, as an account id does.
func isQueueURL(path string) bool { return len(path) > 1 && path[1] >= '0' && path[1] <= '9' }

// isBrowsing tells a person opening a page from the Query protocol's GET.
func isBrowsing(r *http.Request) bool {
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) &&
		!strings.Contains(r.URL.RawQuery, "Action=") && !strings.Contains(r.URL.RawQuery, "X-Amz-") &&
		r.Header.Get("X-Amz-Target") == "" && !strings.HasPrefix(r.Header.Get("Authorization"), "AWS")
}

func (s *Server) serveHTTP(rw http.ResponseWriter, r *http.Request) {
	started := time.Now()
	area, route := classify(r)
	ctx, idsErr := telemetry.WithRequestIDs(r.Context(), r.Header)
	w := &response{ResponseWriter: rw, route: route, exchange: exchange{Context: ctx}}
	r = r.WithContext(&w.exchange)
	admitted := w.exchange.begin(r, started)
	defer w.exchange.end()

	refuse := refuseJSON
	if area == areaSQS {
		refuse = s.config.RefuseSQS
	}
	defer func() {
		defer s.observe(w, r, started)
		if cause := recover(); cause != nil {
			s.recovered(w, r, cause, refuse)
		}
	}()

	if !admitted {
		w.Header().Set("Connection", "close")
	}
	switch foreign := s.config.LocalOnly.refusal(r, area); {
	case area == areaHealth:
		s.serveHealth(w, r)
	case !admitted:
		w.Header().Set("Retry-After", "1")
		refuse(w, r, http.StatusServiceUnavailable, "The server has all the connections and requests that it can take; try again.")
	case s.config.TLS.ClientCA != "" && len(r.TLS.VerifiedChains) == 0:
		refuse(w, r, http.StatusForbidden, "This server requires a client certificate.")
	case foreign != "":
		refuse(w, r, http.StatusForbidden, foreign)
	case area == areaMetrics:
		s.scrape.ServeHTTP(w, r)
	case idsErr != nil:
		refuse(w, r, http.StatusBadRequest, idsErr.Error())
	case !s.awaitMount(r):
		w.Header().Set("Retry-After", "1")
		refuse(w, r, http.StatusServiceUnavailable, "Sluice is starting; try again shortly.")
	case area == areaSQS:
		s.routes.SQS.ServeHTTP(w, r)
	case area == areaAPI:
		s.routes.API.ServeHTTP(w, r)
	default:
		s.routes.Web.ServeHTTP(w, r)
	}
	if r.ProtoMajor > 1 {
		w.Flush() // or a stream whose answer is never read would live on uncounted
	}
}

func (s *Server) isMounted() bool {
	select {
	case <-s.mounted:
		return true
	default:
		return false
	}
}

func (s *Server) awaitMount(r *http.Request) bool {
	if s.isMounted() {
		return true
	}
	select {
	case <-s.mounted:
		return true
	case <-s.served:
	case <-r.Context().Done():
	case <-time.After(startupTimeout):
	}
	return false
}

func (s *Server) recovered(w *response, r *http.Request, cause any, refuse Refuser) {
	if err, ok := cause.(error); !ok || !errors.Is(err, http.ErrAbortHandler) {
		s.config.Logger.ErrorContext(r.Context(), "panic in a handler", "route", w.route, "panic", cause, "stack", string(debug.Stack()))
		if w.status == 0 {
			clear(w.Header())
			refuse(w, r, http.StatusInternalServerError, "Internal error.")
			return
		}
	}
	// Break the connection, so that half an answer cannot pass for a whole one.
	panic(http.ErrAbortHandler)
}

var errorCodes = map[int]string{
	http.StatusBadRequest:          "invalid",
	http.StatusForbidden:           "forbidden",
	http.StatusNotFound:            "not_found",
	http.StatusMethodNotAllowed:    "method_not_allowed",
	http.StatusInternalServerError: "internal",
	http.StatusServiceUnavailable:  "unavailable",
}

func refuseJSON(w http.ResponseWriter, _ *http.Request, status int, message string) {
	writeJSON(w, status, map[string]string{"detail": message, "code": errorCodes[status]})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}
