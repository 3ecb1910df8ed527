// Package notify delivers one message to a Telegram chat or a signed webhook, and says what came of it.
// Alerts of new cards, alarms of queues and pushed messages all go through it. A [Sender] makes one
// attempt: its caller keeps what is unsent, and a second attempt here could double a message whose answer was lost.
package notify

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sluice/modules/platform/botapi"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
)

// Timeout bounds a call.
const Timeout = 10 * time.Second

const (
	maxCauseLength = 300
	// maxRetryAfter caps the wait that a receiver may ask for.
	maxRetryAfter = 24 * time.Hour
)

// Config says how to reach receivers.
type Config struct {
	// TelegramURL is the Bot API's base, with no trailing slash. TelegramProxy may be nil.
	TelegramURL   string
	TelegramProxy *url.URL
	// Guard decides which addresses webhooks may have.
	Guard *outbound.Guard
}

// Sender is safe for concurrent use.
type Sender struct {
	telegram botapi.Client
	webhooks *http.Client
}

// NewSender returns a sender. Keep it: it holds the connections.
func NewSender(config Config) *Sender {
	once := outbound.Config{Attempts: 1, NoRedirects: true, RequestTimeout: Timeout, ConnectTimeout: config.Guard.ConnectTimeout}
	once.Account = func(r *http.Request) string { return r.URL.Path } // a bot's token, or a hook's own path
	telegram, webhooks := once, once
	telegram.Proxy, webhooks.Guard = config.TelegramProxy, config.Guard
	return &Sender{
		telegram: botapi.Client{URL: config.TelegramURL, HTTP: outbound.New(telegram), Cleaner: ingress.New(nil)},
		webhooks: outbound.New(webhooks),
	}
}

// Close drops the idle connections.
func (s *Sender) Close() {
	s.telegram.HTTP.CloseIdleConnections()
	s.webhooks.CloseIdleConnections()
}

// Outcome is what came of a call. Its zero value is success.
type Outcome struct {
	// Cause says why the call failed.
	Cause i18n.Text
	// Refused says that the receiver objects to this message, rather than being away or closed to all.
	Refused bool
	// Wait is the least time until the destination's next call.
	Wait time.Duration
	// MovedTo is the id that a Telegram group now has.
	MovedTo string
}

// Failed reports whether the receiver may lack the message.
func (o Outcome) Failed() bool { return o.Cause != i18n.Text{} }

// unreached explains a call that got no answer. It leaves out the URL, which may hold a secret.
func unreached(err error) Outcome {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	} else if failure, ok := errors.AsType[*fetch.Error](err); ok {
		err = cmp.Or(failure.Cause, err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return Outcome{Cause: i18n.T("Нет ответа за отведённое время", "No answer in time")}
	}
	return Outcome{Cause: i18n.T("Не удалось отправить: %s", "Could not send: %s").With(quotable(err.Error()))}
}

// quotable fits a stranger's words into an error that is stored.
func quotable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(ingress.Cut(text, maxCauseLength), "\x00", ""), "")
}
