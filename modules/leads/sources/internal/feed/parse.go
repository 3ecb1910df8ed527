package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"
	jsonfeed "github.com/mmcdole/gofeed/json"
	"github.com/mmcdole/gofeed/rss"
	"golang.org/x/text/unicode/norm"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

var (
	anyTag = regexp.MustCompile(`</[a-zA-Z]|<(?i:br|p|img|li)\b`)
	// moscowTime is a zone that the library takes for UTC.
	moscowTime = regexp.MustCompile(`(:\d\d) ?(?i:MSK)(\s*(?:\]\]>\s*)?</(?i:pubDate|dc:date|updated|published)>)`)
	webAddress = regexp.MustCompile(`^(?i:https?)://\S+$`)

	errInvalid = &fetch.Error{Code: "broken_feed", Message: i18n.T(
		"Лента не читается: это неверный RSS, Atom или JSON Feed", "The feed cannot be read: it is not valid RSS, Atom or JSON Feed")}
)

// Feed is what a document held.
type Feed struct {
	Title string
	// Posts run oldest first. Each has a MsgID made from its item's id, and no dialog.
	Posts []pipeline.Post
	items []identity // of each post
}

// Parse reads a document that was served from address, with a charset or none.
// With an error it returns the items before the fault.
func Parse(document []byte, charset string, address *url.URL, cleaner *ingress.Cleaner) (Feed, error) {
	document, err := decode(document, charset)
	if err != nil {
		return Feed{}, err
	}
	declared := declaration.Find(document)
	text := cleaner.String(string(document[len(declared):]))
	var parsed *gofeed.Feed
	if strings.HasPrefix(text, "{") {
		parsed, err = parseJSON(text)
	} else {
		parsed, err = parseXML(text, 1+bytes.Count(declared, []byte("\n")))
	}
	if parsed == nil {
		return Feed{}, err
	}
	feed := Feed{Title: plainTitle(parsed.Title)}
	for _, item := range slices.Backward(parsed.Items) {
		if post := postOf(item, address); post.Text != "" {
			post.Channel = kanban.Channel{Name: cmp.Or(feed.Title, address.Hostname())}
			feed.Posts = append(feed.Posts, post)
			feed.items = append(feed.items, identity{guid: item.GUID, link: item.Link, title: plainTitle(item.Title), text: post.Text})
		}
	}
	feed.identify()
	return feed, err
}

func parseXML(text string, firstLine int) (*gofeed.Feed, error) {
	wellFormed, fault := wellFormedPart(moscowTime.ReplaceAllString(withoutControls(text), "$1 +0300$2"), firstLine)
	if wellFormed == "" {
		return nil, fault
	}
	parser := gofeed.NewParser()
	parser.RSSTranslator = &permalinks{}
	parsed, err := parser.ParseString(wellFormed)
	if err != nil {
		return nil, errInvalid
	}
	return parsed, fault
}

// permalinks links an item that has no link to its guid, if that is a permalink.
type permalinks struct{ gofeed.DefaultRSSTranslator }

func (t *permalinks) Translate(feed any) (*gofeed.Feed, error) {
	for _, item := range feed.(*rss.Feed).Items {
		if guid := item.GUID; item.Link == "" && guid != nil && !strings.EqualFold(guid.IsPermalink, "false") && webAddress.MatchString(guid.Value) {
			item.Link = guid.Value
		}
	}
	return t.DefaultRSSTranslator.Translate(feed)
}

func parseJSON(text string) (*gofeed.Feed, error) {
	var outline struct {
		Version any
		Items   []struct{}
	}
	err := json.Unmarshal([]byte(text), &outline)
	version, _ := outline.Version.(string)
	switch {
	case err != nil && strings.Contains(text, "jsonfeed.org"):
		return nil, errInvalid
	case !strings.Contains(version, "jsonfeed.org"):
		return nil, errNotFeed
	case len(outline.Items) > maxItems:
		return nil, errBroken(1, tooManyItems)
	}
	parsed, err := new(jsonfeed.Parser).Parse(strings.NewReader(text))
	if err != nil {
		return nil, errInvalid
	}
	// The translator cannot take a null.
	parsed.Authors, parsed.Items = withoutNils(parsed.Authors), withoutNils(parsed.Items)
	for _, item := range parsed.Items {
		item.Authors, item.URL = withoutNils(item.Authors), cmp.Or(item.URL, item.ExternalURL)
	}
	return new(gofeed.DefaultJSONTranslator).Translate(parsed)
}

func withoutNils[T any](list []*T) []*T {
	return slices.DeleteFunc(list, func(element *T) bool { return element == nil })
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
