package kanban

import (
	"context"
	"encoding/json"
	"slices"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/search"
)

const maxRevisions = 20

// Revision is what a card said until a repost or an edit changed it.
type Revision struct {
	At       int64     `json:"at" doc:"When that post was published."`
	Channel  Channel   `json:"ch" doc:"Where it appeared."`
	Link     string    `json:"link" doc:"Leads to it; may be empty."`
	Budget   *Budget   `json:"budget"`
	Contacts []Contact `json:"contacts"`
	Closed   bool      `json:"closed"`
}

// AsOf returns the time of the latest post that the card follows.
func (c *Card) AsOf() int64 {
	if len(c.History) == 0 {
		return c.ReceivedAt
	}
	return c.History[len(c.History)-1].At
}

// Remember adds to the card's history. The first entry, which the original post gave, always stays.
func (c *Card) Remember(revision Revision) {
	if c.History = append(c.History, revision); len(c.History) > maxRevisions {
		c.History = slices.Delete(c.History, 1, 2)
	}
}

// IsEdited reports whether the user has set a field, given by its JSON name.
func (c *Card) IsEdited(field string) bool { return slices.Contains(c.Edited, field) }

// ChangeTx locks those of the cards that exist, and hands each, with its full text, to change.
// It stores the title, summary, contact, pay and details of those that change reports, and returns their ids.
func (*Service) ChangeTx(ctx context.Context, tx *postgres.Tx, ids []string, change func(*Card) bool) (changed []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	q := db.New(tx)
	if err := q.CardLockAll(ctx, ids); err != nil {
		return nil, err
	}
	cards, err := load(ctx, q, slices.Compact(slices.Sorted(slices.Values(ids))), true)
	if err != nil {
		return nil, err
	}
	var (
		texts   []db.CardSetTextsParams
		rows    db.CardSetDetailsParams
		lessons []string
	)
	for i := range cards {
		card, before := &cards[i], cards[i].texts()
		if !change(card) {
			continue
		}
		card.Complete()
		details, err := json.Marshal(card.Details)
		if err != nil {
			return nil, err
		}
		if card.texts() != before {
			texts = append(texts, card.texts())
		}
		rows.Ids, rows.Pays, rows.Details = append(rows.Ids, card.ID), append(rows.Pays, card.Pay), append(rows.Details, string(details))
		rows.Signatures, rows.Terms = append(rows.Signatures, search.Signature(card.SearchText())), append(rows.Terms, card.job().Terms())
		if card.Col == Taken || card.Col == Trash {
			lessons = append(lessons, card.ID)
		}
	}
	if len(rows.Ids) == 0 {
		return nil, nil
	}
	postgres.Discard(tx, q.CardSetTexts(ctx, texts))
	if err := q.CardSetDetails(ctx, rows); err != nil {
		return nil, err
	}
	return rows.Ids, learnFit(ctx, q, lessons)
}

func (c *Card) texts() db.CardSetTextsParams {
	return db.CardSetTextsParams{ID: c.ID, Title: c.Title, Summary: c.Summary, Contact: c.Contact}
}

// UnreadTx returns the oldest cards that an earlier release stored, or that were written by hand. [Service.ChangeTx] takes them off this list.
func (*Service) UnreadTx(ctx context.Context, tx *postgres.Tx, limit int) ([]string, error) {
	return db.New(tx).CardListUnread(ctx, int32(limit))
}

// Message names a post in its chat.
type Message struct {
	DialogID string
	ID       int64
}

// OfMessages returns the cards that were made of each of the messages.
func (*Service) OfMessages(ctx context.Context, scope *postgres.Scope, messages []Message) (map[Message][]Card, error) {
	var (
		dialogs []string
		ids     []int64
	)
	for _, message := range messages {
		dialogs, ids = append(dialogs, message.DialogID), append(ids, message.ID)
	}
	cards, err := readCards(ctx, scope, func(ctx context.Context, q *db.Queries) ([]string, error) {
		return q.CardListOfMessages(ctx, dialogs, ids)
	})
	made := map[Message][]Card{}
	for _, card := range cards {
		message := Message{card.SourceDialogID, *card.SourceMsgID}
		made[message] = append(made[message], card)
	}
	return made, err
}
