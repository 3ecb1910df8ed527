package feed

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"

	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
)

const (
	maxItems = 10_000
	maxDepth = 500
)

var errNotFeed = &fetch.Error{Code: "not_a_feed", Permanent: true, Message: i18n.T(
	"По этому адресу нет ни ленты RSS или Atom, ни JSON Feed", "There is no RSS or Atom feed at this address, nor a JSON Feed")}

var tooManyItems = i18n.T("больше %d записей", "more than %d items").With(maxItems)

func errBroken(line int, cause i18n.Text) error {
	return &fetch.Error{Code: "broken_feed", Message: i18n.T("Лента, строка %d: %s", "The feed, line %d: %s").With(line, cause)}
}

// wellFormedPart returns the feed in a document that starts on firstLine. Of a broken one it returns
// the fault and, closed again, the part up to the last whole item: the parser gives all or nothing.
func wellFormedPart(document string, firstLine int) (wellFormed string, fault error) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.Strict = false
	var (
		open              []string // the elements' names, as written
		start, end, items int64
		closing           string
	)
	broken := func(cause i18n.Text) (string, error) {
		if line, _ := decoder.InputPos(); items > 0 || len(open) > 0 {
			return document[start:max(start, end)] + closing, errBroken(firstLine+line-1, cause)
		}
		return "", errNotFeed
	}
	for {
		offset := decoder.InputOffset()
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			if !strings.HasPrefix(syntax.Msg, "unexpected EOF") { // the decoder's words would quote the post
				return broken(i18n.T("ошибка в XML: неверный тег или знак < в тексте, который нужно писать как &lt;",
					"broken XML: a tag is malformed, or a text has a < that must be written as &lt;"))
			}
		}
		if err != nil {
			return broken(i18n.T("документ обрывается", "the document is cut short"))
		}
		switch element := token.(type) {
		case xml.StartElement:
			if len(open) == 0 {
				if start = offset; !slices.Contains([]string{"rss", "feed", "rdf"}, strings.ToLower(element.Name.Local)) {
					return "", errNotFeed
				}
			}
			tag := document[offset+1 : decoder.InputOffset()]
			if open = append(open, tag[:strings.IndexAny(tag, " \t\r\n/>")]); len(open) > maxDepth {
				return broken(i18n.T("вложенность глубже %d уровней", "nested more than %d deep").With(maxDepth))
			}
		case xml.EndElement:
			open = open[:len(open)-1]
			if len(open) == 0 {
				return document[start:decoder.InputOffset()], nil
			}
			if name := strings.ToLower(element.Name.Local); len(open) > 2 || name != "item" && name != "entry" {
				continue
			}
			if items++; items > maxItems {
				return broken(tooManyItems)
			}
			end, closing = decoder.InputOffset(), ""
			for _, name := range open {
				closing = "</" + name + ">" + closing
			}
		}
	}
}
