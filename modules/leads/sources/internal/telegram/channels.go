package telegram

import (
	"context"
	"hash/crc32"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
)

// Telegram publishes no limit for its pages. These keep a node's catching up from becoming a flood.
const (
	pagesPerSecond = 10
	pageBurst      = 30
)

var errBusy = &fetch.Error{Code: "busy", Message: i18n.T("Очередь запросов к Telegram не подошла", "Too many calls to Telegram are waiting")}

// Channels reads public channels.
type Channels struct {
	baseURL string
	client  *http.Client
	cleaner *ingress.Cleaner
	pace    *rate.Limiter
}

// NewChannels returns a reader of the pages under baseURL.
func NewChannels(baseURL string, config outbound.Config, cleaner *ingress.Cleaner) *Channels {
	client := fetch.NewClient(config)
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if !strings.Contains(next.URL.Path, "/s/") || len(earlier) > 3 {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &Channels{baseURL: baseURL, client: client, cleaner: cleaner, pace: rate.NewLimiter(pagesPerSecond, pageBurst)}
}

// Page fetches the messages just before an id or, with 0, the newest.
func (c *Channels) Page(ctx context.Context, handle string, before int64) (Page, error) {
	if c.pace.Wait(ctx) != nil {
		return Page{}, errBusy
	}
	address := c.baseURL + "/s/" + handle
	if before > 0 {
		address += "?before=" + strconv.FormatInt(before, 10)
	}
	answer, err := fetch.Do(ctx, c.client, fetch.Request{URL: address})
	switch {
	case err != nil:
		return Page{}, err
	case answer.Status/100 == 3, answer.Status == http.StatusNotFound:
		return Page{}, errNoPage(handle)
	case answer.Status != http.StatusOK:
		return Page{}, answer.Unexpected()
	}
	text, err := answer.Text()
	if err != nil {
		return Page{}, err
	}
	return ParsePage(handle, []byte(c.cleaner.String(string(text)))) // the HTML parser would drop a NUL unseen
}

// ChannelCursor says which of a channel's messages have been read: all up to Done
// and, while pages are being walked back towards it, those from Before up to Top.
type ChannelCursor struct {
	Done   int64 `json:"done"`
	Before int64 `json:"before,omitempty"`
	Top    int64 `json:"top,omitempty"`
	// Newest holds a checksum of each post on the newest page, which shows when one is edited.
	Newest map[int64]uint32 `json:"newest,omitempty"`
}

// Advance takes the page fetched at c.Before, and returns its unread and edited posts. The
// walk goes on while next.Before is set. A channel's first walk ends at horizon.
func (c ChannelCursor) Advance(page Page, horizon time.Time) (posts []pipeline.Post, next ChannelCursor) {
	if next.Done, next.Top, next.Newest = c.Done, c.Top, c.Newest; c.Before == 0 {
		next.Newest = map[int64]uint32{}
	}
	arrived := !page.HasOlder
	for _, message := range page.Messages {
		id := *message.MsgID
		if c.Before > 0 && id >= c.Before {
			continue
		}
		if next.Top = max(next.Top, id); next.Before == 0 {
			next.Before = id
		}
		if c.Before == 0 && message.Text != "" {
			next.Newest[id] = crc32.ChecksumIEEE([]byte(message.Text))
			if was, known := c.Newest[id]; known && id <= c.Done && was != next.Newest[id] {
				posts = append(posts, message)
			}
		}
		switch {
		case id <= c.Done, c.Done == 0 && !message.MsgAt.IsZero() && message.MsgAt.Before(horizon):
			arrived = true
		case message.Text != "":
			posts = append(posts, message)
		}
	}
	if arrived || next.Before <= c.Done+1 {
		next = ChannelCursor{Done: max(c.Done, next.Top), Newest: next.Newest}
	}
	return posts, next
}
