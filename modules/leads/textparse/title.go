package textparse

import (
	"slices"
	"unicode"
)

// span is a stretch of a document.
type span struct{ start, end int }

// findTitle returns the words that name the role or the task.
func (d *document) findTitle() span {
	const mostCandidates, shortLine = 8, 90
	var candidates []span
	for n, s := range d.own {
		if d.isTitleValue(s) && (len(candidates) == 0 || d.hasRole(span{s.body, s.end}) && !selfWords.has(d.fold, s.body)) {
			return d.labelledTitle(n)
		}
		if s.section == sectionNone && len(candidates) < mostCandidates {
			if c := d.titleCandidate(n); c.end > c.start {
				candidates = append(candidates, c)
			}
		}
	}
	if feed := d.feedTitle(); feed.end > 0 {
		return feed
	}
	opening := len(candidates) > 0 && candidates[0].start < d.firstBlock
	if opening && (d.namesJob(candidates[0]) || d.text[0] == '[' && candidates[0].start < d.segments[0].end && d.isHeadline(candidates[0]) || isLatin(d.fold[candidates[0].start]) && levelNames.has(d.fold, candidates[0].start) && d.isHeadline(candidates[0])) {
		return candidates[0]
	}
	tag := d.roleTag()
	for n, c := range candidates {
		if n > 0 && d.announces(candidates[n-1]) && d.namesJob(c) {
			return c
		}
		if c.start > d.firstBlock && (tag.end > 0 || opening && d.isHeadline(candidates[0]) && !seekWords.within(d.fold, c.start, c.end)) {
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
		if seekWords.within(d.fold, c.start, c.end) && (!opening || !d.isHeadline(candidates[0])) && c.start < d.firstBlock {
			return c
		}
	}
	if opening {
		return candidates[0]
	}
	return d.anyTitle()
}

// feedTitle reads the first lines that job boards write: "Acme: Analyst" whole, and the role of "Acme | Analyst | Berlin".
func (d *document) feedTitle() span {
	if len(d.segments) < 2 || d.segments[0].labelled() {
		return span{}
	}
	end := d.text.skip(0, func(r rune) bool { return r != '\n' })
	if next := d.text.skip(end, unicode.IsSpace); headquarters.has(d.fold, next) && slices.Contains(d.text[:end], ':') {
		return span{d.segments[0].start, end}
	}
	for from, bars := 0, 0; from < end; bars++ {
		to := d.text[:end].skip(from, func(r rune) bool { return r != '|' })
		if field := (span{min(d.text.skipSpace(from), to), to}); d.hasRole(field) && !isDomain(d.fold[field.start:d.fold[:to].skip(field.start, isHostRune)]) {
			if bars > 0 && (bars > 1 || to < end) && !d.isTag(field.start) {
				return span{field.start, d.text.skipBack(to, oneOf(" "))}
			}
			break
		}
		from = to + 1
	}
	return span{}
}

func (d *document) isTitleValue(s segment) bool {
	if s.section != sectionTitle {
		return false
	}
	end, tags := d.skipTags(s.body, s.end)
	return s.body < s.end && isAlnum(d.text.at(d.text.skip(s.body, oneOf(`#«"(.`)))) && (tags < 2 || end < s.end)
}

// labelledTitle returns the nth segment's value, unless that names no role and
// another label follows, as in «Вакансия — Москва. Должность: бариста».
func (d *document) labelledTitle(n int) span {
	const reach = 4
	first := d.segments[n]
	if !d.hasRole(span{first.body, first.end}) {
		for _, s := range d.segments[n+1 : min(len(d.segments), n+1+reach)] {
			if d.isTitleValue(s) && (banners.has(d.fold, first.start) || d.hasRole(span{s.body, s.end})) {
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

// titleCandidate returns a segment without its leading hashtags, greeting and banner.
func (d *document) titleCandidate(n int) span {
	const fewWords = 16
	s := d.segments[n]
	c := span{s.start, s.end}
	if d.isOnlyGreeting(c) || closedNotices.has(d.fold, c.start) && !d.hasRole(c) {
		return span{}
	}
	if d.fold.hasPrefix(c.start, "hr") && slices.Contains(d.text[c.start:c.end], '@') {
		return span{} // «HR: @anna»
	}
	if stamp := d.closedStamp(s); stamp.end > 0 && !d.hasRole(span{s.start, stamp.start}) {
		c.start = d.text[:c.end].skip(stamp.end, oneOf("])"))
	}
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
		} else if end := d.boardTagEnd(c); end > 0 {
			c.start = end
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

// boardTagEnd returns the end of the "[Hiring]" or "[Remote]" that opens c, or 0.
func (d *document) boardTagEnd(c span) int {
	const longest = 30
	end := d.text[:min(c.end, c.start+longest)].skip(c.start, func(r rune) bool { return r != ']' })
	if d.text.at(c.start) != '[' || end >= c.end || d.text[end] != ']' || d.hasRole(span{c.start, end}) || tools.within(d.fold, c.start, end) || levelNames.within(d.fold, c.start, end) {
		return 0
	}
	return end + 1
}

// isOnlyGreeting reports whether a short sentence opens with a greeting, whoever it goes on to address: «Салют, коллеги по цеху!»
func (d *document) isOnlyGreeting(c span) bool {
	const longest = 45
	return c.end-c.start < longest && greetings.has(d.fold, c.start) && (d.text[c.end-1] == '!' && !d.fold.hasPrefix(c.start, "срочно") || !d.hasRole(c)) &&
		!seekWords.within(d.fold, c.start, c.end) && !taskVerbs.within(d.fold, c.start, c.end) && !tools.within(d.fold, c.start, c.end)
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

func (d *document) hasRole(c span) bool {
	at := roles.index(d.fold, c.start, c.end)
	for at > 0 && d.fold[at-1] == '/' && isDigit(d.fold.at(at-2)) { // "$15/hr"
		at = roles.index(d.fold, at+1, c.end)
	}
	return at >= 0
}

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

// announces reports whether c leaves the role to the next line: «В проект требуется:».
func (d *document) announces(c span) bool {
	return d.text[c.end-1] == ':' && seekWords.within(d.fold, c.start, c.end)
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
	for i := range min(d.firstBlock, d.ownEnd(), 300) {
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
