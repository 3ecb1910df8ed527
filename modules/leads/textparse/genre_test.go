package textparse_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/textparse"
)

// None of these posts is among the model's examples, nor has a sign that decides by itself.
func TestWordingShowsWhatNoListedWordDoes(t *testing.T) {
	for text, kind := range map[string]textparse.Kind{
		"Kotlin engineer\n\nI am a mobile engineer with six years of experience. I have built and shipped apps for banks, and I am comfortable with Compose.": textparse.Vendor,
		"Hi colleagues!\nTwo of our great devs are free:\n- Elixir, Senior, 44$\n- Swift, Middle+, 31$\nWrite me @max_sells":                                  textparse.Vendor,
		"(For Hire) Remote support, $12/hr. Full time or part time, apply your own schedule":                                                                  textparse.Vendor,
		"Why startups cut their costs too late":                                                   textparse.News,
		"Да у нас так же было, только хуже, и ничего":                                             textparse.Chat,
		"My manager keeps moving the deadline and I have no idea what I should do about it. Help": textparse.Chat,
	} {
		post := textparse.Read(text)
		found, refused := post.FindNonOffer()
		assert.True(t, refused, text)
		assert.Equal(t, kind, found.Kind, text)
		assert.NotEmpty(t, found.Evidence, text)
		assert.Len(t, post.Offers(), 1, text)
	}
}

func TestWordingKeepsAnOrderThatHasAnAdvertsWords(t *testing.T) {
	for _, text := range []string{
		"Интернет-магазин семян\n\nКаталог, корзина, доставка, скидки, регистрация покупателей. Дизайн должен быть простым. Укажите стоимость и сроки.",
		"Не работает выгрузка\n\nПосле обновления перестала открываться форма, вчера всё зависало. Почему, не знаю. Доступы дам, жду предложений по цене.",
		"Устал от скучных задач? Приходи к нам!\n\nИщем инженера в команду рекомендаций. А чтобы следить за нами, подписывайтесь на канал: там делимся исследованиями.",
		"Бот для напоминаний - 2500UAH\n\nНу, вроде ничего сложного, но я вообще не понимаю, как это делается. Спасибо.",
		"Admin Assistant\nSalary: $2600 a month\nJob description: our firm is looking for new job starters to file documents",
		"https://jobs.example.com/17",
		"Wir suchen ab sofort eine Fachkraft für unsere Buchhaltung in Teilzeit",
	} {
		found, refused := textparse.Read(text).FindNonOffer()
		assert.False(t, refused, "%s: %v", text, found)
		_, isResume := textparse.FindResume(text, defaults())
		assert.False(t, isResume, text)
	}
}

func TestWordingTellsAOneOffTaskFromAJob(t *testing.T) {
	for text, isVacancy := range map[string]bool{
		"[Hiring] Someone to fix the sound of one short video\n\nI recorded it on my phone. Should be quick, tell me your price.": false,
		"Web developer needed\n\nI want a simple site for my bakery, five pages. Please send a quote.":                            false,
		"[Hiring] Support Specialist\n\nJoin our growing team. Remote, 40 hours a week, paid time off.":                           true,
	} {
		assert.Equal(t, isVacancy, textparse.IsVacancy(text, defaults()), text)
	}
}

func TestSellingOdds(t *testing.T) {
	assert.Positive(t, textparse.Read("Наши ребята готовы подключиться к вашему проекту: Java Senior, ставка 2600").SellingOdds())
	assert.LessOrEqual(t, textparse.Read("Запрос от заказчика: Java Senior, ставка 2600, ждём кандидатов").SellingOdds(), 0.0)
}
