package api

import (
	"cmp"
	"context"
	"net/http"

	"sluice/modules/leads/sources"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
)

type importInput struct {
	httpapi.Upload

	KeepOld bool   `query:"keepOld" doc:"Exempts these posts from the stale check."`
	Name    string `query:"name" doc:"The file's name, for the list of imports."`
	Charset string `query:"charset" doc:"Such as windows-1251. Defaults to that of Content-Type, and then to UTF-8. A byte order mark overrules it."`
}

// Imported answers an import. That of a broken file is a 400 with the same counts, a detail and a code.
type Imported struct {
	OK bool `json:"ok"`
	sources.ImportReport
	Detail string `json:"detail,omitempty"`
	Code   string `json:"code,omitempty"`
}

type importOutput struct {
	Status int
	Body   Imported
}

func (h handlers) addImportRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{
		ID: "importFile", Method: http.MethodPost, Path: "/pipeline/import", Upload: true,
		Summary: "Queue the posts of a Telegram Desktop export, JSON Lines, CSV or .xlsx", Repeat: httpapi.RepeatHarmless,
	}, h.importFile)
	httpapi.Handle(g, httpapi.Route{
		ID: "listImports", Method: http.MethodGet, Path: "/pipeline/imports", Summary: "List the latest imports, with their progress",
	}, httpapi.ShowList(h.service.Imports))
	httpapi.Handle(g, httpapi.Route{
		ID: "undoImport", Method: http.MethodPost, Path: "/pipeline/imports/{id}/undo", Summary: "Remove an import's posts, rejects and untouched cards",
	}, httpapi.WithID(h.service.UndoImport))
}

func (h handlers) importFile(ctx context.Context, in *importInput) (*importOutput, error) {
	defer in.Drain(ctx)
	file, err := in.File()
	if err != nil {
		return nil, err
	}
	report, err := h.service.Import(ctx, httpapi.Scope(ctx), sources.File{
		Reader: file, Size: file.Size, Name: cmp.Or(in.Name, file.Name), Charset: cmp.Or(in.Charset, file.Charset), KeepOld: in.KeepOld,
		Next: func() (sources.File, error) {
			next, err := in.Next()
			return sources.File{Reader: next, Name: next.Name, Charset: cmp.Or(in.Charset, next.Charset)}, err
		},
	})
	if fault.Is(err, fault.Invalid) {
		cause := fault.From(err)
		detail := cause.Text().In(ctx)
		return &importOutput{Status: http.StatusBadRequest, Body: Imported{ImportReport: report, Detail: detail, Code: cause.Code}}, nil
	}
	return &importOutput{Status: http.StatusOK, Body: Imported{OK: true, ImportReport: report}}, err
}
