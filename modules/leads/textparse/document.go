package textparse

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
)

// document is a cleaned post, cut into segments that each know their section.
type document struct {
	text runes
	// fold is text folded, index for index, with look-alike letters mended.
	fold  runes
	links []link
	// moneyBags and pins are the places that follow an emoji of money and of a map's pin, in order.
	moneyBags, pins []int
	// lineStarts holds where each line of the post as it was written starts.
	lineStarts []int
	segments   []segment
	// own are the segments before an omission: all of them, unless the text is a digest's offer.
	own []segment
	// firstBlock is where the first list of duties, requirements or terms starts, or else the end.
	firstBlock int
	// russian is true of any text with Cyrillic letters, and ukrainian of one with several that Russian lacks.
	russian, ukrainian bool
	phrases            *phraseIndex

	// Most questions need these.
	sums     []money
	mentions []mention
	title    span

	// These are worked out when they are first asked for.
	company, location func() span
	applyURL          func() string
	genre             func() reading
}

// segment is a sentence, a list item or a labelled value.
type segment struct {
	start, body, end int // a label, if any, stands between start and body
	section          section
	line, paragraph  bool // it opens one
	bullet           bool
}

func (s segment) labelled() bool { return s.body > s.start }

func newDocument(text string) *document {
	d := clean(text)
	d.foldWords()
	d.split()
	d.own = d.segments
	if before, _, found := strings.Cut(text, omission); found {
		end := d.lineStarts[min(strings.Count(before, "\n")+1, len(d.lineStarts)-1)]
		d.own = d.segments[:sort.Search(len(d.segments), func(n int) bool { return d.segments[n].start >= end })]
	}
	d.assignSections()
	d.firstBlock = len(d.text)
	if n := slices.IndexFunc(d.segments, func(s segment) bool { return s.section.isBlock() }); n >= 0 {
		d.firstBlock = d.segments[n].start
	}
	d.sums, d.mentions = d.money(), d.findMentions()
	d.title = d.trimTitle(d.findTitle(), d.sums, d.mentions)
	d.company, d.location, d.applyURL = sync.OnceValue(d.findCompany), sync.OnceValue(d.findLocation), sync.OnceValue(d.findApplyURL)
	d.genre = sync.OnceValue(d.readGenre)
	return d
}

var (
	latinTwins    = []rune("aceopxykmthbi")
	cyrillicTwins = []rune("асеорхукмтнві")
)

// foldWords fills fold. A word typed in two alphabets, such as «pуб» or «Сompose»,
// is given the alphabet of most of its letters, or failing that the other.
func (d *document) foldWords() {
	d.fold = make(runes, len(d.text))
	const fewLetters = 3
	latin, cyrillic, ukrainian := 0, 0, 0
	for i := 0; i <= len(d.text); i++ {
		r := d.text.at(i)
		if i < len(d.text) {
			d.fold[i] = foldRune(r)
		}
		switch {
		case isCyrillic(r):
			cyrillic++
			if d.russian = true; r == 'і' || r == 'ї' || r == 'є' {
				ukrainian++
				d.ukrainian = ukrainian >= fewLetters || len(d.text) < 100
			}
		case isLatin(r):
			latin++
		default:
			if word := d.fold[i-latin-cyrillic : i]; latin > 0 && cyrillic > 0 {
				if latin > cyrillic {
					respell(word, cyrillicTwins, latinTwins, isCyrillic)
				}
				if slices.ContainsFunc(word, isCyrillic) {
					respell(word, latinTwins, cyrillicTwins, isLatin)
				}
				if slices.ContainsFunc(word, isLatin) {
					respell(word, cyrillicTwins, latinTwins, isCyrillic)
				}
			}
			latin, cyrillic = 0, 0
		}
	}
}

func respell(word runes, from, to []rune, foreign func(rune) bool) {
	if slices.ContainsFunc(word, func(r rune) bool { return foreign(r) && !slices.Contains(from, r) }) {
		return
	}
	for i, r := range word {
		if foreign(r) {
			word[i] = to[slices.Index(from, r)]
		}
	}
}

func (d *document) split() {
	d.segments = make([]segment, 0, min(len(d.lineStarts), len(d.text)/8)+4)
	for i := 0; i < len(d.text); {
		s := segment{line: i == 0, paragraph: i == 0}
		for ; i < len(d.text) && unicode.IsSpace(d.text[i]); i++ {
			s.paragraph = s.paragraph || s.line && d.text[i] == '\n'
			s.line = s.line || d.text[i] == '\n'
			s.bullet = d.text[i] == gap
		}
		if end := d.listMarkEnd(i, s.line); end > i {
			i, s.bullet = end, true
		}
		s.start, s.body = i, i
		if section, body := d.labelAt(i, true); section != sectionNone {
			s.section, s.body = section, body
		} else if section, body := d.headingAt(s); section != sectionNone {
			s.section, s.body = section, body
		}
		i = d.segmentEnd(s)
		s.end = max(s.body, d.text.skipBack(i, unicode.IsSpace))
		if s.end > s.start {
			d.segments = append(d.segments, s)
		}
	}
}

// listMarkEnd passes over an item's number, or the dash of a list that lost its line breaks.
func (d *document) listMarkEnd(i int, opensLine bool) int {
	if d.isInlineBullet(i) {
		return i + len("- ")
	}
	end := d.text.skip(i, isDigit)
	if opensLine && end > i && end-i <= 2 && oneOf(".)")(d.text.at(end)) && (d.text.at(end+1) == ' ' || unicode.IsUpper(d.text.at(end+1))) {
		return d.text.skipSpace(end + 1)
	}
	return i
}

