package kanban

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/search"
)

// Card is a lead. Its times are epoch milliseconds.
type Card struct {
	ID      string `json:"id"`
	Col     string `json:"col"`
	PrevCol string `json:"prevCol" doc:"Where undoing the last move puts the card."`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Details
	Contact        string    `json:"contact" doc:"The best of the contacts."`
	SourceMsg      string    `json:"sourceMsg"`
	FullText       string    `json:"fullText,omitempty" doc:"The whole post, of which sourceMsg is the start. Only a card that is asked for by its id has it."`
	SourceDialogID string    `json:"sourceDialogId"`
	SourceMsgID    *int64    `json:"sourceMsgId"`
	SourceID       string    `json:"sourceId" doc:"The source that read the post, if one did."`
	Spam           bool      `json:"spam" doc:"The user threw it out as spam."`
	ReceivedAt     int64     `json:"receivedAt" doc:"When the post was published."`
	CreatedAt      int64     `json:"createdAt" doc:"When it became a card."`
	Comments       []Comment `json:"comments"`
	AlsoIn         []Copy    `json:"alsoIn" doc:"The other channels in which the post appeared: the first 100."`

	Fit        *int       `json:"fit" doc:"From 0 to 100: how well it suits the profile and what was taken and trashed. Null with nothing to go on."`
	FitReasons []string   `json:"fitReasons"`
	Seen       bool       `json:"seen"`
	Assignee   *string    `json:"assignee"`
	RemindAt   *int64     `json:"remindAt"`
	Reminded   bool       `json:"reminded" doc:"remindAt has come, and was announced."`
	Moves      []PastMove `json:"moves" doc:"The last 10, oldest first."`

	// Pay is roubles a month, only to sort by.
	Pay float64 `json:"-"`
	// Lineage is the post's. It is not stored, so only a card that is being added has it.
	Lineage lineage.Lineage `json:"-"`

	label      string
	seq        int64
	receivedAt time.Time // to the microsecond, for paging
}

// Details are the fields of a card that no query looks into. They are stored as one JSON value.
type Details struct {
	Stack          []string   `json:"stack"`
	Levels         []string   `json:"levels"`
	Budget         *Budget    `json:"budget"`
	BudgetPhrase   string     `json:"budgetPhrase" doc:"The words that the budget was read from."`
	BudgetTax      string     `json:"budgetTax" doc:"gross, net or empty."`
	Converted      *Budget    `json:"converted"`
	RatesDate      string     `json:"ratesDate" doc:"The day of the rates behind converted; empty if none were needed."`
	RatesBundled   bool       `json:"ratesBundled" doc:"Those rates came with Sluice, and were not fetched."`
	Contacts       []Contact  `json:"contacts"`
	Channel        Channel    `json:"ch"`
	Author         string     `json:"author"`
	Link           string     `json:"link" doc:"Leads back to the post; may be empty."`
	ForwardedFrom  string     `json:"forwardedFrom,omitempty" doc:"The channel that the post was forwarded from: its @handle, or else its title."`
	MatchHits      []string   `json:"matchHits" doc:"What matched the rules of the board that took the card."`
	IsVacancy      bool       `json:"isVacancy"`
	IsVacancyKnown bool       `json:"isVacancyKnown" doc:"A model said so, rather than the marker words."`
	Suspect        *Suspicion `json:"suspect" doc:"Set if the model took the post for spam on arrival, and was not sure enough to refuse it."`
	Company        *string    `json:"company"`
	WorkFormat     *string    `json:"workFormat" doc:"remote, hybrid or office: the freest one offered."`
	Location       *string    `json:"location" doc:"As the post writes it."`
	ApplyURL       *string    `json:"applyUrl" doc:"Where to apply or read on."`
	Closed         bool       `json:"closed" doc:"The job is filled."`
	PostDeleted    bool       `json:"postDeleted,omitempty" doc:"The message behind link was deleted."`
	Withdrawn      bool       `json:"withdrawn,omitempty" doc:"It was closed because its chat has no post of it left."`
	History        []Revision `json:"history" doc:"What the card said before each repost or edit that changed it, oldest first."`
	ReadByLLM      bool       `json:"readByLlm,omitempty" doc:"An LLM filled in the fields, rather than the parser."`
	Edited         []string   `json:"edited" doc:"The fields that the user has corrected, which reposts and edits leave alone."`
}

