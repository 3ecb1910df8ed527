package httpapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

// MaxTextBytes caps the body of a request to a group made by [Group.WithCleaner].
const MaxTextBytes = 8 << 20

var (
	errTextTooLarge = fault.Translated(fault.TooLarge, "too_large",
		i18n.T("Тело запроса больше %d МиБ", "The request's body is over %d MiB").With(MaxTextBytes>>20))
	errBodyUnread = fault.Translated(fault.Invalid, "invalid", i18n.T("Тело запроса оборвалось", "The request's body broke off"))
)

// bodyReadError explains a body that could not be read: the client's fault, unless the server had no room for it.
func bodyReadError(err error) error {
	if errors.Is(err, httpserver.ErrFull) {
		return err
	}
	return errBodyUnread.Because(err)
}

// WithCleaner returns a group whose routes take people's text as it comes: a JSON
// body is decoded from its declared charset, and broken text in it, in the path
// or in the query is repaired rather than refused.
func (g *Group) WithCleaner(cleaner *ingress.Cleaner) *Group {
	return g.Under("", func(c *gin.Context) (context.Context, error) {
		for i := range c.Params {
			c.Params[i].Value = cleaner.String(c.Params[i].Value)
		}
		query := c.Request.URL.Query()
		for _, values := range query {
			for i := range values {
				values[i] = cleaner.String(values[i])
			}
		}
		c.Request.URL.RawQuery = query.Encode()
		return c.Request.Context(), repairBody(c, cleaner)
	})
}

// decodeBody has the body read as UTF-8 from its declared charset, and takes the declaration away.
func decodeBody(c *gin.Context) error {
	mediaType, params, _ := mime.ParseMediaType(c.GetHeader("Content-Type")) // a malformed type declares no charset
	if params["charset"] == "" || strings.HasSuffix(mediaType, "+binary") {
		return nil
	}
	decoded, err := ingress.Decode(c.Request.Body, params["charset"])
	if err == nil {
		c.Request.Body = io.NopCloser(decoded)
		c.Request.Header.Set("Content-Type", mediaType)
	}
	return err
}

// decodeCharset comes after the guards of every route but an upload, whose charset the query may override.
func (g *Group) decodeCharset(ctx huma.Context, next func(huma.Context)) {
	if err := decodeBody(humagin.Unwrap(ctx)); err != nil {
		g.refuse(ctx, err)
		return
	}
	next(ctx)
}

func repairBody(c *gin.Context, cleaner *ingress.Cleaner) error {
	if c.Request.ContentLength == 0 {
		return nil
	}
	if c.Request.ContentLength > MaxTextBytes {
		return errTextTooLarge
	}
	if err := decodeBody(c); err != nil {
		return err
	}
	body, err := io.ReadAll(io.LimitReader(c.Request.Body, MaxTextBytes+1))
	switch {
	case err != nil:
		return bodyReadError(err)
	case len(body) > MaxTextBytes:
		return errTextTooLarge
	}
	c.Request.Body = io.NopCloser(bytes.NewReader(cleaner.JSON(body)))
	return nil
}

// readBody reads a route's body before huma does. One byte past the limit is enough for huma to refuse it.
func readBody(ctx huma.Context) ([]byte, error) {
	_ = ctx.SetReadDeadline(time.Now().Add(bodyReadTimeout)) // the read reports a closed connection
	body, err := io.ReadAll(io.LimitReader(ctx.BodyReader(), ctx.Operation().MaxBodyBytes+1))
	if err != nil {
		return nil, bodyReadError(err)
	}
	return body, nil
}

type humaContext = huma.Context

// bufferedBody hands on a body that has been read.
type bufferedBody struct {
	humaContext

	body io.Reader
}

func (r bufferedBody) Unwrap() huma.Context  { return r.humaContext }
func (r bufferedBody) BodyReader() io.Reader { return r.body }
