package textparse

import (
	"math"
	"slices"
	"unicode"
)

// Budget is an amount or a range of pay.
type Budget struct {
	// From and To are equal for an exact sum; an open end is nil.
	From, To *float64
	// Currency is an ISO code or USDT.
	Currency string
	// Period is hour, day, month, year, project, or "" if the post names none of them.
	Period string
	// Tax is gross, net or "".
	Tax string
	// Phrase holds the words that the pay was read from.
	Phrase string
}

// Amounts returns every sum of money in text, whether or not it is the pay.
func Amounts(text string) []Budget {
	d := newDocument(text)
	all := []Budget{}
	for _, m := range d.sums {
		all = append(all, d.budgetOf(m.amount))
	}
	return all
}

// rank is how sure it is that a sum of money is the pay.
type rank uint8

const (
	rankNotPay rank = iota
	rankInProse
	rankPlain
	rankCued
	rankLabelled
)

type money struct {
	amount
	rank rank
}

// bestSum returns the first of the best-ranked sums. An offer's own beats any of its digest's.
func (d *document) bestSum() (best money) {
	for _, m := range d.sums {
		if m.start >= d.ownEnd() && best.rank > rankNotPay {
			break
		}
		if m.rank > best.rank {
			best = m
		}
	}
	return best
}

func (d *document) pay() *Budget {
	best := d.bestSum()
	if best.rank == rankNotPay || best.rank == rankInProse && slices.ContainsFunc(d.segments, func(s segment) bool { return s.section == sectionPay }) {
		return nil
	}
	budget := d.budgetOf(best.amount)
	return &budget
}

func (d *document) budgetOf(a amount) Budget {
	const longestPhrase = 200
	b := Budget{Currency: a.currency, Period: a.period, Tax: a.tax, Phrase: Cut(d.render(a.start, a.end), longestPhrase)}
	if a.from > 0 {
		b.From = new(a.from)
	}
	if a.to > 0 {
		b.To = new(a.to)
	}
	return b
}

func (d *document) money() []money {
	var all []money
	previous := 0
	for i := 0; i < len(d.fold); i++ {
		if d.fold[i] == ' ' || !d.fold.startsWord(i) {
			continue
		}
		if r, next := d.fold[i], d.fold.at(i+1); isLetter(r) && !bounds.mayOpen(r, next) && !currencies.mayOpen(r, next) && !spelledNumbers.mayOpen(r, next) {
			i = d.fold.skipLetters(i) - 1
			continue
		}
		if end := d.codeEnd(i); end > i {
			i = end - 1
			continue
		}
		a, ok := d.amountAt(i)
		if !ok {
			continue
		}
		s := d.segmentAt(i)
		lead := d.readLead(s, previous, i)
		if !d.isMoney(a, s, lead) {
			continue
		}
		d.complete(&a, lead)
		m := money{a, d.rankOf(a, s, lead)}
		if previous > s.start && d.addsToPrevious(m) {
			m.rank = min(m.rank, all[len(all)-1].rank)
		}
		all = append(all, m)
		previous, i = a.end, a.end-1
	}
	return all
}

// addsToPrevious reports whether a sum only adds to the one before it in its sentence:
// «2000$ фикс + 500$», «спорт — 30 000 в регионах и 35 000 в Москве».
func (d *document) addsToPrevious(m money) bool {
	if d.fold.before(m.start) == '+' {
		return true
	}
	return m.rank <= rankPlain && conjunctions.has(d.fold, d.fold.skipBack(m.start-1, isLetter))
}

// codeEnd returns the end of a hashtag, a handle, a phone number or the rest of a date or number at i; else i.
func (d *document) codeEnd(i int) int {
	switch r := d.fold[i]; {
	case d.isTag(i) || r == '@' || r == '№':
		return d.tagEnd(i)
	case r == '+' || r == '8' || r == '7':
		if digits, end := d.phoneDigitsAt(i); len(digits) >= 11 && !d.fold.hasPrefix(end-3, "000") && (r == '+' || len(digits) == 11) {
			return end
		}
	}
	if isDigit(d.fold[i]) && isDigit(d.fold.at(i-2)) && oneOf(".,:/ ")(d.fold[i-1]) && (d.fold[i-1] != ' ' || d.fold[i] == '0') {
		return d.fold.skip(i, isDigit)
	}
	return i
}

