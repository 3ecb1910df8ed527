package textparse

import (
	"math"
	"strconv"
	"unicode"
)

// amount is a number or a range, with the words around it that say how to read it.
type amount struct {
	start, end            int
	from, to              float64 // 0 for an open end
	currency, period, tax string
	scale                 float64 // what «к» or «млн» multiplied it by; 0 if nothing did
	bounded               bool    // it came with «от», «до» or a second number
	grouped               bool    // its thousands were set apart
	perPiece              bool
	next                  int // where the words after the number and its currency start
}

func (a amount) largest() float64 { return max(a.from, a.to) }

// sum is one side of a range.
type sum struct {
	value, scale  float64
	currency      string
	grouped, plus bool
	end           int
}

// amountAt reads the amount that starts at i, such as «от 150 до 200 тыс. ₽ в месяц на руки».
func (d *document) amountAt(i int) (amount, bool) {
	a := amount{start: i}
	opening, end := bounds.match(d.fold, i)
	if end > 0 {
		i = d.fold.skipSpace(end)
	}
	first, ok := d.sumAt(i)
	if !ok {
		return a, false
	}
	a.from, a.to, a.end = first.total(), first.total(), first.end
	a.currency, a.scale, a.grouped, a.bounded = first.currency, first.scale, first.grouped, end > 0
	d.readTail(&a)
	if second, ok := d.rangeEndAt(a.end, opening); ok && (second.currency == "" || a.currency == "" || second.currency == a.currency || isSameDollar(a.currency, second.currency)) {
		if from, to, ok := joinRange(first, second); ok {
			a.from, a.to, a.end, a.bounded = from, to, second.end, true
			a.scale, a.grouped = max(first.scale, second.scale), first.grouped || second.grouped
			if second.currency != "" && !dollars[a.currency] {
				a.currency = second.currency
			}
			d.readTail(&a)
			return a, true
		}
	}
	switch {
	case opening == boundUpper:
		a.from, a.to = 0, first.total()
	case opening == boundLower || first.plus:
		a.to = 0
	}
	return a, true
}

func isSameDollar(a, b string) bool { return a == "USD" && dollars[b] || b == "USD" && dollars[a] }

func (s sum) total() float64 { return math.Round(s.value*max(s.scale, 1)*100) / 100 }

func (d *document) rangeEndAt(i int, opening bound) (sum, bool) {
	const longestAside = 40
	i = d.fold.skipSpace(i)
	if opening == boundLower && d.fold.at(i) == '(' { // «от 80 000 (на старте) до 120 000»
		if end := d.fold[:min(len(d.fold), i+longestAside)].skip(i, func(r rune) bool { return r != ')' }); d.fold.hasPrefix(end, ") до ") {
			i = end + len(") ")
		}
	}
	word, end := bounds.match(d.fold, i)
	switch {
	case oneOf("-—–…~÷")(d.fold.at(i)) || d.fold.hasPrefix(i, ".."):
		i = d.fold.skip(i, oneOf("-—–…~÷. "))
		if d.fold.hasPrefix(i, "до ") {
			i += len("to ")
		}
	case word == boundUpper:
		i = end
	case d.fold.hasPrefix(i, "to "):
		i += len("to")
	case d.fold.hasPrefix(i, "и до "):
		i += len("a to")
	case opening == boundBetween && d.fold.hasPrefix(i, "and "):
		i += len("and")
	case opening == boundBetween && d.fold.hasPrefix(i, "и "):
		i++
	case d.fold.at(i) == '/' && isDigit(d.fold.at(i-1)):
		s, ok := d.sumAt(i + 1) // «200/250к», and not «5/2»
		return s, ok && s.scale > 0 && !d.isCount(s.end)
	default:
		return sum{}, false
	}
	s, ok := d.sumAt(d.fold.skipSpace(i))
	return s, ok && (s.currency != "" || !d.isCount(s.end))
}

// joinRange lends the multiplier that is written once to the other end: «150–200к», «80–120 000».
func joinRange(first, second sum) (from, to float64, ok bool) {
	const widest = 200
	from, to = first.total(), second.total()
	switch {
	case first.scale == 0 && second.scale > 0 && from*second.scale <= to:
		from *= second.scale
	case first.scale == 0 && from*1000 <= to && from*10_000 >= to:
		from *= 1000
	case second.scale == 0 && to < from && to < 1000:
		to *= first.scale
	}
	return math.Round(from*100) / 100, math.Round(to*100) / 100, from <= to && to <= from*widest
}

