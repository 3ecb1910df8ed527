package kanban

import (
	"slices"

	"sluice/modules/leads/textparse"
)

// Masked returns the card without its contacts, its author and the links that lead to them.
func (c Card) Masked() Card {
	c.Contacts, c.Comments, c.AlsoIn = slices.Clone(c.Contacts), slices.Clone(c.Comments), slices.Clone(c.AlsoIn)
	c.Stack, c.MatchHits, c.History = slices.Clone(c.Stack), slices.Clone(c.MatchHits), slices.Clone(c.History)
	c.FitReasons = slices.Clone(c.FitReasons)

	known := c.knownContacts()
	hide := func(contacts []Contact) {
		for i := range contacts {
			contacts[i].Value = textparse.Masked
		}
	}
	hide(c.Contacts)
	for i := range c.History {
		c.History[i].Contacts, c.History[i].Link = slices.Clone(c.History[i].Contacts), ""
		hide(c.History[i].Contacts)
	}
	post := c.Text()
	texts := []*string{&c.SourceMsg, &c.FullText, &c.Title, &c.Summary, &c.BudgetPhrase}
	var names []*string
	for _, name := range []**string{&c.Company, &c.Location} {
		if *name != nil {
			*name = new(**name)
			names = append(names, *name)
		}
	}
	for i := range c.Comments {
		texts = append(texts, &c.Comments[i].Text)
	}
	textparse.MaskContacts(known, append(texts, names...)...)
	for _, name := range names {
		*name = textparse.MaskWords(*name, post, c.Text())
	}
	var telling []string
	if c.Suspect != nil {
		telling = slices.Clone(c.Suspect.Words)
		c.Suspect = &Suspicion{Score: c.Suspect.Score, Words: telling}
	}
	for _, words := range [][]string{c.Stack, c.MatchHits, c.FitReasons, telling} {
		for i := range words {
			words[i] = textparse.MaskWords(words[i], post, c.Text())
		}
	}

	for _, personal := range []*string{&c.Contact, &c.Author} {
		if *personal != "" {
			*personal = textparse.Masked
		}
	}
	c.Link, c.ForwardedFrom, c.ApplyURL = "", "", nil
	for i := range c.AlsoIn {
		c.AlsoIn[i].Link = ""
	}
	return c
}

// Hides reports whether any of the corrections is to a field that [Card.Masked] hides, in whole or in part.
func (c Card) Hides(corrections Corrections) bool {
	shown := c.Masked()
	for field, isHidden := range map[string]bool{
		FieldContacts: true, "contact": true, "applyUrl": true,
		"title": shown.Title != c.Title, "summary": shown.Summary != c.Summary, "stack": !slices.Equal(shown.Stack, c.Stack),
		"company": valueOf(shown.Company) != valueOf(c.Company), "location": valueOf(shown.Location) != valueOf(c.Location),
	} {
		if isHidden && corrections[field] != nil {
			return true
		}
	}
	return false
}

// knownContacts are those that the card has, or had.
func (c Card) knownContacts() []textparse.Contact {
	known := []textparse.Contact{{Value: c.Contact}}
	for _, state := range append([]Revision{{Contacts: c.Contacts}}, c.History...) {
		for _, contact := range state.Contacts {
			known = append(known, textparse.Contact(contact))
		}
	}
	return known
}

// SearchText is what a search looks into.
func (c Card) SearchText() string {
	return c.Title + "\n" + c.Summary + "\n" + c.SourceMsg + "\n" + c.Contact
}
