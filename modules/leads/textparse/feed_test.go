package textparse_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/textparse"
)

func TestTitlesCompaniesAndPlacesOfBoardPosts(t *testing.T) {
	for text, want := range map[string][3]string{
		"[Hiring] [Remote] Bookkeeper\n\nHey all, we are Tin Lantern, a small publisher.":                 {"Bookkeeper", "Tin Lantern", ""},
		"Data Analyst\n\nOakfield Tools, Inc., based in Fairview, Ohio is looking for an analyst.":        {"Data Analyst", "Oakfield Tools", "Fairview, Ohio"},
		"Subject: Algebra\nLocation: 12 pine road, 40512\nRate: $30/hr, and $5/hr for each further pupil": {"Subject: Algebra", "", "12 pine road, 40512"},
		"Promoter wanted\n🗓 TODAY\n📍 Harbour Mall\n💰 $14/h":                                               {"Promoter wanted", "", "Harbour Mall"},
		"Chemistry tutors needed (part time)\n\nCompany Description\nwe match tutors with pupils":         {"Chemistry tutors needed (part time)", "", ""},
		"ShopLift / Доработка каталога\nБюджет 20 000 ₽":                                                  {"ShopLift / Доработка каталога", "ShopLift", ""},
		"Открыта позиция в ритейле:\nGolang Senior (gRPC)":                                                {"Открыта позиция в ритейле", "", ""},
		"Редактор\n📍 Пишем про еду\n📍 Платим вовремя":                                                     {"Редактор", "", ""},
	} {
		post := textparse.Parse(text, defaults())
		assert.Equal(t, want, [3]string{post.Title, post.Company, post.Location}, text)
	}
	assert.Empty(t, textparse.Parse("Hiring interns. Apply if you have a B.Tech degree", defaults()).ApplyURL)
}

func TestPayOfBoardPosts(t *testing.T) {
	for text, want := range map[string]textparse.Budget{
		"Sales assistant, $1, 300-$2, 400":                         {From: new(1300.0), To: new(2400.0), Currency: "USD"},
		"Need a Flutter freelancer, upto 60k pm inr":               {To: new(60_000.0), Currency: "INR", Period: "month"},
		"Packer\n$12 per hour / Night allowance: $9 per day":       {From: new(12.0), To: new(12.0), Currency: "USD", Period: "hour"},
		"Kiln | CAD Engineer | Remote | $90K-$120K":                {From: new(90_000.0), To: new(120_000.0), Currency: "USD"},
		"Editor for $50, 100% remote":                              {From: new(50.0), To: new(50.0), Currency: "USD"},
		"Нужен на проект:\nJava Senior — до 3100\nПишите @zapros1": {To: new(3100.0), Currency: "RUB"},
	} {
		if got := textparse.Parse(text, defaults()).Budget; assert.NotNil(t, got, text) {
			got.Phrase = ""
			assert.Equal(t, want, *got, text)
		}
	}
}

func TestListsOfBoardPosts(t *testing.T) {
	for text, count := range map[string]int{
		"Hi! We are looking for:\n- Senior Vue Developer (EU)\n- Middle Data Analyst\nDM @kate_buys":                                             2,
		"Event crew\n\nRoles available\n1) Ushers\n💰$12/hr\n\n2) Drivers and packers\n💰$14/hr\n\n3) Stage managers\n💰$16/hr\n\nWrite @kate_buys": 3,
		"Открытые вакансии в команде Клён:\n• Тестировщик - https://klen.ru/j/1\n• Дизайнер - https://klen.ru/j/2":                               2,
		"We need:\n- Java developers\n- Manual testers\n- Product designers\nDM @kate_buys":                                                      3,
		"Fresh list (1) Kiln – Support Engineer | Austin (2) Oakfield – Designer | Remote (3) Tarn – Analyst | Berlin":                           3,
		"Backend Engineer\nWhat we are looking for:\n- Senior developer with Go\n- Team leader by nature\nDM @kate_buys":                         1,
	} {
		assert.Len(t, textparse.Read(text).Offers(), count, text)
	}
}
