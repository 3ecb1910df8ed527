package postfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/platform/i18n"
)

var (
	holdsHistory = regexp.MustCompile(`<div\s[^>]*class=["']?(history|message (default|service))\b`)
	viaBot       = regexp.MustCompile(` via @\w+$`)
	// strayBytes follow the line break that older versions write for U+2028 and U+2029.
	strayBytes = strings.NewReplacer("<br>\x80\xa8", "<br>", "<br>\x80\xa9", "<br>")

	errNotExport = refusal(i18n.T(
		"Это HTML или XML, но не переписка из Telegram Desktop. Нужен messages.html или result.json из папки экспорта; адрес ленты добавьте в источники",
		"This is HTML or XML, but not a chat from Telegram Desktop. Give messages.html or result.json from the export's folder; add a feed's address as a source"))
)

// htmlReader reads a messages.html, or several joined. It cuts the file where each header and message begins, and parses one piece at a time.
type htmlReader struct {
	emit Emit
	chat chat
	// A joined message leaves out the names that the one before it gave.
	sender, forwardedFrom string

	piece           bytes.Buffer
	readPiece       func(*goquery.Selection) error // nil outside a header or a message
	line, pieceLine int
}

// readHTML also reports whether the chat goes on in another file.
func readHTML(file io.Reader, emit Emit) (continues bool, err error) {
	r := &htmlReader{emit: emit, line: 1, pieceLine: 1}
	tokens := html.NewTokenizer(file)
	tokens.SetMaxBuf(maxRecordBytes)
	for ended := false; err == nil; {
		kind := tokens.Next()
		raw := slices.Clone(tokens.Raw()) // reading the tag changes it
		tag, classes := tagOf(tokens, kind)
		switch {
		case errors.Is(tokens.Err(), html.ErrBufferExceeded), r.piece.Len() > maxRecordBytes:
			return false, brokenAt(r.pieceLine, tooLarge)
		case kind == html.ErrorToken && !errors.Is(tokens.Err(), io.EOF):
			return false, tokens.Err()
		case kind == html.ErrorToken && !ended:
			return false, brokenAt(r.line, i18n.T("файл обрывается до </html>", "the file ends before </html>"))
		case kind == html.ErrorToken:
			return continues, nil
		case tag == "div" && slices.Contains(classes, "page_header"):
			ended, continues, err = false, false, r.begin(r.readHeader)
		case tag == "div" && slices.Contains(classes, "message"):
			ended, continues, err = false, false, r.begin(r.readMessage)
		case tag == "a" && slices.Contains(classes, "pagination"): // the link back stands before the messages
			continues = true
		case tag == "/html":
			ended, err = true, r.begin(nil)
		}
		r.piece.Write(raw)
		r.line += bytes.Count(raw, []byte("\n"))
	}
	return false, err
}

func tagOf(tokens *html.Tokenizer, kind html.TokenType) (tag string, classes []string) {
	name, hasMore := tokens.TagName()
	if kind == html.EndTagToken {
		return "/" + string(name), nil
	}
	for hasMore {
		var key, value []byte
		if key, value, hasMore = tokens.TagAttr(); string(key) == "class" {
			classes = strings.Fields(string(value))
		}
	}
	return string(name), classes
}

// begin reads the piece that has ended, and starts the next.
func (r *htmlReader) begin(next func(*goquery.Selection) error) (err error) {
	if r.readPiece != nil {
		if piece, parseErr := goquery.NewDocumentFromReader(strings.NewReader(strayBytes.Replace(r.piece.String()))); parseErr != nil {
			err = flawError{i18n.T("ошибка в HTML", "broken HTML")}
		} else {
			err = r.readPiece(piece.FindMatcher(goquery.Single("div")))
		}
	}
	if flaw, ok := errors.AsType[flawError](err); ok {
		return brokenAt(r.pieceLine, flaw.cause)
	}
	r.piece.Reset()
	r.readPiece, r.pieceLine = next, r.line
	return err
}

func (r *htmlReader) readHeader(header *goquery.Selection) error {
	r.chat = chat{name: scalar(wordsOf(header.Find(".text")))}
	return nil
}

func (r *htmlReader) readMessage(element *goquery.Selection) (err error) {
	id := strings.TrimPrefix(element.AttrOr("id", ""), "message")
	var post pipeline.Post
	switch isService := element.HasClass("service"); {
	case isService && strings.HasPrefix(id, "-"): // a day's heading
		return nil
	case isService && strings.Contains(element.Text(), "not supported by this version"):
		post.Text = pipeline.Unreadable
	case !isService:
		post.Author, post.Text = r.authorOf(element), textOf(element)
	}
	if post.Text == "" {
		return r.emit(pipeline.Post{})
	}
	if post.MsgID, err = parseID("id", id); err != nil {
		return err
	}
	if post.MsgAt, err = parseTime("date", element.Find(".date").AttrOr("title", "")); err != nil {
		return err
	}
	return r.emit(r.chat.claim(post))
}

func (r *htmlReader) authorOf(element *goquery.Selection) string {
	nameIn := func(body *goquery.Selection) string {
		name := body.ChildrenFiltered(".from_name")
		name.Find(".details").Remove() // a forwarded message's date
		return viaBot.ReplaceAllString(wordsOf(name), "")
	}
	r.sender = cmp.Or(nameIn(element.ChildrenFiltered(".body")), r.sender)
	if forwarded := element.Find(".forwarded.body"); forwarded.Length() > 0 {
		r.forwardedFrom = cmp.Or(nameIn(forwarded), r.forwardedFrom)
	} else {
		r.forwardedFrom = ""
	}
	return cmp.Or(wordsOf(element.Find(".signature")), r.forwardedFrom, r.sender)
}

func textOf(element *goquery.Selection) string {
	var buttons []markup.Button
	for _, button := range element.Find(".bot_button a[href]").EachIter() {
		buttons = append(buttons, markup.Button{Label: wordsOf(button), Address: button.AttrOr("href", "")})
	}
	body := element.Find(".body > .text").First()
	source, _ := body.Html() // rendering to memory does not fail
	text := markup.WithButtons(markup.FromHTML(source, nil), buttons)
	if text == "" && body.HasClass("rich_message") {
		return pipeline.Unreadable
	}
	return text
}

func wordsOf(elements *goquery.Selection) string {
	return strings.Join(strings.Fields(elements.First().Text()), " ")
}
