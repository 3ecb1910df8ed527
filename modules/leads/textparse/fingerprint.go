package textparse

import (
	"encoding/binary"
	"math"
	"slices"
)

// Fingerprint finds and recognises reposts. Both parts are meant to be stored: they
// are the same on every machine.
type Fingerprint struct {
	// Keys are for an index: a repost most likely shares one with its original.
	// Their number varies, and a text that is too short to tell has none. Jobs with one role on one template
	// may share a few, so a look-up should read only the newest posts under each key.
	Keys []int64
	// Sketch, of about 1 KB, is all that SameJob reads.
	Sketch []byte
}

const (
	keyCount     = 10
	hashesPerKey = 4
	fewestPairs  = 7

	sampleSize     = 128 // of the text's pairs of words, those with the lowest hashes
	vocabularySize = 256 // bytes of a Bloom filter of its words
	mostTitleWords = 24
)

// A title word's hash keeps its kind in its lowest bits.
const (
	wordInRole  = 1 << iota // it stands before «в Acme» or «для стартапа»
	wordTelling             // a role, a tool or a number
	wordLevel
	wordKinds = wordInRole | wordTelling | wordLevel
)

// sketch is what a Fingerprint knows of a post.
type sketch struct {
	vocabulary [vocabularySize]byte
	title      []uint32
	sample     []uint32 // sorted
	// A sketch that an earlier release stored has none of these.
	marks  marks
	role   []uint32
	values []valueWord
}

// NewFingerprint is short for Read(text).Fingerprint().
func NewFingerprint(text string) Fingerprint { return Read(text).Fingerprint() }

// Fingerprint takes the fingerprint of a post. Labels, hashtags, contacts and the
// channel's own lines are left out, since channels change them when they repost.
func (t *Text) Fingerprint() Fingerprint {
	d := t.document()
	var s sketch
	pairs := d.wordPairs(d.mentions, &s)
	s.title, s.marks, s.role, s.values = d.titleWords(d.title), d.marks(), d.roleWords(), d.valueWords()
	s.sample = pairs[:min(len(pairs), sampleSize)]
	keys := append(s.textKeys(pairs), s.jobKeys()...)
	if len(keys) == 0 {
		return Fingerprint{}
	}
	return Fingerprint{Keys: keys, Sketch: s.encode()}
}

// textKeys each join a MinHash band of the text to the role in the title, so that the
// different jobs on one channel's template do not share them.
func (s *sketch) textKeys(pairs []uint32) []int64 {
	if len(pairs) < fewestPairs {
		return nil
	}
	var role uint64
	for _, word := range s.title {
		if word&wordInRole != 0 && word&wordLevel == 0 {
			role += mix(uint64(word &^ wordKinds))
		}
	}
	keys := make([]int64, keyCount)
	for k := range keys {
		key := role
		for h := range hashesPerKey {
			seed, lowest := mix(uint64(k*hashesPerKey+h+1)), uint64(math.MaxUint64)
			for _, pair := range pairs {
				lowest = min(lowest, mix(uint64(pair)^seed))
			}
			key = mix(key ^ lowest)
		}
		keys[k] = int64(key)
	}
	return keys
}

// mix is SplitMix64's finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// wordAt hashes the word at i. A long word loses its ending, so that its case does not matter.
func (d *document) wordAt(i int) (hash uint32, end int) {
	const stem = 6
	end = d.fold.skip(d.fold.skipLetters(i), isAlnum)
	for d.fold.at(end) == '+' || d.fold.at(end) == '#' {
		end++
	}
	word := d.fold[i:end]
	if isCyrillic(word[0]) && len(word) > 4 {
		word = word[:min(stem, word.skipBack(len(word), isEndingLetter))]
	}
	var sum uint64
	for _, r := range word {
		sum = sum*1_000_003 + uint64(r)
	}
	return uint32(mix(sum)) &^ wordKinds, end
}

func isEndingLetter(r rune) bool {
	switch r {
	case 'а', 'е', 'и', 'о', 'у', 'ы', 'э', 'ю', 'я', 'й', 'ь':
		return true
	}
	return false
}

