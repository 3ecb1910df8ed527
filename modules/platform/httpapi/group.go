package httpapi

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"sluice/modules/platform/operation"
)

const (
	defaultMaxBodyBytes = 64 << 10
	bodyReadTimeout     = 30 * time.Second
)

// Guard runs before a request's body is read. It refuses the request with an
// error, or returns the context that its handler gets.
type Guard func(c *gin.Context) (context.Context, error)

// Group is a set of routes that share a path prefix and guards.
type Group struct {
	api        huma.API
	logger     *slog.Logger
	operations *operation.Store
	prefix     string
	guards     []Guard
	security   []map[string][]string
	params     []*huma.Param // those in the prefix
	errorCodes map[string]int
	announces  string
}

// Under returns a group below g whose requests must also pass guard, if it is not
// nil. The schemes document how to pass it. A {name} in the prefix is for the guard to read.
func (g *Group) Under(prefix string, guard Guard, schemes ...string) *Group {
	sub := *g
	sub.prefix += prefix
	if guard != nil {
		sub.guards = append(slices.Clip(g.guards), guard)
	}
	for _, scheme := range schemes {
		sub.security = append(slices.Clip(sub.security), map[string][]string{scheme: {}})
	}
	for segment := range strings.SplitSeq(prefix, "/") {
		if strings.HasPrefix(segment, "{") {
			param := &huma.Param{Name: strings.Trim(segment, "{}"), In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}}
			sub.params = append(slices.Clip(sub.params), param)
		}
	}
	return &sub
}

// Route describes an operation.
type Route struct {
	// ID names the operation in the OpenAPI document and in generated clients.
	ID      string
	Method  string
	Path    string // below the group's prefix
	Summary string
	// Status is that of success. It defaults to 200, or 204 for an answer with no body.
	Status int
	// MaxBodyBytes defaults to 64 KiB.
	MaxBodyBytes int64
	// ChecksBody says that the handler validates the body, and its schema only documents it.
	ChecksBody bool
	// Upload says that the input embeds an [Upload].
	Upload bool
	// Strict says that the request grants access, so that a member of its body that is not understood is an error.
	Strict bool
	// ChangesNothing opens a route other than a GET to read-only callers. Such a route
	// writes none of the tenant's data, calls no outside service and spends nothing.
	ChangesNothing bool
	// Repeat applies to every method but GET.
	Repeat Repeat
	// Secret names a member of the body that stays out of the digest which is stored with an operation id.
	Secret string

	based bool // see [HandleBased]
}

// call is a request to a route.
type call struct {
	route *Route
	path  string
}

type callKey struct{}

// Changes reports whether the route of a guard's or a handler's context may change something.
func Changes(ctx context.Context) bool {
	route := ctx.Value(callKey{}).(call).route
	return route.Method != http.MethodGet && !route.ChangesNothing
}

// Handle adds a route to the group. In and Out are huma's input and output
// structs. A fault that handler returns is shown; any other error is only logged.
func Handle[In, Out any](g *Group, route Route, handler func(context.Context, *In) (*Out, error)) {
	described := huma.Operation{
		OperationID:      route.ID,
		Method:           route.Method,
		Path:             g.prefix + route.Path,
		Summary:          route.Summary,
		DefaultStatus:    route.Status,
		MaxBodyBytes:     cmp.Or(route.MaxBodyBytes, defaultMaxBodyBytes),
		BodyReadTimeout:  bodyReadTimeout,
		SkipValidateBody: route.ChecksBody,
		Security:         g.security,
		Parameters:       slices.Clone(g.params),
		Metadata:         map[string]any{errorCodesKey: g.errorCodes},
		Middlewares:      huma.Middlewares{g.runGuards(&route)},
	}
	if route.Upload {
		defer func() { g.api.OpenAPI().Paths[described.Path].Post.RequestBody = uploadDocument }() // afterwards, or huma would read the body
	} else if route.Method != http.MethodGet {
		described.Middlewares = append(described.Middlewares, g.decodeCharset)
	}
	if route.Method != http.MethodGet && g.announces != "" {
		described.Middlewares = append(described.Middlewares, g.announce)
	}
	if route.Method != http.MethodGet && route.Repeat != RepeatHarmless {
		described.Middlewares = append(described.Middlewares, g.once(&route))
	}
	if route.based {
		described.Description = basedOnDoc
		described.Middlewares = append(described.Middlewares, g.takeBasis)
	}
	if route.Strict {
		described.Middlewares = append(described.Middlewares, g.checkStrict)
	}
	huma.Register(g.api, described, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, in)
		if err != nil {
			problem := g.explain(ctx, described.Path, err)
			return nil, huma.ErrorWithHeaders(problem, problem.header)
		}
		return out, nil
	})
}

func (g *Group) runGuards(route *Route) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c := humagin.Unwrap(ctx)
		c.Request = c.Request.WithContext(context.WithValue(c.Request.Context(), callKey{}, call{route, c.Request.URL.EscapedPath()}))
		for _, guard := range g.guards {
			passed, err := guard(c)
			if err != nil {
				g.refuse(ctx, err)
				return
			}
			c.Request = c.Request.WithContext(passed)
		}
		next(ctx)
	}
}

func (g *Group) refuse(ctx huma.Context, err error) {
	problem := g.explain(ctx.Context(), ctx.Operation().Path, err)
	for name := range problem.header {
		ctx.SetHeader(name, problem.header.Get(name))
	}
	humagin.Unwrap(ctx).PureJSON(problem.status, problem)
}

// JSON is the output of a route that answers with a body and nothing else.
type JSON[T any] struct{ Body T }

// Answer wraps a body for [Handle].
func Answer[T any](body T) *JSON[T] { return &JSON[T]{Body: body} }

// List is the body of every listing.
type List[T any] struct {
	Items []T `json:"items"`
}

// ListOf answers with a view of each item. The list is never null.
func ListOf[T, View any](items []T, view func(T) View) *JSON[List[View]] {
	list := List[View]{Items: make([]View, len(items))}
	for i, item := range items {
		list.Items[i] = view(item)
	}
	return Answer(list)
}

// None is the input of a route that takes nothing, and the output of one that answers 204.
type None = struct{}
