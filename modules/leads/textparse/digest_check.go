package textparse

import (
	"math"
	"slices"
	"strings"
)

// listsJobs tells several jobs from one job's grades, its team, and its title said twice.
func (d *document) listsJobs(l *jobList) bool {
	first, own := l.items[0].lines[0], d.ownFacts(l.items)
	announced, denied := d.announcement(l)
	brief, even := l.shape()
	apart := d.standApart(l, own)

	isProse := first.mark == 0 && !apart && (!brief || own == 0 && first.headline == headlineSearch) && l.anyOpens(line.isSentence)
	isOneRole := (!apart || len(l.items) == 2 && !even) && d.haveOneRole(l.items)
	isAside := (!announced || !apart && (first.mark != listByNumber || own&factPay == 0)) && slices.ContainsFunc(l.intro, func(above line) bool { return d.isOneJob(above, l.items) })
	if denied || isProse || isOneRole || isAside || !announced && first.headline == headlineObject {
		return false
	}

	markedRoles := first.mark != 0 && first.headline == headlineRole
	switch {
	case announced && (markedRoles || brief || own != 0):
		return true
	case first.section.isBlock() && first.section != sectionAbout && !first.paragraph: // inside one job's duties or terms
		return brief && own&(factLink|factPay) != 0 && first.section != sectionConditions
	case markedRoles && (l.isStack() || first.mark == listByNumber && brief && len(l.items) > 2 && !l.anyOpens(func(l line) bool { return l.headline != headlineRole })), first.headline == headlineRole && brief && len(l.items) > 2 && d.allNameEmployers(l.items):
		return true
	case !even && len(l.items) == 2:
		return false
	case first.headline == headlineSearch && first.mark != listByNumber:
		return apart && own&(factContact|factPay) != 0 || brief && own&factPay != 0
	}
	return apart || own&factDuties != 0 || own&factPay != 0 && (brief || first.mark == listByNumber || first.headline == headlineLabel)
}

// standApart reports whether each item leads to an employer of its own. In a long text any two
// stretches have a link each, so there it takes more to show that.
func (d *document) standApart(l *jobList, own facts) bool {
	first := l.items[0].lines[0]
	switch brief, even := l.shape(); {
	case brief && own&(factLink|factContact|factCompany|factPointer) != 0,
		first.mark == listByNumber && len(l.items) > 2 && own&(factLink|factContact) != 0:
		return true
	case !even:
		return false
	case own&factContact != 0 && own&(factPay|factDuties) != 0:
		return true
	}
	return own&factLink != 0 && first.headline == headlineRole && d.allNameEmployers(l.items) && !l.anyOpens(func(l line) bool { return !l.paragraph })
}

// anyOpens reports whether some item's first line passes the test.
func (l *jobList) anyOpens(test func(line) bool) bool {
	return slices.ContainsFunc(l.items, func(item listItem) bool { return test(item.lines[0]) })
}

// allNameEmployers reports whether the headlines go on as «Аналитик в Acme» does.
func (d *document) allNameEmployers(items []listItem) bool {
	return !slices.ContainsFunc(items, func(item listItem) bool { return !employerLinks.within(d.fold, item.lines[0].start, item.lines[0].end) })
}

// shape reports whether the items are all short, and whether they are of like length.
func (l *jobList) shape() (brief, even bool) {
	const briefItem, evenRatio = 420, 3
	shortest, longest := math.MaxInt, 0
	for _, item := range l.items {
		length := item.lines[len(item.lines)-1].end - item.lines[0].start
		shortest, longest = min(shortest, length), max(longest, length)
	}
	return longest <= briefItem, longest <= evenRatio*shortest
}

// isStack reports whether the post opens with its titles, one under another.
func (l *jobList) isStack() bool {
	return !slices.ContainsFunc(l.intro, func(above line) bool { return !above.isTags }) &&
		!slices.ContainsFunc(l.items, func(item listItem) bool {
			return len(item.lines) > 2 || item.lines[0].headline == headlineNone || item.lines[0].picture != l.items[0].lines[0].picture
		})
}

