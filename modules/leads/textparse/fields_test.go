package textparse_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/textparse"
)

func TestCompany(t *testing.T) {
	for text, want := range map[string]string{
		"Аналитик\nКомпания: ООО «Северный мост», логистика":                          "ООО «Северный мост»",
		"Аналитик\nКомпания: Альфа-банк":                                              "Альфа-банк",
		"Аналитик\nКомпания: IT-компания Digital Dock":                                "Digital Dock",
		"Аналитик\nКомпания: Клён Клён":                                               "Клён",
		"Аналитик\nКомпания: крупный банк":                                            "",
		"Аналитик\nКомпания: NDA":                                                     "",
		"Редактор в сеть клиник «Белая ива»":                                          "Белая ива",
		"Редактор\nв чайка — сервис доставки":                                         "чайка",
		"Редактор в Москве, работа в Figma":                                           "",
		"Дизайнер в Telegram-канал":                                                   "",
		"Студия из Твери «Ива» ищет аниматора":                                        "Ива",
		"В Mostly Labs нужен тестировщик":                                             "Mostly Labs",
		"Привет! Мы — Pump Works, ищем инженера":                                      "Pump Works",
		"Go-разработчик\n\nПарус\nделаем софт для портов":                             "Парус",
		"ТАРГЕТОЛОГ | Ranok Media\nШукаємо у команду":                                 "Ranok Media",
		"Data Engineer at Pump & Valve (remote)":                                      "Pump & Valve",
		"Acme Robotics (YC W21) | Engineer | Berlin":                                  "Acme Robotics",
		"Acme: Staff Writer\n\nHeadquarters: Oslo":                                    "Acme",
		"Electrician at 3x Power Group\nWe fix wires":                                 "3x Power Group",
		"QA at Made of Stone Games":                                                   "Made of Stone Games",
		"«Клён» ищет аналитика в «Личный кабинет»":                                    "Клён",
		"Аналитик\nТ-Порт — сервис для моряков и Речного Флота, ищет аналитика":       "Т-Порт",
		"Acme: Writer\n\nHeadquarters: Oslo\nEqual Opportunity Employer: We hire all": "Acme",
		"Tidewater is hiring a designer":                                              "Tidewater",
		"Hiring a Python Developer in London":                                         "",
		"Привлекли 12$ млн. Ищем QA, 3000$":                                           "",
		"Выручка 12$ млн. Ищем QA":                                                    "",
		"Raised $12M. Hiring a QA engineer":                                           "",
		"Расширяемся, ищем QA":                                                        "",
		"#вакансия Растём, ищем QA":                                                   "",
		"Расширяемся\nQA-инженер":                                                     "",
		"Запустились. Ищем QA":                                                        "",
		"Выросли — теперь нам нужен ещё один тестировщик":                             "",
		"Запускаем Клён — ищем тестировщика в команду":                                "",
		"Зростаємо — шукаємо тестувальника в команду":                                 "",
		"Привлекли 12$ млн. Ищем QA в Клён":                                           "Клён",
		"Поехали ищет аналитика":                                                      "Поехали",
		"Повар\nХинкали — сеть ресторанов в Твери":                                    "Хинкали",
		"Аналитик\nКомпания: Летаем":                                                  "Летаем",
		"Аналитик\nТандем":                                                            "Тандем",
		"Нужен логотип. Срочно ищем дизайнера":                                        "",
	} {
		assert.Equal(t, want, parse(text).Company, text)
	}
}

func TestLocation(t *testing.T) {
	for text, want := range map[string]string{
		"Аналитик\nГород: Урюпинск":                             "Урюпинск",
		"Аналитик\nЛокация: удалённо":                           "",
		"Аналитик\nЛокация: удалённо или офис в Казани":         "Казани",
		"Аналитик\nОфис (Москва, Санкт-Петербург)":              "Москва, Санкт-Петербург",
		"Ищем повара, работа в г. Кинешма":                      "Кинешма",
		"Аналитик\nУсловия:\n— оформление по ТК РФ":             "",
		"Аналитик\nО компании: лидер доставки в России и Китае": "",
		"Acme | Engineer | Provo, UT | Onsite":                  "Provo, UT",
		"Designer\nYou must be based in Germany or Poland.":     "Germany or Poland",
		"Write to us about the designer role":                   "",
		"Менеджер\nРегіон: Київ, гібрид":                        "Київ",
		"QA Engineer\nUkraine (Kyiv, Lviv), 3 years":            "Ukraine (Kyiv, Lviv)",
	} {
		assert.Equal(t, want, parse(text).Location, text)
	}
}

func TestWorkFormat(t *testing.T) {
	for text, want := range map[string]string{
		"Формат: офис, гибрид или удалёнка":                       textparse.Remote,
		"Аналитик\n#удаленка":                                     textparse.Remote,
		"Менеджер, працюємо віддалено":                            textparse.Remote,
		"Engineer, work from anywhere":                            textparse.Remote,
		"Формат: офис/гибрид":                                     textparse.Hybrid,
		"Аналитик. Три дня в офисе, два дня удалённо":             textparse.Hybrid,
		"Engineer. We meet in the office 3 days a week":           textparse.Hybrid,
		"Аналитик. Удалённую работу не рассматриваем":             textparse.Office,
		"Engineer, on-site in Oslo, no remote":                    textparse.Office,
		"Аналитик\nУсловия:\n— светлый офис у метро":              textparse.Office,
		"Офис-менеджер со знанием MS Office":                      "",
		"Админ\nЗадачи: настройка удалённых серверов":             "",
		"Engineer for remote sensing and hybrid cloud":            "",
		"Нужен логотип\n\nВакансии на удаленке: @other_jobs_here": "",
	} {
		assert.Equal(t, want, parse(text).WorkFormat, text)
	}
}