// lead is what the words before an amount say about it.
type lead struct {
	cue                   cue
	cueEnd                int
	salary                bool // a word for a salary is among them
	labelled              bool // the amount is the first of a pay line
	currency, period, tax string
}

// readLead reads back to the start of the segment, or to the previous sum.
func (d *document) readLead(s segment, previous, at int) lead {
	const reach, oneWord = 90, 10
	l := lead{labelled: s.section == sectionPay && previous <= s.start}
	var pay cue
	if _, afterBag := slices.BinarySearch(d.moneyBags, at); afterBag {
		l.cue, l.cueEnd, l.salary = cuePay, at, true
		return l
	}
	for i := max(s.start, previous, at-reach); i < at; i++ {
		switch r := d.fold[i]; {
		case r == '|':
			l.currency = "" // "CAD Engineer | $90k"
			continue
		case r == ' ' || !d.fold.startsWord(i):
			continue
		case r == ',' || r == ';' || (r == ')' || r == ':' || r == '=') && l.cue == cueExtra && pay != cueNone:
			// «Зарплата (оклад и премия): 90 000» is the pay, and «премии, ДМС, 90 000» may be.
			if l.cue >= cueExtra {
				l.cue = pay
			}
			continue
		}
		if currency, end := currencies.match(d.fold, i); end-i > 2 || end > 0 && !isLetter(d.fold[i]) {
			l.currency = currency
		}
		if term, end := leadingTerms.match(d.fold, i); term == "gross" || term == "net" {
			l.tax = term
		} else if end > 0 && !countNouns.has(d.fold, d.fold.skipBack(max(i-1, 0), isLetter)) { // not «2 раза в месяц»
			l.period = term
		}
		c, end := moneyCues.match(d.fold, i)
		if end == 0 {
			continue
		}
		if c == cueExtra && l.salary && d.fold.before(i) == '+' && i-l.cueEnd <= oneWord {
			c = cueSalary // «оклад + премия от 90 000» is the whole of the pay
		}
		if c <= cueBudget {
			pay, l.salary = c, l.salary || c == cueSalary
		}
		if (l.cue != cueAside || c == cueSalary) && (c != cueBusiness || pay == cueNone) {
			l.cue = c
		}
		l.cueEnd, i = end, end-1
	}
	return l
}

// isMoney tells money from years, counts and sizes.
func (d *document) isMoney(a amount, s segment, l lead) bool {
	const near = 40
	if d.fold.at(a.next) == '(' && d.fold.at(a.next+2) == ')' {
		return false // «401(k)»
	}
	if a.currency != "" {
		// A code may be a word: «2 CAD-инженера», «3 сома».
		return a.largest() >= 10 || l.cue != cueNone || a.end > a.next || a.bounded || !isLetter(d.fold[a.next-1]) || a.currency == "RUB" || a.currency == "USD" || a.currency == "EUR"
	}
	if d.isCount(a.next) || otherUnits.has(d.fold, d.fold.skipSpace(a.next)) {
		return false
	}
	value, next := a.largest(), d.text.skipSpace(a.next)
	cued := l.cue != cueNone && a.start-l.cueEnd < near || s.section == sectionPay
	standsAlone := a.end > a.next || !unicode.IsLower(d.text.at(next)) || afterPay.has(d.fold, next)
	if l.cue >= cueExtra && !standsAlone && a.scale == 0 || !cued && !a.bounded && streetWords.within(d.fold, max(s.start, a.start-near/2), a.start) {
		return false
	}
	if a.scale > 0 && !d.russian && !cued && !a.bounded && (d.fold.at(a.start-1) == '+' || len(d.text) > 500 && d.fold.before(a.start) != '|' && a.start > s.start) {
		return false // "55K downloads": English names the currency of its pay
	}
	if a.scale > 0 {
		isResolution := !a.bounded && (a.end < s.end || a.start > s.start) && (value == 2000 || value == 4000 || value == 8000)
		return value != 401_000 && (cued || standsAlone && (a.scale == 1000 || a.from > 0 && a.from < a.scale && a.to > a.from) && !isResolution)
	}
	direct := l.cue != cueNone && a.start-l.cueEnd <= len(" - ") || s.section == sectionPay && a.start <= s.body+1
	isYear := !a.grouped && value >= 1990 && value <= 2040 && value != 2000
	switch {
	case direct:
		return value >= 1000 && math.Mod(value, 100) == 0 || standsAlone && (value >= 100 || value >= 10 && (a.bounded || a.period != "" || a.tax != ""))
	case d.fold.hasPrefix(a.start-len("za "), "за ") && value >= 1000 && math.Mod(value, 500) == 0 && value != 2000:
		return true // «лендинг за 15000»
	case isYear || !standsAlone || !d.russian && !cued && a.period == "" && len(d.text) > 500:
		return false
	case a.tax != "":
		return value >= 10
	case a.bounded && a.end >= s.end && isDash(d.fold.before(a.start)) && s.section == sectionNone && levelNames.within(d.fold, s.start, a.start):
		return value >= 1000 && math.Mod(value, 50) == 0 // «Java Senior — до 3200»
	case a.period == "day" || a.period == "hour":
		return value >= 200 && math.Mod(value, 50) == 0
	case cued:
		return value >= 500 && math.Mod(value, 50) == 0
	}
	return value >= 10_000 && math.Mod(value, 1000) == 0 && (a.period != "" || a.bounded && s.section != sectionRequirements || a.start == s.start && (a.end >= s.end-1 || d.fold.at(next) == '+' && addends.has(d.fold, d.fold.skip(next, oneOf("+ 0123456789")))))
}

