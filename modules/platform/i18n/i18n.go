// Package i18n holds texts in Russian and English. A text is written where it
// is used, with [T], and a test reads every such call to keep the two complete.
package i18n

import (
	"context"
	"fmt"

	"golang.org/x/text/language"
)

// Language is one that Sluice speaks. The zero value is Russian.
type Language int

// The languages.
const (
	Russian Language = iota
	English
)

const maxHeaderBytes = 256

// Text is one message in both languages.
type Text struct{ RU, EN string }

// T returns a text. Its arguments are string literals, with the same fmt verbs.
func T(ru, en string) Text { return Text{RU: ru, EN: en} }

// With fills in the text's verbs. An argument that is a Text follows the language.
func (t Text) With(args ...any) Text {
	ru, en := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		ru[i], en[i] = arg, arg
		if text, ok := arg.(Text); ok {
			ru[i], en[i] = text.RU, text.EN
		}
	}
	return Text{RU: fmt.Sprintf(t.RU, ru...), EN: fmt.Sprintf(t.EN, en...)}
}

// In returns the text in the context's language.
func (t Text) In(ctx context.Context) string {
	wanted, _ := ctx.Value(languageKey{}).(Language)
	return t.For(wanted)
}

// For returns the text in a language, or in the only one it has.
func (t Text) For(wanted Language) string {
	if t.RU == "" || (wanted == English && t.EN != "") {
		return t.EN
	}
	return t.RU
}

type languageKey struct{}

// WithLanguage returns a context whose texts come in l.
func WithLanguage(ctx context.Context, l Language) context.Context {
	return context.WithValue(ctx, languageKey{}, l)
}

// Accepted returns the language that an Accept-Language header prefers.
func Accepted(header string) Language {
	tags, _, _ := language.ParseAcceptLanguage(header[:min(len(header), maxHeaderBytes)]) // a malformed header prefers none
	for _, tag := range tags {
		switch base, _, _ := tag.Raw(); base.String() {
		case "ru":
			return Russian
		case "en":
			return English
		}
	}
	return Russian
}
