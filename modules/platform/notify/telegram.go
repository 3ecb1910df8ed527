package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sluice/modules/platform/i18n"
)

// Telegram allows a bot a message a second in a chat, 20 a minute in a group or channel, and 30 a second in all.
const (
	chatGap  = time.Second
	groupGap = 3 * time.Second
	// BotGap is for the caller to keep, between a bot's messages to different chats.
	BotGap = time.Second / 20
)

// Telegram sends a message whose text is Telegram's HTML.
func (s *Sender) Telegram(ctx context.Context, to Address, text string) Outcome {
	body, err := json.Marshal(map[string]any{
		"chat_id": to.ChatID, "text": text, "parse_mode": "HTML", "link_preview_options": map[string]bool{"is_disabled": true},
	})
	if err != nil {
		return unreached(err)
	}
	reply, err := s.telegram.Call(ctx, to.BotToken, "sendMessage", body, nil)
	if err != nil {
		return unreached(err)
	}

	result := Outcome{Wait: chatGap}
	if strings.HasPrefix(to.ChatID, "-") || strings.HasPrefix(to.ChatID, "@") {
		result.Wait = groupGap
	}
	if reply.OK {
		return result
	}
	result.Cause = explainTelegram(reply.Status, quotable(cmp.Or(reply.Description, fmt.Sprint(reply.Status, " ", http.StatusText(reply.Status)))))
	result.Refused = reply.Status == http.StatusBadRequest && !isChatClosed(reply.Status, reply.Description)
	result.Wait = max(result.Wait, min(reply.RetryAfter(), maxRetryAfter))
	if reply.Parameters.MovedTo != 0 {
		result.MovedTo = strconv.FormatInt(reply.Parameters.MovedTo, 10)
	}
	return result
}

func isChatClosed(status int, description string) bool {
	return status == http.StatusForbidden || strings.Contains(description, "chat not found") || strings.Contains(description, "rights")
}

func explainTelegram(status int, description string) i18n.Text {
	switch {
	case status == http.StatusUnauthorized:
		return i18n.T("Telegram не принял токен бота (%s)", "Telegram did not accept the bot's token (%s)").With(description)
	case isChatClosed(status, description):
		return i18n.T("Бот не может писать в этот чат: отправьте ему /start или добавьте его в чат (%s)",
			"The bot cannot write to this chat: send it /start, or add it to the chat (%s)").With(description)
	}
	return i18n.T("Telegram ответил: %s", "Telegram answered: %s").With(description)
}
