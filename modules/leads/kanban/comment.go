package kanban

import (
	"context"
	"strings"
	"unicode/utf8"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	maxCommentLength = 4000
	maxComments      = 200
)

// Comment is a user's note on a card.
type Comment struct {
	ID   string `json:"id"`
	By   string `json:"by"`
	Text string `json:"text"`
	At   int64  `json:"at"`
}

// Comment adds a note to a card, and returns the card.
func (s *Service) Comment(ctx context.Context, scope *postgres.Scope, id, by, text string) (card Card, err error) {
	text = strings.TrimSpace(text)
	if text == "" || utf8.RuneCountInString(text) > maxCommentLength {
		return card, fault.BadInput(i18n.T("text: в комментарии должно быть от 1 до %d символов", "text: a comment must have 1 to %d characters").With(maxCommentLength))
	}
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Card, error) {
		q := db.New(tx)
		comments, err := q.CardLock(ctx, id)
		if err != nil {
			return card, dbutil.OrAbsent(err, errNoCard)
		}
		if comments >= maxComments {
			return card, fault.BadInput(i18n.T("У карточки не может быть больше %d комментариев", "A card holds at most %d comments").With(maxComments))
		}
		if err := q.CardComment(ctx, db.CardCommentParams{ID: id, CommentID: shortID("c_"), Author: by, Text: text}); err != nil {
			return card, err
		}
		s.NoteChangedTx(tx, scope, []string{id})
		return loadCard(ctx, q, id)
	})
}
