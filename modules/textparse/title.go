package textparse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// longTitle is the length past which a title is worth trimming.
const longTitle = 70

// span is a stretch of a document.
type span struct{ start, end int }

// findTitle returns the words that name the role or the task.
func (d *document) findTitle() span {
	const mostCandidates, shortLine = 8, 90
	var candidates []span
	for n, s := range d.segments {
		if d.isTitleValue(s) && (len(candidates) == 0 || d.hasRole(span{s.body, s.end})) {
			return d.labelledTitle(n)
		}
		if s.section == sectionNone && len(candidates) < mostCandidates {
			if c := d.titleCandidate(n); c.end > c.start {
				candidates = append(candidates, c)
			}
		}
	}
	opening := len(candidates) > 0 && candidates[0].start < d.firstBlock()
	if opening && d.namesJob(candidates[0]) {
		return candidates[0]
	}
	tag := d.roleTag()
	for _, c := range candidates {
		if c.start > d.firstBlock() && (tag.end > 0 || opening && d.isHeadline(candidates[0]) && !seekWords.within(d.fold, c.start, c.end)) {
			break
		}
		if seek := seekWords.index(d.fold, c.start, c.end); seek >= 0 && d.hasRole(span{seek, c.end}) ||
			c.end-c.start < shortLine && d.namesJob(c) && (!d.isHeadline(candidates[0]) || d.text[c.end-1] != '.') {
			return c
		}
	}
	if tag.end > 0 {
		return tag
	}
	for _, c := range candidates {
		if seekWords.within(d.fold, c.start, c.end) && (!opening || !d.isHeadline(candidates[0])) && c.start < d.firstBlock() {
			return c
		}
	}
	if opening {
		return candidates[0]
	}
	return d.anyTitle()
}

func (d *document) isTitleValue(s segment) bool {
	return s.section == sectionTitle && s.body < s.end && isAlnum(d.text.at(d.text.skip(s.body, oneOf(`#«"(.`))))
}

// labelledTitle returns the nth segment's value, unless that names no role and
// another label follows, as in «Вакансия — Москва. Должность: бариста».
func (d *document) labelledTitle(n int) span {
	const reach = 4
	first := d.segments[n]
	if !d.hasRole(span{first.body, first.end}) && banners.has(d.fold, first.start) {
		for _, s := range d.segments[n+1 : min(len(d.segments), n+1+reach)] {
			if d.isTitleValue(s) {
				return span{s.body, s.end}
			}
		}
	}
	return span{first.body, first.end}
}

// anyTitle is the last resort: the task's first sentence, or whatever has words.
func (d *document) anyTitle() span {
	for _, want := range []section{sectionTask, sectionProject, sectionNone} {
		for _, s := range d.segments {
			if s.section == want && d.render(s.body, s.end) != "" && !greetings.has(d.fold, s.body) && !d.isTag(s.body) {
				return span{s.body, s.end}
			}
		}
	}
	for _, s := range d.segments {
		if d.render(s.start, s.end) != "" {
			return span{s.start, s.end}
		}
	}
	return span{}
}

func (d *document) firstBlock() int {
	for _, s := range d.segments {
		if s.section.isBlock() {
			return s.start
		}
	}
	return len(d.text)
}

// titleCandidate returns a segment without its leading hashtags, greeting and banner.
func (d *document) titleCandidate(n int) span {
	const fewWords = 16
	s := d.segments[n]
	c := span{s.start, s.end}
	// An emoji may stand in the middle of a title: «Ищем 🔥 Go-разработчика».
	if n+1 < len(d.segments) && c.end-c.start < fewWords && !d.hasRole(c) && isAlnum(d.text[c.end-1]) {
		if next := d.segments[n+1]; !next.line && next.bullet && next.section == sectionNone {
			c.end = next.end
		}
	}
	for from := -1; from != c.start; {
		from = c.start
		c.start = d.text[:c.end].skip(c.start, oneOf(" \v,.!:|/)—–-"+string(linkMark)))
		if c.start > from && d.fold.hasPrefix(c.start-1, ".net") {
			from, c.start = c.start-1, c.start-1
		} else if d.text.hasPrefix(c.start, "# ") && c.start+len("# ") < c.end {
			c.start++
		} else if end, count := d.skipTags(c.start, c.end); count > 0 {
			c.start = d.afterTags(span{c.start, end}, c.end)
		} else if _, end := greetings.match(d.fold, c.start); end > 0 && end <= c.end && (!isLetter(d.text.at(d.text.skipSpace(end))) || d.text.at(end) == ' ' && (unicode.IsUpper(d.text[end+1]) || greetings.has(d.fold, end+1))) {
			c.start = end
		} else if _, end := banners.match(d.fold, c.start); end > 0 && end <= c.end && !unicode.IsLower(d.text.at(d.text.skipSpace(end))) {
			c.start = end
		}
	}
	if !slices.ContainsFunc(d.text[c.start:c.end], isLetter) || d.text[c.start] == '@' && d.text.skip(c.start+1, isHandleRune) == c.end {
		return span{}
	}
	return c
}

