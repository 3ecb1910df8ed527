package textparse

import "unicode"

// headline is the way in which a line names one job.
type headline uint8

const (
	headlineNone   headline = iota
	headlineRole            // «Аналитик в Ромашку»
	headlineObject          // «— аналитика», in a list under «Ищем:»
	headlineSearch          // «Ищем аналитика», «Нужно сверстать сайт»
	headlineLabel           // «Вакансия: аналитик»
)

// headlineOf tells a segment that names a job from one that only speaks of a role, such as
// «Зарплаты аналитиков выросли» or "Work with the product manager".
func (d *document) headlineOf(s segment) headline {
	const reach, longestLead = 70, 40
	switch {
	case s.labelled() && s.section == sectionTitle && s.body < s.end:
		return headlineLabel
	case s.labelled() || s.section >= sectionPointer || s.section == sectionStack || d.text[s.end-1] == '?':
		return headlineNone
	}
	end, words := min(s.end, s.start+reach), 0
	for i := s.start; i < end; i++ {
		if !isAlnum(d.fold[i]) {
			continue
		}
		if d.fold.at(i-1) == '@' || d.fold.at(i-1) == '.' && isLatin(d.fold.at(i-2)) && !tools.has(d.fold, d.fold.skipBack(i-1, isLatin)) || d.fold.at(d.fold[:end].skip(i, isHandleRune)) == '@' {
			return headlineNone
		}
		if _, seekEnd := seekWords.match(d.fold, i); seekEnd > 0 && i-s.start < longestLead {
			if next := d.fold.skipSpace(seekEnd); roles.within(d.fold, next, min(s.end, next+longestLead)) || taskVerbs.has(d.fold, next) {
				return headlineSearch
			}
			return headlineNone
		}
		if _, roleEnd := roles.match(d.fold, i); roleEnd > 0 && d.isRoleName(span{i, roleEnd}, s) || i == s.start+1 && d.isTag(s.start) && isCyrillic(d.fold[i]) && d.isRoleTag(s.start) {
			return headlineRole
		}
		if i == s.start && d.isGradedTool(s) {
			return headlineRole
		}
		if d.fold.at(i-1) != '#' && (unicode.IsLower(d.text[i]) || i == s.start) && d.fold.at(i-1) != '-' {
			if words++; words > 3 || proseWords.has(d.fold, i) || i == s.start && d.isActionNoun(i) {
				return d.searchAfter(i, s)
			}
		}
		i = d.fold.skip(i, isAlnum)
	}
	return headlineNone
}

// isGradedTool reads «Java Senior», «PHP Laravel Senior» or "Middle+ React", which name a job with no role.
func (d *document) isGradedTool(s segment) bool {
	for _, pair := range [][2]*lexicon[string]{{tools, levelNames}, {levelNames, tools}} {
		if _, end := pair[0].match(d.fold, s.start); end > 0 {
			next := d.fold.skip(end, oneOf("+ (,/"))
			if _, toolEnd := tools.match(d.fold, next); toolEnd > 0 && pair[0] == tools {
				next = d.fold.skip(toolEnd, oneOf(" (,)"))
			}
			if pair[1].has(d.fold, next) {
				return true
			}
		}
	}
	return false
}

// isActionNoun reports whether the word at i opens a duty or a requirement: «Понимание», «Интеграция», «Развивать».
func (d *document) isActionNoun(i int) bool {
	end := d.fold.skipLetters(i)
	return end-i > 5 && actionEndings.has(d.fold, end-3) && !d.fold.hasPrefix(i, "ваканси") && !d.fold.hasPrefix(i, "позици")
}

// isRoleObject reports whether a list's item opens with a role in another case or in the plural, and is no description of one.
func (d *document) isRoleObject(s segment) bool {
	const reach = 24
	role := roles.index(d.fold, s.start, min(s.end, s.start+reach))
	if d.fold.hasPrefix(s.start, "аналитика") {
		role = s.start // elsewhere it is more often the work than the person
	}
	return role >= 0 && !s.labelled() && s.section != sectionFooter && (isCyrillic(d.fold[role]) || d.fold[d.fold.skipLetters(role)-1] == 's') && !people.has(d.fold, role) && !anyRoles.has(d.fold, role) &&
		!proseWords.within(d.fold, s.start, role) && (role == s.start || !d.isActionNoun(s.start) && !isCyrillic(d.fold[s.start]))
}

// searchAfter finds the search of «В студию из Твери нужен дизайнер».
func (d *document) searchAfter(i int, s segment) headline {
	const reach = 50
	seek := seekWords.index(d.fold, i, min(s.end, s.start+reach))
	if seek >= 0 && roles.within(d.fold, seek, min(s.end, seek+reach)) {
		return headlineSearch
	}
	return headlineNone
}

// isRoleName reports whether a role stands as a job's name does: one person, in the nominative, and with no verb after it.
func (d *document) isRoleName(role span, s segment) bool {
	last, next := d.fold[role.end-1], d.fold.skipSpace(role.end)
	switch {
	case isCyrillic(last) && d.fold.hasPrefix(role.end, ", котор"):
		return false
	case isCyrillic(last):
		return !obliqueEndings.has(d.fold, role.end-1) && !obliqueEndings.has(d.fold, role.end-2) && !obliqueEndings.has(d.fold, role.end-3) || nominativeRoles.has(d.fold, role.start)
	case fields.has(d.fold, role.start): // «Backend: Go», "Lead the team"
		return next >= s.end || d.fold[next] != ':' && (!unicode.IsLower(d.text[next]) && d.fold[role.end] != '-' || isCyrillic(d.fold[next]) && prepositions.has(d.fold, next) || d.fold.hasPrefix(next, "at "))
	case last == 's' || d.fold.hasPrefix(role.end-len("ing"), "ing") || d.fold.hasPrefix(role.end-len("al"), "ial"):
		return false
	}
	return next >= s.end || !unicode.IsLower(d.text[next]) || !englishVerbs.has(d.fold, next)
}

// isRoleTitle reports whether the title is a job's name.
func (d *document) isRoleTitle() bool {
	return d.title.end > d.title.start && d.headlineOf(segment{start: d.title.start, body: d.title.start, end: d.title.end}) == headlineRole
}
