package sources

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/platform/botapi"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

const (
	maxURLBytes = 2000
	// More words than maxDescriptionWords on a line make a sentence.
	maxDescriptionWords = 3
	minPostWords        = 8
)

var (
	pastedWord = regexp.MustCompile(`[^\s\p{Z}\p{Cf}"<>«»|]+`)
	// nextEntry finds where a comma or Markdown's "](" parts two entries. A URL may hold commas of its own.
	nextEntry       = regexp.MustCompile(`[,;]+(@|(?i:https?://|t\.me/))|\]\(`)
	listMarker      = regexp.MustCompile(`^(\d{1,4}[.)]|[^\pL\d@]+)$`)
	bareSite        = regexp.MustCompile(`^[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}(:\d+)?/|^(?i:www\.)|^[\w-]+\.t\.me$`)
	userInfo        = regexp.MustCompile(`//[^/]*@`)
	secretParameter = regexp.MustCompile(`(?i)([?&][\w-]*(?:token|key|secret|auth|password|signature)=)[^&#]+`)
	tokenLike       = regexp.MustCompile(`^(?:bot)?\d{5,}:[\w-]+$`)

	errBareWord = &fetch.Error{Code: "bare_word", Permanent: true, Message: i18n.T(
		"Среди текста это может быть просто слово. Если это канал, напишите его с @", "Among sentences this may be just a word. If it is a channel, write it with an @")}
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

// identity is equal for two entries of one source. A feed's tokens may choose its items, and its password does not.
func (c *candidate) identity() [2]string {
	link, err := url.Parse(c.secret)
	if c.kind != KindFeed || c.secret == "" || err != nil {
		return [2]string{c.kind, c.key}
	}
	if link.User != nil {
		link.User = url.User(link.User.Username())
	}
	return [2]string{c.kind, link.String()}
}

// parsePaste finds the entries in a pasted text. On a line that holds a link or an @handle, the other words
// only describe it. Any other holds bare handles, unless the text has sentences: then they may be just words.
func parsePaste(text string) (candidates []*candidate, isPost bool) {
	var (
		bare                          []*candidate
		markedLines, sentences, words int
		hasProse                      bool
	)
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		marked, plain := splitLine(line)
		isFirst, isSentence := len(candidates) == 0, false
		for _, word := range marked {
			candidates = append(candidates, parseEntry(word))
		}
		if len(marked) > 0 {
			markedLines, hasProse = markedLines+1, hasProse || len(plain) > maxDescriptionWords
			continue
		}
		for _, word := range bareEntries(plain) {
			c := parseEntry(word)
			candidates, isSentence = append(candidates, c), isSentence || c.refusal != nil && strings.ContainsFunc(word, isForeignToHandle)
			if c.kind == KindChannel {
				bare = append(bare, c)
			}
		}
		// A heading is no sentence, and one short line within a list is only a bad entry.
		if isSentence && !strings.HasSuffix(strings.TrimSpace(line), ":") {
			sentences, words = sentences+1, words+len(plain)
			hasProse = hasProse || isFirst || sentences > 1 || len(plain) > maxDescriptionWords
		}
	}
	for i := 0; hasProse && i < len(bare); i++ {
		bare[i].refusal = errBareWord
	}
	return candidates, sentences > max(markedLines, 1) && words >= minPostWords
}

func isForeignToHandle(r rune) bool { return r == ' ' || r > unicode.MaxASCII }

// splitLine parts the words that are marked as addresses from the others.
func splitLine(line string) (marked, plain []string) {
	for _, written := range pastedWord.FindAllString(nextEntry.ReplaceAllString(line, " $1"), -1) {
		if listMarker.MatchString(written) && !strings.ContainsAny(written, ",;") {
			continue
		}
		word := strings.TrimRight(strings.TrimLeft(written, "([*'`,;•"), ")]*'`,;.:!")
		switch {
		case strings.HasPrefix(word, "@") || strings.Contains(word, "://") || bareSite.MatchString(word) || tokenLike.MatchString(word):
			marked = append(marked, word)
		case strings.ContainsAny(written[:1], ",;"):
			plain = append(plain, ","+word+",")
		case strings.ContainsAny(written[len(written)-1:], ",;"):
			plain = append(plain, word+",")
		default:
			plain = append(plain, word)
		}
	}
	return marked, plain
}

// bareEntries keeps words that only spaces part together: they are more likely a phrase than channels.
func bareEntries(words []string) (entries []string) {
	for entry := range strings.FieldsFuncSeq(strings.Join(words, " "), func(r rune) bool { return r == ',' || r == ';' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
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
