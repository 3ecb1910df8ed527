package pipeline

import (
	"context"
	"slices"
	"strings"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
)

func refuseEdit(cardID string) *refusal {
	return &refusal{stage: stageSimilar, source: sourceDuplicate, keyword: cardID, reason: i18n.T(
		"это правка сообщения, у которого уже есть карточка", "this is an edit of a message that has a card already")}
}

// findEdits ties each post that comes again under its message's id to the card that it made before.
func (p *pass) findEdits(ctx context.Context, items []*item) error {
	items = those(items, func(it *item) bool { return it.MsgId != nil && !it.refusedAt(stageAuthor, stageError) })
	if len(items) == 0 {
		return nil
	}
	messages := make([]kanban.Message, len(items))
	for i, it := range items {
		messages[i] = kanban.Message{DialogID: it.DialogId, ID: *it.MsgId}
	}
	made, err := p.service.config.Kanban.OfMessages(ctx, p.scope, messages)
	fingerprints := map[string]textparse.Fingerprint{} // of the cards, each taken once for all of a digest's offers
	for i, it := range items {
		if it.revises = editedCards(it, made[messages[i]], fingerprints); len(it.revises) == 0 {
			continue
		}
		if it.isEdit = true; it.refusal == nil {
			it.refusal = refuseEdit(it.revises[0])
		}
	}
	return err
}

// editedCards picks among a message's cards. A message that now offers another job has none.
func editedCards(it *item, cards []kanban.Card, fingerprints map[string]textparse.Fingerprint) (ids []string) {
	for i := range cards {
		card := &cards[i]
		if it.refusedAt(stageDuplicate) { // the message is read once more, or was edited back
			if len(card.History) > 0 && it.MsgAt.UnixMilli() > card.AsOf() && strings.HasPrefix(it.Text, card.SourceMsg) {
				return []string{card.ID}
			}
			continue
		}
		if _, taken := fingerprints[card.ID]; !taken {
			fingerprints[card.ID] = textparse.NewFingerprint(card.SourceMsg)
		}
		if textparse.SameJob(fingerprints[card.ID], it.fingerprint) {
			return []string{card.ID}
		}
		if strings.EqualFold(card.Title, it.local.Title) {
			ids = append(ids, card.ID)
		}
	}
	switch {
	case len(ids) == 1 && it.Part == 0:
		return ids
	case !it.local.Closed || it.Part > 0 || it.refusedAt(stageDuplicate):
		return nil
	}
	ids = nil // nothing is left of the message but the notice
	for i := range cards {
		ids = append(ids, cards[i].ID)
	}
	return ids
}

// storeRevisions brings cards up to date with their reposts and edits. It follows the storing of the batch's cards.
func (p *pass) storeRevisions(ctx context.Context, tx *postgres.Tx, items []*item) error {
	var ids []string
	news := map[string][]*item{}
	for _, it := range items {
		for _, id := range it.revises {
			ids, news[id] = append(ids, id), append(news[id], it)
		}
	}
	changed, err := p.service.config.Kanban.ChangeTx(ctx, tx, ids, func(card *kanban.Card) (changed bool) {
		for _, it := range news[card.ID] {
			changed = p.revise(card, it) || changed
		}
		return changed
	})
	p.service.config.Kanban.NoteChangedTx(tx, p.scope, changed)
	return err
}

// revise gives a card the pay, the contacts and the closing of a later post, and the facts that it lacked.
func (p *pass) revise(card *kanban.Card, it *item) (changed bool) {
	at := min(it.MsgAt.UnixMilli(), it.now.UnixMilli())
	if at < card.AsOf() && (!it.isEdit || it.MsgAt.UnixMilli() < card.ReceivedAt) { // an edit may keep its message's date
		return false
	}
	before := kanban.Revision{At: max(at, card.AsOf()), Channel: it.channel(), Link: it.Link, Budget: card.Budget, Contacts: card.Contacts, Closed: card.Closed}
	pay, contacts := budgetOf(it.local.Budget), contactsOf(it.local.Contacts)
	if it.Author != "" { // who may only be passing the job on, and so is no new contact
		contacts = contactsOf(textparse.Parse(it.Text, textparse.Options{ChannelHandle: it.ChannelHandle}).Contacts)
	}
	newPay := !card.IsEdited(kanban.FieldBudget) && isOtherPay(card.Budget, pay)
	newContacts := !card.IsEdited(kanban.FieldContacts) && areOtherContacts(card.Contacts, contacts)
	if (newPay || newContacts) && len(card.History) == 0 {
		// The AI or an earlier parser may have read the same words otherwise, which is no news.
		first := textparse.Parse(card.Text(), textparse.Options{ChannelHandle: card.Channel.Handle})
		newPay = newPay && isOtherPay(budgetOf(first.Budget), pay)
		newContacts = newContacts && areOtherContacts(contactsOf(first.Contacts), contacts)
	}
	// Channels go on reposting a job that is filled, so only its own message reopens it.
	flips := !card.IsEdited(kanban.FieldClosed) && card.Closed != it.local.Closed && (it.local.Closed || it.isEdit)

	if newPay {
		if card.BudgetPhrase != "" && !card.IsEdited("summary") {
			card.Summary = ingress.Cut(strings.ReplaceAll(card.Summary, card.BudgetPhrase, it.local.Budget.Phrase), kanban.MaxSummaryLength)
		}
		p.setBudget(card, it.local.Budget)
	}
	if newContacts {
		card.SetContacts(contacts)
	}
	if flips {
		card.Closed = it.local.Closed
	}
	if changed = newPay || newContacts || flips; changed {
		card.Remember(before)
	}
	grown := growTeaser(card, it)
	return fillFacts(card, it.local) || grown || changed
}

// growTeaser gives a card that was made of a teaser the description of the full post.
func growTeaser(card *kanban.Card, it *item) bool {
	if card.IsEdited("summary") || len(it.Text) < 2*len(card.Text()) || len(it.local.Summary) < 2*len(card.Summary) {
		return false
	}
	card.Summary = it.local.Summary
	if len(it.local.Stack) > len(card.Stack) && !card.IsEdited("stack") {
		card.Stack = it.local.Stack
	}
	return true
}

// isOtherPay is false for pay that is missing, or only says less, as a teaser's «до 400 000» does.
func isOtherPay(old, pay *kanban.Budget) bool {
	if old == nil || pay == nil {
		return pay != nil
	}
	return old.Currency != pay.Currency || contradicts(old.From, pay.From) || contradicts(old.To, pay.To) || contradicts(old.Period, pay.Period)
}

func contradicts[T comparable](old, given *T) bool {
	return given != nil && (old == nil || *old != *given)
}

// areOtherContacts is false for a post that names nobody new, or that has only a link where the card has a person.
func areOtherContacts(old, contacts []kanban.Contact) bool {
	const site = "site"
	hasPerson := len(old) > 0 && old[0].Type != site
	bare := func(contact kanban.Contact) string {
		address, _, _ := strings.Cut(strings.ToLower(contact.Value), "?")
		return strings.TrimSuffix(address, "/")
	}
	return slices.ContainsFunc(contacts, func(contact kanban.Contact) bool {
		return (contact.Type != site || !hasPerson) && !slices.ContainsFunc(old, func(known kanban.Contact) bool { return bare(known) == bare(contact) })
	})
}
