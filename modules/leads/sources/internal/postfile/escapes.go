package postfile

import (
	"bytes"

	"golang.org/x/text/transform"
)

// desktopEscapes mends what Telegram Desktop wrote until 2025: \x0C for a control
// character, and after \u2028 or \u2029 that character's last two bytes once more.
type desktopEscapes struct{ transform.NopResetter }

func (desktopEscapes) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		taken := bytes.IndexByte(rest, '\\')
		if taken < 0 {
			taken = len(rest)
		}
		taken = min(taken, max(len(dst)-written, 1))
		given := rest[:taken]
		if taken == 0 {
			if given, taken = mendEscape(rest, atEOF); taken == 0 {
				return written, read, transform.ErrShortSrc
			}
		}
		if len(given) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		written, read = written+copy(dst[written:], given), read+taken
	}
	return written, read, nil
}

// mendEscape returns what to write for the escape that text begins with, and how much of text that stands for: 0 if it cannot tell yet.
func mendEscape(text []byte, atEOF bool) (given []byte, taken int) {
	const longest = len("\\u2028\x80\xa8")
	switch {
	case !atEOF && len(text) < longest && (len(text) < 2 || text[1] == 'x' || text[1] == 'u'):
		return nil, 0
	case len(text) >= 4 && text[1] == 'x' && (text[2] == '0' || text[2] == '1'):
		return []byte{'\\', 'u', '0', '0', text[2], text[3]}, 4
	case bytes.HasPrefix(text, []byte("\\u2028\x80\xa8")), bytes.HasPrefix(text, []byte("\\u2029\x80\xa9")):
		return text[:6], longest
	}
	taken = min(2, len(text))
	return text[:taken], taken
}
