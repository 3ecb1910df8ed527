package notify

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"

	"sluice/modules/platform/botapi"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/secrets"
)

// The kinds of address.
const (
	Telegram = "telegram"
	Webhook  = "webhook"
)

const maxURLLength = 2000

var chatForm = regexp.MustCompile(`^(-?\d{1,20}|@\w{3,64})$`)

// Address is a Telegram chat or a webhook. Store it sealed: a webhook's URL is often a secret too.
type Address struct {
	BotToken string `json:"botToken,omitempty"`
	ChatID   string `json:"chatId,omitempty"`
	URL      string `json:"url,omitempty"`
	Secret   string `json:"secret,omitempty"`
}

// Check says what is wrong with an address of the kind.
func (a *Address) Check(kind string) error {
	switch {
	case kind != Telegram && kind != Webhook:
		return fault.BadInput(i18n.T("kind: ожидается telegram или webhook", "kind: expected telegram or webhook"))
	case kind == Telegram && a.URL != "", kind == Webhook && a.BotToken+a.ChatID != "":
		return fault.BadInput(i18n.T("kind: для telegram задают botToken и chatId, для webhook — url", "kind: telegram takes botToken and chatId, and webhook takes url"))
	case kind == Telegram && botapi.BotID(a.BotToken) == "":
		return fault.BadInput(i18n.T("botToken: ожидается токен от @BotFather вида 123456:ABC…", "botToken: expected a token from @BotFather, such as 123456:ABC…"))
	case kind == Telegram && !chatForm.MatchString(a.ChatID):
		return fault.BadInput(i18n.T("chatId: ожидается числовой id чата или @имя канала", "chatId: expected a chat's numeric id or a channel's @name"))
	case kind == Webhook && !IsWebhookURL(a.URL):
		return fault.BadInput(i18n.T("url: ожидается адрес http(s) не длиннее %d символов", "url: expected an http(s) address of up to %d characters").With(maxURLLength))
	}
	return nil
}

// Seal encrypts the address for the place that binding names.
func (a *Address) Seal(keyring *secrets.Keyring, binding []byte) []byte {
	plain, _ := json.Marshal(a) //nolint:gosec // strings always encode, and are sealed in the next line
	return keyring.Seal(plain, binding)
}

// OpenAddress undoes [Address.Seal].
func OpenAddress(keyring *secrets.Keyring, sealed, binding []byte) (a Address, err error) {
	plain, err := keyring.Open(sealed, binding)
	if err != nil {
		return a, fmt.Errorf("read the address of %s: %w", binding, err)
	}
	err = json.Unmarshal(plain, &a)
	return a, err
}

// IsWebhookURL reports whether text can be posted to.
func IsWebhookURL(text string) bool {
	target, err := url.Parse(text)
	return err == nil && len(text) <= maxURLLength && target.Hostname() != "" && (target.Scheme == "http" || target.Scheme == "https")
}

// HostOnly hides the rest of a webhook's URL, which is often all that it takes to post there.
func HostOnly(webhook string) string {
	parsed, err := url.Parse(webhook)
	if err != nil || webhook == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host + "/***"
}

// NewSecret returns a random signing secret.
func NewSecret() string {
	var key [32]byte
	rand.Read(key[:])
	return SecretOf(key[:])
}

// SecretOf spells a key as a signing secret.
func SecretOf(key []byte) string { return "whsec_" + base64.StdEncoding.EncodeToString(key) }
