package alerts

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/i18n"
)

func TestASummarysLabelsFollowTheAlertsLanguage(t *testing.T) {
	t.Parallel()
	card := kanban.Card{Title: "Welder", Summary: textparse.Summary("Smith", "office", "Weld pipes", "Five years", "TIG", "Boots")}
	assert.NotRegexp(t, `\p{Cyrillic}`, telegramText(i18n.English, message{cards: []kanban.Card{card}}))
	assert.Contains(t, telegramText(i18n.English, message{cards: []kanban.Card{card}, reminder: true}), "<b>Reminder</b>\n<b>Welder</b>\n\nCompany: Smith\n")
	assert.Contains(t, telegramText(i18n.Russian, message{cards: []kanban.Card{card}}), "О задаче: Weld pipes")
}

func TestACardsMessageHasItsFactsAsText(t *testing.T) {
	t.Parallel()
	card := kanban.Card{Title: "Welder", Details: kanban.Details{
		Company: new("Smith & <Sons>"), Location: new("Leeds"), WorkFormat: new("office"), ApplyURL: new(`https://a.example/?a="1"`), Closed: true,
	}}
	assert.Equal(t, "<b>Welder</b>\nClosed · Smith &amp; &lt;Sons&gt; · Leeds · office\n\n<a href=\"https://a.example/?a=&#34;1&#34;\">Apply</a>\nInbox",
		telegramText(i18n.Accepted("en"), message{cards: []kanban.Card{card}}))
}
