// Package web embeds the pages in dist, so that Go alone builds Sluice.
package web

import (
	"embed"
	"net/http"
)

//go:embed all:dist
var files embed.FS

// Handler serves the front page.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		http.ServeFileFS(w, r, files, "dist/index.html")
	})
}
