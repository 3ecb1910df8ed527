package sources

import (
	"net/url"
	"regexp"
	"strings"

	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/platform/botapi"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

const maxURLBytes = 2000

var (
	pastedWord = regexp.MustCompile(`[^\s\p{Z}\p{Cf}"<>«»|]+`)
	// nextEntry finds where a comma or Markdown's "](" parts two entries. A URL may hold commas of its own.
	nextEntry       = regexp.MustCompile(`[,;]+(@|(?i:https?://|t\.me/))|\]\(`)
	listMarker      = regexp.MustCompile(`^(\d{1,4}[.)]|[^\pL\d@]+)$`)
	bareSite        = regexp.MustCompile(`^[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}(:\d+)?/|^(?i:www\.)|^[\w-]+\.t\.me$`)
	userInfo        = regexp.MustCompile(`//[^/]*@`)
	secretParameter = regexp.MustCompile(`(?i)([?&][\w-]*(?:token|key|secret|auth|password|signature)=)[^&#]+`)
	tokenLike       = regexp.MustCompile(`^(?:bot)?\d{5,}:[\w-]+$`)

	errBadURL = &fetch.Error{Code: "bad_address", Permanent: true, Message: i18n.T(
		"Адрес ленты начинается с http:// или https:// и не длиннее %d байт", "A feed's address begins with http:// or https://, and has at most %d bytes").With(maxURLBytes)}
)

// candidate is an entry of a pasted list.
type candidate struct {
	// input is the entry as it may be shown.
	input                     string
	kind, key, address, title string
	secret                    string
	// refusal says why it cannot be added.
	refusal error
}

// parsePaste finds the entries in a pasted text. On a line that holds a link or
// an @handle, the other words only describe it. Any other holds bare handles.
func parsePaste(text string) (candidates []*candidate) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		var marked, plain []string
		for _, word := range pastedWord.FindAllString(nextEntry.ReplaceAllString(line, " $1"), -1) {
			if listMarker.MatchString(word) {
				continue
			}
			word = strings.TrimRight(strings.TrimLeft(word, "([*'`,;•"), ")]*'`,;.:!")
			if strings.HasPrefix(word, "@") || strings.Contains(word, "://") || bareSite.MatchString(word) || tokenLike.MatchString(word) {
				marked = append(marked, word)
			} else {
				plain = append(plain, word)
			}
		}
		if len(marked) == 0 {
			marked = bareEntries(plain, strings.ContainsAny(line, ",;"))
		}
		for _, word := range marked {
			candidates = append(candidates, parseEntry(word))
		}
	}
	return candidates
}

// bareEntries keeps words that only spaces part together: they are more likely a heading than channels.
func bareEntries(words []string, hasCommas bool) []string {
	return strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return hasCommas && strings.ContainsRune(",; ", r) })
}

func parseEntry(written string) *candidate {
	if tokenLike.MatchString(written) {
		return botCandidate(written)
	}
	handle, err := telegram.ParseHandle(written)
	switch {
	case err != nil:
		return &candidate{input: withoutPassword(written), refusal: err}
	case handle != "":
		return &candidate{input: withoutPassword(written), kind: KindChannel, key: handle, address: "@" + handle}
	}
	c := &candidate{input: withoutPassword(written), kind: KindFeed}
	if !strings.Contains(written, "://") {
		written = "https://" + written
	}
	c.setURL(written)
	return c
}

func botCandidate(token string) *candidate {
	token = strings.TrimPrefix(strings.TrimSpace(token), "bot")
	id := botapi.BotID(token)
	if id == "" {
		return &candidate{input: "…", refusal: telegram.ErrBadToken}
	}
	return &candidate{input: id + ":…", kind: KindBot, key: id, address: id + ":…", secret: token}
}

func (c *candidate) setURL(written string) {
	link, err := url.Parse(written)
	if err != nil || link.Scheme != "http" && link.Scheme != "https" || link.Hostname() == "" || len(link.String()) > maxURLBytes {
		c.refusal = errBadURL
		return
	}
	link.Host, link.Fragment = strings.ToLower(link.Host), ""
	whole := link.String()
	link.User = nil
	c.address = withoutTokens(link.String())
	if c.key, c.secret = c.address, ""; whole != c.address {
		c.secret = whole
	}
}

func withoutPassword(written string) string {
	return ingress.Cut(withoutTokens(userInfo.ReplaceAllString(written, "//")), maxNameLength)
}

func withoutTokens(address string) string {
	return secretParameter.ReplaceAllString(address, "${1}…")
}
