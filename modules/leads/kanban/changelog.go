package kanban

import (
	"context"
	"slices"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// The kinds of [Change], named as their events are.
const (
	CardsChanged  = "lead_changed"
	CardsRemoved  = "lead_removed"
	RemindersDue  = "reminder_due"
	BoardsChanged = "boards_changed"
	// ManyChanged names no cards: any may have changed, or gone.
	ManyChanged = "leads_reclassified"
)

const (
	// maxNamed is the most cards that a change lists.
	maxNamed = 200
	// keptChanges is how far back a reader can resume.
	keptChanges = 1000
)

// Change is an entry in the log of what happened to stored cards and to boards. New cards are in [Service.After].
type Change struct {
	Seq     int64
	Kind    string
	CardIDs []string
}

// NoteChangedTx logs, as part of tx, that cards have changed.
func (s *Service) NoteChangedTx(tx *postgres.Tx, scope *postgres.Scope, ids []string) {
	s.noteCards(tx, scope, CardsChanged, ids)
}

func (s *Service) noteCards(tx *postgres.Tx, scope *postgres.Scope, kind string, ids []string) {
	switch ids = slices.Compact(slices.Sorted(slices.Values(ids))); {
	case len(ids) > maxNamed:
		s.note(tx, scope, ManyChanged)
	case len(ids) > 0:
		s.note(tx, scope, kind, ids...)
	}
}

// note writes last of all, so that nobody waits for a card while they hold the log's lock.
func (s *Service) note(tx *postgres.Tx, scope *postgres.Scope, kind string, ids ...string) {
	tx.BeforeCommit(func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).BoardChangeLock(ctx); err != nil {
			return err
		}
		return db.New(tx).BoardChangeAdd(ctx, db.BoardChangeAddParams{Event: kind, CardIds: dbutil.NotNil(ids), Kept: keptChanges})
	})
	tx.AfterCommit(func() { s.Changed(scope) })
}

// LastChange returns the place of the latest change.
func (*Service) LastChange(ctx context.Context, scope *postgres.Scope) (int64, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (int64, error) { return db.New(conn).BoardChangeLast(ctx) })
}

// ChangesAfter returns up to limit changes that followed the one at seq, in order. For those that are no longer kept, it says that everything changed.
func (*Service) ChangesAfter(ctx context.Context, scope *postgres.Scope, seq int64, limit int) (changes []Change, err error) {
	rows, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.TenantBoardChange, error) {
		return db.New(conn).BoardChangeListAfter(ctx, seq, int32(limit))
	})
	if len(rows) > 0 && rows[0].Seq > seq+1 {
		changes = []Change{{Seq: seq, Kind: BoardsChanged}, {Seq: rows[0].Seq - 1, Kind: ManyChanged}}
	}
	for _, row := range rows {
		changes = append(changes, Change{Seq: row.Seq, Kind: row.Event, CardIDs: row.CardIds})
	}
	return changes, err
}