// afterTags returns where a title starts after a row of hashtags. The last one stays
// if the sentence goes on from it: «#Дизайнер интерьера».
func (d *document) afterTags(row span, limit int) int {
	last := d.text.skipBack(row.end, func(r rune) bool { return r != '#' }) - 1
	next := d.text.skip(row.end, oneOf(" ("))
	if next < limit && (unicode.IsLower(d.text[next]) || d.text.at(row.end) == '-') && !seekWords.has(d.fold, next) && !banners.has(d.fold, last+1) && (d.isRoleTag(last) || seekWords.has(d.fold, last+1)) {
		return last
	}
	return row.end
}

func (d *document) hasRole(c span) bool { return roles.within(d.fold, c.start, c.end) }

// namesJob reports whether a sentence opens with the role, the search for it, or the task.
func (d *document) namesJob(c span) bool {
	const reach = 45
	if seek := seekWords.index(d.fold, c.start, c.end); seek >= 0 && (seek == c.start && c.end-seek > reach/3 || d.hasRole(span{seek, c.end})) {
		return true
	}
	end := d.dashIn(c)
	if end == d.text.skip(c.start, isCyrillic) {
		end += len(" - a") // «Контент - маркетолог» is one name
	}
	return !selfWords.has(d.fold, c.start) && (taskVerbs.has(d.fold, c.start) || d.hasRole(span{c.start, min(end, c.end, c.start+reach)}))
}

// isHeadline reports whether c is a short line of its own that ends like no sentence.
func (d *document) isHeadline(c span) bool {
	return c.end-c.start < 60 && d.text.at(c.end) == '\n' && isAlnum(d.text[c.end-1]) && !selfWords.has(d.fold, c.start)
}

// dashIn returns where the first dash between spaces stands in c, or its end.
func (d *document) dashIn(c span) int {
	for i := c.start + 1; i < c.end; i++ {
		if isDash(d.text[i]) && d.text[i-1] == ' ' && d.text.at(i+1) == ' ' && c.end-i > 30 {
			return i - 1
		}
	}
	return c.end
}

func (d *document) roleTag() span {
	for i := range min(d.firstBlock(), 300) {
		if d.isTag(i) && d.isRoleTag(i) {
			return span{i, d.tagEnd(i)}
		}
	}
	return span{}
}

// isRoleTag looks inside the hashtag too, since its words run together: «#Графдизайнер».
func (d *document) isRoleTag(at int) bool {
	const longest = 40
	for i := at + 1; i < min(d.tagEnd(at), at+longest); i++ {
		if _, end := roles.match(d.fold, i); end-i > 5 || end > 0 && d.fold.startsWord(i) {
			return true
		}
	}
	return false
}

// trimTitle cuts off what a long first line adds to the role: a preamble, the company's story, the pay, a contact.
func (d *document) trimTitle(t span, sums []money, mentions []mention) span {
	const shortest = 4
	t.start = d.afterPreamble(t)
	cut := func(at int) {
		if at > t.start+shortest && at < t.end {
			t.end = at
		}
	}
	for _, m := range sums {
		if m.rank > rankNotPay && m.start < t.end {
			cut(d.clauseStart(t.start, m.start, moneyCues.index(d.fold, max(t.start, m.start-20), m.start)))
		}
	}
	for _, m := range mentions {
		if m.Type != "site" && m.start < t.end {
			cut(d.clauseStart(t.start, m.start, callsToAction.index(d.fold, max(t.start, m.start-30), m.start)))
		}
	}
	role := roles.index(d.fold, t.start, t.end)
	if role < 0 {
		role = t.start
	}
	cut(d.dashIn(span{role, t.end}))
	for i, depth := role+1, 0; i < t.end; i++ {
		switch r := d.text[i]; {
		case r == '(' || r == '«':
			depth++
		case r == ')' || r == '»':
			depth--
		case depth > 0:
		case d.isTag(i) && (d.isTag(d.text.skipSpace(d.tagEnd(i))) || d.tagEnd(i) >= t.end) && !d.isRoleTag(i),
			d.text[i-1] == ' ' && unicode.IsUpper(r) && (d.repeatsName(i) || selfWords.has(d.fold, i) && !unicode.IsUpper(d.text.at(i+1)) && isCyrillic(r) && d.fold.skip(i, isLetter) == t.end),
			t.end-t.start > longTitle && (r == ':' && !isDigit(d.text.at(i+1)) || r == ',' && d.text.at(i+1) == ' ' && (i-t.start > longTitle/2 || clauseWords.has(d.fold, i+2)) || d.startsLostLine(i)):
			cut(i)
		}
	}
	if open := d.text[:t.end].skipBack(t.end, func(r rune) bool { return r != '(' }) - 1; open > role && (t.end-t.start > maxTitle || !slices.Contains(d.text[open:t.end], ')')) {
		cut(open)
	}
	t.end = max(t.start, d.text.skipBack(t.end, oneOf(" ,")))
	cut(d.clauseStart(t.start, t.end+1, -1) - 1) // a preposition whose noun is on the next line
	return t
}

