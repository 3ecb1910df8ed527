package httpserver

import (
	"context"
	"net/http"
	"time"
)

const (
	pathLive    = "/healthz"
	pathReady   = "/ready"
	pathStartup = "/startup"

	// pingTimeout makes a database that hangs count as one that is away.
	pingTimeout = 2 * time.Second
)

func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request) {
	if problem := s.healthProblem(r); problem != "" {
		writeJSON(w, http.StatusServiceUnavailable, map[string]string{"status": problem})
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

func (s *Server) healthProblem(r *http.Request) string {
	switch {
	case r.URL.Path == pathLive:
		return ""
	case !s.isMounted():
		return "starting"
	case r.URL.Path == pathStartup:
		return ""
	case s.draining.Load():
		return "draining"
	}
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	if s.routes.Ping(ctx) != nil {
		return "database unreachable"
	}
	return ""
}
