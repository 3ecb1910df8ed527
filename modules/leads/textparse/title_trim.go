package textparse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// longTitle is the length past which a title is worth trimming.
const longTitle = 70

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
		case d.text.hasPrefix(i, " // "), r == '|' && t.end-t.start > longTitle:
			cut(i)
		case d.isTag(i) && (d.isTag(d.text.skipSpace(d.tagEnd(i))) || d.tagEnd(i) >= t.end) && !d.isRoleTag(i),
			d.text[i-1] == ' ' && unicode.IsUpper(r) && (d.repeatsName(i) || selfWords.has(d.fold, i) && !unicode.IsUpper(d.text.at(i+1)) && isCyrillic(r) && d.fold.skipLetters(i) == t.end),
			t.end-t.start > longTitle && (r == ':' && !isDigit(d.text.at(i+1)) || r == ',' && d.text.at(i+1) == ' ' && (i-t.start > longTitle/2 || clauseWords.has(d.fold, i+2)) || d.startsLostLine(i)):
			cut(i)
		}
	}
	bracket := func() int { return d.text.skipBack(t.end, func(r rune) bool { return r != '(' }) - 1 }
	if t.end-t.start > maxTitle && bracket() > role {
		cut(bracket())
	}
	if t.end-t.start > maxTitle {
		cut(prepositions.index(d.fold, max(role+longTitle/4, t.start+longTitle/2), t.end))
	}
	if open := bracket(); open > role && !slices.Contains(d.text[open:t.end], ')') {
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
	case seek <= t.start || soughtBefore.has(d.fold, seek) || d.hasRole(span{t.start, min(seek, t.start+20)}):
	case seek-t.start < longTitle && (theySeek.has(d.fold, seek) || d.fold.hasPrefix(seek-len(" is "), " is ")):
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
	title = cutAtWord(strings.TrimRight(title, " .,;:!|/([—–-"), maxTitle)
	// «ищем дизайнера» gets a capital; «iOS» and «amoCRM» do not.
	if letters := runes(title); isCyrillic(letters.at(0)) || title != "" && (title == strings.ToLower(title) || seekWords.has(letters, 0)) {
		letters[0] = unicode.ToUpper(letters[0])
		return string(letters)
	}
	return title
}
