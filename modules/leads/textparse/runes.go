package textparse

import (
	"strings"
	"unicode"
)

// Fold returns text in lower case, with ё as е.
func Fold(text string) string { return strings.Map(foldRune, text) }

func foldRune(r rune) rune {
	switch {
	case r >= 'а' && r <= 'я':
		return r
	case r >= 'А' && r <= 'Я':
		return r + 'а' - 'А'
	case r < 'A' || r >= 'a' && r <= 'z':
		return r
	case r == 'ё' || r == 'Ё':
		return 'е'
	}
	return unicode.ToLower(r)
}

// Cut returns the first characters of text.
func Cut(text string, characters int) string {
	if len(text) <= characters {
		return text
	}
	for at := range text {
		if characters <= 0 {
			return text[:at]
		}
		characters--
	}
	return text
}

// cutAtWord shortens text to at most limit characters, the last of them an ellipsis.
func cutAtWord(text string, limit int) string {
	if len(Cut(text, limit)) == len(text) {
		return text
	}
	if space := strings.LastIndexByte(Cut(text, limit), ' '); space > 0 {
		return strings.TrimRight(text[:space], " ,;:.—–-(") + "…"
	}
	return Cut(text, limit-1) + "…"
}

// runes is text that can be indexed past either end.
type runes []rune

func (s runes) at(i int) rune {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func (s runes) hasPrefix(i int, prefix string) bool {
	for _, r := range prefix {
		if s.at(i) != r {
			return false
		}
		i++
	}
	return true
}

// skip returns the first index from i on whose rune fails the test.
func (s runes) skip(i int, test func(rune) bool) int {
	for i < len(s) && test(s[i]) {
		i++
	}
	return i
}

// skipBack returns where the run of runes that pass the test and end at i begins.
func (s runes) skipBack(i int, test func(rune) bool) int {
	for i > 0 && test(s[i-1]) {
		i--
	}
	return i
}

func (s runes) skipSpace(i int) int {
	if s.at(i) == ' ' {
		return i + 1
	}
	return i
}

// before returns the rune before i, looking past one space.
func (s runes) before(i int) rune {
	if s.at(i-1) == ' ' {
		i--
	}
	return s.at(i - 1)
}

func (s runes) startsWord(i int) bool { return !isAlnum(s.at(i-1)) || !isAlnum(s[i]) }

// isCamelCase reports whether a capital follows a small letter.
func (s runes) isCamelCase() bool {
	for i := 1; i < len(s); i++ {
		if unicode.IsLower(s[i-1]) && unicode.IsUpper(s[i]) {
			return true
		}
	}
	return false
}

func isDigit(r rune) bool    { return r >= '0' && r <= '9' }
func isLatin(r rune) bool    { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }
func isCyrillic(r rune) bool { return r >= 'Ѐ' && r <= 'џ' || r == 'ґ' || r == 'Ґ' }
func isDash(r rune) bool     { return r == '-' || r == '—' || r == '–' }

// isHandleRune reports whether r may be part of a Telegram name.
func isHandleRune(r rune) bool { return isLatin(r) || isDigit(r) || r == '_' }

func oneOf(set string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(set, r) }
}

// These tables spare Latin and Cyrillic text a search in Unicode's tables.
var commonLetters, commonAlnums = func() (letters, alnums [0x500]bool) {
	for r := range rune(len(letters)) {
		letters[r] = isLatin(r) || r > 0xbf && unicode.IsLetter(r)
		alnums[r] = letters[r] || isDigit(r)
	}
	return letters, alnums
}()

func isLetter(r rune) bool {
	if uint32(r) < uint32(len(commonLetters)) {
		return commonLetters[r]
	}
	return unicode.IsLetter(r)
}

func isAlnum(r rune) bool {
	if uint32(r) < uint32(len(commonLetters)) {
		return commonAlnums[r]
	}
	return unicode.IsLetter(r)
}

func (s runes) skipLetters(i int) int {
	for i < len(s) && isLetter(s[i]) {
		i++
	}
	return i
}