// Suspicion is the learning model's flag.
type Suspicion struct {
	_     struct{} `nullable:"true"`
	Score float64  `json:"score" doc:"The chance that the post is spam."`
	Words []string `json:"words" doc:"The telling words."`
}

// Contact is a way to reach a post's author.
type Contact struct {
	Type  string `json:"type" enum:"tg,phone,whatsapp,email,linkedin,site"`
	Value string `json:"value"`
}

// Channel is where a post appeared.
type Channel struct {
	Name   string `json:"name"`
	Handle string `json:"handle"`
	Hue    string `json:"hue" doc:"A colour, such as #666."`
}

// Draft is a card on its way in.
type Draft struct {
	Card
	// KeptAt, if set, is when the user asked for the card despite its age; the inbox keeps it from then.
	KeptAt time.Time

	terms []byte
}

// Complete gives the card the empty lists and the prevCol that it lacks.
func (c *Card) Complete() {
	c.Stack, c.Levels, c.Contacts = dbutil.NotNil(c.Stack), dbutil.NotNil(c.Levels), dbutil.NotNil(c.Contacts)
	c.MatchHits, c.Comments, c.AlsoIn = dbutil.NotNil(c.MatchHits), dbutil.NotNil(c.Comments), dbutil.NotNil(c.AlsoIn)
	c.History, c.Edited, c.PrevCol = dbutil.NotNil(c.History), dbutil.NotNil(c.Edited), cmp.Or(c.PrevCol, Inbox)
	c.FitReasons, c.Moves = dbutil.NotNil(c.FitReasons), dbutil.NotNil(c.Moves)
}

// SetContacts takes contacts in the order of preference.
func (c *Card) SetContacts(contacts []Contact) {
	if c.Contacts, c.Contact = contacts[:min(len(contacts), MaxContacts)], ""; len(contacts) > 0 {
		c.Contact = ingress.Cut(contacts[0].Value, MaxContactLength)
	}
}

// Text returns as much of the post as the card was loaded with.
func (c *Card) Text() string { return cmp.Or(c.FullText, c.SourceMsg) }

// OrNull turns an empty text into a card's null.
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func valueOf[T any](field *T) (value T) {
	set(&value, field)
	return value
}

// AddTx stores new cards, and returns them without their full texts. One whose board is gone goes to the inbox.
// [Service.After] misses none provided that a tenant's calls do not overlap.
func (s *Service) AddTx(ctx context.Context, tx *postgres.Tx, drafts []Draft) ([]Card, error) {
	var wanted []string
	for i := range drafts {
		if drafts[i].Col != Inbox {
			wanted = append(wanted, drafts[i].Col)
		}
	}
	boards, err := holdBoards(ctx, tx, wanted...)
	if err != nil {
		return nil, err
	}

	var rows db.CardInsertParams
	cards := make([]Card, len(drafts))
	for i, draft := range drafts {
		if draft.terms == nil {
			draft.Prepare()
		}
		card := draft.Card
		if !slices.Contains(boards, card.Col) {
			card.Col, card.MatchHits = Inbox, nil
		}
		card.Complete()
		rows.FullTexts, card.FullText = append(rows.FullTexts, card.FullText), ""
		cards[i], rows.Terms = card, append(rows.Terms, draft.terms)
		details, err := json.Marshal(card.Details)
		if err != nil {
			return nil, err
		}
		rows.Ids, rows.Cols = append(rows.Ids, card.ID), append(rows.Cols, card.Col)
		rows.ReceivedAts, rows.KeptAts = append(rows.ReceivedAts, time.UnixMilli(card.ReceivedAt)), append(rows.KeptAts, cmp.Or(draft.KeptAt, time.Unix(0, 0)))
		rows.Pays, rows.Details = append(rows.Pays, draft.Pay), append(rows.Details, string(details))
		rows.Titles, rows.Summaries = append(rows.Titles, card.Title), append(rows.Summaries, card.Summary)
		rows.SourceMsgs, rows.Contacts = append(rows.SourceMsgs, card.SourceMsg), append(rows.Contacts, card.Contact)
		rows.DialogIds, rows.MsgIds = append(rows.DialogIds, card.SourceDialogID), append(rows.MsgIds, dbutil.NullableText(card.SourceMsgID))
		rows.SourceIds, rows.Signatures = append(rows.SourceIds, card.SourceID), append(rows.Signatures, search.Signature(card.SearchText()))
	}
	return cards, db.New(tx).CardInsert(ctx, rows)
}

