package app

import (
	"strings"
	"time"

	"sluice/modules/leads/kanban"
)

// demoPost is a made-up post, and what the demo's user did with its card.
type demoPost struct {
	channel          kanban.Channel
	age              time.Duration
	text             string
	movedTo, comment string
}

const day = 24 * time.Hour

var (
	demoJobs      = kanban.Channel{Name: "IT-вакансии", Handle: "sluice_demo_jobs", Hue: "#0ea5e9"}
	demoFreelance = kanban.Channel{Name: "Фриланс и заказы", Handle: "sluice_demo_orders", Hue: "#f59e0b"}
	demoRemote    = kanban.Channel{Name: "Remote work", Handle: "sluice_demo_remote", Hue: "#8b5cf6"}
)

// demoReposted is posted three times: once as it is, once again, and once edited.
const demoReposted = `#вакансия #golang #удалёнка
Senior Go-разработчик в платёжный сервис
Компания: Пример Пэй
Формат: удалённо, полная занятость

Задачи:
— развивать ядро процессинга и сверку платежей с банками
— переводить обмен между сервисами на очереди
Требования:
— опыт коммерческой разработки на Go от четырёх лет
— уверенное знание PostgreSQL, транзакций и индексов
Будет плюсом: Kubernetes, опыт в финтехе
Условия: ДМС, техника, оплата конференций

Стек: Go, PostgreSQL, Kafka, Docker
Зарплата: 350 000 – 450 000 ₽ на руки
Контакты: @sluice_demo_hr, jobs@example.com`

// demoOffers become cards.
var demoOffers = []demoPost{
	{channel: demoJobs, age: 20 * time.Minute, text: demoReposted, comment: "Подходит по стеку. Спросить про дежурства."},
	{channel: demoJobs, age: 3 * time.Hour, text: `Вакансия: Python-разработчик (middle)
Компания: Пример Логистика
Задачи: расчёт маршрутов доставки, интеграции с перевозчиками.
Требования: Django или FastAPI от двух лет, SQL, Celery.
ЗП: от 220к
Резюме присылайте на hr@example.org`},
	{channel: demoRemote, age: 9 * time.Hour, text: `We are hiring a Senior Java Engineer
Company: Example Travel
Requirements: five years with Spring, experience of high-load booking systems.
Stack: Java, Spring, Kafka, AWS
Salary: €70,000–85,000 per year
Contact: talent@example.net`},
	{channel: demoJobs, age: 50 * time.Minute, text: `#вакансия
Frontend-разработчик
Формат: гибрид, Санкт-Петербург
Задачи: личный кабинет и библиотека компонентов.
Стек: Vue, TypeScript, Vite
Вилка: 200–260 тыс. руб.
Контакты: @sluice_demo_front`},
	{channel: demoFreelance, age: 7 * time.Hour, text: `Нужно сверстать лендинг на React по готовому макету
Шесть экранов, адаптив, форма заявки. Срок — десять дней.
Бюджет: 60 000 ₽ за проект
Писать: @sluice_demo_studio`},
	{channel: demoJobs, age: 5 * time.Hour, text: `Вакансия: продуктовый дизайнер
Компания: Пример Школа
Задачи: исследования, прототипы и интерфейсы мобильного приложения.
Требования: портфолио с продуктовыми кейсами, Figma.
Зарплата: до 240 000 ₽ gross
Контакты: design@example.com`},
	{channel: demoFreelance, age: day, text: `Ищу дизайнера: логотип и фирменный стиль для кофейни
Нужны три варианта знака, стаканы и вывеска.
Бюджет: до 500$
Связь: @sluice_demo_coffee`},
	{channel: demoFreelance, age: 5 * time.Minute, text: `Нужен Telegram-бот для записи клиентов в автосервис
Задача: выбор услуги и времени, напоминания, выгрузка записей в таблицу.
Стек: Python, PostgreSQL
Бюджет: 80–120к за проект
Контакты: @sluice_demo_auto`},
	{channel: demoRemote, age: 35 * time.Minute, text: `Hiring: DevOps Engineer, part-time
You will move our services to Kubernetes and set up monitoring.
Stack: Kubernetes, Terraform, Prometheus
Rate: $45–60/hour
Contact: infra@example.net`},
	{channel: demoJobs, age: 2 * time.Hour, text: `Вакансия: аналитик данных
Компания: Пример Маркет
Задачи: дашборды, A/B-тесты, разбор воронки заказов.
Требования: SQL, ClickHouse, статистика.
Зарплата: 180 000 ₽
Контакты: data@example.org`},
	{channel: demoFreelance, age: 4 * time.Hour, text: `Требуется доработать интернет-магазин на WordPress
Подключить оплату и ускорить загрузку каталога.
Оплата: 2500 ₽/час
Контакты: shop@example.com`},
	{channel: demoJobs, age: 11 * time.Hour, text: `Вакансия: QA-инженер по автоматизации
Требования: Playwright, тестирование API, настройка CI.
Условия: удалённо, гибкий график. Оплата по итогам собеседования.
Контакты: qa@example.org`},
	{channel: demoRemote, age: 2 * day, movedTo: kanban.Taken, comment: "Созвон в четверг, отправить оценку заранее.", text: `Need a contractor to speed up slow PostgreSQL reports
About twenty queries, and a review of our indexes.
Budget: 3000 USDT for the project
Contact: @sluice_demo_reports`},
	{channel: demoJobs, age: 9 * day, movedTo: kanban.Archive, text: `Вакансия: iOS-разработчик
Задачи: приложение для заказа такси, карты и оплата.
Стек: Swift, SwiftUI
Зарплата: 280 000–330 000 ₽
Контакты: mobile@example.com`},
	{channel: demoJobs, age: 3 * day, movedTo: kanban.Trash, text: `Вакансия: менеджер по продажам оборудования
Формат: офис, командировки по области.
Зарплата: 70 000 ₽ и процент
Контакты: sales@example.org`},
}

