package telegram

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/time/rate"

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
