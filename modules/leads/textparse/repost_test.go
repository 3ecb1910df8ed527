package textparse_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/textparse"
)

func merged(a, b string) bool {
	x, y := textparse.NewFingerprint(a), textparse.NewFingerprint(b)
	return slices.ContainsFunc(x.Keys, func(key int64) bool { return slices.Contains(y.Keys, key) }) && textparse.SameJob(x, y)
}

func edited(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(vacancy) }

func TestRepostsAreMerged(t *testing.T) {
	for name, text := range map[string]string{
		"another channel's dress": edited("#вакансия #golang #удалёнка", "⚡️ НОВАЯ ВАКАНСИЯ", "•", "✅", "Чем предстоит заниматься", "ЗАДАЧИ", "Подписаться на канал @some_place", "Больше вакансий тут"),
		"another contact":         edited("@most_hr или hr@example.com", "+7 999 123-45-67"),
		"higher pay":              edited("420 000", "450 000"),
		"a line dropped":          edited("3. Умение объяснить своё решение коллегам\n", ""),
		"a shorter title":         edited(" в платёжный сервис", ""),
		"a reworded title":        edited("Senior Go-разработчик", "Ищем разработчика Go (Senior)"),
		"a wider level":           edited("Senior", "Middle/Senior"),
		"no line breaks":          strings.Join(strings.Fields(vacancy), " "),
	} {
		assert.True(t, merged(vacancy, text), name)
		assert.True(t, merged(text, vacancy), name)
	}
}

func TestJobsOnOneTemplateStayApart(t *testing.T) {
	title, _, _ := strings.Cut(vacancy, "Условия")
	for name, text := range map[string]string{
		"another language": edited("Go-разработчик", "Java-разработчик"),
		"another role":     edited("Go-разработчик", "Go-тестировщик"),
		"another level":    edited("Senior", "Junior"),
		"another product":  edited("платёжный сервис", "игровую студию"),
		"another text":     title + "Задачи: писать прошивки для станков, ездить на заводы, обучать наладчиков и вести журнал испытаний",
	} {
		assert.False(t, textparse.SameJob(textparse.NewFingerprint(vacancy), textparse.NewFingerprint(text)), name)
	}
}

func TestAnotherFactOnOneTemplateIsAnotherJob(t *testing.T) {
	plain := edited("Senior Go-разработчик", "Разработчик", "#golang", "")
	for name, change := range map[string][]string{
		"company":  {"Северный мост", "Южный порт"},
		"currency": {"от 350 000 до 420 000 ₽", "от 350 000 до 420 000 ₸"},
		"language": {"Golang", "Scala"},
	} {
		other := strings.NewReplacer(change...).Replace(plain)
		assert.NotEqual(t, plain, other, name)
		assert.False(t, merged(plain, other), name)
	}
}

func TestAnotherValueOnAShortTemplateIsAnotherJob(t *testing.T) {
	const lesson = "Subject: Year 4 algebra\n📍 Maple Court\nTime: Monday 5pm\nRate: $30/hr\nRemark: the lessons are in our centre, the materials are provided, " +
		"and we pay every second week by bank transfer. Write to @lesson_desk with your degree and your experience of teaching"
	for name, c := range map[string]struct {
		old, new string
		same     bool
	}{
		"subject":     {"algebra", "biology", false},
		"year":        {"Year 4", "Year 6", false},
		"venue":       {"Maple Court", "Harbour Mall", false},
		"day":         {"Monday 5pm", "Friday 7pm", true},
		"pay":         {"$30", "$35", true},
		"added words": {"Maple Court", "Maple Court, level two", true},
		"filler":      {"second week", "other week", true},
	} {
		other := strings.Replace(lesson, c.old, c.new, 1)
		assert.Equal(t, c.same, textparse.SameJob(textparse.NewFingerprint(lesson), textparse.NewFingerprint(other)), name)
	}
	const bare = "Нужен копирайтер писать тексты для постов, подробности и оплата в личке. Пишите "
	assert.False(t, merged(bare+"@anna_writes", bare+"@boris_shop"), "two clients")
}

