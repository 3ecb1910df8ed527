package feed

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"html"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"
	"golang.org/x/text/unicode/norm"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

var (
	declaration = regexp.MustCompile(`^(?:\x{feff}|\s)*(?:<\?xml(?:[^>]*?encoding=["']([\w-]+))?[^>]*>)?`)
	anyTag      = regexp.MustCompile(`</[a-zA-Z]|<(?i:br|p|img|li)\b`)
)

// Feed is what a document held.
type Feed struct {
	Title string
	// Posts run oldest first. Each has a MsgID made from its item's id, and no dialog.
	Posts []pipeline.Post
}

// Parse reads a document that was fetched from address. charset serves if the
// document declares none. With an error it returns the items before the fault.
func Parse(document []byte, charset string, address *url.URL, cleaner *ingress.Cleaner) (Feed, error) {
	declared := declaration.FindSubmatch(document)
	body := document[len(declared[0]):]
	decoded, err := ingress.Decode(bytes.NewReader(body), cmp.Or(string(declared[1]), charset))
	if err == nil {
		body, err = io.ReadAll(decoded)
	}
	if err != nil {
		return Feed{}, errBroken(1, i18n.T("неизвестная кодировка %.40q", "unknown charset %.40q").With(cmp.Or(string(declared[1]), charset)))
	}
	text := strings.Map(dropControl, cleaner.String(string(body)))

	wellFormed, fault := wellFormedPart(text, 1+bytes.Count(declared[0], []byte("\n")))
	if wellFormed == "" {
		return Feed{}, fault
	}
	parsed, err := gofeed.NewParser().ParseString(wellFormed)
	if err != nil {
		return Feed{}, &fetch.Error{Code: "broken_feed", Message: i18n.T("Лента не читается: это неверный RSS или Atom", "The feed cannot be read: it is not valid RSS or Atom")}
	}
	feed := Feed{Title: plainTitle(parsed.Title)}
	for _, item := range slices.Backward(parsed.Items) {
		if post := postOf(item, address); post.Text != "" {
			post.Channel = kanban.Channel{Name: cmp.Or(feed.Title, address.Hostname())}
			feed.Posts = append(feed.Posts, post)
		}
	}
	return feed, fault
}

// dropControl removes the characters that XML forbids and editors leave.
func dropControl(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return -1
	}
	return r
}

func postOf(item *gofeed.Item, base *url.URL) (post pipeline.Post) {
	if link, err := base.Parse(item.Link); err == nil && item.Link != "" {
		if link.Host == base.Host {
			link.User = nil
		}
		post.Link, base = link.String(), link
	}
	body := cmp.Or(item.Content, item.Description)
	if !anyTag.MatchString(body) {
		body = "<pre>" + strings.ReplaceAll(body, "<", "&lt;") // plain text keeps its lines
	}
	title, body := plainTitle(item.Title), markup.FromHTML(body, &url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path})
	if !strings.HasPrefix(body, strings.TrimRight(title, ".…")) {
		body = title + "\n\n" + body
	}
	post.Text = markup.Fit(norm.NFC.String(strings.TrimSpace(body)))

	// Some feeds give every item one link and no id. The hash fits a JavaScript number.
	sum := sha256.Sum256([]byte(cmp.Or(item.GUID, item.Link+"\n"+cmp.Or(title, post.Text))))
	post.MsgID = new(int64(binary.BigEndian.Uint64(sum[:]) >> 11))
	if at := cmp.Or(item.PublishedParsed, item.UpdatedParsed); at != nil && at.Year() > 1970 && at.Year() < 9999 {
		post.MsgAt = *at
	}
	if len(item.Authors) > 0 {
		post.Author = strings.TrimSpace(item.Authors[0].Name + " " + item.Authors[0].Email)
	}
	return post
}

func plainTitle(title string) string {
	if anyTag.MatchString(title) {
		return markup.FromHTML(title, nil)
	}
	return strings.Join(strings.Fields(html.UnescapeString(title)), " ")
}
