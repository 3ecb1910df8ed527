package fit

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"sluice/modules/leads/textparse"
)

const stemLength = 6

// words yields the runs of letters and digits that begin with a letter, and «1С». The signs of «C#» and «C++» stay.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		apart := func(r rune) bool { return !isLetter(r) && (r < '0' || r > '9') && !isSign(r) }
		for word := range strings.FieldsFuncSeq(text, apart) {
			word = strings.TrimLeftFunc(word, isSign)
			if bare := strings.TrimRightFunc(word, isSign); len(bare) < len(word) && !isTool(word) {
				word = bare
			}
			first, _ := utf8.DecodeRuneInString(word)
			if (isLetter(first) || isTool(word)) && !yield(word) {
				return
			}
		}
	}
}

// isLetter spares Russian a search of Unicode's tables.
func isLetter(r rune) bool { return 'А' <= r && r <= 'я' || unicode.IsLetter(r) }

func isSign(r rune) bool { return r == '#' || r == '+' }

func isEnding(r rune) bool {
	switch r {
	case 'а', 'е', 'и', 'о', 'у', 'ы', 'э', 'ю', 'я', 'й', 'ь':
		return true
	}
	return false
}

// isTool does not take the preposition «с» for the language C.
func isTool(name string) bool {
	return !strings.EqualFold(strings.Trim(name, " ./"), "с") && textparse.IsTool(name)
}

var endings = strings.Fields(`ами ями ого его ому ему ыми ими ов ев ам ям ах ях ом ем ых их ым им ing s`)

// stem is rough: it only has to be the same for most forms of a word.
func stem(word string) string {
	word = textparse.Fold(word)
	for _, ending := range endings {
		if rest, found := strings.CutSuffix(word, ending); found && utf8.RuneCountInString(rest) >= 3 {
			word = rest
			break
		}
	}
	if rest := strings.TrimRightFunc(word, isEnding); utf8.RuneCountInString(rest) >= 3 {
		word = rest
	}
	return textparse.Cut(word, stemLength)
}

// topicStem is one for the words of a topic in both languages, and empty for a word that says nothing of the work.
func topicStem(word string) string {
	root := stem(word)
	if topic, known := topics[root]; known {
		return topic
	}
	if utf8.RuneCountInString(root) < 3 || commonWords[root] {
		return ""
	}
	return root
}

// anyDeveloper is in so many titles that it tells little.
var anyDeveloper = termOf(0, topicStem("developer"))

// topics maps stems to the first of their line.
var topics = func() map[string]string {
	all := map[string]string{}
	for line := range strings.Lines(`developer engineer programmer dev разработчик программист инженер розробник
		backend бэкенд бекенд бэкэнд бэк back
		frontend фронтенд фронтэнд фронт front
		fullstack фулстек фуллстек фулстак
		mobile мобильный
		design дизайн дизайнер
		ux ui интерфейс
		logo логотип лого
		brand branding бренд брендинг айдентика
		illustrator иллюстратор иллюстрация
		animation animator motion анимация аниматор моушн
		video видео видеомонтаж монтаж монтажер
		analyst analytics аналитик анализ
		data данные
		qa tester testing тестировщик тестирование тестер
		devops девопс sre
		sysadmin сисадмин
		security безопасность
		ml машинное
		ai ии llm нейросеть
		architect архитектор
		product продакт продукт
		manager менеджер менеджмент
		marketing маркетинг маркетолог
		smm смм
		seo сео
		targeting таргет таргетолог
		sales продажи
		support поддержка саппорт
		copywriter writer копирайтер
		editor редактор
		translator переводчик перевод
		recruiter hr рекрутер эйчар
		accountant бухгалтер
		lawyer legal юрист
		game gamedev игра игровой геймдев
		bot бот ботов
		site website сайт
		landing лендинг
		web веб
		microservices микросервисы
		fintech финтех
		bank банк банковский
		crypto крипта крипто криптовалюта blockchain блокчейн web3
		gambling igaming casino betting гемблинг гэмблинг казино беттинг букмекер
		startup стартап`) {
		group := strings.Fields(line)
		for _, word := range group {
			all[stem(word)] = stem(group[0])
		}
	}
	return all
}()

var commonWords = func() map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(`
		для или как что это при без под над про его она они наш ваш мой свой все весь так также тоже уже еще где кто чем если чтобы который быть будет есть
		был нас вас нам вам мне меня себя более менее очень можно нужен нужно нужны надо хочу ищу ищем ищет ищут искать требуется требования только между через после
		вакансия вакансии заказ резюме работа работать рабочий опыт опытом год года лет месяц день час время компания команда проект проекта задача задачи задаче
		знание умение умею понимание навык владение уверенное хорошее отличное большой новый высокий основной разные другие любой каждый один несколько
		плюс плюсом условия обязанности формат зарплата оплата бюджет руб рублей тыс контакты писать пишу пишите делать делаю сделать занимаюсь интересно
		предлагать предлагаем рассматриваю готов возможность создание участие использование уровень специалист сотрудник кандидат позиция стек занятость полная график
		удаленно удаленка удаленная офис гибрид стажер джун джуниор мидл миддл сеньор синьор старший младший ведущий лид тимлид
		the and for with from that this are was you your our their have has will can not but who what all any more than into about such other also well
		want need looking seeking hiring join job work worked role position vacancy team company project task experience year month hour time
		knowledge skill ability understanding strong good great new plus requirements responsibilities required preferred interested using use
		build make help based including salary budget contact specialist candidate stack level full part end
		remote hybrid office onsite intern junior middle senior lead`) {
		all[stem(word)] = true
	}
	return all
}()
