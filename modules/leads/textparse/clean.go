package textparse

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Cleaned text keeps two marks of its own.
const (
	gap      = '\v'     // where an emoji or a bullet parted the line
	linkMark = '\uFFFC' // where a link was
)

// link is an address that cleaning took out of the text.
type link struct {
	at  int
	url string
}

var entities = strings.NewReplacer("&nbsp;", " ", "&amp;", "&", "&quot;", `"`, "&#39;", "'", "&lt;", "<", "&gt;", ">", "\r\n", "\n")

// spelledAt mends an e-mail address that was written to escape robots.
var spelledAt = strings.NewReplacer(" [at] ", "@", "[at]", "@", " (at) ", "@", "(at)", "@", " (собака) ", "@", "(собака)", "@", " [dot] ", ".", "[dot]", ".", "(точка)", ".")

// cleaner takes Markdown, links, emoji and spare white space out of a post.
type cleaner struct {
	in, out    runes
	links      []link
	bags, pins []int
	lineStarts []int
	// hidden is the Markdown link whose words are being copied.
	hidden struct {
		wordsEnd, end int
		url           string
	}
	// closing is where the pending single "*" or "_" emphasis ends.
	closing int
}

// clean returns a document that has only its text, links, lines, money bags and pins so far.
func clean(text string) *document {
	if strings.ContainsAny(text, "&\r") {
		text = entities.Replace(text)
	}
	if strings.Contains(text, "at]") || strings.Contains(text, "(at)") || strings.Contains(text, "(собака)") {
		text = spelledAt.Replace(text)
	}
	c := cleaner{in: runes(text), closing: -1, lineStarts: []int{0}}
	for i, r := range c.in {
		if r >= 0xFF01 {
			c.in[i] = unstyled(r)
		}
	}
	c.out = make(runes, 0, len(c.in))
	for i := 0; i < len(c.in); {
		i = c.step(i)
	}
	return &document{text: c.out[:c.out.skipBack(len(c.out), unicode.IsSpace)], links: c.links, moneyBags: c.bags, pins: c.pins, lineStarts: c.lineStarts}
}

// unstyled turns a wide or a "mathematical" letter or digit, which channels use for bold type, into the plain one.
func unstyled(r rune) rune {
	if r <= 0xFF5E || r >= 0xFFE0 && r <= 0xFFE6 || r >= 0x1D400 && r <= 0x1D7FF {
		r, _ = utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
	}
	return r
}

// step copies or drops what starts at i, and returns where to go on.
func (c *cleaner) step(i int) int {
	r := c.in[i]
	switch {
	case c.hidden.end > 0 && i >= c.hidden.wordsEnd:
		c.link(c.hidden.url)
		i, c.hidden.end = max(i, c.hidden.end), 0
		return i
	case isCyrillic(r):
		c.letter(r)
	case c.keyCapEnd(i) > i:
		return c.keyCaps(i)
	case isLatin(r) || isDigit(r):
		return c.latinWord(i)
	case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
		if c.newline(); r == '\n' {
			c.lineStarts = append(c.lineStarts, len(c.out))
		}
	case unicode.IsSpace(r) || r == '\u2800' || r == '\u3164':
		c.space()
	case r < 0x80:
		return c.punctuation(i)
	case r == '‐' || r == '‑' || r == '−':
		return c.dash(i, '-')
	case isDash(r) || r == '‒' || r == '―' || r == '一' && c.in.at(i+1) == ' ':
		if !isDash(r) {
			r = '—'
		}
		return c.dash(i, r)
	case r == '\u0306' || r == '\u0308':
		c.compose(r)
	case r == '™' || r == '®' || r == linkMark || r == unicode.ReplacementChar || unicode.In(r, unicode.Cf, unicode.Cc, unicode.Variation_Selector, unicode.Me, unicode.Co):
	case isPicture(r):
		c.picture(i)
	default:
		c.letter(r)
	}
	return i + 1
}

func isPicture(r rune) bool {
	return r >= 0x1F000 && r <= 0x1FAFF || r >= 0x25A0 && r <= 0x27BF || unicode.Is(unicode.So, r) && r != '№' && r != '°' ||
		strings.ContainsRune("•·‣⁃∙⦁¤‼⁉ℹ↔⤴⤵〰〽", r)
}