// complete fills in what the amount itself left unsaid.
func (d *document) complete(a *amount, l lead) {
	if a.period == "" && !a.perPiece {
		a.period = l.period
	}
	if a.tax == "" {
		a.tax = l.tax
	}
	switch {
	case a.currency == "USD" && dollars[l.currency]:
		a.currency = l.currency // "Salary (CAD): $90k"
	case a.currency != "":
	case l.currency != "":
		a.currency = l.currency
	case d.ukrainian && (a.largest() >= 8000 || a.largest() >= 100 && !l.salary):
		a.currency = "UAH"
	case d.ukrainian:
		a.currency = "USD"
	case !d.russian && (a.largest() < 200_000 || a.period == "year" || a.largest() < 600_000 && a.period == "" && !d.namesRussia(a.start)) && slices.ContainsFunc(d.text[max(0, a.start-40):a.start], isLatin):
		a.currency = "USD"
	default:
		a.currency = "RUB"
		if (l.salary || a.tax != "") && a.largest() < 1000 && (a.period == "" || a.period == "month") && !a.perPiece {
			a.from, a.to = a.from*1000, a.to*1000 // «вилка 250–300» counts in thousands
		}
	}
}

func (d *document) rankOf(a amount, s segment, l lead) rank {
	large := a.largest() >= 1e6
	hard := a.currency == "USD" || a.currency == "EUR" || a.currency == "GBP" || a.currency == "USDT"
	prose := s.section == sectionAbout || s.section == sectionTask || s.section == sectionProject
	demand := s.section == sectionRequirements || s.section == sectionPlus || s.section == sectionExperience
	after := d.fold.skipSpace(a.end)
	switch {
	case l.cue == cueExtra, l.cue == cueAside, l.cue == cueBusiness && large, (large || a.scale == 1e6) && hard, a.scale >= 1e9, s.section == sectionFooter:
		return rankNotPay
	case l.cue != cueSalary && !l.labelled && afterCues.has(d.fold, after) && unicode.IsLower(d.text[after]):
		return rankNotPay
	case !d.russian && !d.isWage(a, s, l):
		return rankNotPay
	case l.labelled || l.cue == cueSalary:
		return rankLabelled
	case l.cue == cuePay || s.section == sectionPay || a.tax != "":
		return rankCued
	case demand && a.start > s.start && (l.cue != cueBudget || l.cueEnd > s.start+len("budget")):
		return rankNotPay
	case l.cue == cueBudget && (!prose || l.cueEnd <= s.start+len("budget")):
		return rankCued
	case l.cue == cueNone && large && a.currency == "RUB" && (prose && a.scale == 1e6 || a.largest() >= 1e7):
		return rankNotPay
	case prose:
		return rankInProse
	}
	return rankPlain
}
