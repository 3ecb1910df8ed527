package httpserver

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/gin-gonic/gin"
)

// releaseMode stops gin from printing its routes among the JSON logs.
var releaseMode = sync.OnceFunc(func() { gin.SetMode(gin.ReleaseMode) })

// NewEngine returns the router for /api and /admin. It never redirects, and answers unknown paths in JSON.
// Under a numbered prefix that answer also has error_code and message, which clients of Confluent's API read.
func NewEngine(numbered ...string) *gin.Engine {
	releaseMode()
	engine := gin.New()
	engine.RedirectTrailingSlash = false
	engine.UseRawPath = true // an id may hold an escaped slash
	engine.UnescapePathValues = false
	engine.HandleMethodNotAllowed = true
	engine.ContextWithFallback = true

	engine.Use(labelRoute, unescapeParams)
	refuse := func(status int, message string) gin.HandlerFunc {
		return func(c *gin.Context) {
			if slices.ContainsFunc(numbered, func(prefix string) bool { return strings.HasPrefix(c.Request.URL.Path, prefix) }) {
				writeJSON(c.Writer, status, map[string]any{"detail": message, "code": errorCodes[status], "error_code": status, "message": message})
			} else {
				refuseJSON(c.Writer, c.Request, status, message)
			}
		}
	}
	engine.NoRoute(refuse(http.StatusNotFound, "No such route."))
	engine.NoMethod(refuse(http.StatusMethodNotAllowed, "This route does not take that method."))
	return engine
}

// labelRoute gives the metrics the route's pattern, which names no tenant or queue.
func labelRoute(c *gin.Context) {
	wrapper, ok := c.Writer.(interface{ Unwrap() http.ResponseWriter })
	if !ok || c.FullPath() == "" {
		return
	}
	if w, ok := wrapper.Unwrap().(*response); ok {
		w.route = c.FullPath()
	}
}

// unescapeParams stands in for gin's own unescaping, which would turn a plus into a space.
func unescapeParams(c *gin.Context) {
	if c.Request.URL.RawPath == "" { // then gin has matched the unescaped path
		return
	}
	for i, param := range c.Params {
		if value, err := url.PathUnescape(param.Value); err == nil {
			c.Params[i].Value = value
		}
	}
}
