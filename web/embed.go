// Package web embeds the built app in dist, so that Go alone builds Sluice.
package web

import (
	"bytes"
	"compress/gzip"
	"embed"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed all:dist
var files embed.FS

// contentSecurityPolicy allows nothing inline and no other origin, and leaves Vue the only code that may write HTML.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types vue"

// Handler serves the app's files, and its page at every address that a browser opens.
func Handler() http.Handler {
	var compressed sync.Map // by file name
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Vary", "Accept, Accept-Encoding")

		name, isAsset := "dist"+r.URL.Path, strings.HasPrefix(r.URL.Path, "/assets/")
		if !isAsset && (r.URL.Path == "/" || strings.Contains(r.Header.Get("Accept"), "text/html")) {
			name = "dist/index.html"
		}
		content, err := files.ReadFile(name)
		if err != nil {
			http.NotFound(w, r)
			return
		}

		header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		header.Set("Cache-Control", "no-cache")
		if isAsset { // its name holds a hash of its content
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		if path.Ext(name) == ".woff2" { // compressed already, and unknown to some systems' MIME tables
			header.Set("Content-Type", "font/woff2")
		} else if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			packed, ok := compressed.Load(name)
			if !ok {
				packed, _ = compressed.LoadOrStore(name, compress(content))
			}
			header.Set("Content-Encoding", "gzip")
			content = packed.([]byte)
		}
		_, _ = w.Write(content) //nolint:gosec // an embedded file; fails only when the client has gone
	})
}

func compress(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(content) // a buffer takes every write
	_ = writer.Close()
	return packed.Bytes()
}
