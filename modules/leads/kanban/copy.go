package kanban

import (
	"context"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/postgres"
)

// Copy is another channel in which a card's post appeared, as it was or lightly edited.
type Copy struct {
	CardID   string  `json:"-"`
	DialogID string  `json:"dialogId"`
	Channel  Channel `json:"ch"`
	Link     string  `json:"link" doc:"Leads to the copy; may be empty."`
	// Repost is set only on the way in.
	Repost *Repost `json:"repost,omitempty" hidden:"true"`
}

// AddCopiesTx notes copies on their cards. A channel counts once, and the card's own not at all.
// It returns the cards that changed.
func (s *Service) AddCopiesTx(ctx context.Context, tx *postgres.Tx, copies []Copy) (changed []string, err error) {
	if len(copies) == 0 {
		return nil, nil
	}
	var rows db.CopyAddParams
	for _, c := range copies {
		rows.CardIds, rows.DialogIds, rows.Links = append(rows.CardIds, c.CardID), append(rows.DialogIds, c.DialogID), append(rows.Links, c.Link)
		rows.Names, rows.Handles, rows.Hues = append(rows.Names, c.Channel.Name), append(rows.Handles, c.Channel.Handle), append(rows.Hues, c.Channel.Hue)
	}
	if changed, err = db.New(tx).CopyAdd(ctx, rows); err != nil {
		return nil, err
	}
	reopened, err := s.addReposts(ctx, tx, copies)
	return append(changed, reopened...), err
}