func TestTeasers(t *testing.T) {
	const job = "Senior Go-разработчик в Клён\nЗадачи: развивать биллинг и чинить сбои\nЗП: 400 000 ₽\nОткликнуться: https://klen.ru/jobs/41"
	for text, same := range map[string]bool{
		"Golang Developer (Senior) klen.ru/jobs/41?utm_source=tg": true,
		"Клён ищет Go-разработчика: https://www.klen.ru/jobs/41/": true,
		"Senior Go-разработчик в Клён, 400к":                      true,
		"Senior Go-разработчик в Клён: klen.ru/jobs/42":           false,
		"Senior Go-разработчик в Парус, 400к":                     false,
		"Senior Java-разработчик в Клён, 400к":                    false,
		"Дизайнер в Клён: https://klen.ru/jobs/41":                false,
	} {
		assert.Equal(t, same, merged(job, text), text)
		assert.Equal(t, same, merged(text, job), text)
	}
	assert.False(t, merged("Менеджер: forms.gle/a1", "Менеджер по продажам: forms.gle/a1"), "one form serves many jobs")
	assert.True(t, merged(vacancy, "Вакансия закрыта!\n\n"+vacancy))
}

// The sketch of an earlier release is today's without its marks, role and values.
func TestAnEarlierSketchStillMatches(t *testing.T) {
	const vocabulary, marks = 256, 9
	now := textparse.NewFingerprint(vacancy)
	roleWords, values := int(now.Sketch[vocabulary+1]), int(now.Sketch[vocabulary+2])
	earlier := slices.Concat(now.Sketch[:vocabulary], []byte{now.Sketch[vocabulary] &^ 0x80}, now.Sketch[vocabulary+3+values+4*(marks+roleWords):len(now.Sketch)-4*values])
	assert.True(t, textparse.SameJob(textparse.Fingerprint{Sketch: earlier}, now))
	assert.False(t, textparse.SameJob(textparse.Fingerprint{Sketch: earlier}, textparse.NewFingerprint(edited("Go-разработчик", "Юрист"))))
}

func TestAnotherEndOfARouteOrPeriodOfPayMakesAnotherJob(t *testing.T) {
	const errand = "Нужен водитель с фургоном на рейс Казань-Самара, перевезти мебель и коробки с книгами, грузчики будут на месте, выезд рано утром. Оплата 900 руб в час"
	for with, same := range map[[2]string]bool{
		{"Казань", "Пенза"}: false, {"Самара", "Пенза"}: false, {"900 руб в час", "90 000 руб в месяц"}: false,
		{"900", "1100"}: true, {" в час", ""}: true, {"Казань-Самара", "Казань - Самара"}: true,
	} {
		assert.Equal(t, same, textparse.SameJob(textparse.NewFingerprint(errand), textparse.NewFingerprint(strings.Replace(errand, with[0], with[1], 1))), with)
	}
}

func TestAShortTextHasNoFingerprint(t *testing.T) {
	short := textparse.NewFingerprint("Нужен дизайнер, пишите @anna_hr")
	assert.Empty(t, short.Keys)
	assert.False(t, textparse.SameJob(short, short))
}

func TestJobsOnOneTemplateKeepKeysOfTheirOwn(t *testing.T) {
	const posts = 1000
	random := rand.New(rand.NewPCG(1, 2))
	roles := []string{"Go-разработчик", "Java-разработчик", "Аналитик", "Тестировщик", "Дизайнер", "Редактор", "Маркетолог", "Юрист"}
	roleOf, postsUnder := map[int64]string{}, map[int64]int{}
	var all [][]int64
	for n := range posts {
		var own strings.Builder
		for range 60 {
			fmt.Fprintf(&own, "w%d ", random.IntN(5000))
		}
		role := roles[n%len(roles)]
		keys := textparse.NewFingerprint(edited("Go-разработчик", role, "выносить", own.String())).Keys
		for _, key := range keys {
			assert.Contains(t, []string{"", role}, roleOf[key], "two roles share a key")
			roleOf[key] = role
			postsUnder[key]++
		}
		all = append(all, keys)
	}
	for _, keys := range all {
		own := slices.DeleteFunc(keys, func(key int64) bool { return postsUnder[key] > 1 })
		assert.GreaterOrEqual(t, len(own), 4)
	}
}

func BenchmarkFingerprint(b *testing.B) {
	for b.Loop() {
		textparse.NewFingerprint(vacancy)
	}
}
