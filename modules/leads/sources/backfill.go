package sources

import (
	"context"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const maxBackfillDays = 36500

var errNoHistory = fault.Translated(fault.Invalid, "no_history", i18n.T(
	"Прошлые посты можно дочитать только у канала или чата вашего аккаунта; для остальных источников импортируйте экспорт чата",
	"Only a channel, or a chat of your account, can be read further back; for other sources, import an export of the chat"))

// Backfill asks for a source's older posts.
type Backfill struct {
	Days int32 `json:"days" doc:"How far back from now to read. These posts skip the stale check."`
}

// Backfill has a channel or an account's dialog read further back than it has been, from its next poll on.
func (s *Service) Backfill(ctx context.Context, scope *postgres.Scope, id string, asked Backfill) (Source, error) {
	row, err := getRow(ctx, scope, id)
	switch {
	case err != nil:
		return Source{}, err
	case asked.Days < 1 || asked.Days > maxBackfillDays:
		return Source{}, fault.BadInput(i18n.T("days: ожидается от 1 до %d", "days: expected 1 to %d").With(maxBackfillDays))
	case row.Kind != KindChannel && row.Kind != KindDialog:
		return Source{}, errNoHistory
	case !row.Enabled:
		return Source{}, errPaused
	}
	return s.apply(ctx, scope, db.SourceChangeParams{ID: id, PollNow: true, BackfillDays: &asked.Days})
}
