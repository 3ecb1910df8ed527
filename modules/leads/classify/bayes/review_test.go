package bayes_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/classify/bayes"
)

// An outstaffing chat, where vendors and clients write in the same words.
var (
	chatTags  = []string{"#аутстафф #outstaff", "#outstaff #remote", "Коллеги, добрый день!", "Всем привет! #аутстафф", "Партнёры, привет."}
	chatRoles = []string{
		"Java Senior (Spring, Kafka)", "React Middle+ (TypeScript, Redux)", "QA Auto Middle (Selenium)", "DevOps Senior (Kubernetes)", "PHP Middle (Laravel)",
		"системный аналитик Senior", "iOS Middle+ (Swift)", "Golang Senior (gRPC)", "1С Middle (ERP)", "Android Senior (Kotlin)", ".NET Middle+",
	}
	chatTerms = []string{
		"Ставка 2400 руб/час без НДС.", "Рейт до 2900 руб/час с НДС.", "Локация РФ, гражданство РФ.", "Загрузка фултайм, удалённо.", "Старт ASAP.",
		"Оплата по T&M, договор с юрлицом.", "Только штатные специалисты.", "Коммерческий опыт от 4 лет.", "Проекты от 3 месяцев.",
	}
	chatEndings = []string{"CV и ставки в личку @sales", "Подробности в лс @partner", "По вопросам сотрудничества пишите @bd", "Пишите, обсудим: @lead"}
	vendorLines = []string{
		"Свободны наши разработчики:", "На бенче специалисты, готовы подключиться:", "Освободились ребята из нашей команды:",
		"Предлагаем усилить ваш проект:", "Наши разработчики доступны и ждут ваших запросов:",
	}
	clientLines = []string{
		"Нужен на проект банка:", "Ищем специалиста в команду заказчика:", "Актуальный запрос от клиента:", "Требуется разработчик на усиление:",
		"Открыта позиция в ритейле:", "Срочно рассматриваем кандидатов:",
	}
)

// chatPosts returns posts that open with one of lines, and name some roles each.
func chatPosts(random *rand.Rand, count int, lines []string, roles int) (posts []string) {
	for range count {
		var post []string
		add := func(from []string, n int) {
			for _, i := range random.Perm(len(from))[:n] {
				post = append(post, from[i])
			}
		}
		add(chatTags, 1)
		add(lines, 1)
		add(chatRoles, 1+random.IntN(roles))
		add(chatTerms, 2+random.IntN(2))
		add(chatEndings, 1)
		posts = append(posts, strings.Join(post, "\n"))
	}
	return posts
}

func vendorPosts(random *rand.Rand, count int) []string {
	return chatPosts(random, count, vendorLines, 3)
}
func clientPosts(random *rand.Rand, count int) []string {
	return chatPosts(random, count, clientLines, 1)
}

func labelled(label string, texts []string) (all []bayes.Lesson) {
	for _, text := range texts {
		all = append(all, bayes.Lesson{Text: text, Label: label, Weight: 1})
	}
	return all
}

func judge(model *bayes.Model, texts []string) (refused, flagged int) {
	for _, text := range texts {
		if p := model.Predict(text); p.Spam {
			refused++
		} else if p.Suspect {
			flagged++
		}
	}
	return refused, flagged
}

func TestMarkingVendorsAsSpamLosesNoClient(t *testing.T) {
	for name, c := range map[string]struct{ standingClients, standingVendors, returned int }{
		"no card stands":           {},
		"a few requests stand":     {standingClients: 5},
		"many requests stand":      {standingClients: 150},
		"some vendors stand too":   {standingClients: 40, standingVendors: 10},
		"one request was returned": {returned: 1},
	} {
		for seed := range uint64(10) {
			random := rand.New(rand.NewPCG(seed, 1))
			taught := slices.Concat(labelled(bayes.LabelSpam, vendorPosts(random, 10)), lessons(10, code, bayes.LabelHam, 1))
			for _, text := range clientPosts(random, c.returned) {
				taught = append(taught, bayes.Lesson{Text: text, Label: bayes.LabelSpam, Weight: -1})
			}
			model := bayes.New(taught, slices.Concat(clientPosts(random, c.standingClients), vendorPosts(random, c.standingVendors)))
			refused, _ := judge(model, clientPosts(random, 100))
			assert.Zero(t, refused, "%s, seed %d", name, seed)
		}
	}
}

func TestItFlagsUntilItHasLearnedTheDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	taught := slices.Concat(labelled(bayes.LabelSpam, vendorPosts(random, 10)), lessons(10, code, bayes.LabelHam, 1))
	model := bayes.New(taught, clientPosts(random, 5))
	assert.Equal(t, bayes.Check{Mode: bayes.Flags, Checked: 15, Mistaken: 5}, model.Check())
	refused, flagged := judge(model, vendorPosts(random, 100))
	assert.Zero(t, refused)
	assert.Greater(t, flagged, 85)
	assert.Less(t, model.Predict(clientPosts(random, 1)[0]).Score, 0.8, "a third of what looks like this was wanted")

	model = bayes.New(append(taught, labelled(bayes.LabelSpam, vendorPosts(random, 60))...), clientPosts(random, 200))
	assert.Equal(t, bayes.Refuses, model.Check().Mode)
	refused, _ = judge(model, vendorPosts(random, 100))
	assert.Greater(t, refused, 85)
	refused, _ = judge(model, clientPosts(random, 500))
	assert.Less(t, refused, 5)
}

func TestAPostThatAsksAsNoSpamDidIsOnlyFlagged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	model := bayes.New(slices.Concat(labelled(bayes.LabelSpam, vendorPosts(random, 20)), lessons(20, code, bayes.LabelHam, 1)), nil)
	refused, flagged := judge(model, chatPosts(random, 20, []string{"Нужен на проект банка:", "Требуется разработчик:"}, 1))
	assert.Equal(t, []int{0, 20}, []int{refused, flagged})
	refused, _ = judge(model, vendorPosts(random, 20))
	assert.Greater(t, refused, 17)
}

func TestAStandingCardCountsOnceAndOnlyWhileItStands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	vendors, clients := vendorPosts(random, 10), clientPosts(random, 40)
	want, got := bayes.New(labelled(bayes.LabelSpam, vendors), clients), bayes.New(nil, slices.Concat(vendors, clientPosts(random, 9)))
	assert.False(t, got.Ready(), "cards alone teach nothing")
	for _, lesson := range labelled(bayes.LabelSpam, vendors) {
		got.Set(lesson.Stored())
	}
	got.Review(slices.Concat(clients, clients, vendors))

	assert.EqualValues(t, 10, got.Examples())
	assert.Equal(t, 40, got.Check().Checked)
	assert.Equal(t, want.Cells(), got.Cells())
	assert.Equal(t, want.Predict(vendors[0]), got.Predict(vendors[0]))
}

func TestATypeIsNotNamedWhereItWasMistaken(t *testing.T) {
	taught := slices.Concat(lessons(20, code, bayes.LabelHire, 1), lessons(20, design, bayes.LabelOrder, 1))
	assert.Equal(t, bayes.Hire, bayes.New(taught, nil).Predict(unseen(code)).Type)
	model := bayes.New(append(taught, lessons(1, code+" разово", bayes.LabelOrder, 1)...), nil)
	assert.Empty(t, model.Predict(unseen(code)).Type)
	assert.Equal(t, bayes.Order, model.Predict(unseen(design)).Type)
}

func BenchmarkReview(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	long := func(lines []string) (posts []string) {
		for range bayes.Recent {
			posts = append(posts, strings.Join(chatPosts(random, 6, lines, 3), "\n"))
		}
		return posts
	}
	cards := long(clientLines)
	model := bayes.New(slices.Concat(labelled(bayes.LabelSpam, long(vendorLines)), labelled(bayes.LabelHam, long(clientLines))), cards)
	for b.Loop() {
		model.Review(cards)
	}
}
