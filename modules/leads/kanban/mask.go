package kanban

import (
	"slices"

	"sluice/modules/leads/textparse"
)

// Masked returns the card without its contacts, its author and the links that lead to them.
func (c Card) Masked() Card {
	c.Contacts, c.Comments, c.AlsoIn = slices.Clone(c.Contacts), slices.Clone(c.Comments), slices.Clone(c.AlsoIn)
	c.Stack, c.MatchHits, c.History = slices.Clone(c.Stack), slices.Clone(c.MatchHits), slices.Clone(c.History)

	known := []textparse.Contact{{Value: c.Contact}}
	hide := func(contacts []Contact) {
		for i, contact := range contacts {
			known, contacts[i].Value = append(known, textparse.Contact(contact)), textparse.Masked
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
	for _, words := range [][]string{c.Stack, c.MatchHits, telling} {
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

// SearchText is what a search looks into.
func (c Card) SearchText() string {
	return c.Title + "\n" + c.Summary + "\n" + c.SourceMsg + "\n" + c.Contact
}
