package pipeline

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/kanban"
)

func florist(pay int, contact string) string {
	return fmt.Sprintf("Вакансия: флорист в мастерскую «Пион»\nЗадачи: собирать букеты по заказам, оформлять витрину, принимать утренние поставки и вести учёт цветов.\n"+
		"Требования: опыт от года, чувство цвета, аккуратность.\nЗарплата: %d ₽\nКонтакт: %s", pay, contact)
}

// says returns the only card's pay, contact and closing, and then what it said before.
func (x tenant) says() string {
	x.tb.Helper()
	cards := x.cards()
	require.Len(x.tb, cards, 1)
	said := fmt.Sprint(cards[0].Budget.Top(), " ", cards[0].Contact, " ", cards[0].Closed)
	for _, before := range cards[0].History {
		said += fmt.Sprint(" / ", before.Budget.Top(), " ", before.Contacts[0].Value)
	}
	return said
}

func TestARepostBringsItsCardUpToDate(t *testing.T) {
	bothWays(t, func(x tenant, pump func()) {
		t := x.tb
		x.set(`{"minBudget":50000,"blockedAuthors":["@thief"]}`)
		for _, post := range []Post{ // all in one batch
			{Text: florist(60_000, "@pion_hr"), MsgAt: daysAgo(3)},
			{Text: florist(45_000, "@pion_hr"), MsgAt: daysAgo(2)},
			{Text: florist(55_000, "@pion_old"), MsgAt: daysAgo(5)},
			{Text: florist(45_000, "@fake_hr"), Author: "@thief"},
			{Text: strings.TrimSuffix(florist(45_000, ""), "Контакт: "), Author: "@passer_by"},
			{Text: "Вакансия закрыта\n\n" + florist(45_000, "@pion_hr"), MsgAt: daysAgo(1)},
		} {
			x.submit(post)
		}
		pump()
		assert.Equal(t, "45000 @pion_hr true / 60000 @pion_hr / 45000 @pion_hr", x.says())
		assert.Equal(t, []string{stageAuthor, stageNotOffer, stageSimilar, stageSimilar, stageSimilar}, x.stages())
		assert.Equal(t, "45000", x.sql(`SELECT "Pay" FROM tenant."Cards"`))
		assert.NotContains(t, x.cards()[0].Summary, "60")

		x.submit(Post{Text: florist(45_000, "@pion_boss")})
		pump()
		assert.True(t, strings.HasPrefix(x.says(), "45000 @pion_boss true /"), x.says())
		assert.NotContains(t, fmt.Sprint(x.cards()[0].Masked()), "pion_")
		found, _, err := x.config.Kanban.List(t.Context(), x.scope, kanban.Listing{Filter: kanban.Filter{Text: `"@pion_boss"`}, Limit: 1})
		require.NoError(t, err)
		assert.Len(t, found, 1)
	})
}

func TestAnEditChangesItsMessagesCard(t *testing.T) {
	bothWays(t, func(x tenant, pump func()) {
		t := x.tb
		x.set(`{"similarDedup":false}`)
		published := daysAgo(1)
		edit := func(text string, at time.Time) {
			x.submit(Post{Text: text, MsgID: new(int64(1)), MsgAt: at})
			pump()
		}
		edit(florist(60_000, "@pion_hr"), published)
		edit(florist(70_000, "@pion_hr"), published)
		edit(florist(60_000, "@pion_hr"), published) // an old export is imported again
		assert.Equal(t, "70000 @pion_hr false / 60000 @pion_hr", x.says())

		edit("Вакансия закрыта", published.Add(time.Hour))
		assert.True(t, x.cards()[0].Closed)
		edit(florist(60_000, "@pion_hr"), published.Add(2*time.Hour))
		assert.True(t, strings.HasPrefix(x.says(), "60000 @pion_hr false /"), x.says())

		edit(anOrder, time.Time{})
		assert.Len(t, x.cards(), 2, "the message now offers another job")
	})
}

func TestARepostLeavesAloneWhatTheUserCorrected(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.process(florist(60_000, "@pion_hr"))
	preferences, err := x.preferences(t.Context(), x.scope)
	require.NoError(t, err)
	_, err = x.config.Kanban.Edit(t.Context(), x.scope, x.cards()[0].ID, kanban.Edit{Pricing: preferences.Pricing, Corrections: kanban.Corrections{
		"budget": []byte(`{"to":65000,"cur":"RUB"}`), "closed": []byte(`false`), "company": []byte(`null`),
	}})
	require.NoError(t, err)

	x.process("Вакансия закрыта\n\n" + florist(70_000, "@pion_boss"))
	assert.Equal(t, "65000 @pion_boss false / 65000 @pion_hr", x.says())
	assert.Nil(t, x.cards()[0].Company)
}

func TestPayThatOnlySaysLessIsNoNews(t *testing.T) {
	t.Parallel()
	old := &kanban.Budget{From: new(300.0), To: new(400.0), Currency: "USD", Period: new("month")}
	for want, budgets := range map[bool][]*kanban.Budget{
		false: {nil, {To: new(400.0), Currency: "USD"}, {From: new(300.0), Currency: "USD", Period: new("month")}},
		true:  {{To: new(450.0), Currency: "USD"}, {To: new(400.0), Currency: "EUR"}, {To: new(400.0), Currency: "USD", Period: new("day")}},
	} {
		for i, pay := range budgets {
			assert.Equal(t, want, isOtherPay(old, pay), i)
		}
	}
}

func TestATeaserAndItsPostAreOneCardWithAllThatEitherSays(t *testing.T) {
	t.Parallel()
	const teaser = "Флорист в мастерскую «Пион», до 60 000 ₽\nПодробнее: https://pion.example/jobs/318?utm_source=tg"
	full := florist(60_000, "@pion_hr") + "\nОткликнуться: https://pion.example/jobs/318"
	for _, posts := range [][]string{{teaser, full}, {full, teaser}} {
		x := newTenant(t)
		x.process(posts...)
		require.Equal(t, []string{stageSimilar}, x.stages())
		card := x.cards()[0]
		assert.Equal(t, []any{"@pion_hr", new(60_000.0)}, []any{card.Contact, card.Budget.From})
		assert.Contains(t, card.Summary, "оформлять витрину")
	}
}
