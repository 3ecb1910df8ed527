package httpserver

import (
	"net/http"
)

const (
	pathLive    = "/healthz"
	pathReady   = "/ready"
	pathStartup = "/startup"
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
	return s.routes.Problem()
}