func TestApplyURL(t *testing.T) {
	for text, want := range map[string]string{
		"Редактор\nАнкета: teletype.in/@most/editor":                                  "https://teletype.in/@most/editor",
		"Редактор\nОткликаться на Most.ru":                                            "https://most.ru",
		"Редактор\nО нас: https://most.ru\n[Откликнуться](https://forms.gle/a1)":      "https://forms.gle/a1",
		"Editor\nRead our blog https://most.io/blog/1 and apply at most.ca/careers/4": "https://most.ca/careers/4",
		"[Редактор](https://t.me/most_jobs/15)":                                       "https://t.me/most_jobs/15",
		"Редактор\nОтклик через бота https://t.me/most_hr_bot":                        "https://t.me/most_hr_bot",
		"Редактор\nПишите https://t.me/most_hr":                                       "",
		"Нужен сайт, пример: https://other.ru/shop, пишите @anna_hr":                  "",
		"Редактор в Most.ru, знание ASP.NET":                                          "",
		"Редактор\n[Откликнуться](javascript:alert.call/1)":                           "",
		"Редактор\n\nБольше вакансий: https://jobs.example.com/all":                   "",
	} {
		assert.Equal(t, want, parse(text).ApplyURL, text)
	}
}

func TestWhatAnOrderIsAboutIsNotWhereToApply(t *testing.T) {
	const order = "Нужно сделать вёрстку каталога\nБюджет 8000 р за проект\n\n"
	for _, text := range []string{
		"Booking page\n\nI need a page like this - https://salon.example.com/online-form-2/ with my own colours",
		"Build a checkout\n\nI need one for my shop, fixed price.\n\nExamples:\n\nhttps://one.example.com/\nhttps://two.example.com/cart",
		"Fix my chat\n\nIt stopped working last week\n\nright now I have https://pets.example.com/live.php?room=1",
		"Add two connectors\n\nI need them for an open source bot (https://github.com/most/bot) by Friday",
		"Need a small app\n\nPlease follow this manual.\nhttps://agency.example.gov/files/guide",
		order + "Хочу по типу https://lavka.example.ru/catalog/forms",
		order + "Референсы:\nhttps://a.example.ru/shop\nhttps://b.example.ru/shop",
		order + "Ссылка на макет:\nhttps://u.to/aBc",
		order + "Всё лежит по ссылке https://www.figma.com/design/Ab12345/shop",
		"Доработать наш магазин https://lavka.example.ru/catalog",
	} {
		assert.Empty(t, parse(text).ApplyURL, text)
	}
	for text, want := range map[string]string{
		order + "Пример: https://a.example.ru/shop\nОтклик на сайте https://board.example.ru/go": "https://board.example.ru/go",
		order + "Пришлите примеры работ: https://forms.gle/a1":                                   "https://forms.gle/a1",
		order + "Есть макет, всё описано в ТЗ: https://docs.google.com/document/d/a1":            "https://docs.google.com/document/d/a1",
		order + "Ссылка: https://board.example.ru/go":                                            "https://board.example.ru/go",
		order + "https://board.example.ru/go":                                                    "https://board.example.ru/go",
		"Нужен лендинг https://board.example.ru/t1234567":                                        "https://board.example.ru/t1234567",
	} {
		assert.Equal(t, want, parse(text).ApplyURL, text)
	}
}

func TestTheAuthorIsTheContactOfLastResort(t *testing.T) {
	for _, c := range []struct{ text, author, want string }{
		{"Нужен логотип, пишите в лс", "@anna_k", "@anna_k"},
		{"Нужен логотип, пишите в лс", "anna@example.com", "anna@example.com"},
		{"Нужен логотип, бриф: https://most.ru/brief", "@anna_k", "@anna_k https://most.ru/brief"},
		{"Нужен логотип, пишите @oleg_hr", "@anna_k", "@oleg_hr"},
		{"Нужен логотип", "Anna", ""},
		{"Нужен логотип", "Анна К.", ""},
		{"Нужен логотип", "@poster_bot", ""},
		{"Нужен логотип", "@own_channel", ""},
	} {
		var got []string
		for _, contact := range textparse.Parse(c.text, textparse.Options{Author: c.author, ChannelHandle: "own_channel"}).Contacts {
			got = append(got, contact.Value)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), c)
	}
}

func TestSymbols(t *testing.T) {
	for text, want := range map[string]string{"C# за 100$": "#$", "С++, 100 €": "+€", "#go +7 999, опыт 3+": "", "₽ и ещё ₽": "₽", "abc# music+": ""} {
		assert.Equal(t, want, textparse.Symbols(text), text)
	}
}
