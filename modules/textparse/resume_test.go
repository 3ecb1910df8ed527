package textparse_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/textparse"
)

func TestResumes(t *testing.T) {
	for text, want := range map[string]string{
		"#резюме #go\nПять лет пишу сервисы":                      "#резюме",
		"Junior QA. Закончила курсы, ищу первую удалённую работу": "ищу работу",
		"Backend engineer, currently looking for my next role":    "looking for role",
		"Я верстальщик с опытом 4 года, ищу команду":              "ищу команду",
		"Нахожусь в поиске новых проектов. Монтажёр":              "в поиске проектов",
		"#резюме Аналитик. Обязанности: сбор требований. Условия: удалёнка. Ищу компанию, где требуется порядок": "#резюме",
		"#cv #devops Пять лет в эксплуатации":                         "#cv",
		"Резюме: аналитик данных, опыт 4 года":                        "резюме",
		"Резюме Python-разработчика. Стек: Django":                    "резюме",
		"Всем привет! Ищу работу Go-разработчиком, пишите @ivan_go":   "ищу работу",
		"Я дизайнер, сейчас В ПОИСКЕ РАБОТЫ":                          "в поиске работы",
		"Тестировщик, 3 года. Моё резюме по ссылке":                   "резюме",
		"#резюме #вакансия\nИщу работу тестировщиком":                 "#резюме",
		"#помогу с настройкой рекламы, нужен только доступ":           "#помогу",
		"Senior iOS engineer, open to work. If you are hiring, DM me": "open to work",
		"Frontend, 6 лет\nОбо мне: люблю React\nОжидания по ЗП: 300к": "обо мне",
	} {
		marker, found := textparse.FindResume(text, defaults())
		assert.True(t, found, text)
		assert.Equal(t, want, marker, text)
	}
}

func TestOffersAreNotResumes(t *testing.T) {
	for _, text := range []string{
		"Нужен бухгалтер, присылайте резюме на почту",
		"Go-разработчик в банк\nРезюме: @anna_hr",
		"Go-разработчик в банк\nРезюме присылайте в личку",
		"Аналитик\nРезюме и вопросы сюда",
		"Дизайнер в студию\nCV: hr@example.com",
		"Нужен редактор: составить резюме для кандидатов",
		"Если ты в поиске работы, приходи к нам курьером",
		"Оператор чата. Напишите «ищу работу» в личку",
		"Менеджер. Укажите зарплатные ожидания в отклике",
		"Обо мне: веду блог о еде. Ищу монтажёра для рилс",
		"#вакансия #резюме #работа\nТребуется водитель",
		"#работа #резюме\nЮрист\nОбязанности: договоры\nУсловия: офис",
		"#ищу таргетолога на проект",
		"Ищу работника на склад",
		"Ищу дизайнера. Обо мне: я эксперт по питанию, мой опыт 10 лет. Мои услуги: консультации",
		"В поиске работы мечты? Приходи к нам менеджером по продажам, оклад 80к",
		"Looking for a job? We need a React developer",
		"Привет! Я Аня, продюсер. Имею опыт запусков на 10 млн. В команду нужен техспец",
		"Нужно оформить моё резюме в Figma, бюджет 2000",
		"Перевести моё CV на немецкий. Оплата 1500 ₽",
		"CV-инженер в стартап, детекция объектов",
		"#cv #ml #python Senior Computer Vision Engineer. Зарплата от 400к. Писать @hr_anna",
		"Менеджер по продажам. В отклике: желаемая зарплата и город",
		"Backend developer. Expected salary: $4000-5000. Remote, B2B",
		"Нужен логотип. Рассмотрю предложения с ценой и сроками",
		"Ремонт сайта на Битрикс. По цене открыт к предложениям",
		"#ищу #помогу Требуется ассистент",
		"Frontend в банк. Мой стек на проекте: React. Ищу коллегу в команду",
		"Computer vision engineer\nCV models, PyTorch. We offer relocation",
		"QA engineer. Send your resume and salary expectations",
		"Повар в кафе\n\nОставить своё резюме в базе талантов",
	} {
		marker, found := textparse.FindResume(text, defaults())
		assert.False(t, found, "%s: %s", text, marker)
	}
}

func TestResumeMarkersAreTheUsers(t *testing.T) {
	o := textparse.Options{ResumeMarkers: []string{"Свободен для"}}
	marker, found := textparse.FindResume("#вакансия Ищем. Мы предлагаем. свободен  для задач", o)
	assert.True(t, found)
	assert.Equal(t, "Свободен для", marker)
	_, found = textparse.FindResume("#резюме Ищу работу", o)
	assert.False(t, found)
}
