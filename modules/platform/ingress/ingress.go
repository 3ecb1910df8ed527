// Package ingress turns text from outside into valid UTF-8 without NUL, which
// is all that PostgreSQL stores. What cannot be read becomes U+FFFD, and is counted.
package ingress

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

// Cleaner repairs text.
type Cleaner struct{ errors prometheus.Counter }

// New returns a cleaner. Metrics, if set, receives encoding_errors_total.
func New(metrics prometheus.Registerer) *Cleaner {
	c := &Cleaner{errors: prometheus.NewCounter(prometheus.CounterOpts{
		Name: "encoding_errors_total",
		Help: "Invalid bytes and NULs in incoming text, each replaced by U+FFFD.",
	})}
	if metrics != nil {
		metrics.MustRegister(c.errors)
	}
	return c
}

// Decode reads r as the declared charset. UTF-8, the default, passes through unrepaired.
func Decode(r io.Reader, charset string) (io.Reader, error) {
	if charset == "" {
		return r, nil
	}
	decoder, err := decoderOf(charset)
	if err != nil || decoder == transform.Nop {
		return r, err
	}
	return transform.NewReader(r, decoder), nil
}

func decoderOf(charset string) (transform.Transformer, error) {
	encoding, err := htmlindex.Get(charset)
	switch {
	case err != nil:
		return nil, fault.Translated(fault.Invalid, "unknown_charset", i18n.T("Неизвестная кодировка %.40q", "Unknown charset %.40q").With(charset))
	case encoding == unicode.UTF8:
		return transform.Nop, nil
	}
	return encoding.NewDecoder(), nil
}

// String replaces each invalid byte and NUL.
func (c *Cleaner) String(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text
	}
	clean := strings.Map(func(r rune) rune { return cmp.Or(r, utf8.RuneError) }, text) // Map itself replaces each invalid byte
	c.errors.Add(float64(strings.Count(clean, "\ufffd") - strings.Count(text, "\ufffd")))
	return clean
}

// suspectEscape matches, in this order: an escaped backslash and a surrogate
// pair, which are sound, then half a pair and NUL, which are six bytes long.
var suspectEscape = regexp.MustCompile(`\\\\|\\u(?i:d[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|d[89a-f][0-9a-f]{2}|0000)`)

// JSON is String for a JSON document, whose escapes can spell the same faults.
func (c *Cleaner) JSON(document []byte) []byte {
	const replacement = `\ufffd`
	document = bytes.TrimPrefix([]byte(c.String(string(document))), []byte("\ufeff"))
	if !bytes.Contains(document, []byte(`\u0000`)) && !bytes.Contains(document, []byte(`\ud`)) && !bytes.Contains(document, []byte(`\uD`)) {
		return document
	}
	return suspectEscape.ReplaceAllFunc(document, func(escape []byte) []byte {
		if len(escape) != len(replacement) {
			return escape
		}
		c.errors.Inc()
		return []byte(replacement)
	})
}

// Cut returns the first characters of text.
func Cut(text string, characters int) string {
	if len(text) <= characters {
		return text
	}
	for offset := range text {
		if characters == 0 {
			return text[:offset]
		}
		characters--
	}
	return text
}
