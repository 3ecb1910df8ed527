// Package sourcetest runs, on loopback, stand-ins for the services that sources read.
package sourcetest

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// postsPerPage is what t.me shows.
const postsPerPage = 20

// ChannelPost is a message of a channel.
type ChannelPost struct {
	// ID defaults to the next one, and At to now.
	ID int64
	At time.Time
	// HTML is the text. Extra is markup that follows it, such as buttons.
	HTML, Extra string
	// Withheld has the page show only a placeholder, as it does for a rich message.
	Withheld bool
}

// Web stands in for t.me. A channel's page shows the last 20 posts, or those before
// ?before=, oldest first. Any other name is sent to its profile page.
type Web struct {
	URL string

	mu        sync.Mutex
	channels  map[string][]ChannelPost
	intercept func(http.ResponseWriter, *http.Request) bool
}

// NewWeb returns a t.me without channels.
func NewWeb(tb testing.TB) *Web {
	tb.Helper()
	web := &Web{channels: map[string][]ChannelPost{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /s/{handle}", web.serveChannel)
	routes.HandleFunc("GET /{handle}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><body><div class="tgme_page">If you have Telegram, you can contact them right away.</div></body></html>`)
	})
	server := httptest.NewServer(routes)
	tb.Cleanup(server.Close)
	web.URL = server.URL
	return web
}

// Publish adds posts to a channel, which it creates if need be.
func (web *Web) Publish(handle string, posts ...ChannelPost) {
	web.mu.Lock()
	defer web.mu.Unlock()
	history := web.channels[handle]
	for _, post := range posts {
		if post.ID == 0 {
			if post.ID = 1; len(history) > 0 {
				post.ID += history[len(history)-1].ID
			}
		}
		if post.At.IsZero() {
			post.At = time.Now()
		}
		history = append(history, post)
	}
	web.channels[handle] = history
}

// Edit replaces a post's text.
func (web *Web) Edit(handle string, id int64, text string) {
	web.mu.Lock()
	defer web.mu.Unlock()
	history := slices.Clone(web.channels[handle])
	history[slices.IndexFunc(history, func(post ChannelPost) bool { return post.ID == id })].HTML = text
	web.channels[handle] = history
}

// Throttle answers for older pages as t.me does under load: with 200, and no posts.
func (web *Web) Throttle() {
	web.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("before") != "" {
			_, _ = w.Write(ChannelPage(r.PathValue("handle"), nil))
		}
		return r.FormValue("before") != ""
	})
}

// Intercept gives a handler the first look at each request for a channel. It returns true if it has answered.
func (web *Web) Intercept(handler func(http.ResponseWriter, *http.Request) bool) {
	web.mu.Lock()
	defer web.mu.Unlock()
	web.intercept = handler
}

func (web *Web) serveChannel(w http.ResponseWriter, r *http.Request) {
	handle := strings.ToLower(r.PathValue("handle"))
	web.mu.Lock()
	history, exists := web.channels[handle]
	intercept := web.intercept
	web.mu.Unlock()

	if intercept != nil && intercept(w, r) {
		return
	}
	if !exists {
		w.Header().Set("Location", web.URL+"/"+handle)
		w.WriteHeader(http.StatusFound)
		return
	}
	if before, err := strconv.ParseInt(r.FormValue("before"), 10, 64); err == nil {
		history = slices.DeleteFunc(slices.Clone(history), func(post ChannelPost) bool { return post.ID >= before })
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(ChannelPage(handle, history))
}

// ChannelPage renders the last page of a history. The channel's title is its handle in capitals.
func ChannelPage(handle string, history []ChannelPost) []byte {
	handle = html.EscapeString(handle)
	shown, older := history[max(len(history)-postsPerPage, 0):], ""
	if len(shown) < len(history) {
		older = fmt.Sprintf(`<link rel="prev" href="/s/%s?before=%d">`, handle, shown[0].ID)
	}
	page := fmt.Appendf(nil, `<!DOCTYPE html><html><head><meta charset="utf-8">%s</head><body>
<div class="tgme_channel_info"><div class="tgme_channel_info_header_title"><span dir="auto">%s</span></div></div>
<section class="tgme_channel_history js-message_history">`, older, strings.ToUpper(handle))
	if len(shown) == 0 {
		page = append(page, `<div class="tgme_widget_message_centered"><div class="tme_no_messages_found">No posts found</div></div>`...)
	}
	for _, post := range shown {
		// The placeholder stands in for a post that the page withholds, and beside the others for old browsers.
		body := `<div class="message_media_not_supported_wrap"><div class="message_media_not_supported">Please open Telegram to view this post</div></div>`
		if !post.Withheld {
			body = `<div class="media_supported_cont"><div class="tgme_widget_message_text js-message_text" dir="auto">` + post.HTML +
				`</div></div><div class="media_not_supported_cont">` + body + `</div>`
		}
		page = fmt.Appendf(page, `
<div class="tgme_widget_message_wrap"><div class="tgme_widget_message text_not_supported_wrap js-widget_message" data-post="%s/%d">
%s%s
<a class="tgme_widget_message_date"><time datetime="%s" class="time"></time></a></div></div>`,
			handle, post.ID, body, post.Extra, post.At.UTC().Format("2006-01-02T15:04:05-07:00"))
	}
	return append(page, "</section></body></html>"...)
}
