package fit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/kanban/internal/fit"
	"sluice/modules/platform/i18n"
)

var jobs = map[string]fit.Job{
	"go":      {Title: "Senior Go-разработчик", Body: "Микросервисы для склада", Stack: []string{"Go", "PostgreSQL", "Kafka"}, Levels: []string{"senior"}, Format: "remote"},
	"go jr":   {Title: "Junior Go-разработчик", Body: "Микросервисы для склада", Stack: []string{"Go", "PostgreSQL", "Kafka"}, Levels: []string{"junior"}, Format: "office"},
	"php":     {Title: "PHP-разработчик", Body: "Интернет-магазин", Stack: []string{"PHP", "PostgreSQL"}},
	"c#":      {Title: "C# developer", Body: "Desktop tools", Stack: []string{"C#"}},
	"casino":  {Title: "Go-разработчик в казино", Stack: []string{"Go", "PostgreSQL", "Kafka"}},
	"logo":    {Title: "Нужен дизайнер логотипа", Body: "Кофейня у дома", Stack: []string{"Figma"}},
	"analyst": {Title: "Аналитик данных", Body: "Отчёты для маркетинга", Stack: []string{"SQL"}, Location: "Москва, м. Курская"},
}

func percent(taste *fit.Taste, name string) int {
	return fit.Percent(taste.Score(jobs[name].Terms(), 0))
}

func reasons(taste *fit.Taste, job fit.Job, pay float64) (texts []string) {
	_, all := taste.Explain(job, pay)
	for _, reason := range all {
		texts = append(texts, reason.For(i18n.English))
	}
	return texts
}

func TestAProfileOrdersJobs(t *testing.T) {
	t.Parallel()
	for profile, order := range map[string][]string{
		"Пишу бэкенд на Golang и Postgres, сеньор. Только удалёнка.": {"go", "go jr", "php", "logo"},
		"Graphic designer: logos and branding":                       {"logo", "go"},
		"Аналитик данных\nСбербанк: отчёты, дашборды, витрины, сегментация клиентов, воронки, когорты, прогнозы, эксперименты.\nВстречи с разработчиками на PHP": {"analyst", "php", "c#", "logo"},
		"Рисую логотипы":                        {"logo", "analyst"},
		"Data analyst":                          {"analyst", "php"},
		"Разработчик на C#":                     {"c#", "php", "logo"},
		"Go, PostgreSQL. Не хочу PHP, гемблинг": {"go", "logo", "php"},
		"Go и Kafka, гемблинг не предлагать":    {"go", "casino"},
		"Go, PostgreSQL, no PHP":                {"go", "logo", "php"},
		"Не хочу офис, но люблю Go":             {"go", "go jr", "logo"},
	} {
		taste := fit.NewTaste(fit.ReadProfile(profile), 0, nil)
		assert.GreaterOrEqual(t, percent(taste, order[0]), 50, profile)
		for i := range order[1:] {
			assert.Greater(t, percent(taste, order[i]), percent(taste, order[i+1]), "%s: %s before %s", profile, order[i], order[i+1])
		}
	}
	assert.Nil(t, fit.NewTaste(fit.ReadProfile(" … "), 0, nil))
}

func TestTakingAndTrashingTeach(t *testing.T) {
	t.Parallel()
	lessons := []fit.Lesson{{Terms: jobs["go jr"].Terms(), Taken: true}, {Terms: jobs["logo"].Terms()}}
	taste := fit.NewTaste(nil, 0, lessons)
	assert.Greater(t, percent(taste, "go"), 60)
	assert.Equal(t, 50, percent(taste, "analyst"))
	assert.Less(t, percent(taste, "logo"), 40)
	assert.Greater(t, percent(fit.NewTaste(nil, 0, append(lessons, lessons...)), "go"), percent(taste, "go"))
	assert.Equal(t, []string{"Like cards that you trashed: дизайнер"}, reasons(taste, fit.Job{Title: "UX-дизайнер"}, 0))
	assert.Equal(t, []string{"Unlike the cards that you have sorted"}, reasons(taste, jobs["analyst"], 0))
}

func TestReasonsQuoteTheJob(t *testing.T) {
	t.Parallel()
	profile := fit.ReadProfile("Senior, golang, кафка не нужна. Удалённо.\nЗарплата: от 300 000 ₽")
	require.NotNil(t, profile.Pay)
	taste := fit.NewTaste(profile, *profile.Pay.From, nil)
	assert.Subset(t, reasons(taste, jobs["go"], 350_000), []string{"In your profile: Go, senior", "The work format that you want", "Pays what you ask for"})
	assert.Subset(t, reasons(taste, jobs["go jr"], 90_000), []string{"Another level than yours", "Another work format than you want", "Pays less than you ask for"})
	assert.Equal(t, []string{"Nothing in common with your profile"}, reasons(taste, jobs["logo"], 0))

	twice := fit.Job{Title: "Поддержка с PostgreSQL", Body: "Бэкапы PostgreSQL", Stack: []string{"PostgreSQL", "C"}}
	assert.Equal(t, []string{"In your profile: PostgreSQL"}, reasons(fit.NewTaste(fit.ReadProfile("Дружу с PostgreSQL"), 0, nil), twice, 0))

	closed := jobs["go"]
	closed.Closed = true
	assert.Less(t, taste.Score(closed.Terms(), 0), taste.Score(jobs["go"].Terms(), 0))
}

func TestAFilterIsAJobThatOthersCover(t *testing.T) {
	t.Parallel()
	assert.True(t, jobs["go"].Terms().Cover(fit.Job{Stack: []string{"golang", " postgres"}, Format: "remote"}.Terms()))
	assert.False(t, jobs["php"].Terms().Cover(fit.Job{Stack: []string{"golang", "postgres"}}.Terms()))
	assert.True(t, jobs["analyst"].Terms().Cover(fit.Job{Location: "москве"}.Terms()))
	assert.False(t, jobs["logo"].Terms().Cover(fit.Job{Location: "кофейня"}.Terms()))
}

func FuzzProfile(f *testing.F) {
	f.Add("Go, не хочу PHP; 1С без, (C++) no")
	f.Fuzz(func(t *testing.T, text string) {
		if taste := fit.NewTaste(fit.ReadProfile(text), 0, nil); taste != nil {
			score, reasons := taste.Explain(fit.Job{Title: text, Body: text, Location: text}, 0)
			assert.InDelta(t, 50, fit.Percent(score), 50)
			assert.NotEmpty(t, reasons)
		}
	})
}
