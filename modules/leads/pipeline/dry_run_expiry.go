package pipeline

import (
	"context"

	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/settings"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// SettingsDryRun adds what saving the settings would do to what is stored.
type SettingsDryRun struct {
	DryRun

	Archives      int64 `json:"archives" doc:"The inbox's cards that a shorter archive age would archive."`
	PurgesRejects int64 `json:"purgesRejects" doc:"The rejects that a shorter rejectDays would delete."`
}

// countExpiring counts what the next storage tick would take under the changed settings, where they are stricter.
func (s *Service) countExpiring(ctx context.Context, scope *postgres.Scope, before, after settings.Settings, run *SettingsDryRun) (err error) {
	if after.AutoArchive && (!before.AutoArchive || after.ArchiveAfterDays < before.ArchiveAfterDays) {
		if run.Archives, err = s.config.Kanban.CountOld(ctx, scope, after.ArchiveAfterDays); err != nil {
			return err
		}
	}
	if after.RejectDays < before.RejectDays {
		run.PurgesRejects, err = dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (int64, error) {
			return db.New(conn).RejectCountOld(ctx, int32(after.RejectDays))
		})
	}
	return err
}
