package ingress

import (
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 ends the reading of a file that declares no charset, and is in another one.
var ErrNotUTF8 = errors.New("the text is not UTF-8")

// DecodeFile reads r as its byte order mark says, or else as the declared charset.
// With neither it must be UTF-8, but for a few stray bytes, which pass through unrepaired.
func DecodeFile(r io.Reader, charset string) (_ io.Reader, err error) {
	var decoder transform.Transformer = &utf8Check{}
	if charset != "" {
		if decoder, err = decoderOf(charset); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(decoder)), nil
}

// IsUTF8 reports whether a text is UTF-8, with fewer faults than letters outside ASCII.
func IsUTF8(text []byte) bool {
	sound, broken := countLetters(text)
	return broken == 0 || broken < sound
}

// countLetters counts the characters outside ASCII. A letter of a one-byte charset looks like the start of one.
func countLetters(text []byte) (sound, broken int) {
	for i, b := range text {
		if b < 0xC0 {
			continue
		}
		if _, size := utf8.DecodeRune(text[i:]); size > 1 {
			sound++
		} else {
			broken++
		}
	}
	return sound, broken
}

// utf8Check weighs only the latest text, so that a sound beginning does not vouch for the rest.
type utf8Check struct {
	transform.NopResetter

	sound, broken, weighed int
}

func (c *utf8Check) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const fewStrays, window = 5, 64 << 10
	n := min(len(src), len(dst))
	for back := 1; back < utf8.UTFMax && back <= n && (!atEOF || n < len(src)); back++ {
		if !utf8.FullRune(src[n-back : n]) {
			n, err = n-back, transform.ErrShortSrc
			break
		}
	}
	if len(dst) < len(src) {
		err = transform.ErrShortDst
	}
	sound, broken := countLetters(src[:n])
	if c.sound, c.broken = c.sound+sound, c.broken+broken; c.broken > max(c.sound, fewStrays) {
		return 0, 0, ErrNotUTF8
	}
	if c.weighed += n; c.weighed > window {
		c.sound, c.broken, c.weighed = c.sound/2, c.broken/2, 0
	}
	return copy(dst, src[:n]), n, err
}
