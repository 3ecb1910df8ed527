package alerts

import (
	"html"
	"slices"
	"strconv"
	"strings"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

var periods = map[string]i18n.Text{
	"hour":    i18n.T("в час", "an hour"),
	"day":     i18n.T("в день", "a day"),
	"month":   i18n.T("в месяц", "a month"),
	"year":    i18n.T("в год", "a year"),
	"project": i18n.T("за проект", "for the project"),
}

var workFormats = map[string]i18n.Text{
	textparse.Remote: i18n.T("удалённо", "remote"),
	textparse.Hybrid: i18n.T("гибрид", "hybrid"),
	textparse.Office: i18n.T("офис", "office"),
}

// telegramText renders a message as Telegram's HTML. Every part is cut, so that
// the whole is within the 4096 UTF-16 units that Telegram takes even if it is all emoji.
func telegramText(language i18n.Language, m message) string {
	board := plain(m.board, 40)
	if board == "" {
		board = i18n.T("Входящие", "Inbox").For(language)
	}
	if m.reminder {
		heading := "<b>" + i18n.T("Напоминание", "Reminder").For(language) + "</b>"
		if assignee := m.cards[0].Assignee; assignee != nil {
			heading += " · " + plain(*assignee, 40)
		}
		return heading + "\n" + cardText(language, "", &m.cards[0])
	}
	if !m.list {
		return cardText(language, board, &m.cards[0])
	}

	heading := i18n.T("Новые карточки", "New cards")
	if m.digest {
		heading = i18n.T("Сводка за день", "Daily digest")
	}
	lines := []string{"<b>" + heading.For(language) + " · " + board + "</b>"}
	for _, card := range m.cards {
		lines = append(lines, "• "+joined(" · ", linked(plain(card.Title, 100), card.Link), payText(language, card.Budget), plain(card.Contact, 50)))
	}
	if m.unlisted > 0 {
		lines = append(lines, i18n.T("…и ещё %d на доске", "…and %d more on the board").With(m.unlisted).For(language))
	}
	return strings.Join(lines, "\n\n")
}

func cardText(language i18n.Language, board string, card *kanban.Card) string {
	pay := payText(language, card.Budget)
	if card.Converted != nil && card.Budget != nil && card.Converted.Currency != card.Budget.Currency {
		pay += " (≈ " + amountsText(language, card.Converted) + ")"
	}
	contacts := make([]string, len(card.Contacts))
	for i, contact := range card.Contacts {
		contacts[i] = contact.Value
	}
	origin := plain(card.Channel.Name, 100)
	if origin == "" && card.Link != "" {
		origin = i18n.T("Открыть пост", "Open the post").For(language)
	}
	var facts []string
	if card.Closed {
		facts = append(facts, i18n.T("Закрыта", "Closed").For(language))
	}
	for _, name := range []*string{card.Company, card.Location} {
		if name != nil {
			facts = append(facts, plain(*name, 60))
		}
	}
	if card.WorkFormat != nil {
		facts = append(facts, workFormats[*card.WorkFormat].For(language))
	}
	apply := ""
	if card.ApplyURL != nil {
		apply = linked(i18n.T("Откликнуться", "Apply").For(language), *card.ApplyURL)
	}
	return joined("\n\n",
		joined("\n", "<b>"+plain(card.Title, 140)+"</b>", joined(" · ", facts...), pay, plain(strings.Join(card.Stack, ", "), 200)),
		plain(summaryText(language, card.Summary), 700),
		joined("\n", plain(strings.Join(contacts, ", "), 400), apply, joined(" · ", board, linked(origin, card.Link))),
	)
}

// englishLabels replaces those that the parser writes in Russian for every post.
var englishLabels = strings.NewReplacer("\nКомпания: ", "\nCompany: ", "\nФормат: ", "\nFormat: ", "\nО задаче: ", "\nThe job: ",
	"\nТребования: ", "\nRequirements: ", "\nБудет плюсом: ", "\nNice to have: ", "\nУсловия: ", "\nTerms: ")

func summaryText(language i18n.Language, summary string) string {
	if language == i18n.English {
		return englishLabels.Replace("\n" + summary)[1:]
	}
	return summary
}

func payText(language i18n.Language, budget *kanban.Budget) string {
	switch {
	case budget == nil:
		return ""
	case budget.Period == nil:
		return amountsText(language, budget)
	}
	return joined(" ", amountsText(language, budget), periods[*budget.Period].For(language))
}

func amountsText(language i18n.Language, b *kanban.Budget) string {
	amounts := amountText(b.Top())
	switch {
	case b.From == nil:
		amounts = i18n.T("до %s", "up to %s").With(amounts).For(language)
	case b.To == nil:
		amounts = i18n.T("от %s", "from %s").With(amounts).For(language)
	case *b.From != *b.To:
		amounts = amountText(*b.From) + "–" + amounts
	}
	return plain(amounts+" "+b.Currency, 50)
}

// amountText groups thousands. Only a small sum, such as an hourly rate, keeps its fraction.
func amountText(amount float64) string {
	if amount < 1000 {
		return strconv.FormatFloat(amount, 'f', -1, 64)
	}
	digits := strconv.FormatFloat(amount, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + " " + digits[i:]
	}
	return digits
}

// plain cuts someone's text, and keeps it from being read as markup.
func plain(text string, characters int) string {
	if cut := ingress.Cut(text, characters); cut != text {
		text = cut + "…"
	}
	return html.EscapeString(text)
}

func linked(label, link string) string {
	if link == "" {
		return label
	}
	return `<a href="` + html.EscapeString(link) + `">` + label + "</a>"
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