// wordPairs returns the sorted hashes of neighbouring words, and notes each word in s.
func (d *document) wordPairs(mentions []mention, s *sketch) []uint32 {
	pairs := make([]uint32, 0, len(d.fold)/6)
	for n, seg := range d.segments {
		var previous uint32
		for i := seg.body; i < seg.end; i++ {
			for len(mentions) > 0 && mentions[0].end <= i {
				mentions = mentions[1:]
			}
			if !isAlnum(d.fold[i]) || len(mentions) > 0 && i >= mentions[0].start {
				continue
			}
			word, end := d.wordAt(i)
			s.note(word)
			if n < len(d.own) && seg.section < sectionContact && d.fold.at(i-1) != '#' {
				pairs = append(pairs, uint32(mix(uint64(previous)<<32|uint64(word))))
				previous = word
			}
			i = end - 1
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

var (
	roleEnds   = newWordList(`в|во|для|на|с|со|at|for|in|with`)
	titleNoise = newWordList(`по|и|или|of|a|an|the|and|or|мы|we|are|вакансия|срочно|опытн*|крут*|талантлив*|работ*|формат`)
)

func (d *document) titleWords(title span) []uint32 {
	var words []uint32
	inRole, hasRole := true, false
	for i := title.start; i < title.end && len(words) < mostTitleWords; i++ {
		if hasRole && d.fold[i] == ',' {
			inRole = false
		}
		if !isAlnum(d.fold[i]) {
			continue
		}
		word, end := d.wordAt(i)
		switch noiseEnd := d.titleNoiseEnd(i); {
		case roleEnds.has(d.fold, i) && end == d.fold.skipLetters(i) && !seekWords.has(d.fold, i):
			inRole = inRole && !hasRole
		case noiseEnd > 0:
			end = max(end, noiseEnd)
		default:
			isRole := roles.has(d.fold, i)
			hasRole = hasRole || isRole
			if !slices.ContainsFunc(words, func(seen uint32) bool { return seen&^wordKinds == word }) {
				words = append(words, word|flag(inRole, wordInRole)|flag(levelNames.has(d.fold, i), wordLevel)|
					flag(isRole || isDigit(d.fold[i]) || tools.has(d.fold, i), wordTelling))
			}
		}
		i = end - 1
	}
	return words
}

// titleNoiseEnd returns the end of the words at i that say nothing of the role, or 0.
func (d *document) titleNoiseEnd(i int) (end int) {
	for _, list := range []*wordList{seekWords, formatWords, titleNoise} {
		_, listEnd := list.match(d.fold, i)
		end = max(end, listEnd)
	}
	return end
}

func flag(on bool, bit uint32) uint32 {
	if on {
		return bit
	}
	return 0
}

func vocabularyBits(word uint32) [3]uint32 {
	const bits = 8 * vocabularySize
	h := mix(uint64(word &^ wordKinds))
	return [3]uint32{uint32(h % bits), uint32(h >> 20 % bits), uint32(h >> 40 % bits)}
}

func (s *sketch) note(word uint32) {
	for _, bit := range vocabularyBits(word) {
		s.vocabulary[bit/8] |= 1 << (bit % 8)
	}
}

func (s *sketch) mentions(word uint32) bool {
	for _, bit := range vocabularyBits(word) {
		if s.vocabulary[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// hasMarks is set in the byte that counts a stored sketch's title words, if marks, a role and values follow it.
const hasMarks = 0x80

func (s *sketch) encode() []byte {
	data := append(s.vocabulary[:], byte(len(s.title))|hasMarks, byte(len(s.role)), byte(len(s.values)))
	hashes := slices.Concat(s.marks[:], s.role, s.title, s.sample)
	for _, value := range s.values {
		data, hashes = append(data, value.label), append(hashes, value.word)
	}
	for _, hash := range hashes {
		data = binary.LittleEndian.AppendUint32(data, hash)
	}
	return data
}

func decodeSketch(data []byte) (*sketch, bool) {
	const counts = 3
	if len(data) < vocabularySize+counts {
		return nil, false
	}
	s := &sketch{vocabulary: [vocabularySize]byte(data)}
	titleWords, marked, roleWords := int(data[vocabularySize]&^hasMarks), 0, 0
	var labels []byte
	if data = data[vocabularySize:]; data[0]&hasMarks == 0 {
		data = data[1:]
	} else {
		end := min(len(data), counts+int(data[2]))
		marked, roleWords, labels, data = markCount, int(data[1]), data[counts:end], data[end:]
	}
	hashes := make([]uint32, 0, len(data)/4)
	for ; len(data) >= 4; data = data[4:] {
		hashes = append(hashes, binary.LittleEndian.Uint32(data))
	}
	if marked+roleWords+titleWords+len(labels) > len(hashes) {
		return nil, false
	}
	for n, word := range hashes[len(hashes)-len(labels):] {
		s.values = append(s.values, valueWord{labels[n], word})
	}
	hashes = hashes[copy(s.marks[:], hashes[:marked]) : len(hashes)-len(labels)]
	s.role, s.title, s.sample = hashes[:roleWords], hashes[roleWords:][:titleWords], hashes[roleWords+titleWords:]
	return s, true
}