// afterPreamble returns where a title starts after «Лучшее за день:» or «Мы — студия из Твери и».
func (d *document) afterPreamble(t span) int {
	const shortLead = 25
	colon := d.text[:min(t.end, t.start+shortLead)].skip(t.start, func(r rune) bool { return r != ':' })
	if rest := (span{colon + len(": "), t.end}); d.text.hasPrefix(colon, ": ") && rest.start < t.end &&
		leadIns.within(d.fold, t.start, colon) && !d.hasRole(span{t.start, colon}) && d.hasRole(span{rest.start, min(t.end, rest.start+shortLead)}) {
		return rest.start
	}
	seek := seekWords.index(d.fold, t.start, t.end)
	switch {
	case seek <= t.start || d.hasRole(span{t.start, min(seek, t.start+20)}):
	case seek-t.start < longTitle && !selfWords.has(d.fold, t.start) && (theySeek.has(d.fold, seek) || d.fold.hasPrefix(seek-len(" is "), " is ")):
	case seek > t.start+len("we are ") && (t.end-t.start > longTitle || selfWords.has(d.fold, t.start)), d.text.before(seek) == linkMark:
		return seek
	}
	return t.start
}

// clauseStart returns where the words that lead up to at begin.
func (d *document) clauseStart(limit, at, lead int) int {
	if lead >= 0 {
		at = lead
	}
	if word := d.fold.skipBack(max(at-1, 0), isLetter); word > limit && d.fold[word-1] == ' ' && unicode.IsLower(d.text.at(word)) && prepositions.has(d.fold, word) {
		return word
	}
	return at
}

// repeatsName reports whether the word at i is the one before it, as in «Designer at Acme Acme is a studio».
func (d *document) repeatsName(i int) bool {
	previous := d.fold.skipBack(i-1, func(r rune) bool { return r != ' ' })
	word := d.fold[previous : i-1]
	return len(word) > 2 && d.fold.hasPrefix(i, string(word)) && !isAlnum(d.fold.at(i+len(word)))
}

// startsLostLine reports whether the capital at i shows where a line break was.
func (d *document) startsLostLine(i int) bool {
	if d.text[i-1] != ' ' || !unicode.IsUpper(d.text[i]) {
		return false
	}
	previous := d.fold.skipBack(i-1, isLetter)
	return d.text.hasPrefix(d.text.skip(i, isLatin), " is ") || selfWords.has(d.fold, i) || seekWords.has(d.fold, i) || greetings.has(d.fold, i) ||
		isCyrillic(d.text[i]) && unicode.IsLower(d.text.at(i+1)) && !prepositions.has(d.fold, previous) && (d.text[i-2] == ')' || i-previous > 4 && (roles.has(d.fold, previous) || prepositions.has(d.fold, i)))
}

// runTogether finds the seams of «#ПродуктовыйДизайнер».
var runTogether = regexp.MustCompile(`([а-яё]{3})([А-ЯЁ][а-яё])`)

func (d *document) renderTitle(t span) string {
	title := d.render(t.start, t.end)
	if title == "" {
		// A post of nothing but hashtags is named by their words.
		title = strings.Join(strings.FieldsFunc(string(d.text[:min(len(d.text), 2*maxTitle)]), func(r rune) bool { return !isAlnum(r) }), " ")
	}
	if !strings.Contains(title, " ") {
		title = runTogether.ReplaceAllString(strings.ReplaceAll(title, "_", " "), "$1 $2")
	}
	if !strings.Contains(title, "(") {
		title = strings.TrimRight(title, ")") // a smile
	}
	title = cutAtWord(strings.TrimRight(title, " .,;:!|/(—–-"), maxTitle)
	// «ищем дизайнера» gets a capital; «iOS» and «amoCRM» do not.
	if letters := runes(title); isCyrillic(letters.at(0)) || title != "" && (title == strings.ToLower(title) || seekWords.has(letters, 0)) {
		letters[0] = unicode.ToUpper(letters[0])
		return string(letters)
	}
	return title
}
