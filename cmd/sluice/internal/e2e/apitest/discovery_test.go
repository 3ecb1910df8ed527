package apitest

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/sources/discovery"
)

func TestChannelsAreSuggestedByTheGoodCardsThatTheyWouldHaveBrought(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	add := func(title, handle string) *tgChat { return lab.telegram.Add(tgChat{Title: title, Handle: handle}) }
	own, many, taken, junk, private := add("Own", "own_jobs"), add("Many", "Many_Jobs"), add("Taken", "taken_jobs"), add("Junk", "junk_jobs"), add("Secret club", "")
	columns := map[int64]string{}
	for n, post := range []struct {
		origin    *tgChat
		more, col string
	}{
		{origin: many},
		{origin: many, more: "\nИсточник: https://t.me/many_jobs/17"},
		{more: "\nПодробнее: t.me/MANY_jobs/18"},
		{origin: taken, col: kanban.Taken},
		{origin: junk, col: kanban.Trash},
		{origin: junk, col: kanban.Trash},
		{origin: private},
		{more: "\nКонтакты: @anna_hr, @oleg_hr/2024, t.me/ivan_hr/89261234567, anna@mail.example, https://t.me/apply_bot, https://t.me/joinchat/AAAA, t.me/c/1/2\n\nНаш канал: @own_jobs\nПодпишитесь на канал @footer_jobs"},
	} {
		columns[int64(own.Post(tgMessage{Text: vacancyNumber(n) + post.more, ForwardedFrom: post.origin}))] = post.col
	}
	lab.signIn()
	lab.tick("Own")
	for _, card := range lab.awaitCards(8) {
		if col := columns[*card.SourceMsgID]; col != "" {
			lab.must(200, "PATCH /api/leads/"+card.ID, `{"col":"`+col+`"}`)
		}
	}
	suggested := func(as client) (lines []string) {
		for _, s := range as.must(200, "GET /api/discovery/suggestions").list("items") {
			lines = append(lines, fmt.Sprint(s["channel"], " ", s["cards"], s["taken"], s["mentions"]))
		}
		return lines
	}
	assert.Equal(t, []string{"@many_jobs 3 0 0", "@taken_jobs 1 1 0", "Secret club 1 0 0", "@footer_jobs 0 0 1", "@ivan_hr 0 0 1"}, suggested(lab.client))
	masked := lab.must(201, "POST /api/keys", `{"roles":[]}`)
	assert.Len(t, suggested(lab.basic(masked.field("accessKey"), masked.field("secretKey"))), 3)
	assert.Empty(t, suggested(lab.key(lab.server.NewTenant(t))))

	lab.tick("Many")
	lab.must(200, "PATCH /api/discovery/suggestions", `{"channel":"Secret club","hidden":true}`)
	lab.must(200, "PATCH /api/discovery/suggestions", `{"channel":"@taken_jobs","hidden":true}`)
	lab.must(200, "PATCH /api/discovery/suggestions", `{"channel":"@taken_jobs","hidden":false}`)
	lab.must(400, "PATCH /api/discovery/suggestions", `{"channel":"","hidden":true}`)
	assert.Equal(t, []string{"@taken_jobs 1 1 0", "@footer_jobs 0 0 1", "@ivan_hr 0 0 1"}, suggested(lab.client))

	lab.execute(`INSERT INTO tenant."HiddenSuggestions" ("Channel") SELECT '@c' || generate_series(2, 1000)`)
	lab.must(200, "PATCH /api/discovery/suggestions", `{"channel":"Secret club","hidden":true}`)
	assert.Contains(t, lab.must(400, "PATCH /api/discovery/suggestions", `{"channel":"@one_more","hidden":true}`).text, "1000")
}

func TestASourceIsWorthItsCardsAndTheShareThatItHadFirst(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	slow, quick := lab.telegram.Add(tgChat{Title: "Slow"}), lab.telegram.Add(tgChat{Title: "Quick"})
	lab.telegram.Add(tgChat{Title: "Silent"})
	quick.Post(tgMessage{Text: vacancyNumber(1), Age: 2 * time.Hour})
	slow.Post(tgMessage{Text: vacancyNumber(1), Age: time.Hour})
	slow.Post(tgMessage{Text: vacancyNumber(2)})
	slow.Post(tgMessage{Text: "Привет"})
	lab.signIn()
	lab.tick("Slow")
	lab.must(200, "PATCH /api/leads/"+lab.awaitCards(2)[0].ID, `{"col":"taken"}`)
	lab.polled(lab.tick("Quick"))
	lab.tick("Silent")
	lab.awaitCards(2)

	worth := listedItems[discovery.SourceWorth](lab.sourceLab, "/api/discovery/worth")
	for i := range worth {
		worth[i].SourceID = ""
	}
	assert.Equal(t, []discovery.SourceWorth{
		{Posts: 3, Cards: 2, Taken: 1, Carried: 2, HadFirst: 1, FirstShare: new(0.5)}, {Posts: 1, Carried: 1, HadFirst: 1, FirstShare: new(1.0)}, {},
	}, worth)
}
