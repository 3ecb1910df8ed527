package feed

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/sourcetest"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
)

const (
	rssDocument = `<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Работа</title>
<item><title>Acme &amp;amp; Co: Go</title><link>/jobs/1</link><guid>a</guid><dc:creator>Анна</dc:creator><region>any</region>
<pubDate>Sat, 31 Jan 2026 12:30:00 +0300</pubDate>
<description>&lt;p&gt;Ищем&amp;nbsp;Go&lt;/p&gt;&lt;a href="apply"&gt;Отклик&lt;/a&gt;</description></item>
</channel></rss>`
	atomDocument = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Работа</title>
<entry><title>Acme &amp; Co: Go</title><link href="/jobs/1"/><id>a</id><author><name>Анна</name></author>
<updated>2026-01-31T09:30:00Z</updated><summary>short</summary>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Ищем Go</p><a href="/jobs/apply">Отклик</a></div></content></entry>
</feed>`
)

func parse(document, charset string) (Feed, error) {
	return Parse([]byte(document), charset, &url.URL{Scheme: "https", User: url.UserPassword("u", "p"), Host: "a.example", Path: "/rss"}, ingress.New(nil))
}

func texts(posts []pipeline.Post) (all []string) {
	for _, post := range posts {
		all = append(all, post.Text)
	}
	return all
}

func TestEveryFormOfAFeedGivesTheSamePost(t *testing.T) {
	t.Parallel()
	legacy, err := charmap.Windows1251.NewEncoder().String(rssDocument)
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + rssDocument)
	require.NoError(t, err)
	for _, c := range [][2]string{
		{rssDocument},
		{atomDocument},
		{"\ufeff\n<?xml version='1.1'?><!-- x -->" + strings.Replace(rssDocument, "Ищем", "Ищ\x0bем", 1) + "<!-- cached --> junk <"},
		{`<?xml version="1.0" encoding="windows-1251"?>` + legacy, "utf-8"},
		{legacy, "windows-1251"},
		{`<?xml version="1.0" encoding="UTF-8"?>` + legacy, "windows-1251"},
		{`<?xml version="1.0" encoding="koi8-r"?>` + legacy, "windows-1251"},
		{`<?xml version="1.0" encoding="windows-1251"?>` + legacy, "ISO-8859-1"},
		{`<?xml version="1.0" encoding="UTF-8"?>` + rssDocument, "windows-1251"},
		{`<?xml version="1.0" encoding="UTF-16"?>` + rssDocument},
		{wide, "utf-8"},
		{wide[2:], "utf-16be"},
		{strings.NewReplacer("+0300", "MSK", "&amp;nbsp;", "&#11;&#x1F;").Replace(rssDocument)},
		{strings.Replace(rssDocument, "<link>/jobs/1</link><guid>a", "<guid>https://a.example/jobs/1", 1)},
		{`{"version":"https://jsonfeed.org/version/1","title":"Работа","items":[null,{"id":7,"url":"/jobs/1","title":"Acme & Co: Go","authors":[null,{"name":"Анна"}],
			"date_published":"2026-01-31T12:30:00+03:00","content_html":"<p>Ищем Go</p><a href=\"apply\">Отклик</a>"}]}`},
	} {
		feed, err := parse(c[0], c[1])
		require.NoError(t, err, c[0])
		require.Equal(t, []string{"Acme & Co: Go\n\nИщем Go\n[Отклик](https://a.example/jobs/apply)"}, texts(feed.Posts), c[0])
		post := feed.Posts[0]
		assert.Equal(t, []string{"Работа", "Анна", "https://a.example/jobs/1"}, []string{post.Channel.Name, post.Author, post.Link})
		assert.Equal(t, time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC), post.MsgAt.UTC())
		assert.Less(t, *post.MsgID, int64(1)<<53)
	}
}

func TestPlainItemsKeepTheirLinesAndTheirIdentity(t *testing.T) {
	t.Parallel()
	feed, err := parse(`<rss><channel><item><link>/</link><title>Стек: List&lt;T&gt;…</title><description>Стек: List&lt;T&gt;
Бюджет: 5</description></item><item><link>/</link><title>Другая</title></item><item/></channel></rss>`, "")
	require.NoError(t, err)
	require.Equal(t, []string{"Другая", "Стек: List<T>\nБюджет: 5"}, texts(feed.Posts))
	assert.NotEqual(t, feed.Posts[0].MsgID, feed.Posts[1].MsgID)
}

func TestABrokenFeedGivesWhatCameBefore(t *testing.T) {
	t.Parallel()
	whole := sourcetest.RSS("one", "two")
	for _, c := range []struct {
		document string
		before   int
		want     string
	}{
		{strings.Split(whole, "two")[0], 1, "line 4: the document is cut short"},
		{strings.Replace(whole, "two", "a < b", 1), 1, "line 4: broken XML"},
		{strings.Replace(whole, "one", strings.Repeat("<a>", 1000), 1), 0, "line 3: nested"},
		{strings.TrimSuffix(atomDocument, "</feed>"), 1, "line 5: the document is cut short"},
		{"<rss><channel>" + strings.Repeat("<item/>", maxItems+1), 0, "more than 10000 items"},
		{`<?xml version="1.0" encoding="klingon"?><rss/>`, 0, "klingon"},
		{"<!DOCTYPE html><html>", 0, "no RSS or Atom feed"},
		{sourcetest.RSS("\xcd\xf3\xe6\xe5\xed \xe2\xf0\xe0\xf7"), 0, "not UTF-8"},
		{`{"items":[]}`, 0, "no RSS or Atom feed"},
		{`{"version":"https://jsonfeed.org/version/1","items":[{`, 0, "not valid"},
		{"", 0, "no RSS or Atom feed"},
	} {
		feed, err := parse(c.document, "")
		assert.ErrorContains(t, err, c.want)
		assert.Len(t, feed.Posts, c.before, c.want)
	}
}

func newReader() *Reader {
	return NewReader(outbound.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}), ingress.New(nil))
}

func TestEachItemIsReadOnceWhereverItAppears(t *testing.T) {
	t.Parallel()
	site, reader := sourcetest.NewFeed(t, ""), newReader()
	var cursor Cursor
	for _, c := range []struct{ items, want []string }{
		{[]string{"b", "a", "a"}, []string{"a", "b"}},
		{[]string{"b", "a", "a"}, nil},
		{nil, nil},
		{[]string{"b", "backdated", "a"}, []string{"backdated"}},
	} {
		site.Set(sourcetest.RSS(c.items...))
		feed, next, err := reader.Read(t.Context(), uuid.Nil, site.URL, cursor)
		require.NoError(t, err)
		assert.Equal(t, c.want, texts(feed.Posts))
		cursor = next
	}
	assert.EqualValues(t, 1, site.Unchanged.Load())
}

func TestItemsAreToldApartWhateverTheirGuids(t *testing.T) {
	t.Parallel()
	seen := []int64{keyOf("old")} // as an earlier version knew an item
	// An item is its guid, link, title and text.
	for _, poll := range [][2]string{
		{"old /0 A a", ""},
		{"same /1 B b", "b"},
		{"same /2 C c,same /1 B b", "c"},
		{"same /3 D d", "d"},
		{"same /3 D d,same /2 C edited", ""},
		{"own /4 E e", "e"},
		{"own /4?utm=1 E edited", ""},
		{"all / F f,all / G g,all / G h", "h g f"},
		{"all / G i,all / F f,all / G g", "i"},
	} {
		document := "<rss><channel>"
		for item := range strings.SplitSeq(poll[0], ",") {
			parts := strings.Fields(item)
			document += fmt.Sprintf("<item><guid>%s</guid><link>%s</link><title>%s</title><description>%s</description></item>", parts[0], parts[1], parts[2], parts[3])
		}
		feed, err := parse(document+"</channel></rss>", "")
		require.NoError(t, err)
		fresh, next := feed.unseen(seen, true)
		got, ids := []string{}, map[int64]bool{}
		for _, post := range fresh {
			got, ids[*post.MsgID] = append(got, strings.Fields(post.Text)[1]), true
		}
		assert.Equal(t, poll[1], strings.Join(got, " "), poll[0])
		assert.Len(t, ids, len(fresh))
		seen = next
	}
}

func TestTheCursorForgetsOnlyItemsThatLeftLongAgo(t *testing.T) {
	t.Parallel()
	var seen []int64
	for id := range int64(remembered + 500) {
		seen = append(seen, id)
	}
	feed := Feed{Posts: make([]pipeline.Post, 1), items: []identity{{knownBy: []int64{0}, keys: []int64{0}}}}
	fresh, next := feed.unseen(seen, true)
	assert.Empty(t, fresh)
	assert.Equal(t, append(seen[500:], 0), next)
}

func TestFindFollowsAPageToItsFeed(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/feed":
			fmt.Fprint(w, sourcetest.RSS())
		case "/huge":
			fmt.Fprint(w, strings.Repeat(" ", 11<<20))
		case "/gone":
			w.WriteHeader(http.StatusGone)
		default:
			fmt.Fprintf(w, `<html><link rel="alternate" type="application/rss+xml" href=%q>`, r.FormValue("to"))
		}
	}))
	defer site.Close()

	found, title, err := newReader().Find(t.Context(), uuid.Nil, site.URL+"?to=/feed")
	require.NoError(t, err)
	assert.Equal(t, []string{site.URL + "/feed", "Jobs"}, []string{found, title})
	for path, want := range map[string]string{"?to=/page": "no RSS", "/huge": "over 10 MiB", "/gone": "410 Gone"} {
		_, _, err := newReader().Find(t.Context(), uuid.Nil, site.URL+path)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(rssDocument)
	f.Add(atomDocument)
	f.Add(`{"version":"jsonfeed.org","items":[{"id":1,"content_text":"a"}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		feed, _ := parse(document, "")
		for _, post := range feed.Posts {
			assert.True(t, post.Text != "" && utf8.ValidString(post.Text) && *post.MsgID >= 0)
			assert.NotContains(t, post.Link, "u:p@a.example")
		}
	})
}

func TestAFaultQuotesNothingOfThePost(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"</zhanna x>", "<7999zhanna>", "<zhanna/x>"} {
		_, err := parse("<rss><channel>\n<item><title>"+text+"</title></item></channel></rss>", "")
		if assert.ErrorContains(t, err, "line 2", text) {
			assert.NotContains(t, err.Error(), "zhanna")
		}
	}
}
