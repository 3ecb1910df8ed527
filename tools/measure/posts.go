package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	roles = strings.Split("Go-разработчик|Python-разработчик|Frontend-разработчик|Аналитик данных|Продуктовый дизайнер|Тестировщик|"+
		"DevOps-инженер|Менеджер проектов|Маркетолог|Копирайтер|Java-разработчик|Системный аналитик", "|")
	tools = strings.Fields("Go Python PostgreSQL Kafka Docker Kubernetes React TypeScript Figma Redis ClickHouse Django Vue Linux Java Spring")
	// commonWords are in most posts, as they are in real ones.
	commonWords = strings.Fields("и в с на по для опыт работы команда разработка проект задачи компании знание умение понимание продукта " +
		"возможность развитие процессов клиентов данных систем участие график оформление обучение результат сервисов решения")
	syllables = strings.Fields("ба ве ги до жу за ки ло му не по ра си ту фе ха це чи ша кор мен стр вал пит дол")
	endings   = strings.Fields("а ов ами ение ный ого ить ует ость ах")
)

// vocabulary is how many stems the rarer words are drawn from.
const vocabulary = 50_000

// stem returns the nth made-up stem.
func stem(n uint64) string {
	var word strings.Builder
	for n += uint64(len(syllables)); n > 0; n /= uint64(len(syllables)) {
		word.WriteString(syllables[n%uint64(len(syllables))])
	}
	return word.String() + "т"
}

// post returns the nth job post: about 1,200 characters, with words as unevenly
// spread as a language's. No two are alike, so each becomes a card, which is the dearest outcome.
func post(n int) string {
	random := rand.New(rand.NewPCG(1, uint64(n))) //nolint:gosec // the same posts on every run
	rare := rand.NewZipf(random, 1.1, 20, vocabulary)
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	word := func() string {
		if random.IntN(5) < 2 {
			return pick(commonWords)
		}
		return stem(rare.Uint64()) + pick(endings)
	}

	var text strings.Builder
	fmt.Fprintf(&text, "#вакансия #удаленка\n🔥 %s\nКомпания: %s\nФормат: удалённо, полная занятость\n", pick(roles), stem(rare.Uint64()))
	for _, section := range []string{"Задачи", "Требования", "Будет плюсом", "Условия"} {
		fmt.Fprintf(&text, "\n%s:\n", section)
		for range 2 + random.IntN(3) {
			text.WriteString("•")
			for range 6 + random.IntN(6) {
				text.WriteString(" " + word())
			}
			text.WriteString(";\n")
		}
	}
	pay := 80 + random.IntN(300)
	fmt.Fprintf(&text, "\nСтек: %s, %s, %s\nЗарплата: от %d 000 до %d 000 ₽\nКонтакты: @recruiter_%d", pick(tools), pick(tools), pick(tools), pay, pay+50, n)
	return text.String()
}
