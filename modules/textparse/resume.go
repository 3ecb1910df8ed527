package textparse

import "slices"

const (
	strongResumeMarkers = `#резюме|#cv|#resume|#ищуработу|#ищу_работу|#opentowork|#помогу|резюме|cv|resume|ищу работу|ищу подработку|ищу удаленную работу|ищу дополнительную работу|ищу новую работу
		ищу вакансию|ищу стажировку|ищу позицию|ищу проекты|ищу заказы|ищу новые проекты|в поиске работы|в поисках работы|в поиске новой работы|в активном поиске работы|рассматриваю предложения
		рассматриваю вакансии|рассмотрю предложения|открыт к предложениям|открыта к предложениям|открыт для предложений|открыта для предложений|предлагаю услуги|предлагаю свои услуги
		желаемая должность|желаемая зарплата|open to work|looking for a job|looking for work|looking for a new job|looking for new opportunities|looking for a new role|available for hire|hire me`

	// A client who writes in the first person uses these too.
	weakResumeMarkers = `обо мне|мой стек|мой опыт|мои навыки|мое портфолио|мои работы|мои услуги|имею опыт|ожидания по зарплате|ожидания по зп|зарплатные ожидания|пожелания по зарплате|готов к переезду
		готова к переезду|возьму на ведение|about me|my skills|my portfolio|my experience|salary expectations|expected salary`
)

// DefaultResumeMarkers returns the phrases that mark a résumé until the user changes them.
func DefaultResumeMarkers() []string { return splitList(strongResumeMarkers + "|" + weakResumeMarkers) }

var strongResume, weakResume = splitList(strongResumeMarkers), splitList(weakResumeMarkers)

var (
	resumeNouns = newWordList(`резюме|cv|resume`)
	ownResume   = newWordList(`мое|моего|моем|моим|my|прикрепляю|прилагаю|новое резюме`)
	// toTheReader makes a marker part of an offer: «если ты в поиске работы», «укажите зарплатные ожидания».
	toTheReader = newWordList(`если|кто|тех|тем|ты|вы|ваш*|тво*|укаж*|указ*|напиш*|пиши*|присыл*|пришли*|отправ*|высыл*|расскаж*|прилож*|прикрепи*|жду|ждем|пометк*|не|if|who|you|your|send|include|share|not`)
	// aboutSending follows «резюме» when it is the reader's.
	aboutSending = newWordList(`присыл*|пришл*|отправ*|высыл*|направ*|скид*|кида*|слать|пиши*|писать|жду|ждем|сюда|на почту|на адрес|в лс|в личку|в тг|в телеграм*|и|с|можно|принима*|обязательно|не|кандидат*|to|and|with|required|@*|` + string(linkMark))

	offerSigns = newLexicon(map[string]string{
		"tag":    `#вакансия|#vacancy|#hiring|вакансия:|открыта вакансия`,
		"seek":   `ищем|требуется|требуются|разыскива*|приглашаем|нам нужен|нам нужна|we are looking for|we're looking for|we’re looking for|we are hiring|we're hiring|is hiring|is looking for`,
		"offer":  `мы предлагаем|предлагаем|we offer`,
		"answer": `присылайте|отправляйте|высылайте|откликнуться|откликайтесь|для отклика|send your|to apply`,
	})
	seekingOne = newWordList(`ищу|нужен|нужна|нужны|в поиске|в поисках|looking for|need`)
	ownPlace   = newWordList(`работ*|подработк*|ваканси*|позици*|должност*|мест*|стажировк*|проект|проекты|заказы|клиент*|качестве|job|work|role|position|opportunit*|as`)
)

// FindResume returns the marker that shows text to be a résumé and not an offer.
// The default markers are weighed against the signs of an offer; one that the user added always decides.
func FindResume(text string, o Options) (marker string, found bool) {
	const weak, strong, decisive = 1, 3, 100
	if len(o.ResumeMarkers) == 0 {
		return "", false
	}
	d := newDocument(text)
	total, best := 0, 0
	counted := map[int]bool{} // «#резюме» and «резюме» end in the same place, and count once
	for _, candidate := range o.ResumeMarkers {
		for start, end := range d.index().find(candidate) {
			weight := decisive
			if slices.Contains(weakResume, candidate) {
				weight = weak
			} else if slices.Contains(strongResume, candidate) {
				weight = strong
			}
			if counted[end] || weight != decisive && isLetter(d.fold.at(end)) || !d.speaksOfAuthor(start, end) {
				continue
			}
			if total += weight; weight > best {
				marker, best = candidate, weight
			}
			counted[end] = true
			break
		}
	}
	if total == 0 || total <= d.offerWeight() {
		return "", false
	}
	return marker, true
}

func (d *document) speaksOfAuthor(start, end int) bool {
	const reach, top = 50, 120
	s := d.segmentAt(start)
	from := max(s.start, start-reach)
	if s.section == sectionFooter {
		return false
	}
	if !resumeNouns.has(d.fold, start) || d.fold.at(start-1) == '#' {
		tag := d.fold[start] == '#' || d.fold.at(start-1) == '#'
		return !toTheReader.within(d.fold, from, start) || tag && !callsToAction.within(d.fold, from, start)
	}
	if ownResume.within(d.fold, max(from, start-reach/2), start) {
		return true
	}
	// Otherwise only a heading counts: «Резюме: аналитик».
	const roleReach = 25
	heading := !isLetter(d.fold.at(d.fold.skipSpace(end))) || roles.within(d.fold, end, end+roleReach) && isCyrillic(d.fold[start]) || start == 0 && isCyrillic(d.fold[0])
	return heading && start < top && start == s.start && !aboutSending.has(d.fold, d.fold.skip(end, oneOf(" :—–-"))) &&
		!slices.Contains(d.fold[end:max(end, min(s.end, end+reach/2))], '@') && !seekingOne.within(d.fold, 0, start)
}

// offerWeight gives two points for each kind of sign that the post offers work.
func (d *document) offerWeight() int {
	const reach = 30
	kinds := map[string]bool{}
	for _, s := range d.segments {
		switch {
		case s.section == sectionFooter:
			continue
		case s.labelled() && (s.section == sectionPlus || s.section == sectionConditions || s.section == sectionAbout):
			kinds["conditions"] = true
		case s.labelled() && (s.section == sectionRequirements || s.section == sectionTask) && bareLabels.has(d.fold, s.start):
			kinds["duties"] = true
		}
		for i := s.start; i < s.end; i++ {
			if d.fold[i] == ' ' || !d.fold.startsWord(i) {
				continue
			}
			if kind, end := offerSigns.match(d.fold, i); end > 0 {
				kinds[kind] = true
			}
			if _, end := seekingOne.match(d.fold, i); end > 0 {
				role := roles.index(d.fold, end, min(s.end, end+reach))
				if role >= 0 && !ownPlace.within(d.fold, end, role+reach/2) && !toTheReader.within(d.fold, max(s.start, i-reach), i) {
					kinds["seek"] = true
				}
			}
		}
	}
	return 2 * len(kinds)
}
