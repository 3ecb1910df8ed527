package httpapi

import (
	"context"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/i18n"
)

const drainTimeout = 10 * time.Second

var (
	errNoFile     = fault.Translated(fault.Invalid, "invalid", i18n.T("В форме нет файла", "The form holds no file"))
	errBrokenForm = fault.Translated(fault.Invalid, "invalid", i18n.T("Форма повреждена или оборвалась", "The form is malformed or cut short"))

	uploadDocument = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
	}}
)

// Upload is the part of an input whose body is a file of any size, read as it arrives.
type Upload struct {
	c    *gin.Context
	form *multipart.Reader
}

// Resolve makes an Upload a [huma.Resolver].
func (u *Upload) Resolve(ctx huma.Context) []error {
	u.c = humagin.Unwrap(ctx)
	return nil
}

// File returns the body or, if that is a form, its first file. The size is
// the body's, and 0 if unknown. The name and the charset are as declared.
func (u *Upload) File() (file File, err error) {
	request := u.c.Request
	httpserver.SetUpload(request.Context())
	request.Body = uploadBody{request.Body, http.NewResponseController(u.c.Writer)}
	file = File{Reader: request.Body, Size: max(request.ContentLength, 0)}
	kind, params, _ := mime.ParseMediaType(request.Header.Get("Content-Type")) // a malformed type declares nothing
	if kind != "multipart/form-data" {
		file.Charset = params["charset"]
		return file, nil
	}
	if u.form, err = request.MultipartReader(); err == nil {
		file, err = u.Next()
	}
	if err != nil {
		return file, errNoFile.Because(err)
	}
	file.Size = max(request.ContentLength, 0)
	return file, nil
}

// Next returns the form's next file, or io.EOF.
func (u *Upload) Next() (File, error) {
	for u.form != nil {
		part, err := u.form.NextPart()
		switch {
		case err == io.EOF: // a form that is cut short wraps it
			u.form = nil
		case err != nil:
			return File{}, errBrokenForm
		case part.FileName() != "":
			_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
			return File{Reader: part, Name: part.FileName(), Charset: params["charset"]}, nil
		}
	}
	return File{}, io.EOF
}

// Drain reads what is left of the body, since a browser shows no answer that comes before its upload ends.
func (u *Upload) Drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for err := error(nil); err == nil && ctx.Err() == nil; {
		_, err = io.CopyN(io.Discard, u.c.Request.Body, streamBufferSize)
	}
}

// File is what was uploaded.
type File struct {
	io.Reader

	Size          int64
	Name, Charset string
}

// uploadBody may take any time as a whole, but not stall.
type uploadBody struct {
	io.ReadCloser

	controller *http.ResponseController
}

func (b uploadBody) Read(buffer []byte) (int, error) {
	_ = b.controller.SetReadDeadline(time.Now().Add(stallTimeout)) // the read reports a closed connection
	n, err := b.ReadCloser.Read(buffer)
	if err == io.EOF {
		_ = b.controller.SetReadDeadline(time.Time{}) // or the server would take a long answer for a lost client
	}
	return n, err
}