// Card returns one card, with its full text.
func (s *Service) Card(ctx context.Context, scope *postgres.Scope, id string) (Card, error) {
	card, err := dbutil.Value(ctx, scope.ReadIndexed, func(ctx context.Context, conn postgres.Conn) (Card, error) {
		return single(load(ctx, db.New(conn), []string{id}, true))
	})
	card.FullText = card.Text()
	return card, err
}

// Cards returns those of the cards that exist, in the order of their ids.
func (s *Service) Cards(ctx context.Context, scope *postgres.Scope, ids []string) ([]Card, error) {
	return readCards(ctx, scope, func(context.Context, *db.Queries) ([]string, error) { return ids, nil })
}

func loadCard(ctx context.Context, q *db.Queries, id string) (Card, error) {
	return single(loadCards(ctx, q, []string{id}))
}

func single(cards []Card, err error) (Card, error) {
	switch {
	case err != nil:
		return Card{}, err
	case len(cards) == 0:
		return Card{}, errNoCard
	}
	return cards[0], nil
}

// loadCards returns the cards that exist, in the order of their ids.
func loadCards(ctx context.Context, q *db.Queries, ids []string) ([]Card, error) {
	return load(ctx, q, ids, false)
}

// load is loadCards that can also read the full texts of long posts.
func load(ctx context.Context, q *db.Queries, ids []string, whole bool) ([]Card, error) {
	cards := make([]Card, 0, len(ids))
	if len(ids) == 0 {
		return cards, nil
	}
	rows, err := q.CardLoad(ctx, whole, ids)
	if err != nil {
		return nil, err
	}
	for _, row := range postgres.InOrder(ids, rows, func(row db.CardLoadRow) string { return row.Id }) {
		card := Card{
			ID: row.Id, Col: row.Col, PrevCol: row.PrevCol, Title: row.Title, Summary: row.Summary, Contact: row.Contact,
			SourceMsg: row.SourceMsg, SourceDialogID: row.SourceDialogId, SourceMsgID: row.SourceMsgId, SourceID: row.SourceId,
			Spam: row.Label == LabelSpam, ReceivedAt: row.ReceivedAt.UnixMilli(), CreatedAt: row.CreatedAt.UnixMilli(),
			FullText: row.FullText, Pay: row.Pay, seq: row.Seq, receivedAt: row.ReceivedAt, label: row.Label,
			Seen: row.Seen, Assignee: row.Assignee, RemindAt: dbutil.UnixMilli(row.RemindAt), Reminded: row.Reminded,
		}
		err := errors.Join(json.Unmarshal(row.Details, &card.Details), json.Unmarshal(row.Comments, &card.Comments),
			json.Unmarshal(row.Moves, &card.Moves), json.Unmarshal([]byte(row.AlsoIn), &card.AlsoIn))
		if err != nil {
			return nil, fmt.Errorf("read card %s: %w", row.Id, err)
		}
		card.Complete()
		cards = append(cards, card)
	}
	return cards, nil
}
