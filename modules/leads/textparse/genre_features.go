package textparse

import (
	"cmp"
	"slices"
)

// mostWordsRead is enough for a post to show what it is.
const mostWordsRead = 90

// feature is a hash of something that the nth segment has.
type feature struct {
	hash    uint32
	segment int
}

// The kinds of feature.
const (
	featureWord = iota + 1
	featureStem
	featureEnding
	featurePair
	featureOpening
	featureQuestion
	featureLabel
	featureInHead
)

// features describes a post by its words, their stems, endings and pairs, and by how its sentences open and close.
// In a pair any role, tool or number stands for all of them, so "our Java developers" also teaches "our PHP engineers".
func (d *document) features() []feature {
	const stemLength = 5
	all := make([]feature, 0, min(len(d.fold), 6*mostWordsRead))
	words := 0
	for n, s := range d.own[:min(len(d.own), mostWordsRead)] {
		add := func(kind uint64, a, b uint32) {
			all = append(all, feature{uint32(mix(mix(kind<<32|uint64(a)) ^ uint64(b))), n})
		}
		if s.section == sectionFooter && n > 0 || words >= mostWordsRead {
			continue
		}
		if s.labelled() {
			add(featureLabel, uint32(s.section), 0)
		}
		var previous, opening uint32
		for i := s.start; i < s.end && words < mostWordsRead; i++ {
			if !isAlnum(d.fold[i]) {
				continue
			}
			word := d.fold[i:d.fold[:s.end].skip(i, isWordRune)]
			stem := word[:min(len(word), stemLength)].hash()
			class, end := d.wordClass(i)
			if class == 0 {
				add(featureWord, word.hash(), 0)
				add(featureStem, stem, 0)
			} else {
				stem = class
				add(featureStem, class, 0)
			}
			if len(word) > stemLength-1 && (class == 0 || class == classRole) {
				add(featureEnding, word[len(word)-2:].hash(), class) // a verb's person and tense, a noun's case and number
			}
			if previous == 0 {
				opening = stem
				add(featureOpening, stem, 0)
			} else if previous != stem {
				add(featurePair, previous, stem)
			}
			if n == 0 {
				add(featureInHead, stem, 0)
			}
			previous, words, i = stem, words+1, max(end, i+len(word))-1
		}
		if d.text[s.end-1] == '?' {
			add(featureQuestion, 0, 0)
			add(featureQuestion, opening, 0)
		}
	}
	slices.SortFunc(all, func(a, b feature) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.segment, b.segment)) })
	return slices.CompactFunc(all, func(a, b feature) bool { return a.hash == b.hash })
}

// The classes of word that stand for one another.
const (
	classRole = iota + 1
	classTool
	classLevel
	classPlace
	classNumber
	classHandle
)

// wordClass returns the class of the words at i and where they end, or 0.
func (d *document) wordClass(i int) (class uint32, end int) {
	switch {
	case isDigit(d.fold[i]):
		return classNumber, 0
	case d.fold.at(i-1) == '@':
		return classHandle, d.fold.skip(i, isHandleRune)
	}
	if _, end = roles.match(d.fold, i); end > 0 {
		return classRole, end
	}
	if _, end = tools.match(d.fold, i); end > 0 {
		return classTool, end
	}
	if _, end = levelNames.match(d.fold, i); end > 0 {
		return classLevel, end
	}
	if _, end = places.match(d.fold, i); end > i+len("us") {
		return classPlace, end
	}
	return 0, 0
}

func isWordRune(r rune) bool { return isAlnum(r) || r == '\'' || r == '’' }

// hash is the same for both spellings of an apostrophe.
func (s runes) hash() uint32 {
	var sum uint64
	for _, r := range s {
		if r != '\'' && r != '’' {
			sum = sum*1_000_003 + uint64(r)
		}
	}
	return uint32(mix(sum))
}
