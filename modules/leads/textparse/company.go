package textparse

import (
	"slices"
	"unicode"
)

// findCompany returns the employer's name, from the surest place that has one.
func (d *document) findCompany() span {
	for _, find := range []func() span{d.labelledCompany, d.companyByTitle, d.companyInProse, d.companyNearTitle} {
		if name := find(); name.end > name.start {
			return name
		}
	}
	return span{}
}

func (d *document) labelledCompany() span {
	const longest = 50
	for n, s := range d.segments {
		if s.section != sectionCompany || s.body == s.end || selfWords.has(d.fold, s.body) && d.fold.hasPrefix(s.start, "employer") || !s.labelled() && !d.segments[n-1].labelled() {
			continue
		}
		value := span{s.body, d.text[:s.end].skip(s.body, func(r rune) bool { return !oneOf(",(|;—–" + string(linkMark))(r) })}
		for i := value.start; i < value.end; i++ {
			if d.text.hasPrefix(i, " - ") {
				value.end = i
			}
		}
		value.end = max(value.start, d.text.skipBack(value.end, oneOf(" .")))
		// Some boards write the name twice, for the logo and the link.
		if half := (value.end - value.start) / 2; slices.Equal(d.text[value.start:value.start+half], d.text[value.end-half:value.end]) && d.text.at(value.start+half) == ' ' {
			value.end = value.start + half
		}
		isName := !unicode.IsLower(d.text[value.start]) || isLatin(d.text[value.start]) && d.russian
		if _, placeEnd := places.match(d.fold, value.start); placeEnd >= value.end {
			continue // "Client: Germany"
		}
		if isName && value.end-value.start <= longest && !unnamed.has(d.fold, value.start) && !d.describesKind(value) {
			return value
		}
		if name := d.nameAfterKind(s.body, s.end); name.end > 0 {
			return name
		}
		if name := d.nameAt(s.body, s.end); name.end > 0 {
			return name
		}
	}
	return span{}
}

// describesKind tells «IT-компания Acme» and «Сеть клиник» from «Банк Зенит».
func (d *document) describesKind(value span) bool {
	kind := companyKinds.index(d.fold, value.start, value.end)
	if kind < 0 {
		return false
	}
	_, end := companyKinds.match(d.fold, kind)
	if kind == value.start {
		return end >= value.end || unicode.IsLower(d.text.at(end+1)) || d.fold.hasPrefix(kind, "компан")
	}
	return d.fold[kind-1] == ' ' && unicode.IsLower(d.text[kind]) || jargon.has(d.fold, value.start)
}

// companyByTitle reads «Аналитик в Acme», "Analyst | Acme", "Acme: Analyst" and "Acme | Analyst | Berlin".
func (d *document) companyByTitle() span {
	if d.title.end == 0 {
		return span{}
	}
	s := d.segmentAt(d.title.start)
	role := roles.index(d.fold, s.body, s.end)
	if name := d.nameBeforeMark(d.segments[0]); name.end > 0 {
		return name
	}
	if name := d.nameBeforeVerb(d.afterBoardTags(s), min(s.end, max(role, d.title.start+len("looking for")))); name.end > 0 {
		return name
	}
	hasRole := role >= 0
	if !hasRole {
		role = s.body
	}
	end := s.end
	if next := d.segmentAt(d.text.skip(s.end, unicode.IsSpace)); next.start > s.start && unicode.IsLower(d.text[next.start]) {
		end = next.end
		if name := d.nameBeforeDash(next); name.end > 0 {
			return name
		}
	}
	for i := role; i < min(end, role+3*maxName); i++ {
		if _, wordEnd := employerLinks.match(d.fold, i); wordEnd > 0 && oneOf(" \n\v")(d.fold.at(i-1)) && d.fold.at(wordEnd) == ' ' {
			if name := d.nameAt(wordEnd+1, end); name.end > 0 {
				return name
			}
			if d.fold.hasPrefix(i, "at ") && s.start == 0 && end-wordEnd < maxName/2 && d.text.at(end) == '\n' && !unicode.IsLower(d.text[wordEnd+1]) {
				return span{wordEnd + 1, d.text[:end].skip(wordEnd, func(r rune) bool { return r != '(' })}
			}
			if name := d.nameAfterKind(wordEnd+1, min(end, wordEnd+maxName)); name.end > 0 {
				return name
			}
		}
	}
	if quote := d.text[:s.end].skip(role, func(r rune) bool { return r != '«' }); quote < s.end && employerLinks.within(d.fold, role, quote) && !topics.within(d.fold, role, quote) {
		if name := d.nameAt(quote, s.end); name.end > 0 {
			return name
		}
	}
	if common := len(d.own) + 1; common < len(d.segments) && d.text[d.segments[common].end-1] != ':' {
		if name := d.nameBeforeMark(d.segments[common]); name.end > 0 {
			return name
		}
	}
	if bar := d.text[:s.end].skip(role, func(r rune) bool { return r != '|' }); hasRole && bar < s.end && d.nameAt(d.text.skipSpace(bar+1), s.end).end == s.end {
		return span{bar + 1, s.end}
	}
	return span{}
}

