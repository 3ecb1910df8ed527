package textparse

// leastWage is, in dollars or euros, the smallest sum for each period that passes for pay without being called so.
var leastWage = map[string]float64{"day": 30, "month": 250, "year": 12_000}

func (d *document) namesRussia(at int) bool {
	const reach = 300
	return russianPay.within(d.fold, at-reach, at+reach)
}

// isWage checks a sum in an English post, whose long descriptions are full of other money: it must not be
// what a perk or the company is worth, and unless it is called the pay it must be as large as pay is.
func (d *document) isWage(a amount, s segment, l lead) bool {
	const reach, near, longPost = 70, 28, 500
	from := max(s.start, a.start-reach)
	isCalled := l.cue == cueSalary && l.cueEnd < a.start || l.labelled && s.labelled() && a.start-s.body < near/2
	if isCalled {
		from = max(from, l.cueEnd, s.body)
	}
	to := min(s.end, a.end+reach*2/3)
	if end := clauseEnds.index(d.fold, a.end, to); end >= 0 {
		to = end
	}
	if isCalled {
		to = min(to, a.end+near/2)
	}
	to = d.fold[:to].skip(a.end, func(r rune) bool { return r != ',' && r != '|' && r != '(' })
	if from < a.start {
		from += d.fold[from:a.start].skipBack(a.start-from, func(r rune) bool { return r != '|' && r != ')' })
	}
	isRange := a.from > 0 && a.to > a.from
	isPerk := a.period != "hour" && (!isRange || a.from < leastWage["year"]) && (perks.within(d.fold, from, a.start) || perks.within(d.fold, a.end, to))
	if isPerk || !isCalled && (trade.within(d.fold, from, a.start) || trade.within(d.fold, a.end, to)) {
		return false
	}
	if isCalled || len(d.text) < longPost {
		return true
	}
	switch {
	case a.perPiece, a.period == "" && (l.cue == cuePay && (isRange || a.largest() >= 400 || authorPays.within(d.fold, from, a.start)) || l.cue == cueBudget && s.end-s.start < reach || s.section == sectionPay):
		return true
	case a.period == "":
		return a.largest() >= 15_000 || isRange && a.largest() >= 400 || s.start <= d.segments[0].end
	}
	return a.largest() >= leastWage[a.period]
}