// picture keeps what an emoji says of money or a place.
func (c *cleaner) picture(i int) {
	r, afterNumber := c.in[i], isDigit(c.out.before(len(c.out)))
	switch {
	case r == '💲' && (afterNumber || isDigit(c.in.at(i+1))), r == '💵' && isDigit(c.last()):
		c.letter('$')
	case r == '💶' && afterNumber:
		c.letter('€')
	default:
		if c.part(); strings.ContainsRune("💰💵💸💶💲🤑", r) {
			c.bags = append(c.bags, len(c.out))
		} else if r == '📍' {
			c.pins = append(c.pins, len(c.out))
		}
	}
}

// keyCapEnd returns the end of the digit on a key cap at i, or i.
func (c *cleaner) keyCapEnd(i int) int {
	end := i + 1
	if c.in.at(end) == 0xFE0F {
		end++
	}
	if !isDigit(c.in.at(i)) || c.in.at(end) != 0x20E3 {
		return i
	}
	return end + 1
}

// keyCaps reads three or more key caps as a number, and fewer as a bullet.
func (c *cleaner) keyCaps(i int) int {
	var digits runes
	for ; c.keyCapEnd(i) > i; i = c.keyCapEnd(i) {
		digits = append(digits, c.in[i])
	}
	if len(digits) < 3 {
		c.part()
	} else {
		c.out = append(c.out, digits...)
	}
	return i
}

func (c *cleaner) last() rune { return c.out.at(len(c.out) - 1) }

func (c *cleaner) atBreak() bool { return c.last() == 0 || c.last() == '\n' || c.last() == gap }

func (c *cleaner) letter(r rune) { c.out = append(c.out, r) }

// compose joins a letter to the mark that macOS stores apart from it.
func (c *cleaner) compose(mark rune) {
	if whole := map[[2]rune]rune{{'и', 0x306}: 'й', {'И', 0x306}: 'Й', {'е', 0x308}: 'ё', {'Е', 0x308}: 'Ё'}[[2]rune{c.last(), mark}]; whole != 0 {
		c.out[len(c.out)-1] = whole
		return
	}
	c.letter(mark)
}

func (c *cleaner) space() {
	if !c.atBreak() && c.last() != ' ' {
		c.out = append(c.out, ' ')
	}
}

func (c *cleaner) part() {
	if c.last() == ' ' {
		c.out = c.out[:len(c.out)-1]
	}
	if c.last() != gap {
		c.out = append(c.out, gap)
	}
}

// newline keeps at most one empty line.
func (c *cleaner) newline() {
	c.out = c.out[:c.out.skipBack(len(c.out), oneOf(" \v"))]
	if len(c.out) > 0 && !c.out.hasPrefix(len(c.out)-2, "\n\n") {
		c.out = append(c.out, '\n')
	}
}

func (c *cleaner) link(url string) {
	c.links = append(c.links, link{at: len(c.out), url: url})
	c.out = append(c.out, linkMark)
}

func (c *cleaner) latinWord(i int) int {
	if previous := c.in.at(i - 1); previous != '@' && !isLatin(previous) {
		limit := len(c.in)
		if c.hidden.end > 0 {
			limit = c.hidden.wordsEnd
		}
		if end := urlEnd(c.in[:limit], i); end > 0 {
			c.link(string(c.in[i:end]))
			return end
		}
	}
	end := c.in.skip(i+1, isLatin)
	c.out = append(c.out, c.in[i:end]...)
	return end
}

// dash turns a bullet or a ruler into a gap, and keeps any other dash.
func (c *cleaner) dash(i int, r rune) int {
	end := max(i+1, c.in.skip(i, isDash))
	if c.atBreak() || end-i > 2 {
		c.part()
	} else {
		c.letter(r)
	}
	return end
}

func (c *cleaner) punctuation(i int) int {
	r := c.in[i]
	if r == '-' {
		return c.dash(i, r)
	}
	end := i + 1
	if strings.ContainsRune("*_~|=#`", r) {
		end = c.in.skip(i, func(next rune) bool { return next == r })
	}
	switch {
	case r < ' ' || r == 0x7f || r == '`' || i == c.closing:
	case r == '\\' && strings.ContainsRune(`_*[]()~>#+-=|.!`, c.in.at(end)):
	case r == '[' && c.hidden.end == 0 && c.openLink(i):
	case r == '!' && c.in.at(end) == '[' && c.atBreak():
	case r == '_' && c.inName(end):
		c.out = append(c.out, c.in[i:end]...)
	case r == '#' && c.atBreak() && c.in.at(end) == ' ':
	case r == '#':
		c.letter(r)
	case end-i > 1:
		if r == '=' || end-i > 3 {
			c.part()
		}
	case (r == '*' || r == '_') && c.openEmphasis(i):
	case c.atBreak() && (r == '>' || r == '*' || r == '+' && c.in.at(end) == ' '):
		c.part()
	case r == '*' && (!isAlnum(c.last()) || !isAlnum(c.in.at(end))):
	default:
		c.letter(r)
	}
	return end
}