// afterBoardTags returns where the title's segment goes on after "[Hiring] [London]".
func (d *document) afterBoardTags(s segment) int {
	if d.text[s.start] == '[' {
		return d.title.start
	}
	return s.body
}

// nameBeforeMark reads the name that opens a post's first line, before a colon or a bar.
func (d *document) nameBeforeMark(s segment) span {
	end := d.text[:s.end].skip(s.start, func(r rune) bool { return r != ':' && r != '|' })
	if slash := d.text[:s.end].skip(s.start, isAlnum); d.text.hasPrefix(slash, " / ") && d.text[s.start:slash].isCamelCase() {
		return d.nameAt(s.start, slash) // «AppWay / Дизайнер», and not "Product / Project Manager"
	}
	switch {
	case end < s.end && d.text[end] == ':' && !d.hasRole(span{end, s.end}) && !headquarters.within(d.fold, s.end, s.end+maxName): // "Subject: Algebra"
		return span{}
	case s.labelled(), end == s.end, d.text[s.start] == '[', len(d.sumsIn(span{s.start, end})) > 0, manyJobs.within(d.fold, s.start, end) && !headquarters.within(d.fold, s.end, s.end+maxName), unnamed.has(d.fold, s.start), d.hasRole(span{s.start, end}), d.isTag(s.start),
		d.text[end] == ':' && (isCyrillic(d.text[s.start]) || seekWords.within(d.fold, s.start, end)),
		d.nameAt(s.start, end).end == 0 && (d.russian || notNames.has(d.fold, s.start) || banners.has(d.fold, s.start) || greetings.has(d.fold, s.start)):
		return span{}
	}
	return span{s.start, d.text[:end].skip(s.start, func(r rune) bool { return r != '(' && r != linkMark })}
}

// nameBeforeDash reads the line under a title that goes «в acme — сеть клиник», whatever the name's letters.
func (d *document) nameBeforeDash(s segment) span {
	const longest = 25
	_, start := employerLinks.match(d.fold, s.start)
	end := d.text[:min(s.end, start+longest)].skip(start, func(r rune) bool { return r != '—' && r != '–' && r != '―' })
	if start == 0 || end >= s.end || !isDash(d.text[end]) || companyKinds.within(d.fold, start, end) {
		return span{}
	}
	return span{start + 1, end}
}

// nameBeforeVerb reads «Студия из Твери „Клён“ ищет».
func (d *document) nameBeforeVerb(from, to int) span {
	const reach = 45
	verb := employerVerbs.index(d.fold, from, to)
	for i := max(from, verb-reach); i < verb; i++ {
		previous := d.fold.skipBack(max(i-1, 0), isLetter)
		switch {
		case i == from && isCyrillic(d.fold[i]) && !theySeek.has(d.fold, verb) && d.fold.skipLetters(i) == verb-1, // «Нахожусь в поиске»
			i > from && d.fold[i-1] != ' ',
			previous > from && unicode.IsUpper(d.text[previous]) && isLatin(d.text[previous]),
			previous > from && theySeek.has(d.fold, verb) && prepositions.has(d.fold, previous): // «Студия из Урюпинска ищет»
			continue
		}
		if name := d.nameAt(i, verb); name.end > 0 && d.text[:verb].skip(name.end, oneOf(" ,()"+string(linkMark))) == verb {
			return name
		}
	}
	return span{}
}

