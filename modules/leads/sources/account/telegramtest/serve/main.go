// Serve runs telegramtest for the browser tests. It prints the settings that lead
// Sluice to it, as JSON, and serves until its input ends. Its argument is a scratch folder.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"

	"sluice/modules/leads/sources/account/telegramtest"
)

func main() {
	server, err := telegramtest.Start(context.Background(), os.Args[1])
	if err == nil {
		err = server.SetPassword("the two-step password")
	}
	if err != nil {
		log.Fatal(err)
	}
	server.ScanByItself()
	origin := server.Add(telegramtest.Chat{Title: "Go Jobs", Handle: "go_jobs", Archived: true})
	club := server.Add(telegramtest.Chat{Title: "Closed club", Kind: telegramtest.Supergroup})
	forum := server.Add(telegramtest.Chat{Title: "Studio forum", Kind: telegramtest.Supergroup, Topics: []string{"General", "Orders"}})
	server.Add(telegramtest.Chat{Title: "Mum", Kind: telegramtest.Person})
	server.AddFolder("Work", false, club, forum)
	club.Post(telegramtest.Message{Text: "Вакансия: Rust-разработчик в команду платежей, от 300 000 ₽. Пишите @pay_lead", ForwardedFrom: origin})
	forum.Post(telegramtest.Message{Text: "Нужно нарисовать логотип для пекарни, бюджет 15 000 ₽. Пишите @bakery_owner", Topic: 2})

	if err := json.NewEncoder(os.Stdout).Encode(server.Settings); err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}