// inName reports whether the underscores that stop at end belong to a word, a handle or an address.
func (c *cleaner) inName(end int) bool {
	const longestHandle = 33
	if isAlnum(c.last()) && (isAlnum(c.in.at(end)) || c.in.at(end) == '@') {
		return true
	}
	tail := c.out[max(0, len(c.out)-longestHandle):]
	return tail.at(tail.skipBack(len(tail), isHandleRune)-1) == '@' && c.in.at(end-2) != '_'
}

func (c *cleaner) openEmphasis(i int) bool {
	const longest = 200
	if isAlnum(c.in.at(i-1)) || unicode.IsSpace(c.in.at(i+1)) {
		return false
	}
	for j := i + 2; j < min(len(c.in), i+longest) && c.in[j] != '\n'; j++ {
		if c.in[j] == c.in[i] && c.in[j-1] != ' ' && !isAlnum(c.in.at(j+1)) {
			c.closing = j
			return true
		}
	}
	return false
}

// openLink reports whether "[words](url)" starts at i, and notes its parts.
func (c *cleaner) openLink(i int) bool {
	const longestWords = 300
	near := c.in[:min(len(c.in), i+longestWords)]
	wordsEnd := near.skip(i+1, func(r rune) bool { return r != ']' && r != '[' })
	if !c.in.hasPrefix(wordsEnd, "](") {
		return false
	}
	depth := 1
	end := c.in.skip(wordsEnd+2, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth > 0 && r != '[' && !unicode.IsSpace(r)
	})
	url := string(c.in[wordsEnd+2 : end])
	if depth > 0 || !strings.ContainsAny(url, ".:/?") {
		return false
	}
	c.hidden.wordsEnd, c.hidden.end, c.hidden.url = wordsEnd, end+1, url
	return true
}

// Without a scheme, only these endings make an address: "Vue.js/React" is none.
var domainEndings = newWordList(`ru|com|org|me|io|co|dev|app|ai|ly|gle|ph|in|by|kz|ua|uz|pro|site|so|to|cc|be|link|tech|work|team|space|online|agency|net|info|biz|dog
	eu|uk|de|ca|us|fr|nl|pl|es|it|ch|se|fi|ee|lv|lt|cz|pt|au|nz|il|ge|am|kg|su|gg|gl|tv|fm|sh|xyz|jobs|careers|cloud|studio|design|digital|games|global|group|store|shop|school|academy|page|pw|ws|vc|edu|gov|hr|id`)

var notDomains = newWordList(`asp.net|ado.net|vb.net|ml.net|socket.io|draw.io|b.tech|m.tech|b.com|m.com`)

// urlEnd returns where the address that starts at i ends, or 0 if none does.
func urlEnd(text runes, i int) int {
	const longestHost = 64
	hostEnd := text[:min(len(text), i+longestHost)].skip(i, isHostRune)
	if text.at(hostEnd) != ':' && text.at(hostEnd) != '/' && hostEnd-i < len("a.t.me") {
		return 0
	}
	host := make(runes, 0, longestHost)
	for _, r := range text[i:hostEnd] {
		host = append(host, foldRune(r))
	}
	switch {
	case text.hasPrefix(hostEnd, "://") && host.skip(0, isLatin) == len(host), host.hasPrefix(0, "www."):
	case text.at(hostEnd) == '/' && isDomain(host) && !unicode.IsSpace(text.at(hostEnd+1)):
	default:
		return 0
	}
	end := text.skip(hostEnd, func(r rune) bool {
		return r > ' ' && r < 0x7f && !strings.ContainsRune("<>\"[]|*`", r) || isLetter(r)
	})
	trailing := ".,;:!?'~()"
	if strings.ContainsRune(string(text[i:end]), '(') {
		trailing = ".,;:!?'~("
	}
	return text.skipBack(end, oneOf(trailing))
}

func isHostRune(r rune) bool { return isLatin(r) || isDigit(r) || r == '.' || r == '-' }

func isDomain(host runes) bool {
	ending := host.skipBack(len(host), isLatin)
	return ending > 1 && host[ending-1] == '.' && domainEndings.has(host, ending) && !notDomains.has(host, 0)
}