// companyInProse reads a name that acts as an employer does: «Acme ищет», «мы — Acme», "About Acme", «Acme — сеть клиник».
func (d *document) companyInProse() span {
	const mostSegments = 14
	var described span
	for _, s := range d.segments[:min(len(d.segments), mostSegments)] {
		if s.section != sectionNone && s.section != sectionAbout && s.section != sectionTitle && s.section != sectionProject && (s.section != sectionTask || s.bullet) {
			continue
		}
		start := s.body
		if end, count := d.skipTags(start, s.end); count > 0 {
			start = d.text.skipSpace(end)
		}
		if _, end := greetings.match(d.fold, start); end > 0 {
			start = d.text[:s.end].skip(end, oneOf(" ,"))
		}
		if _, end := introductions.match(d.fold, start); end > 0 {
			if name := d.nameAt(d.fold.skip(end, oneOf(" ,—–-")), s.end); name.end > 0 {
				return name
			}
		}
		if comma := d.text[:s.end].skip(start, func(r rune) bool { return r != ',' }); comma < s.end && formatNames.has(d.fold, start) {
			start = d.text.skipSpace(comma + 1) // «Удалёнка, Acme — сеть клиник»
		}
		if name := d.nameAt(start, s.end); name.end > 0 {
			next := d.text[:s.end].skip(name.end, oneOf(" ,()"+string(linkMark)))
			if _, end := legalEndings.match(d.fold, next); end > 0 {
				next = d.text[:s.end].skip(end, oneOf(" .,"))
			}
			if legalForms.has(d.fold, start) {
				return name
			}
			if described.end == 0 && next > name.end && (isDash(d.text.at(next)) && (s.end-next > 15 || s.start == 0 && places.has(d.fold, next+len("- "))) || describingVerbs.has(d.fold, next)) {
				described = name
			}
		}
		if name := d.nameBeforeVerb(start, s.end); name.end > 0 && described.end <= s.start {
			return name
		}
		if name := d.nameAfterKind(start, min(s.end, start+maxName)); name.end > 0 && described.end == 0 {
			return name
		}
	}
	return described
}

// companyNearTitle reads a line of its own next to the title, where job boards put the employer.
func (d *document) companyNearTitle() span {
	const longest = 40
	at := slices.IndexFunc(d.segments, func(s segment) bool { return s.end > d.title.start })
	for _, n := range []int{at + 1, at - 1, at + 2} {
		if n < 0 || n >= len(d.own) || at > 2 || at < 0 {
			continue
		}
		s := d.segments[n]
		if n == at+2 && !formatNames.has(d.fold, d.segments[n-1].start) {
			break
		}
		end := d.text[:s.end].skip(s.start, func(r rune) bool { return r != '|' && r != linkMark })
		name := d.nameAt(s.start, end)
		isSentence := d.text.hasPrefix(s.end-1, ".\n") && isCyrillic(d.text.at(s.end-2))
		next := d.text[:end].at(d.text.skipSpace(name.end))
		goesOn := isAlnum(next) || unicode.Is(unicode.Sc, next) // «Выручка 12$ млн», "Raised $12M"
		if s.section == sectionNone && s.line && !slices.Contains(d.pins, s.start) && !calendar.has(d.fold, s.start) && end-s.start < longest && name.end > 0 && !oneOf("!?:")(d.text[s.end-1]) && !d.text.hasPrefix(name.end, ": ") && !isSentence && !goesOn {
			return name
		}
	}
	return span{}
}
