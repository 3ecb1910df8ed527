package feed

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

var (
	declaration = regexp.MustCompile(`^(?:\x{feff}|\s)*(?:<\?xml(?:[^>]*?encoding=["']([\w-]+))?[^>]*>)?`)
	utf8Label   = regexp.MustCompile(`^(?i:utf-?8)?$`)
	// serversDefault is what a server sends when nobody has told it the charset.
	serversDefault = regexp.MustCompile(`^(?i:utf-?8|iso-8859-1|us-ascii|)$`)
	reference      = regexp.MustCompile(`&#(x[[:xdigit:]]+|\d+);`)

	errNotUTF8 = &fetch.Error{Code: "not_utf8", Message: i18n.T(
		"Лента не в UTF-8, а другую кодировку не называют ни её заголовок Content-Type, ни объявление XML",
		"The feed is not UTF-8, and neither its Content-Type nor its XML declaration names another encoding")}
)

// decode returns a document in UTF-8, not yet repaired.
func decode(document []byte, served string) ([]byte, error) {
	charset := charsetOf(document, served)
	decoded, err := ingress.DecodeFile(bytes.NewReader(document), charset)
	if err != nil {
		return nil, errBroken(1, i18n.T("неизвестная кодировка %.40q", "unknown charset %.40q").With(charset))
	}
	if document, err = io.ReadAll(decoded); errors.Is(err, ingress.ErrNotUTF8) {
		return nil, errNotUTF8
	}
	return document, err
}

// charsetOf chooses between the header's charset and the declaration's; "" is UTF-8. The
// header overrules, unless it is a server's default, or the document is the UTF-8 that it says it is.
func charsetOf(document []byte, served string) string {
	declared := string(declaration.FindSubmatch(document)[1])
	if strings.HasPrefix(strings.ToLower(declared), "utf-16") { // or it could not have been read as ASCII
		declared = ""
	}
	isWide := bytes.IndexByte(document[:min(2, len(document))], 0) >= 0
	switch {
	case !utf8Label.MatchString(declared) && serversDefault.MatchString(served):
		return declared
	case utf8Label.MatchString(served), utf8Label.MatchString(declared) && !isWide && ingress.IsUTF8(document):
		return ""
	}
	return served
}

// withoutControls removes the characters that XML forbids and editors leave. A reference to one becomes a space.
func withoutControls(text string) string {
	text = reference.ReplaceAllStringFunc(text, func(written string) string {
		digits, base := written[2:len(written)-1], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		if number, err := strconv.ParseInt(digits, base, 32); err == nil && isForbidden(rune(number)) {
			return " "
		}
		return written
	})
	return strings.Map(func(r rune) rune {
		if isForbidden(r) {
			return -1
		}
		return r
	}, text)
}

func isForbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}
