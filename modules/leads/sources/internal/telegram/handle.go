package telegram

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
)

var (
	handleForm = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{2,31}$`)
	hosts      = []string{"t.me", "telegram.me", "telegram.dog"}

	errNotHandle = &fetch.Error{Code: "bad_address", Permanent: true, Message: i18n.T(
		"Это не ссылка на канал или ленту и не @имя", "This is neither a link to a channel or a feed, nor an @handle")}
	errPrivate = &fetch.Error{Code: "private_channel", Permanent: true, Message: i18n.T(
		"Это закрытый чат, у него нет публичной страницы. Отметьте его в своём аккаунте Telegram, добавьте в него бота или импортируйте экспорт чата",
		"This is a private chat, which has no public page. Tick it in your Telegram account, add a bot to it, or import an export of the chat")}
	errFolder = &fetch.Error{Code: "folder_link", Permanent: true, Message: i18n.T(
		"Папку можно открыть только в Telegram. Вставьте ссылки на её каналы", "A folder opens only in Telegram. Paste the links of its channels")}
)

// ParseHandle finds the channel in a handle or in any of Telegram's links to it.
// For a link to another site it returns "" and no error.
func ParseHandle(written string) (string, error) {
	if strings.HasPrefix(written, "@") || !strings.ContainsAny(written, "./:") {
		return checkHandle(written)
	}
	isBare := !strings.Contains(written, "://")
	if isBare {
		written = "https://" + written
	}
	link, err := url.Parse(written)
	if err != nil || isBare && link.User != nil { // an e-mail
		return "", errNotHandle
	}
	host := strings.TrimPrefix(strings.ToLower(link.Hostname()), "www.")
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(link.Path, "/"), "s/"), "/")
	switch {
	case link.Scheme == "tg" && host == "resolve":
		return checkHandle(link.Query().Get("domain"))
	case link.Scheme == "tg", host == "web.telegram.org" && !strings.HasPrefix(link.Fragment, "@"):
		return "", errPrivate
	case host == "web.telegram.org":
		return checkHandle(link.Fragment)
	case strings.HasSuffix(host, ".t.me"):
		return checkHandle(strings.TrimSuffix(host, ".t.me"))
	case !slices.Contains(hosts, host):
		return "", nil
	case first == "joinchat" || first == "c" || strings.HasPrefix(first, "+"):
		return "", errPrivate
	case first == "addlist":
		return "", errFolder
	}
	return checkHandle(first)
}

func checkHandle(written string) (string, error) {
	if handle := strings.TrimPrefix(written, "@"); handleForm.MatchString(handle) {
		return strings.ToLower(handle), nil
	}
	return "", errNotHandle
}
