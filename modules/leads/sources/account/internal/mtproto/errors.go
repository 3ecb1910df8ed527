package mtproto

import (
	"errors"
	"time"

	"github.com/gotd/td/telegram"
	"github.com/gotd/td/tgerr"

	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
)

// The codes of the failures that concern a whole account.
const (
	CodeRevoked     = "login_revoked"
	CodeFloodWait   = "flood_wait"
	CodeUnreachable = "telegram_unreachable"
)

func refusal(code string, message i18n.Text) *fetch.Error {
	return &fetch.Error{Code: code, Permanent: true, Message: message}
}

var (
	// ErrRevoked means that Telegram no longer knows the login.
	ErrRevoked = refusal(CodeRevoked, i18n.T("Telegram отозвал этот вход: войдите в аккаунт снова", "Telegram has revoked this login: sign in to the account again"))

	errNoAccount = refusal("no_such_account", i18n.T("На этот номер нет аккаунта Telegram", "This number has no Telegram account"))
	errNoCode    = refusal("no_code", i18n.T("Telegram не отправляет код на этот номер сторонним программам: войдите по QR-коду",
		"Telegram sends this number no code for a third-party program: sign in by QR code"))
	errBadAPI = refusal("bad_api_id", i18n.T("Telegram не принимает эти api_id и api_hash: возьмите свои на my.telegram.org",
		"Telegram does not accept this api_id and api_hash: get your own at my.telegram.org"))
	errBadCode = refusal("wrong_code", i18n.T("Неверный код", "The code is wrong"))
	errExpired = refusal("sign_in_expired", i18n.T("Код устарел: начните вход заново", "The code has expired: start the sign-in again"))
	errClosed  = refusal("dialog_closed", i18n.T("У аккаунта больше нет доступа к этому чату: он вышел, исключён, или чат удалён",
		"The account can no longer read this chat: it left or was removed, or the chat is deleted"))
	errMoved = refusal("dialog_moved", i18n.T("Группа стала супергруппой: отметьте её в списке чатов заново",
		"The group has become a supergroup: tick it again in the list of chats"))
)

// refusals are Telegram's errors that the user can act on.
var refusals = map[string]*fetch.Error{
	"API_ID_INVALID": errBadAPI, "API_ID_PUBLISHED_FLOOD": errBadAPI, "CONNECTION_API_ID_INVALID": errBadAPI,
	"PHONE_CODE_INVALID": errBadCode, "PHONE_CODE_EMPTY": errBadCode, "PHONE_CODE_EXPIRED": errExpired, "AUTH_TOKEN_EXPIRED": errExpired,
	"PHONE_NUMBER_UNOCCUPIED": errNoAccount, "SEND_CODE_UNAVAILABLE": errNoCode, "UPDATE_APP_TO_LOGIN": errNoCode,
	"CHANNEL_PRIVATE": errClosed, "CHANNEL_INVALID": errClosed, "CHAT_ID_INVALID": errClosed, "PEER_ID_INVALID": errClosed,
	"USER_BANNED_IN_CHANNEL": errClosed, "TOPIC_ID_INVALID": errClosed, "TOPIC_DELETED": errClosed, "MSG_ID_INVALID": errClosed,

	"PHONE_NUMBER_INVALID":  refusal("bad_phone", i18n.T("Telegram не принимает этот номер", "Telegram does not accept this number")),
	"PHONE_NUMBER_BANNED":   refusal("phone_banned", i18n.T("Этот номер заблокирован в Telegram", "This number is banned from Telegram")),
	"PASSWORD_HASH_INVALID": refusal("wrong_password", i18n.T("Неверный облачный пароль", "The two-step password is wrong")),
}

// FloodWait is the failure of a call that comes while Telegram's wait lasts.
func FloodWait(wait time.Duration) *fetch.Error {
	wait = max(wait.Round(time.Second), time.Second)
	return &fetch.Error{Code: CodeFloodWait, RetryAfter: wait, Message: i18n.T(
		"Telegram просит подождать %.0f с", "Telegram asks for a wait of %.0f s").With(wait.Seconds())}
}

// explain puts a call's failure in the user's words.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*fetch.Error](err); ok {
		return known
	}
	wait, flooded := tgerr.AsFloodWait(err)
	answer, answered := tgerr.As(err)
	switch {
	case errors.Is(err, errNotAllowed):
		return err
	case flooded:
		return FloodWait(wait)
	case telegram.IsAuthLost(err):
		return ErrRevoked
	case answered && refusals[answer.Type] != nil:
		return refusals[answer.Type]
	case answered:
		return &fetch.Error{Code: "telegram_refused", Permanent: answer.Code >= 400 && answer.Code < 500, Message: i18n.T(
			"Telegram ответил ошибкой %.80s", "Telegram answered with the error %.80s").With(answer.Message)}
	}
	return &fetch.Error{Code: CodeUnreachable, Cause: err, Message: i18n.T(
		"Нет связи с Telegram (см. SLUICE_TELEGRAM_PROXY): %.200s", "Cannot reach Telegram (see SLUICE_TELEGRAM_PROXY): %.200s").With(err.Error())}
}

// unexpected is the failure of an answer that the protocol allows, and the call does not.
func unexpected(answer interface{ TypeName() string }) error {
	return &fetch.Error{Code: "telegram_refused", Message: i18n.T(
		"Неожиданный ответ Telegram: %s", "An unexpected answer from Telegram: %s").With(answer.TypeName())}
}
