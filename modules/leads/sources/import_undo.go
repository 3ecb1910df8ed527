package sources

import (
	"context"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

var (
	errNoImport = fault.Translated(fault.NotFound, "not_found", i18n.T(
		"Такого импорта нет среди последних %d", "There is no such import among the last %d").With(importsKept))
	errImportRunning = fault.Translated(fault.Conflict, "import_running", i18n.T(
		"Импорт ещё идёт: дождитесь конца или прервите его", "The import is still running: let it end, or stop it"))
)

// UndoImport removes what an import brought, all or nothing. Doing it again is harmless.
func (im *Importer) UndoImport(ctx context.Context, scope *postgres.Scope, id string) (pipeline.Removed, error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (removed pipeline.Removed, err error) {
		running, err := db.New(tx).ImportIsRunning(ctx, importSilence.Seconds(), id)
		switch {
		case err != nil:
			return removed, dbutil.OrAbsent(err, errNoImport)
		case running:
			return removed, errImportRunning
		}
		if removed, err = im.pipeline.RemoveSourceTx(ctx, tx, scope, id, sourcePrefix); err != nil {
			return removed, err
		}
		return removed, db.New(tx).ImportMarkUndone(ctx, removed.Kept, id)
	})
}
