package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/botapi"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
)

const (
	// updatesPerCall is the most that the Bot API gives.
	updatesPerCall = 100
	// waitSeconds makes a call a long poll. Telegram tells of another reader only by ending one of those.
	waitSeconds = 5
	// offsetLife outlasts the day for which Telegram keeps an update. After a quiet week
	// it numbers updates anew, at random, and an old offset might confirm them unread.
	offsetLife = 72 * time.Hour
)

// ErrBadToken means that a token is malformed, or was revoked.
var ErrBadToken = &fetch.Error{Code: "bad_token", Permanent: true, Message: i18n.T(
	"Telegram не принимает этот токен. Скопируйте его у @BotFather: он имеет вид 123456:ABC…",
	"Telegram does not accept this token. Copy it from @BotFather: it looks like 123456:ABC…")}

// Bots reads what bots receive.
type Bots struct{ api botapi.Client }

// NewBots returns a reader of the Bot API at baseURL.
func NewBots(baseURL string, config outbound.Config, cleaner *ingress.Cleaner) *Bots {
	config.NoRedirects = true
	return &Bots{botapi.Client{URL: baseURL, Cleaner: cleaner, HTTP: fetch.NewClient(config)}}
}

// Handle returns a bot's own.
func (b *Bots) Handle(ctx context.Context, token string) (string, error) {
	var me peer
	err := b.call(ctx, token, "getMe", &me)
	return me.Username, err
}

// BotCursor is the next update to read, and when the last one came.
type BotCursor struct {
	Offset int64     `json:"offset"`
	Moved  time.Time `json:"moved"`
}

// Updates returns the posts after a cursor. Asking with a cursor makes Telegram
// forget all that came before it, so store the posts first.
func (b *Bots) Updates(ctx context.Context, token string, cursor BotCursor) (posts []pipeline.Post, next BotCursor, more bool, err error) {
	query := url.Values{
		"limit": {strconv.Itoa(updatesPerCall)}, "timeout": {strconv.Itoa(waitSeconds)},
		"allowed_updates": {`["message","channel_post","edited_message","edited_channel_post"]`},
	}
	if time.Since(cursor.Moved) < offsetLife {
		query.Set("offset", strconv.FormatInt(cursor.Offset, 10))
	}
	var updates []update
	if err := b.call(ctx, token, "getUpdates?"+query.Encode(), &updates); err != nil {
		return nil, cursor, false, err
	}
	for _, update := range updates {
		cursor = BotCursor{Offset: update.ID + 1, Moved: time.Now()}
		if post := update.post(botapi.BotID(token)); post.Text != "" {
			// The pipeline would skip an edit that came in behind its message.
			posts = slices.DeleteFunc(posts, func(earlier pipeline.Post) bool {
				return earlier.DialogID == post.DialogID && *earlier.MsgID == *post.MsgID
			})
			posts = append(posts, post)
		}
	}
	return posts, cursor, len(updates) >= updatesPerCall, nil
}

// call words a failure for the source's owner.
func (b *Bots) call(ctx context.Context, token, method string, result any) error {
	if botapi.BotID(token) == "" {
		return ErrBadToken
	}
	reply, err := b.api.Call(ctx, token, method, nil, result)
	if err != nil || reply.OK {
		return err
	}
	failure := reply.Unexpected()
	switch {
	case reply.Unreadable != nil && reply.Status == http.StatusOK:
		return brokenAnswer(reply.Unreadable)
	case reply.Unreadable != nil:
		return failure
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusNotFound:
		return ErrBadToken
	case reply.Status == http.StatusConflict:
		failure.Code, failure.Message = "bot_in_use", i18n.T("Бота читает другая программа, или у него есть вебхук. Заведите отдельного бота",
			"Another program reads this bot, or it has a webhook. Give Sluice a bot of its own")
	}
	failure.Message = i18n.T("%s (%.300s)", "%s (%.300s)").With(failure.Message, reply.Description)
	failure.RetryAfter = max(failure.RetryAfter, reply.RetryAfter())
	return failure
}

// brokenAnswer leaves out the decoder's words, which quote the answer.
func brokenAnswer(err error) error {
	cause := i18n.T("это не JSON", "it is not JSON")
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = i18n.T("в поле %q значение не того типа", "the field %q has a value of the wrong type").With(wrong.Field)
	} else if known, ok := errors.AsType[*fetch.Error](err); ok {
		cause = known.Message
	}
	return &fetch.Error{Code: "broken_answer", Message: i18n.T("Ответ Bot API не читается: %s", "The Bot API's answer cannot be read: %s").With(cause)}
}
