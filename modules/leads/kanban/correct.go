package kanban

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// A card's limits, whoever fills it in.
const (
	MaxTitleLength     = 140
	MaxSummaryLength   = 2000
	MaxSourceMsgLength = 4000
	MaxContactLength   = 200
	MaxStack           = 12
	MaxContacts        = 6

	maxURLLength = 1000
	maxAmount    = 1e15
)

// The fields that a repost or an edit changes, as [Details.Edited] names them.
const (
	FieldBudget   = "budget"
	FieldContacts = "contacts"
	FieldClosed   = "closed"
)

// Correction is the fields of a card that a user may set.
type Correction struct {
	Title      string     `json:"title" required:"false"`
	Summary    string     `json:"summary" required:"false"`
	Stack      []string   `json:"stack" required:"false"`
	Levels     []string   `json:"levels" required:"false"`
	Budget     *NewBudget `json:"budget" required:"false"`
	Contacts   []Contact  `json:"contacts" required:"false"`
	Contact    string     `json:"contact" required:"false" doc:"Puts this one first among the contacts."`
	IsVacancy  bool       `json:"isVacancy" required:"false"`
	Company    *string    `json:"company" required:"false"`
	Location   *string    `json:"location" required:"false"`
	WorkFormat *string    `json:"workFormat" required:"false" doc:"remote, hybrid or office."`
	ApplyURL   *string    `json:"applyUrl" required:"false"`
	Closed     bool       `json:"closed" required:"false"`
}

// NewBudget is a [Budget] whose empty members may be left out.
type NewBudget struct {
	_        struct{} `nullable:"true"`
	From     *float64 `json:"from" required:"false"`
	To       *float64 `json:"to" required:"false"`
	Currency string   `json:"cur"`
	Period   *string  `json:"period" required:"false"`
}

// Corrections are new values of some of [Correction]'s fields, by their JSON names.
type Corrections map[string]json.RawMessage

// corrector puts one field into a card, and reports whether its value is sound.
type corrector struct {
	wants i18n.Text
	set   func(*Card, json.RawMessage) bool
}

func corrects[T any](wants i18n.Text, set func(*Card, T) bool) corrector {
	return corrector{wants, func(card *Card, raw json.RawMessage) bool {
		var value T
		return json.Unmarshal(raw, &value) == nil && set(card, value)
	}}
}

func correctsText(most int, set func(*Card, string)) corrector {
	return corrects(i18n.T("текст до %d символов", "a text of up to %d characters").With(most), func(card *Card, text string) bool {
		set(card, strings.TrimSpace(text))
		return utf8.RuneCountInString(text) <= most
	})
}

func correctsList(field func(*Card) *[]string) corrector {
	return corrects(i18n.T("не более %d строк", "at most %d strings").With(MaxStack), func(card *Card, given []string) (ok bool) {
		*field(card), ok = textparse.NormalizePhrases(given, MaxStack, maxTermLength)
		return ok
	})
}

func (p Pricing) correctors() map[string]corrector {
	flag := i18n.T("true или false", "true or false")
	return map[string]corrector{
		"title": corrects(i18n.T("от 1 до %d символов", "1 to %d characters").With(MaxTitleLength), func(c *Card, text string) bool {
			c.Title = strings.TrimSpace(text)
			return c.Title != "" && utf8.RuneCountInString(c.Title) <= MaxTitleLength
		}),
		"summary":   correctsText(MaxSummaryLength, func(c *Card, text string) { c.Summary = text }),
		"company":   correctsText(maxNameLength, func(c *Card, text string) { c.Company = OrNull(text) }),
		"location":  correctsText(maxNameLength, func(c *Card, text string) { c.Location = OrNull(text) }),
		"stack":     correctsList(func(c *Card) *[]string { return &c.Stack }),
		"levels":    correctsList(func(c *Card) *[]string { return &c.Levels }),
		FieldClosed: corrects(flag, func(c *Card, on bool) bool { c.Closed = on; return true }),
		"isVacancy": corrects(flag, func(c *Card, on bool) bool { c.IsVacancy = on; return true }),
		"workFormat": corrects(i18n.T("remote, hybrid, office или null", "remote, hybrid, office or null"), func(c *Card, format string) bool {
			c.WorkFormat = OrNull(format)
			return format == "" || slices.Contains(workFormats, format)
		}),
		"applyUrl": corrects(i18n.T("адрес http(s) или null", "an http(s) address or null"), func(c *Card, address string) bool {
			c.ApplyURL = OrNull(address)
			u, err := url.Parse(address)
			return address == "" || err == nil && len(address) <= maxURLLength && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
		}),
		FieldBudget: corrects(i18n.T("null или {from, to, cur, period}: from не больше to, валюта известна", "null or {from, to, cur, period}, with from at most to and a known currency"),
			func(c *Card, budget *Budget) bool {
				if budget != nil && !p.isSound(budget) {
					return false
				}
				p.SetBudget(c, budget)
				return true
			}),
		FieldContacts: corrects(i18n.T("не более %d контактов {type, value}", "at most %d contacts {type, value}").With(MaxContacts), func(c *Card, contacts []Contact) bool {
			for i, contact := range contacts {
				found := readContact(contact.Value)
				if i == MaxContacts || len(found) == 0 || found[0].Type != contact.Type && (found[0].Type != "phone" || contact.Type != "whatsapp") {
					return false
				}
				contacts[i].Value = found[0].Value // and nothing that stood around it
			}
			c.SetContacts(contacts)
			return true
		}),
		"contact": corrects(i18n.T("@имя, телефон, адрес почты или ссылка", "a @handle, a phone number, an e-mail address or a link"), func(c *Card, value string) bool {
			found := readContact(value)
			if len(found) > 0 {
				first := Contact(found[0])
				c.SetContacts(append([]Contact{first}, slices.DeleteFunc(c.Contacts, func(other Contact) bool { return other == first })...))
			}
			return len(found) > 0
		}),
	}
}

