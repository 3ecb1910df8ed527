// Package botapi is the client of Telegram's Bot API, through which sources read
// and alerts write. No error that it returns holds the bot's token.
package botapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

var tokenForm = regexp.MustCompile(`^(\d{1,20}):[\w-]{1,200}$`)

// BotID returns the part of a token that is no secret, or "" if this is not a token.
func BotID(token string) string {
	if parts := tokenForm.FindStringSubmatch(token); parts != nil {
		return parts[1]
	}
	return ""
}

// Client calls the API at URL, which has no trailing slash.
type Client struct {
	URL     string
	HTTP    *http.Client
	Cleaner *ingress.Cleaner
}

// Reply is the envelope of every answer.
type Reply struct {
	fetch.Answer `json:"-"`
	// Unreadable says why the answer is not an envelope, as a proxy's error page is not.
	Unreadable error `json:"-"`

	OK          bool   `json:"ok"`
	Result      any    `json:"result"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter int32 `json:"retry_after"`
		MovedTo    int64 `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

// RetryAfter is how long Telegram asked to be left alone.
func (r Reply) RetryAfter() time.Duration {
	return time.Duration(r.Parameters.RetryAfter) * time.Second
}

// Call calls a method, with its parameters in its query or in a JSON body, and reads its
// result into result, unless that is nil. An error means that no answer came.
func (c Client) Call(ctx context.Context, token, method string, body []byte, result any) (reply Reply, err error) {
	hide := strings.NewReplacer(token, "…").Replace // a proxy or a mirror may quote the URL
	reply.Answer, err = fetch.Do(ctx, c.HTTP, fetch.Request{URL: c.URL + "/bot" + token + "/" + method, JSON: body})
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		failure.Message = i18n.Text{RU: hide(failure.Message.RU), EN: hide(failure.Message.EN)}
		return reply, failure
	}
	text, err := reply.Text()
	if reply.Result = result; err == nil {
		err = json.Unmarshal(c.Cleaner.JSON(text), &reply)
	}
	reply.Unreadable, reply.OK, reply.Description = err, reply.OK && err == nil, hide(reply.Description)
	return reply, nil
}