func (d *document) sumAt(i int) (sum, bool) {
	var s sum
	if currency, end := currencies.match(d.fold, i); end > 0 && !isCyrillic(d.fold[i]) && (end > i+1 || !isLetter(d.fold[i])) { // not the «P» of «P2P»
		if s.currency, i = currency, d.fold.skipSpace(end); i > end && unicode.Is(unicode.Sc, d.fold.at(i)) && isLetter(d.fold[end-1]) {
			i++ // "CAD $3,000"
		}
	}
	spelled := isCyrillic(d.fold.at(i))
	if spelled {
		s.value, s.end = spelledNumbers.match(d.fold, i)
	} else {
		s.value, s.grouped, s.end = d.numberAt(i)
	}
	if s.value == 0 {
		return s, false
	}
	if rest := s.end + len(", "); !d.russian && s.value < 1000 && d.fold.hasPrefix(s.end, ", ") && (s.currency != "" || isDash(d.fold.before(i))) {
		if end := d.fold.skip(rest, isDigit); end == rest+len("000") && !d.isCount(end) { // "$1, 200"
			units, _ := strconv.Atoi(string(d.fold[rest:end]))
			s.value, s.grouped, s.end = s.value*1000+float64(units), true, end
		}
	}
	d.readScale(&s)
	d.readThousands(&s)
	d.readPlus(&s)
	if currency, end := currencies.match(d.fold, d.fold.skipSpace(s.end)); end > 0 && !d.opensSum(s, end) {
		if s.currency == "" || s.currency == "USD" {
			s.currency = currency
		}
		s.end = end
		if s.scale == 0 && d.fold.at(end) != ' ' {
			d.readScale(&s) // «3$k»
		}
		d.readPlus(&s)
	}
	if scale, end := scales.match(d.fold, s.end+1); s.scale == 0 && s.value < 1000 && d.fold.at(s.end) == ' ' && end > s.end+len(" mm") {
		s.scale, s.end = scale, end // «100$ млн», «$50+ млн»
	}
	if spelled && s.scale == 0 && s.currency == "" {
		return s, false
	}
	return s, !isAlnum(d.fold.at(s.end)) || !isAlnum(d.fold[s.end-1]) || gluedTails.has(d.fold, s.end)
}

// opensSum reports whether the currency sign that ends at end belongs to the next number, as in «Vue 3 $4000».
func (d *document) opensSum(s sum, end int) bool {
	return d.fold[s.end] == ' ' && isDigit(d.fold.at(end))
}

// numberAt reads «1 500», «1,500», «1.500», «1,5» and «1 500,50». Its value is 0 for a date, a version or a code.
func (d *document) numberAt(i int) (value float64, grouped bool, end int) {
	const mostDigits = 10
	digits := func(from, to int) (n float64) {
		for _, r := range d.fold[from:to] {
			n = n*10 + float64(r-'0')
		}
		return n
	}
	end = d.fold.skip(i, isDigit)
	if end == i || end-i > mostDigits || d.fold[i] == '0' && end-i > 1 {
		return 0, false, end
	}
	value = digits(i, end)
	var separator rune
	for short := end-i <= 3 && value > 0; short && value < 1e9 && oneOf(" .,'’")(d.fold.at(end)) && d.fold.skip(end+1, isDigit) == end+4; end += 4 {
		if grouped && d.fold[end] != separator && d.fold[end] == ' ' {
			break
		}
		value, grouped, separator = value*1000+digits(end+1, end+4), true, d.fold[end]
	}
	if mark := d.fold.at(end); (mark == '.' || mark == ',') && isDigit(d.fold.at(end+1)) {
		fraction := d.fold.skip(end+1, isDigit)
		if fraction-end > 3 && value > 0 || fraction-end > 4 || d.fold.at(fraction) == '.' && isDigit(d.fold.at(fraction+1)) {
			return 0, false, fraction
		}
		value, end = value+digits(end+1, fraction)/math.Pow10(fraction-end-1), fraction
	}
	return value, grouped, end
}

func (d *document) readScale(s *sum) {
	at := d.fold.skipSpace(s.end)
	scale, end := scales.match(d.fold, at)
	if end == 0 {
		if r := d.fold.at(at); (r == 'к' || r == 'k') && currencies.has(d.fold, at+1) && !currencies.has(d.fold, at) {
			s.scale, s.end = 1000, at+1 // «150круб»
		}
		return
	}
	next := d.fold.skipSpace(end)
	hasCurrency := s.currency != "" || currencies.has(d.fold, next)
	if end-at == 1 && !hasCurrency {
		// A lone letter is also a preposition or a unit: «5 к пятнице», «20м».
		wordFollows := unicode.IsLower(d.text.at(next)) && !tails.has(d.fold, next) && !bounds.has(d.fold, next)
		if scale != 1000 && !d.followsThousands(s.end) || at > s.end && wordFollows {
			return
		}
	}
	if roubleThousands.has(d.fold, at) && s.currency == "" {
		s.currency = "RUB"
	}
	if scale == lakh {
		s.currency = "INR"
	}
	if s.end = end; scale != 1000 || s.value < 10_000 { // «55 000 тыс. руб.» says the thousands twice
		s.scale = scale
	}
}

// followsThousands reports whether the number that ends at end closes a range like «700к — 1,2м».
func (d *document) followsThousands(end int) bool {
	start := d.fold.skipBack(end, oneOf("0123456789.,"))
	first := d.fold.skipBack(start, oneOf(" —–-"))
	return isDash(d.fold.before(start)) && oneOf("кk")(d.fold.at(first-1)) && isDigit(d.fold.at(first-2))
}

