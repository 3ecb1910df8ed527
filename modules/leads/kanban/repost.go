package kanban

import (
	"context"
	"slices"
	"time"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// Repost is the message behind a [Copy].
type Repost struct {
	SourceID string
	MsgID    int64
	PostedAt time.Time
	// Closes says that it tells of the job being filled.
	Closes bool
}

// addReposts notes the copies' messages. A card that closed because its post was
// deleted opens again when its chat repeats the post, which is how people bump one.
func (s *Service) addReposts(ctx context.Context, tx *postgres.Tx, copies []Copy) (reopened []string, err error) {
	var rows db.RepostAddParams
	for _, c := range copies {
		if r := c.Repost; r != nil && !r.Closes {
			rows.CardIds, rows.DialogIds, rows.MsgIds = append(rows.CardIds, c.CardID), append(rows.DialogIds, c.DialogID), append(rows.MsgIds, r.MsgID)
			rows.SourceIds, rows.PostedAts = append(rows.SourceIds, r.SourceID), append(rows.PostedAts, r.PostedAt)
		}
	}
	back, err := db.New(tx).RepostAdd(ctx, rows)
	if err != nil {
		return nil, err
	}
	return s.ChangeTx(ctx, tx, back, func(card *Card) bool {
		if !card.Withdrawn || card.IsEdited(FieldClosed) {
			return false
		}
		card.Closed, card.Withdrawn = false, false
		return true
	})
}

// DeleteMessagesTx notes that a chat's messages were deleted. A card stays, and is closed once its own chat
// has no post of it left, unless the user has set that field. It returns the cards that changed.
func (s *Service) DeleteMessagesTx(ctx context.Context, tx *postgres.Tx, dialogID string, ids []int64) (changed []string, err error) {
	q := db.New(tx)
	made, err := q.CardListOfMessages(ctx, slices.Repeat([]string{dialogID}, len(ids)), ids)
	if err != nil {
		return nil, err
	}
	repeated, err := q.RepostMarkDeleted(ctx, dialogID, ids)
	if err != nil {
		return nil, err
	}
	cards := slices.Concat(made, repeated)
	if err := q.CardLockAll(ctx, cards); err != nil {
		return nil, err
	}
	live, err := q.RepostListLive(ctx, cards, dialogID)
	if err != nil {
		return nil, err
	}
	return s.ChangeTx(ctx, tx, cards, func(card *Card) bool {
		card.PostDeleted = card.PostDeleted || slices.Contains(made, card.ID)
		if !card.PostDeleted || card.SourceDialogID != dialogID {
			return false
		}
		if !card.Closed && !card.IsEdited(FieldClosed) && !slices.Contains(live, card.ID) {
			card.Closed, card.Withdrawn = true, true
		}
		return true
	})
}

// SourceCount is what became of the cards that a source has carried.
type SourceCount struct {
	// Carried counts those that it made or repeated, and HadFirst those of them that no other source published sooner.
	Carried, HadFirst int64
	// Taken counts those that it made, and that are in [Taken].
	Taken int64
}

// CountBySource counts today's cards by the id of their source.
func (*Service) CountBySource(ctx context.Context, scope *postgres.Scope) (map[string]SourceCount, error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	counts := map[string]SourceCount{}
	return counts, scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err := db.New(conn).RepostCountBySource(ctx)
		for _, row := range rows {
			counts[row.Source] = SourceCount{Carried: row.Carried, HadFirst: row.HadFirst, Taken: row.Taken}
		}
		return err
	})
}