func readContact(value string) []textparse.Contact {
	if utf8.RuneCountInString(value) > maxURLLength {
		return nil
	}
	return textparse.Contacts("Contact: "+value, textparse.Options{})
}

func (p Pricing) isSound(b *Budget) bool {
	period, from := valueOf(b.Period), valueOf(b.From)
	return b.Top() > 0 && b.Top() < maxAmount && from >= 0 && from <= b.Top() && slices.Contains(p.Rates.Currencies(), b.Currency) &&
		(b.Period == nil || period == "project" || workingHours[period] > 0)
}

// Edit is what a user changes in a card at once.
type Edit struct {
	// Col, if set, moves the card. Spam, which goes with the trash only, tells spam from "not for me".
	Col  string
	Spam bool
	// By is who asks.
	By    string
	Marks Marks
	// Reposts and edits of the post leave alone a field that was corrected. A budget needs Pricing.
	Corrections Corrections
	Pricing     Pricing
}

// Edit makes all of the changes, or none.
func (s *Service) Edit(ctx context.Context, scope *postgres.Scope, id string, edit Edit) (Card, error) {
	if edit.Spam && edit.Col != Trash {
		return Card{}, errSpamOutsideTrash
	}
	moves := edit.Col != "" || len(edit.Corrections) == 0 && edit.Marks == Marks{}
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (_ Card, err error) {
		if moves {
			err = RequireColumn(ctx, tx, edit.Col)
		}
		if err == nil {
			err = lockCards(ctx, tx, []string{id})
		}
		if err == nil && len(edit.Corrections) > 0 {
			err = s.correctTx(ctx, tx, id, edit)
		}
		if err == nil {
			err = s.markTx(ctx, tx, scope, id, edit.Marks)
		}
		if err == nil && moves {
			_, err = s.moveTx(ctx, tx, scope, []string{id}, func(p *place) bool {
				return p.goTo(edit.Col, labelAfter(p.Label, edit.Col, edit.Spam), PastMove{ID: shortID("m_"), By: edit.By})
			})
		}
		if err != nil {
			return Card{}, err
		}
		s.NoteChangedTx(tx, scope, []string{id})
		return loadCard(ctx, db.New(tx), id)
	})
}

func (s *Service) correctTx(ctx context.Context, tx *postgres.Tx, id string, edit Edit) error {
	var refusal error
	correctors := edit.Pricing.correctors()
	_, err := s.ChangeTx(ctx, tx, []string{id}, func(card *Card) bool {
		for _, field := range slices.Backward(slices.Sorted(maps.Keys(edit.Corrections))) { // "contacts" before "contact"
			if !correctors[field].set(card, edit.Corrections[field]) {
				refusal = fault.BadInput(i18n.T("%s: ожидается %s", "%s: expected %s").With(field, correctors[field].wants))
				return false
			}
			if field == "contact" {
				field = FieldContacts
			}
			if !card.IsEdited(field) {
				card.Edited = append(card.Edited, field)
			}
		}
		return true
	})
	return cmp.Or(refusal, err)
}

// CorrectionsIn picks the fields of [Correction] out of a JSON object's members.
func CorrectionsIn(members map[string]json.RawMessage) Corrections {
	corrections := Corrections{}
	for field := range (Pricing{}).correctors() {
		if value, given := members[field]; given {
			corrections[field] = value
		}
	}
	return corrections
}
