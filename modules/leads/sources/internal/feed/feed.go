// Package feed reads posts from RSS, Atom and JSON feeds.
package feed

import (
	"bytes"
	"context"
	"errors"
	"mime"
	"net/http"
	"net/http/cookiejar"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/uuid"

	"sluice/modules/platform/fair"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
)

// largeAtOnce bounds a node's memory: parsing a feed takes several times its size.
const largeAtOnce = 4

// Reader fetches feeds.
type Reader struct {
	client  *http.Client
	cleaner *ingress.Cleaner
	large   *fair.Semaphore
}

// NewReader returns a reader that reaches only the addresses that guard allows.
func NewReader(guard *outbound.Guard, cleaner *ingress.Cleaner) *Reader {
	return &Reader{client: fetch.NewClient(outbound.Config{Guard: guard}), cleaner: cleaner, large: fair.NewSemaphore(largeAtOnce, largeAtOnce/2)}
}

// Read returns a feed with only the posts that the cursor has not seen. With an
// error, they are those before the fault, and next covers them.
func (r *Reader) Read(ctx context.Context, tenant uuid.UUID, address string, cursor Cursor) (feed Feed, next Cursor, err error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	answer, err := r.get(ctx, tenant, address, cursor)
	if err != nil || answer.Status == http.StatusNotModified {
		return feed, cursor, err
	}
	if feed, err = r.parse(answer); err == nil {
		next.ETag, next.LastModified = ingress.Cut(answer.Header.Get("ETag"), 500), ingress.Cut(answer.Header.Get("Last-Modified"), 100)
	}
	feed.Posts, next.Seen = feed.unseen(cursor.Seen, err == nil)
	return feed, next, err
}

// Find returns the address and the title of the feed at an address, or of the one that a page there names.
func (r *Reader) Find(ctx context.Context, tenant uuid.UUID, address string) (found, title string, err error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	for hops := 0; ; hops++ {
		answer, err := r.get(ctx, tenant, address, Cursor{})
		if err != nil {
			return address, "", err
		}
		feed, err := r.parse(answer)
		if !errors.Is(err, errNotFeed) || hops > 0 {
			return address, feed.Title, err
		}
		if address = advertised(answer); address == "" {
			return "", "", errNotFeed
		}
	}
}

// get keeps a large answer's place until ctx ends, which covers its parsing.
func (r *Reader) get(ctx context.Context, tenant uuid.UUID, address string, cursor Cursor) (fetch.Answer, error) {
	header := http.Header{"Accept": {"application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"}}
	if cursor.ETag != "" {
		header.Set("If-None-Match", cursor.ETag)
	}
	if cursor.LastModified != "" {
		header.Set("If-Modified-Since", cursor.LastModified)
	}
	// Some sites redirect until they get their cookie back. It lasts for this call, so tenants share none.
	client := *r.client
	client.Jar, _ = cookiejar.New(nil) // it never fails
	answer, err := fetch.Do(ctx, &client, fetch.Request{URL: address, Header: header, Admit: func(call context.Context) error {
		release, err := r.large.Acquire(call, tenant)
		if err == nil {
			context.AfterFunc(ctx, release)
		}
		return err
	}})
	if err == nil && answer.Status != http.StatusOK && answer.Status != http.StatusNotModified {
		err = answer.Unexpected()
	}
	return answer, err
}

func (r *Reader) parse(answer fetch.Answer) (Feed, error) {
	_, params, _ := mime.ParseMediaType(answer.Header.Get("Content-Type")) // a malformed type declares no charset
	return Parse(answer.Body, params["charset"], answer.URL, r.cleaner)
}

func advertised(answer fetch.Answer) string {
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(answer.Body))
	if err != nil {
		return ""
	}
	href, ok := page.Find(`link[type="application/rss+xml"], link[type="application/atom+xml"], link[type="application/feed+json"]`).Attr("href")
	if link, err := answer.URL.Parse(href); ok && err == nil {
		return link.String()
	}
	return ""
}
