package textparse

import (
	"slices"
	"unicode"
)

// findLocation returns where the job is: a labelled place, or else the known places on the line most likely to say so.
func (d *document) findLocation() span {
	var best span
	bestRank := 0
	for n, s := range d.segments {
		if n == len(d.own) && bestRank > 0 {
			break
		}
		if s.section == sectionFooter {
			continue
		}
		if s.labelled() && placeLabels.has(d.fold, s.start) || d.isPinned(s) {
			if value := d.placeValue(s); value.end > value.start {
				return value
			}
		}
		for i := s.body; i < s.end; i++ {
			if !isLetter(d.fold[i]) {
				continue
			}
			if end := d.placeEnd(i, s); end > i {
				if rank := d.placeRank(span{i, end}, s); rank > bestRank {
					best, bestRank = span{i, d.placesEnd(end, s)}, rank
				}
				i = end
			}
			i = d.fold.skipLetters(i)
		}
	}
	return best
}

// isPinned reports whether a map's pin stands for a line's label. Some authors use it for every bullet, or for any remark.
func (d *document) isPinned(s segment) bool {
	const mostPins, longestName = 2, 40
	if len(d.pins) > mostPins || !slices.Contains(d.pins, s.start) || s.labelled() || s.start <= d.title.start || d.hasRole(span{s.start, s.end}) {
		return false
	}
	return streetWords.within(d.fold, s.start, s.end) || !d.russian && !oneOf(".:!")(d.text[s.end-1]) && (s.end-s.start < longestName || s.start < d.firstBlock)
}

// placeValue returns a place line's value, unless it only names a format: «Локация: удалённо».
func (d *document) placeValue(s segment) span {
	const longest = 60
	if s.body == s.end {
		if s = d.segmentAt(d.text.skip(s.end, unicode.IsSpace)); s.labelled() {
			return span{}
		}
	}
	for i := s.body; i < s.end; i = d.fold.skipLetters(i) + 1 {
		if end := d.placeEnd(i, s); end > i {
			if isAddress := isDigit(d.text[s.body]) && d.text.at(d.text.skip(s.body, isDigit)) != '%' || !d.russian && unicode.IsUpper(d.text[s.body]) && i-s.body < longest/3 && !noPlaces.has(d.fold, s.body); (i == s.body || isAddress) && s.end-s.body <= longest && !formatNames.within(d.fold, s.body, s.end) {
				return span{s.body, s.end}
			}
			return span{i, d.placesEnd(end, s)}
		}
	}
	if s.end-s.body > longest {
		s.end = d.text[:s.end].skip(s.body, func(r rune) bool { return r != '(' })
	}
	if !unicode.IsUpper(d.text.at(s.body)) && !streetWords.within(d.fold, s.body, s.end) || formatNames.has(d.fold, s.body) || noPlaces.within(d.fold, s.body, s.end) || s.end-s.body > longest {
		return span{}
	}
	if format := formatNames.index(d.fold, s.body, s.end); format >= 0 {
		return span{s.body, d.text.skipBack(format, oneOf(" (,/"))}
	}
	return span{s.body, s.end}
}

// placeEnd returns the end of the place's name at i, or 0. One that we do not know is told by «г.» before it or a state after it.
func (d *document) placeEnd(i int, s segment) int {
	isTag := d.fold.at(i-1) == '#'
	if !unicode.IsUpper(d.text.at(i)) && !isTag {
		return 0
	}
	if _, end := places.match(d.fold, i); end > 0 && end <= s.end && (end-i > 3 || isCyrillic(d.fold[i]) || unicode.IsUpper(d.text[end-1])) && d.fold.at(end) != '@' {
		return end
	}
	end := d.text[:min(s.end, i+maxName)].skip(i, func(r rune) bool { return isLetter(r) || r == '-' })
	if d.fold.hasPrefix(i-len("g. "), "г. ") && !isAlnum(d.fold.at(i-len(" g. "))) && !isDigit(d.fold.at(i-len("0 g. "))) || d.fold.hasPrefix(i-len(" g."), " г.") {
		return end
	}
	if d.text.at(end) == ' ' && unicode.IsUpper(d.text.at(end+1)) {
		end = d.text.skipLetters(end + 1)
	}
	if state := end + len(", "); d.text.hasPrefix(end, ", ") && states.has(d.fold, state) && unicode.IsUpper(d.text[state]) && unicode.IsUpper(d.text[state+1]) && !roles.within(d.fold, i, end) {
		return state + len("CA")
	}
	if _, regionEnd := places.match(d.fold, end+len(", ")); regionEnd > 0 && regionEnd <= s.end && d.mayBeTown(span{i, end}) {
		return regionEnd
	}
	return 0
}

// mayBeTown reports whether words before a region stand as a town that we do not know would: "| Fairview, Ohio".
func (d *document) mayBeTown(name span) bool {
	i := name.start
	return !d.russian && d.text.hasPrefix(name.end, ", ") && (oneOf("[(|:")(d.fold.before(i)) || d.fold.hasPrefix(i-len(" in "), " in ")) &&
		!d.hasRole(name) && !formatNames.within(d.fold, i, name.end) && !tools.has(d.fold, i) && !notNames.has(d.fold, i)
}

// placesEnd passes over the rest of a list: «Москва, Казань или Минск».
func (d *document) placesEnd(end int, s segment) int {
	first, inBrackets := end, false
	for range 8 {
		next, opens := d.fold[:s.end].skip(end, oneOf(" ,/;&|")), false
		if _, wordEnd := conjunctions.match(d.fold, next); wordEnd > 0 {
			next = d.fold.skipSpace(wordEnd)
		}
		if d.fold.at(next) == '(' && !inBrackets {
			next, opens = next+1, true
		}
		further := d.placeEnd(next, s)
		if next >= s.end || further == 0 {
			break
		}
		end, inBrackets = further, inBrackets || opens
	}
	if inBrackets && d.fold.at(end) == ')' {
		end++
	} else if inBrackets {
		return first
	}
	return end
}

// placeRank is 0 for a place that is the company's market or its history.
func (d *document) placeRank(place span, s segment) int {
	const reach, shortLine, top = 28, 70, 250
	cued := placeCues.within(d.fold, max(s.start, place.start-reach), place.start) || placeTails.has(d.fold, d.fold.skip(place.end, oneOf(" -(,")))
	listed := place.start == s.body || oneOf("([|/,#•:—–-")(d.fold.before(place.start))
	switch {
	case lawWords.has(d.fold, d.fold.skipBack(max(place.start-1, 0), isLetter)):
	case s.section == sectionFormat || s.section == sectionSchedule:
		return 6
	case headquarters.has(d.fold, s.start):
		return 2
	case s.section == sectionAbout || s.section == sectionTask || s.section == sectionPlus || s.section == sectionProject:
		if cued && officeWords.within(d.fold, max(s.start, place.start-reach), place.start) {
			return 1
		}
	case listed && s.section != sectionRequirements && (s.end-s.start < shortLine || s.start <= d.title.end && d.fold.before(place.start) != ',') && !isLetter(d.fold.at(d.fold.skipSpace(place.end))):
		return 5
	case cued:
		return 4
	case s.start < top && s.section == sectionNone && (place.end <= d.title.end && prepositions.has(d.fold, d.fold.skipBack(max(place.start-1, 0), isLetter)) || listed && (s.end-s.start < 2*shortLine || place.start == s.start)):
		return 3
	}
	return 0
}
