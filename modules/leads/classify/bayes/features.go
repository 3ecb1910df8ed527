package bayes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sluice/modules/leads/textparse"
)

const (
	// TextLength is what a card keeps of its post, so a move unlearns the very text that the pump taught.
	TextLength = 4000

	fnvOffset, fnvPrime = 2166136261, 16777619
)

// token is a word, a number or a sign. Its feature is a hash, which lessons store:
// a change to how it is made must come with a migration that empties them.
type token struct {
	feature uint32
	// word is the text of a word, and empty for anything else.
	word string
}

var (
	featureAddress = hash("<address>")
	featureLink    = hash("<link>")
	featureNumber  = hash("<number>")
	// Spam swaps letters for those of another alphabet, to get past stop words.
	featureDisguise = hash("<disguise>")
	// featureVendor is no word: it ends the stored features of a text whose author sells their time.
	featureVendor = hash("<vendor>")
)

func hash(text string) uint32 {
	h := uint32(fnvOffset)
	for _, r := range text {
		h = (h ^ uint32(r)) * fnvPrime
	}
	return h
}

// tokenize keeps only the shape of contacts, links and long numbers, which differ in every post.
func tokenize(text string) []token {
	text = textparse.Fold(textparse.Cut(text, TextLength))
	tokens := make([]token, 0, len(text)/8)
	for field := range strings.FieldsSeq(text) {
		if link := strings.Index(field, "http"); link >= 0 && strings.Contains(field[link:], "://") {
			tokens = append(appendTokens(tokens, field[:link]), token{feature: featureLink})
		} else if strings.Contains(field, "@") {
			tokens = append(tokens, token{feature: featureAddress})
		} else {
			tokens = appendTokens(tokens, field)
		}
	}
	return tokens
}

func appendTokens(tokens []token, field string) []token {
	const exactDigits = 2
	for field != "" {
		r, end := utf8.DecodeRuneInString(field)
		switch {
		case isLetter(r):
			end = runEnd(field, isLetter)
			tokens = appendWord(tokens, field[:end])
		case isDigit(r):
			if end = runEnd(field, isDigit); end <= exactDigits {
				tokens = append(tokens, token{feature: hash(field[:end])})
			} else {
				tokens = append(tokens, token{feature: featureNumber + uint32(end)})
			}
		case r == '%' || r == '+' || unicode.In(r, unicode.Sc, unicode.So):
			tokens = append(tokens, token{feature: hash(field[:end])})
		}
		field = field[end:]
	}
	return tokens
}

// appendWord cuts a Russian word to a rough stem, so that its case does not matter.
func appendWord(tokens []token, word string) []token {
	const stemLength, shortWord = 6, len("три")
	if !strings.ContainsFunc(word, isCyrillic) {
		return append(tokens, token{hash(word), word})
	}
	if runEnd(word, isCyrillic) < len(word) {
		tokens = append(tokens, token{feature: featureDisguise})
	}
	stem := word
	if len(word) > shortWord {
		stem = textparse.Cut(strings.TrimRightFunc(word, isEnding), stemLength)
	}
	return append(tokens, token{hash(stem), word})
}

func runEnd(text string, in func(rune) bool) int {
	for i, r := range text {
		if !in(r) {
			return i
		}
	}
	return len(text)
}

func isCyrillic(r rune) bool { return r >= 'а' && r <= 'я' }
func isLetter(r rune) bool   { return isCyrillic(r) || unicode.IsLetter(r) }
func isDigit(r rune) bool    { return r >= '0' && r <= '9' }
func isEnding(r rune) bool   { return strings.ContainsRune("аеиоуыэюяйь", r) }

// Features returns what the model sees of a text.
func Features(text string) []uint32 { return featuresOf(tokenize(text)) }

// featuresOf returns the features of the tokens and of each pair of neighbours, once each.
func featuresOf(tokens []token) []uint32 {
	features := make([]uint32, 0, 2*len(tokens))
	for i, t := range tokens {
		if features = append(features, t.feature); i > 0 {
			features = append(features, (tokens[i-1].feature*fnvPrime+1)*fnvPrime^t.feature)
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}
