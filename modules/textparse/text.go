package textparse

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold returns text in lower case, with ё as е.
func Fold(text string) string { return strings.Map(foldRune, text) }

func foldRune(r rune) rune {
	switch {
	case r >= 'а' && r <= 'я':
		return r
	case r >= 'А' && r <= 'Я':
		return r + 'а' - 'А'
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

// FindPhrase returns the first of phrases that starts at a word boundary in text.
// Letter case, ё and the kind and amount of white space do not matter.
func FindPhrase(text string, phrases []string) (phrase string, found bool) {
	if len(phrases) == 0 {
		return "", false
	}
	text = squeeze(Fold(text))
	for _, phrase := range phrases {
		if indexPhrase(text, squeeze(Fold(phrase)), 0) >= 0 {
			return phrase, true
		}
	}
	return "", false
}

// indexPhrase returns where phrase next starts at a word boundary, or -1.
func indexPhrase(text, phrase string, from int) int {
	if phrase == "" {
		return -1
	}
	for from < len(text) {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return -1
		}
		at += from
		if !isAlnum(firstRune(phrase)) || !isAlnum(lastRune(text[:at])) {
			return at
		}
		from = at + 1
	}
	return -1
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isLetter(r rune) bool { return r >= 'А' && r <= 'я' || unicode.IsLetter(r) }

func isAlnum(r rune) bool { return isDigit(r) || isLetter(r) }