func (d *document) isInlineBullet(i int) bool {
	return isDash(d.text.at(i)) && d.text.at(i-1) == ' ' && oneOf(".;")(d.text.at(i-2)) && d.text.at(i+1) == ' ' && isLetter(d.text.at(i+2))
}

var abbreviations = newWordList(`г|м|ул|вул|д|им|т|тел|ст|пр|см|напр|др|англ|ex|sr|jr|snr|mr|ms|vs|inc|e|g|i`)

func (d *document) segmentEnd(s segment) int {
	for i := s.body; i < len(d.text); i++ {
		r := d.text[i]
		switch {
		case r == '\n':
			return i
		case r == gap:
			// An emoji in the middle of a sentence, or between a label and its value, parts nothing.
			if next := d.text.at(i + 1); i > s.body && (s.bullet && !s.labelled() || !unicode.IsLower(next)) && !strings.ContainsRune(",.!)", next) {
				return i
			}
			d.text[i], d.fold[i] = ' ', ' '
		case i == s.start || isAlnum(d.text[i-1]) || r == ' ':
		case i > s.body && (d.startsSentence(i) || d.isInlineBullet(i) || r == '#' && s.section >= sectionMeta && d.isTag(i)):
			return i
		case unicode.IsUpper(r):
			if section, _ := d.labelAt(i, false); section != sectionNone {
				return i
			}
		}
	}
	return len(d.text)
}

func (d *document) startsSentence(i int) bool {
	stop := i - 1
	if d.text[stop] == ' ' {
		stop--
	} else if !isCyrillic(d.text[i]) || !unicode.IsLower(d.text.at(i+1)) {
		return false
	}
	r, mark := d.text[i], d.text.at(stop)
	if mark != '.' {
		return (mark == '!' || mark == '?') && r != ')'
	}
	word := d.text.skipBack(stop, isLetter)
	if stop-word == 1 && !isDigit(d.text.at(word-1)) && d.fold[word] != 'р' || abbreviations.has(d.fold, word) {
		return false
	}
	return unicode.IsUpper(r) || r == '#' || stop-word > 4 && (isDigit(r) || unicode.Is(unicode.Sc, r))
}

func (d *document) ownEnd() int {
	if len(d.own) == 0 {
		return 0
	}
	return d.own[len(d.own)-1].end
}

// segmentAt returns the segment that holds position i.
func (d *document) segmentAt(i int) segment {
	n := sort.Search(len(d.segments), func(n int) bool { return d.segments[n].start > i })
	if n == 0 {
		return segment{}
	}
	return d.segments[n-1]
}

func (d *document) index() *phraseIndex {
	if d.phrases == nil {
		d.phrases = newPhraseIndex(d.fold)
	}
	return d.phrases
}

// isTag reports whether a hashtag starts at i.
func (d *document) isTag(i int) bool {
	return d.text.at(i) == '#' && isAlnum(d.text.at(i+1)) && (!isAlnum(d.text.at(i-1)) || isLetter(d.text.at(i-2)))
}

func (d *document) tagEnd(i int) int {
	end := d.text.skip(i+1, func(r rune) bool { return isAlnum(r) || r == '_' || r == '+' })
	if d.fold.hasPrefix(end, ".js") {
		end += len(".js")
	}
	return end
}

// skipTags returns where the row of hashtags that starts at i ends, and their number.
func (d *document) skipTags(i, limit int) (end, count int) {
	for end = i; ; count++ {
		next := d.text[:limit].skip(end, oneOf(" /,|()."))
		if next >= limit || !d.isTag(next) {
			return end, count
		}
		end = min(limit, d.tagEnd(next))
		if d.text.at(end) == ')' && d.text.at(next-1) == '(' {
			end = min(limit, end+1)
		}
	}
}

var tagWords = strings.NewReplacer("#", "", "_", " ")

// render returns a stretch of text for people to read: without links and rows of
// hashtags. A lone hashtag, or a list of them within a sentence, becomes plain words.
func (d *document) render(from, to int) string {
	out := make(runes, 0, max(0, to-from))
	for i := from; i < to; i++ {
		switch r := d.text[i]; {
		case d.isTag(i):
			end, count := d.skipTags(i, to)
			separator := d.text.at(d.text.skipSpace(d.tagEnd(i)))
			if isList := d.text.at(i-1) == ' ' && (separator == ',' || separator == '/' && i > from); count == 1 || isList {
				out = append(out, runes(tagWords.Replace(string(d.text[i:end])))...)
			}
			i = max(i, end-1)
		case r == linkMark:
			if out.at(len(out)-1) == '(' && d.text.at(i+1) == ')' {
				out, i = out[:len(out)-1], i+1
			}
			if out.at(len(out)-1) == ' ' && !isAlnum(d.text.at(i+1)) {
				out = out[:len(out)-1]
			}
		case (r == '.' || r == ',') && out.at(len(out)-1) == ' ' && !isAlnum(d.text.at(i+1)):
			out[len(out)-1] = r
		case r == ' ' || r == gap || r == '\n':
			if len(out) > 0 && out[len(out)-1] != ' ' {
				out = append(out, ' ')
			}
		default:
			out = append(out, r)
		}
	}
	if !slices.ContainsFunc(out, isAlnum) {
		return ""
	}
	return strings.Trim(string(out), " ,;|")
}