// demoRejects each meet a different stage.
var demoRejects = []demoPost{
	{channel: demoJobs, age: 40 * day, text: "Вакансия: системный администратор в офис. Зарплата 110 000 ₽, писать на admin@example.com"},
	{channel: demoFreelance, age: time.Hour, text: "Ещё актуально?"},
	{channel: demoFreelance, age: 2 * time.Hour, text: "Нужен сайт для стартапа, пока без оплаты, но с долей в будущем проекте."},
	{channel: demoFreelance, age: 6 * time.Hour, text: "Кто нарисует десять иллюстраций для блога за отзыв? Отличный кейс в портфолио."},
	{channel: demoJobs, age: 3 * time.Hour, text: "#резюме\nИщу работу тестировщиком. Мой опыт: два года в веб-проектах, Postman, SQL. Ожидания от 120 000 ₽."},
	{channel: demoRemote, age: 15 * time.Minute, text: demoReposted},
	{channel: demoFreelance, age: 10 * time.Minute, text: strings.Replace(demoReposted, "ДМС, техника", "ДМС, ноутбук", 1) + "\nСрочно!"},
	{channel: demoFreelance, age: 8 * time.Hour, text: "Пассивный доход каждый день без вложений! Лёгкий заработок с телефона, пиши плюс в личку"},
	{channel: demoFreelance, age: 9 * time.Hour, text: "Требуются наборщики текста на дому, берём всех желающих. Страховой взнос вернём с первой выплатой, ставь плюс"},
}

// demoSpam is what the demo's model has been taught to refuse.
var demoSpam = []string{
	"Требуются наборщики текста на дому! Страховой взнос вернём, ставь плюс",
	"Наборщики текста на дому, берём всех желающих. Взнос вернём с первой выплатой",
	"Требуются сборщики ручек на дому, берём всех. Страховой взнос вернём с первой выплатой",
	"Пассивный доход без вложений, всему научу. Пиши плюс в личку",
	"Лёгкий заработок с телефона каждый день, пиши в личку",
	"Набираю людей: пассивный доход каждый день, места ограничены, пиши плюс",
	"Заработок без вложений и без опыта! Выплаты каждый день, ставь плюс",
	"Хочешь лёгкий доход с телефона? Пиши плюс в личку, расскажу схему",
	"Сигналы по крипте: пассивный заработок без риска и без вложений",
}