// ownFacts returns the kinds of fact that most items give for themselves. A link or a contact that is the same everywhere is nobody's own.
func (d *document) ownFacts(items []listItem) (shared facts) {
	for fact := facts(1); fact < factTerms; fact <<= 1 {
		having, values := 0, map[string]bool{}
		for _, item := range items {
			if at := slices.IndexFunc(item.lines, func(l line) bool { return l.facts&fact != 0 }); at >= 0 {
				having++
				values[d.valueIn(item.lines[at], fact)] = true
			}
		}
		if having >= 2 && 3*having >= 2*len(items) && (len(values) > 1 || values[""]) {
			shared |= fact
		}
	}
	// A job that is given in two languages has its duties and its pay twice.
	if len(items) == 2 && isRussianText(items[0].lines) != isRussianText(items[1].lines) {
		return shared & (factLink | factContact)
	}
	return shared
}

func isRussianText(lines []line) bool {
	return slices.ContainsFunc(lines[1:], func(l line) bool { return l.facts&factDuties != 0 && strings.ContainsFunc(l.raw, isCyrillic) })
}

// haveOneRole reports whether the items' headlines differ only in their grades and sums.
func (d *document) haveOneRole(items []listItem) bool {
	first := d.roleOf(items[0].lines[0])
	return !slices.ContainsFunc(items[1:], func(item listItem) bool {
		role := d.roleOf(item.lines[0])
		return !containsAll(first, role) && !containsAll(role, first)
	})
}

// roleOf returns the words of a headline that say what the job is.
func (d *document) roleOf(l line) []uint32 {
	end := d.text[:l.end].skip(l.start, func(r rune) bool { return r != ':' && r != ',' && r != '—' && r != '$' })
	if !d.hasRole(span{l.start, end}) {
		end = l.end
	}
	for _, m := range d.sumsIn(span{l.start, end}) {
		end = min(end, m.start)
	}
	return slices.DeleteFunc(d.titleWords(span{l.start, end}), func(word uint32) bool { return word&wordLevel != 0 })
}

func containsAll(words, others []uint32) bool {
	return !slices.ContainsFunc(others, func(other uint32) bool {
		return !slices.ContainsFunc(words, func(word uint32) bool { return word&^wordKinds == other&^wordKinds })
	})
}

// isOneJob reports whether a line above the list names a job of its own, which no item repeats.
func (d *document) isOneJob(above line, items []listItem) bool {
	if above.headline == headlineNone || above.isTags || strings.Count(above.raw, "|") > 1 && items[0].facts&factLink != 0 || above.headline != headlineRole && (above.isHeading || manyJobs.within(d.fold, above.start, above.end)) {
		return false
	}
	role := d.roleOf(above)
	return !slices.ContainsFunc(items, func(item listItem) bool {
		return (item.facts&factLink != 0 || strings.Contains(above.raw, "|")) && slices.ContainsFunc(d.roleOf(item.lines[0]), func(word uint32) bool { return word&wordTelling != 0 && containsAll(role, []uint32{word}) })
	})
}

// announcement reads what the lines above a list say of it: that it is one of jobs, or of something else.
func (d *document) announcement(l *jobList) (announced, denied bool) {
	const reach, lastWords = 4, 90
	above := slices.Concat(l.intro[max(0, len(l.intro)-reach):], l.items[0].heading)
	for n, line := range slices.Backward(above) {
		from, nearest := max(line.start, line.end-lastWords), n == len(above)-1
		switch {
		case nearest && otherLists.within(d.fold, from, line.end) && line.isHeading && !vacancies.within(d.fold, from, line.end):
			return false, true
		case line.isTags && !digestWords.within(d.fold, line.start, line.end):
		case (nearest || line.end-line.start < lastWords) && manyJobs.within(d.fold, from, line.end),
			nearest && line.isHeading && seekWords.within(d.fold, from, line.end) && line.headline != headlineSearch && (line.section != sectionRequirements || d.endsInSearch(line)),
			nearest && line.isHeading && line.labelled && (line.section == sectionTitle || whomWeSeek.has(d.fold, line.start)):
			return true, false
		case line.section.isBlock() && line.section != sectionAbout:
			return false, false
		}
	}
	return false, false
}

// endsInSearch tells "We are looking for:", which leaves the roles to its list, from "What we are looking for:".
func (d *document) endsInSearch(l line) bool {
	for words := range seekWords.all(d.fold, l.span) {
		if words.end >= l.end-len(":") {
			return !questionWords.within(d.fold, l.start, l.end) && !readerWords.within(d.fold, l.start, l.end)
		}
	}
	return false
}
