package textparse

import (
	"slices"
	"strings"
	"unicode"
)

func (d *document) renderName(name span) string {
	text := strings.Trim(d.render(name.start, name.end), " .,;:!|/—–-")
	if inner := strings.Trim(text, `«»"“”`); !strings.ContainsAny(inner, `«»"“”`) {
		text = inner
	}
	return cutAtWord(text, maxName)
}

// nameAfterKind reads the name in «сеть клиник „Клён“» or «IT-компания Acme».
func (d *document) nameAfterKind(from, to int) span {
	const reach, mostWords = 40, 4
	for kind := range companyKinds.all(d.fold, span{from, to}) {
		if unicode.IsUpper(d.text.at(kind.start + 2)) {
			continue // all in capitals, any word looks like a name
		}
		for i, words := kind.end, 0; i < min(to, kind.start+reach) && d.fold[i] == ' ' && words < mostWords; words++ {
			if name := d.nameAt(i+1, max(to, d.segmentAt(kind.start).end)); name.end > 0 {
				return name
			}
			if prepositions.has(d.fold, i+1) || seekWords.has(d.fold, i+1) || !d.russian {
				break
			}
			i = d.fold[:to].skip(i+1, func(r rune) bool { return isAlnum(r) || r == '-' })
		}
	}
	return span{}
}

// nameAt reads a proper name: words in quotes, or a few that start with capitals.
func (d *document) nameAt(i, limit int) span {
	const mostWords, longest = 5, 50
	text := d.text[:min(limit, i+maxName)]
	if oneOf(`«"“`)(text.at(i)) {
		if end := text[:min(len(text), i+longest)].skip(i+1, func(r rune) bool { return !oneOf(`»"”`)(r) }); oneOf(`»"”`)(text.at(end)) && !d.hasRole(span{i, end}) {
			return span{i, end + 1}
		}
		return span{}
	}
	if i >= limit || notNames.has(d.fold, i) || unnamed.has(d.fold, i) || greetings.has(d.fold, i) || banners.has(d.fold, i) || formatNames.has(d.fold, i) || levelNames.has(d.fold, i) || d.isOpeningVerb(i) {
		return span{}
	}
	end := i
	for at, words := i, 0; words < mostWords && isAlnum(text.at(at)); words++ {
		wordEnd := text.skipBack(text.skip(at, func(r rune) bool { return isAlnum(r) || oneOf("-.&'’+")(r) }), oneOf("-.'’"))
		word := text[at:wordEnd]
		isSum := isDigit(word[0]) && word.skip(0, isDigit) >= len(word)-1
		isProper := !isSum && slices.ContainsFunc(word, unicode.IsUpper) || d.russian && isLatin(word[0]) && slices.Contains(word, '.')
		if !isProper || d.isCommonWord(span{at, wordEnd}, words) {
			break
		}
		if end, at = wordEnd, wordEnd+1; text.at(wordEnd) != ' ' {
			break
		}
		if text.hasPrefix(at, "& ") {
			at += len("& ")
		} else if _, linkEnd := nameLinks.match(text, at); linkEnd > 0 && unicode.IsUpper(text.at(linkEnd+1)) && !places.has(d.fold, linkEnd+1) {
			at = linkEnd + 1
		} else if quoted := oneOf(`«"`)(text.at(at)); quoted && legalForms.has(d.fold, i) {
			end = max(end, d.nameAt(at, limit).end)
		}
	}
	_, placeEnd := places.match(d.fold, i)
	_, toolEnd := tools.match(d.fold, i)
	_, jargonEnd := jargon.match(d.fold, i)
	if jargonEnd > 0 && (d.fold.at(jargonEnd) != ' ' || !isLatin(d.fold.at(jargonEnd+1)) || jargon.has(d.fold, jargonEnd+1) && d.fold.skip(jargonEnd+1, isAlnum) >= end) {
		return span{}
	}
	if (toolEnd > 0 || fields.has(d.fold, i)) && levelNames.within(d.fold, i, end) {
		return span{} // "Golang Senior"
	}
	_, formEnd := legalForms.match(d.fold, i)
	if end-i < 2 || end <= placeEnd || end <= toolEnd || end <= formEnd || end <= jargonEnd || roles.has(d.fold, d.fold.skipSpace(end)) && !d.russian {
		return span{}
	}
	return span{i, end}
}

// isOpeningVerb reports whether the word at i has its capital for opening a sentence: «Расширяемся, ищем».
// One that seeks or is described is a name all the same: «Поехали ищет», «Хинкали — сеть ресторанов».
func (d *document) isOpeningVerb(i int) bool {
	end := d.fold.skipLetters(i)
	if !isCyrillic(d.text[i]) || end-i > maxName || !weVerb.MatchString(string(d.text[i:end])) {
		return false
	}
	s := d.segmentAt(i)
	start, _ := d.skipTags(s.start, s.end)
	next := d.text[:s.end].skip(end, oneOf(" —–-"))
	isSubject := theySeek.has(d.fold, next) || describingVerbs.has(d.fold, next) ||
		isDash(d.text.at(end+1)) && !seekWords.has(d.fold, next) && companyKinds.within(d.fold, next, min(s.end, next+maxName/2))
	return d.text.skipSpace(start) == i && !isSubject
}

// isCommonWord reports whether a word with a capital is still no part of a name: «IT-компания», «Java-разработчик», «Ищет».
func (d *document) isCommonWord(word span, before int) bool {
	if format, _ := formatNames.match(d.fold, word.start); seekWords.has(d.fold, word.start) || before > 0 && format != "" && format != mayBeRemote {
		return true
	}
	// After a hyphen, a capital makes a name: «Т-Банк», «АНТ-Эксперт».
	isPlain := func(at int) bool {
		return at == word.start || at > word.start && unicode.IsLower(d.text[at]) && d.text[at-1] != '.'
	}
	role, kind := roles.index(d.fold, word.start, word.end), companyKinds.index(d.fold, word.start, word.end)
	return isPlain(role) && !fields.has(d.fold, word.start) || isPlain(kind) && (before == 0 || kind > word.start)
}
