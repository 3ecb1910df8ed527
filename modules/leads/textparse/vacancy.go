package textparse

import "slices"

const (
	strongHireMarkers = `вакансия|вакансию|вакансии|в штат|штатн|оклад|зарплат|заработная плата|зп|з/п|полная занятость|полный день|полный рабочий день|фултайм|фуллтайм|фул тайм|фулл тайм
		трудоустройств|тк рф|по тк|испытательн|дмс|5/2|2/2|оплачиваемый отпуск|на постоянную|на постоянной|на постоянку|постоянная работа|релокац|доход от|совокупный доход|стажировк
		вакансія|повна зайнятість|заробітна плата|oylik|maosh|vacancy|full-time|full time|fulltime|salary|job description|permanent`

	// Orders use these words too, so they yield to a sign of a one-off job.
	weakHireMarkers = `в команду|в компанию|вилка|на руки|обязанности|условия работы|мы предлагаем|график|занятость|гибрид|удаленная работа|карьерн|парт-тайм|грейд|в месяц|/мес|ежемесячно|доход|зараб
		компания:|требования|что делать|опыт от|офис|part-time|hiring|we offer|responsibilities|remote work|relocation|benefits|position|per month|per year|junior|middle|senior|team lead|тимлид
		присылайте резюме|отправляйте резюме|ваше резюме|резюме на|резюме в|your resume|your cv|в год|о компании|о нас|about us|years of experience|коммерческой разработки|engineer|manager|head of
		руководитель|директор по|старший|младший|стажер|менеджер по|инженер|долгосрочн|в агентство|ассистент|на удаленку|сотрудника|long-term|onsite|у команду|вимоги|довгостроков`
)

// DefaultHireMarkers returns the phrases that mark a vacancy until the user changes them.
func DefaultHireMarkers() []string { return splitList(strongHireMarkers + "|" + weakHireMarkers) }

var hireWeights = func() map[string]int {
	weights := map[string]int{}
	for weight, list := range map[int]string{weightPlain: strongHireMarkers, weightHint: weakHireMarkers} {
		for _, marker := range splitList(list) {
			weights[marker] = weight
		}
	}
	return weights
}()

var orderSigns = newLexicon(map[int]string{
	2 * weightStrong: `разов* задач*|разов* работ*|разов* проект*|разов* заказ*|разов* задани*|оплата разовая|разовая оплата|разово|единоразово|на один вечер|на один день|на пару часов|на пару дней|на один проект|разове завдання|занятость: проектная|one off|one time project|one time job|one time task|fixed price|seeking freelancer`,
	weightPlain:      `#заказ|заказ:|за проект|за результат|за всю работу|заплачу|заплатим|нужно сделать|надо сделать|проектная работа|проектная занятость|проєктна робота|per project|[task]|quick job|small task|simple task|one project`,
	weightLikely:     `разов*|на проект|необходимо создать|необходимо сделать|нужно создать|на проектн*|на фриланс|фрилансер*|#фриланс|подрядчик*|исполнител*|бюджет|дедлайн|сроки:|срок:|плачу|тз|стоимость работ*|ваш* цен*|с ценами|и ценами|и цену|и цены|прайс|freelancer|budget:|budget is|deadline:|gig`,
	weightHint:       `ищу|для создания|budget|freelance|фриланс|проектная`,
})

var negations = newWordList(`не|без|not|no|not a`)

// IsVacancy tells a vacancy from a one-off order, by the hire markers.
func (t *Text) IsVacancy(o Options) bool { return t.document().isVacancy(o.HireMarkers) }

// IsVacancy is short for Read(text).IsVacancy(o).
func IsVacancy(text string, o Options) bool { return Read(text).IsVacancy(o) }

// isVacancy weighs the default markers, and with them the post's form, against the signs of an order.
// A marker that the user added always decides.
func (d *document) isVacancy(markers []string) bool {
	hire := 0
	for _, marker := range markers {
		for start := range d.index().find(marker) {
			if d.segmentAt(start).section == sectionFooter || d.isNegated(start) || d.fold.hasPrefix(start, "графика") || d.fold.hasPrefix(start, "графику") {
				continue
			}
			weight, isDefault := hireWeights[marker]
			if !isDefault {
				return true
			}
			if d.fold.at(start-1) == '#' {
				weight = min(weight, weightLikely) // channels put one tag on all their posts
			}
			hire += weight
			break
		}
	}
	if !slices.ContainsFunc(markers, func(marker string) bool { return hireWeights[marker] > 0 }) {
		return false
	}
	hire += d.weighPosition()
	order := d.weighOrder()
	// The wording decides where the markers are few, or as many on each side. It makes no vacancy without one.
	const clearLead, perOdds = 5, 1.5
	if lead := hire - order; hire == 0 || lead > clearLead || order == 0 && d.isRoleTitle() && (d.company().end > 0 || d.listsDuties()) || lead <= -weightPlain {
		return lead > 0
	}
	return float64(hire-order)+perOdds*d.genre().lasting > 0.5
}

// weighPosition counts what shows a lasting job without any marker: its name, its employer, a list of duties or terms, and pay by time.
func (d *document) weighPosition() (weight int) {
	if pay := d.bestSum(); pay.rank > rankNotPay && (pay.period == "month" || pay.period == "year") {
		weight += weightLikely
	}
	if d.isRoleTitle() {
		weight++
	}
	if d.hasRole(d.title) && d.bestSum().isSalarySized() {
		weight += weightLikely
	}
	if pay := d.bestSum(); pay.period == "hour" || pay.period == "day" || d.firstBlock < len(d.text) {
		weight++
	}
	if d.hasRole(d.title) && d.company().end > 0 {
		weight++
	}
	return weight
}

// listsDuties reports whether the post has a list of duties, where an order has its one task.
func (d *document) listsDuties() bool {
	return slices.ContainsFunc(d.own, func(s segment) bool { return s.section == sectionTask && s.bullet && !s.labelled() })
}

// isSalarySized reports whether a sum with no period is more likely a month's pay than an order's.
func (m money) isSalarySized() bool {
	const roubles, dollars = 50_000, 1500
	return m.rank > rankNotPay && m.period == "" && !m.perPiece && (m.largest() >= roubles || m.largest() >= dollars && (m.currency == "USD" || m.currency == "EUR"))
}

func (d *document) weighOrder() (weight int) {
	var counted []stem
	for at, sign := range orderSigns.all(d.fold, span{0, len(d.fold)}) {
		if stem := d.stemOf(at); !slices.Contains(counted, stem) && !d.isNegated(at.start) && !d.segmentAt(at.start).isPerksOrDuties() {
			weight, counted = weight+sign, append(counted, stem)
		}
	}
	if !d.hasRole(d.title) && taskVerbs.within(d.fold, d.title.start, d.title.end) {
		weight += weightLikely
	}
	if pay := d.bestSum(); pay.period == "project" || pay.perPiece {
		weight += weightLikely
	}
	return weight
}

// isPerksOrDuties is true where «бюджет» and «подрядчики» are things that the hire will manage.
func (s segment) isPerksOrDuties() bool {
	return s.section.isBlock() && s.section != sectionConditions && !s.labelled() && s.bullet
}

func (d *document) isNegated(start int) bool {
	if d.fold.at(start-1) != ' ' {
		return false
	}
	return negations.has(d.fold, d.fold.skipBack(start-1, isLetter))
}
