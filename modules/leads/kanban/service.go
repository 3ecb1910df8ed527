// Package kanban keeps cards in columns: the inbox, the user's boards, taken,
// the archive and the trash. It knows nothing of where they come from.
//
// [Filer.File] picks a new card's column by the boards' rules, and [Service.AddTx]
// stores it. The user then lists, searches, moves, corrects and deletes cards, and
// [Service.Expire] archives and purges the old ones. Other modules join those
// transactions through the hooks of [Service]. Each of them also leaves a [Change]
// in a log, which event streams follow. [Service.Rate] says how well cards suit the user.
package kanban

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/maypok86/otter/v2"

	"sluice/modules/leads/kanban/internal/fit"
	"sluice/modules/leads/rates"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/postgres"
)

// The columns that every tenant has. The others are its boards' ids.
const (
	Inbox   = "inbox"
	Taken   = "taken"
	Archive = "archive"
	Trash   = "trash"
)

var (
	errNoCard  = fault.Translated(fault.NotFound, "not_found", i18n.T("Карточка не найдена", "No such card"))
	errNoBoard = fault.Translated(fault.NotFound, "not_found", i18n.T("Доска не найдена", "No such board"))
)

// Service works on cards and boards.
type Service struct {
	// Preferences reads a tenant's. Changed is called after a commit that logged a [Change]. Set them before serving.
	Preferences func(context.Context, *postgres.Scope) (Preferences, error)
	Changed     func(*postgres.Scope)

	// OnMove follows a user's moves or their undoing.
	OnMove dbutil.Hooks[[]Move]
	// OnReminderSet follows a change of a card's reminder, with its id, and OnRemind their coming due.
	OnReminderSet dbutil.Hooks[string]
	OnRemind      dbutil.Hooks[[]Card]
	// OnDelete follows every deletion for good, with the cards' ids.
	OnDelete dbutil.Hooks[[]string]
	// OnBoardDelete follows the move of a deleted board's cards to the inbox, with its id.
	OnBoardDelete dbutil.Hooks[string]

	filers   memo.Cache[[sha256.Size]byte, *Filer] // by a hash of the boards
	profiles memo.Cache[string, *fit.Profile]      // by their text
}

// New returns the service.
func New() *Service {
	return &Service{
		Preferences: func(context.Context, *postgres.Scope) (Preferences, error) {
			return Preferences{Pricing: Pricing{Rates: rates.Bundled(), Currency: "RUB"}}, nil
		},
		Changed: func(*postgres.Scope) {},
		filers:  newFilerCache(), profiles: otter.Must(&otter.Options[string, *fit.Profile]{MaximumSize: cachedProfiles}),
	}
}

func shortID(prefix string) string {
	var id [6]byte
	rand.Read(id[:])
	return prefix + hex.EncodeToString(id[:])
}

func isFixedColumn(col string) bool {
	return col == Inbox || col == Taken || col == Archive || col == Trash
}
