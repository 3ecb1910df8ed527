package sources

import (
	"context"
	"time"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	importsKept = 20
	// importSilence outlasts a stalled upload, so an import that is quiet for so long has lost its process.
	importSilence = 3 * time.Minute
)

var interruptedText = i18n.T("Импорт прерван; его можно повторить", "The import was interrupted; it is safe to repeat")

// Import is one of a tenant's latest imports, as far as it has committed.
type Import struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Status    string `json:"status" enum:"running,done,failed,undone"`
	Size      int64  `json:"size" doc:"In bytes; 0 if unknown."`
	BytesRead int64  `json:"bytesRead"`
	ImportCounts
	CardsMade int64  `json:"cardsMade"`
	Error     string `json:"error" doc:"Why it failed, or empty."`
	StartedAt int64  `json:"startedAt"`
	UpdatedAt int64  `json:"updatedAt"`
}

// Imports returns the latest imports, newest first.
func (im *Importer) Imports(ctx context.Context, scope *postgres.Scope) (imports []Import, err error) {
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err := db.New(conn).ImportList(ctx, importSilence.Seconds())
		for _, row := range rows {
			imports = append(imports, importOf(ctx, row.TenantImport, row.Silent))
		}
		return err
	})
	return imports, err
}

func importOf(ctx context.Context, row db.TenantImport, silent bool) Import {
	listed := Import{
		ID: row.Id, Name: row.Name, Status: "failed", Size: row.Size, BytesRead: row.BytesRead, CardsMade: row.CardsMade,
		ImportCounts: ImportCounts{Read: row.Read, Queued: row.Queued, Skipped: row.Read - row.Queued, Old: row.Old},
		Error:        i18n.Text{RU: row.Error, EN: row.ErrorEn}.In(ctx),
		StartedAt:    row.StartedAt.UnixMilli(), UpdatedAt: row.UpdatedAt.UnixMilli(),
	}
	switch {
	case row.Undone:
		listed.Status = "undone"
	case listed.Error != "":
	case row.Ended:
		listed.Status = "done"
	case silent:
		listed.Error = interruptedText.In(ctx)
	default:
		listed.Status = "running"
	}
	return listed
}

func beginImport(ctx context.Context, scope *postgres.Scope, id, name string, size int64) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).ImportForgetOld(ctx, importsKept-1); err != nil {
			return err
		}
		return db.New(tx).ImportBegin(ctx, db.ImportBeginParams{ID: id, Name: name, Size: size})
	})
}

func (im *Importer) endImport(ctx context.Context, scope *postgres.Scope, id string, failure error) error {
	params := db.ImportEndParams{ID: id}
	if failure != nil {
		cause := fault.From(failure)
		params.Message, params.MessageEn = im.cleaner.String(cause.Russian), im.cleaner.String(cause.Message)
	}
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).ImportEnd(ctx, params) })
}