// readThousands takes the second half of «1 млн 200 тыс».
func (d *document) readThousands(s *sum) {
	if s.scale != 1e6 || d.fold.at(s.end) != ' ' {
		return
	}
	var rest sum
	if rest.value, _, rest.end = d.numberAt(s.end + 1); rest.value > 0 && rest.value < 1000 {
		if d.readScale(&rest); rest.scale == 1000 {
			s.value, s.end = s.value+rest.value/1000, rest.end
		}
	}
}

// readPlus takes the plus of «150к+», and leaves that of «150к+бонус».
func (d *document) readPlus(s *sum) {
	if d.fold.at(s.end) != '+' {
		return
	}
	next := d.fold.skipSpace(s.end + 1)
	added := addends.has(d.fold, next) || isDigit(d.fold.at(next)) || next == s.end+1 && isLetter(d.fold.at(next))
	if !added || currencies.has(d.fold, next) {
		s.plus, s.end = true, s.end+1
	}
}

// readTail reads the period, the tax and «и выше», in any order.
func (d *document) readTail(a *amount) {
	if a.next = a.end; d.fold.hasPrefix(a.end-len("lpa"), "lpa") {
		a.period = "year"
	}
	for range 4 {
		at := d.fold.skip(a.end, oneOf(" ,(/\\"))
		if d.fold.at(a.end) == '.' && unicode.IsLower(d.text.at(a.end+2)) || d.fold.hasPrefix(a.end, "./") {
			at = d.fold.skip(a.end+1, oneOf(" /"))
		}
		tail, end := tails.match(d.fold, at)
		slash := d.fold.before(at) == '/' || d.fold.before(at) == '\\'
		if period, unitEnd := periodUnits.match(d.fold, at); unitEnd > end && (slash || a.currency != "" && at <= a.end+1 && unicode.IsLower(d.text[at])) {
			if tail, end = period, unitEnd; d.fold.hasPrefix(at, "год") && (d.ukrainian || max(a.from, a.to) < 1000 && a.currency != "RUB" || a.currency == "UAH") {
				tail = "hour" // the Ukrainian «година»
			}
		}
		if currency, currencyEnd := currencies.match(d.fold, at); end == 0 && currencyEnd > 0 &&
			(a.currency == "" || a.currency == currency && (d.fold.at(currencyEnd) == '/' || tails.has(d.fold, currencyEnd+1)) || a.currency == "USD" && dollars[currency]) && !isDigit(d.fold.at(d.fold.skipSpace(currencyEnd))) {
			a.currency, a.end = currency, currencyEnd
			continue
		}
		if currency, currencyEnd := currencies.match(d.fold, at+len("a ")); a.currency == "" && d.fold.hasPrefix(at, "в ") && currencyEnd > 0 {
			a.currency, a.end = currency, currencyEnd // «3000 в долларах»
			continue
		}
		if (tail == "least" || tail == "most" || end == at+len("net") && d.fold.hasPrefix(at, "нет")) && isAlnum(d.fold.at(d.fold.skipSpace(end))) {
			return // «100к, минимум 3 года опыта», «100к, нет переработок»
		}
		if end == 0 {
			d.readPiece(a, at, slash)
			return
		}
		switch tail {
		case "gross", "net":
			a.tax = tail
		case "more", "least":
			if a.from == a.to {
				a.to = 0
			}
		case "most":
			if a.from == a.to {
				a.from = 0
			}
		case "week":
			a.perPiece = true
		default:
			if a.period == "" {
				a.period = tail
			}
		}
		if a.end = end; d.fold.before(at) == '(' && d.fold.at(end) == ')' {
			a.end++
		}
	}
}

// readPiece takes «за ролик» or «за 1000 знаков» into the phrase, since no period can say it.
func (d *document) readPiece(a *amount, at int, slash bool) {
	if _, end := perPiece.match(d.fold, at); end > 0 {
		at = d.fold.skip(end, func(r rune) bool { return r == ' ' || isDigit(r) })
	} else if !slash {
		return
	}
	if end := d.fold.skipLetters(at); end > at && a.period == "" && !moneyCues.within(d.fold, a.end, end) {
		if noun := d.fold.skipLetters(end + 1); d.fold.at(end) == ' ' && noun > end+1 && adjectiveEndings.has(d.fold, end-2) {
			end = noun // «за готовую статью»
		}
		a.end, a.perPiece = end, true
	}
}

// isCount reports whether the words at i make the number before them a count: «5 лет», «20%», «8 млн активных пользователей».
func (d *document) isCount(i int) bool {
	if d.fold.at(i) == '-' && isLetter(d.fold.at(i+1)) || (d.fold.at(i) == '/' || d.fold.at(i) == ':') && isDigit(d.fold.at(i+1)) {
		return true
	}
	i = d.fold.skipSpace(i)
	if _, end := countAdjectives.match(d.fold, i); end > 0 {
		i = d.fold.skipSpace(end)
	}
	return countNouns.has(d.fold, i) && (!unicode.IsUpper(d.text[i]) || unicode.IsUpper(d.text.at(i+1)) || !d.russian && d.fold.at(d.fold.skipLetters(i)) != ':')
}
