package apitest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func scam(n int) string {
	return fmt.Sprintf("Лёгкий заработок без вложений, %d выплат в день! Казино дарит бонус, ставь плюс в личку", n)
}

func pythonJob(n int) string {
	return fmt.Sprintf("Разработчик сервиса %d: Python, Django и Celery, очереди задач и код-ревью", n)
}

func designJob(n int) string {
	return fmt.Sprintf("Дизайнер упаковки %d: макеты этикеток, шрифты, подготовка к печати", n)
}

func (d desk) teach(label string, text func(int) string) answer {
	d.t.Helper()
	var items []fields
	for n := range 10 {
		items = append(items, fields{"text": text(n), "label": label})
	}
	return d.call("POST /api/ml/learn", fields{"items": items})
}

func (d desk) verdict(text string) string {
	d.t.Helper()
	return d.call("POST /api/pipeline/preview", fields{"text": text}).field("stage")
}

func (d desk) lessons() string {
	d.t.Helper()
	return d.psql(`SELECT left("Label", 2), "Weight" FROM "Lessons" WHERE "Weight" <> 0 ORDER BY 1, 2`)
}

func TestTheModelRefusesSpamOnEveryNode(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.call("PATCH /api/settings", `{"offersOnly":false}`) // the rules would come first
	other := d
	other.client = d.on(d.server.StartNode(t))

	assert.JSONEq(t, `{"ok":true,"learned":10,"ready":false,"examples":10}`, d.teach("spam", scam).text)
	assert.Empty(t, other.verdict(scam(20)), "spam alone refuses nothing")
	d.teach("ham", pythonJob)
	assert.Equal(t, "spam_ml", other.verdict(scam(20)))
	stranger := deskOn(t, d.server)
	stranger.call("PATCH /api/settings", `{"offersOnly":false}`)
	assert.Empty(t, stranger.verdict(scam(20)), "another tenant has its own model")

	other.card(designJob(1))
	reject := other.reject(scam(21))
	assert.JSONEq(t, `{"stage":"spam_ml","source":"ml"}`, pick(reject, "stage", "source"))
	assert.Regexp(t, `score (0\.9\d|1\.00)`, reject["reason"])
	assert.Regexp(t, `^(\p{Cyrillic}+, ){4}\p{Cyrillic}+$`, reject["kw"])
	assert.JSONEq(t, `{"ready":true,"examples":20,"mlDecisions":1,"aiDecisions":1,"llmDecisions":0,"spamMode":"refuses","checked":10,"mistaken":0}`, d.call("GET /api/ml/status").text)

	d.call("POST "+rejectPath(reject)+"/return", "{}")
	assert.Equal(t, "spam", d.psql(`SELECT "Label" FROM "Lessons" WHERE "Weight" = -100`))
	assert.Len(t, operator(t, d.server).must(200, "GET "+tenantPath(d.owner)+"/export").list("lessons"), 21)

	d.call("POST /api/ml/reset")
	assert.Empty(t, other.verdict(scam(22)))
	assert.JSONEq(t, `{"ready":false,"examples":0}`, pick(other.call("GET /api/ml/status").object(), "ready", "examples"))
}

func TestTheModelLearnsBoardsFromMoves(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.call("PATCH /api/settings", `{"similarDedup":false}`)
	code, design := d.board(`{"name":"Код"}`), d.board(`{"name":"Дизайн"}`)
	for n := range 6 {
		d.move(d.card(pythonJob(n)), code)
		d.move(d.card(designJob(n)), design)
	}
	assert.Equal(t, code, d.card(pythonJob(30))["col"])
	assert.Equal(t, design, d.card(designJob(30))["col"])
	assert.Equal(t, "inbox", d.card("Водитель погрузчика на склад, сменный график")["col"])
	assert.Equal(t, "12", d.psql(`SELECT count(*) FROM "Lessons"`), "its own decisions teach it nothing")

	d.call("DELETE /api/boards/" + design)
	assert.JSONEq(t, `{"ready":false,"examples":6}`, pick(d.call("GET /api/ml/status").object(), "ready", "examples"))
}

func TestSpamAndNotForMeAreDifferentLessons(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	card := d.card(pythonJob(1))
	d.move(card, "trash")
	assert.Empty(t, d.lessons())
	d.call("PATCH "+cardPath(card), `{"col":"trash","spam":true}`)
	assert.Equal(t, "sp|100", d.lessons())
	d.move(card, "taken")
	assert.Equal(t, "ha|100", d.lessons())
	d.move(card, "inbox")
	assert.Empty(t, d.lessons())
}

func TestTheModelLearnsTypes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.teach("t:order", pythonJob) // which the rules take for a vacancy
	d.teach("t:hire", designJob)
	d.call("PATCH /api/settings", `{"aiEnabled":false}`)
	assert.JSONEq(t, `{"isVacancy":false,"isVacancyKnown":true}`, pick(d.card(pythonJob(30)), "isVacancy", "isVacancyKnown"))
	d.call("PATCH /api/settings", `{"wantedType":"hire"}`)
	assert.JSONEq(t, `{"stage":"type","source":"ml"}`, pick(d.reject(pythonJob(31)), "stage", "source"))
}

func TestLessonsSideBySideAllCount(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	var teachers sync.WaitGroup
	for range 8 {
		teachers.Go(func() {
			assert.Equal(t, 200, d.do("POST /api/ml/learn", `{"items":[{"text":"один","label":"spam"},{"text":"один","label":"spam","weight":-0.5}]}`).status)
		})
	}
	teachers.Wait()
	assert.Equal(t, "sp|400", d.lessons())
	assert.InDelta(t, 4, d.call("GET /api/ml/status").object()["examples"], 0)
}

func TestALabelKeepsItsWeightiestLessons(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.teach("ham", designJob)
	items := make([]fields, 2500)
	for n := range items {
		items[n] = fields{"text": fmt.Sprint("заказ ", n), "label": "ham", "weight": 0.4}
	}
	assert.InDelta(t, 2000, d.call("POST /api/ml/learn", fields{"items": items}).object()["examples"], 0)
	assert.Equal(t, "10", d.psql(`SELECT count(*) FROM "Lessons" WHERE "Weight" = 100`))
}

func TestBadLessonsChangeNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const learn, good = "POST /api/ml/learn", `{"items":[{"text":"один","label":"spam"},`
	run(t, []scenario{
		{d.client, learn, good + `{"text":" ","label":"spam"}]}`, 400, "items[1].text"},
		{d.client, learn, good + `{"text":"два","label":"b_none"}]}`, 400, "items[1].label"},
		{d.client, learn, good + `{"text":"два","label":"ham","weight":2}]}`, 400, "items[1].weight"},
		{d.client, learn, `{}`, 400, "items"},
		{d.client, learn, `{"items":[]}`, 200, `"learned":0`},
		{d.client, learn, `{"items":[{"text":"\u0000…","label":"ham","weight":-1}]}`, 200, `"examples":0`},
	})
	require.Empty(t, d.lessons())
}
