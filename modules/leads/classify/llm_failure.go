package classify

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"sluice/modules/leads/textparse"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/outbound"
)

var (
	namesQuota = regexp.MustCompile(`insufficient_quota|insufficient (balance|credits)`)
	// namesBusy matches the 503 of llama.cpp while it loads a model, and of Ollama with a full queue.
	namesBusy = regexp.MustCompile(`loading model|busy|overloaded`)
)

// callError is a call that gave nothing of use.
type callError struct {
	text   i18n.Text
	status int
	// said is the server's own words in lower case, never to be shown: they may quote the key or the post.
	said string
	// free says that the model did no work, so the call does not count towards the cap.
	free bool
	// later says that the server asked to be called again, after retryAfter if that is set.
	later      bool
	retryAfter time.Duration
	silent     bool
}

func (e *callError) Error() string { return e.text.EN }

func errSilent(timeout time.Duration) *callError {
	return &callError{silent: true, text: i18n.T(
		"сервер LLM не ответил за %.0f с; если модель медленная, увеличьте время ожидания (timeoutSeconds)",
		"the LLM server gave no answer in %.0f s; if the model is slow, raise the time-out (timeoutSeconds)").With(timeout.Seconds())}
}

// refusal explains an error's answer: first the cause, if it is plain, and then the server's words.
func (e *endpoint) refusal(response *http.Response, body []byte, post string) *callError {
	message, labels := errorIn(body)
	status := response.StatusCode
	failure := &callError{status: status, free: true, said: strings.ToLower(labels + " " + message), retryAfter: outbound.RetryAfter(response)}
	if ms, err := strconv.ParseUint(response.Header.Get("Retry-After-Ms"), 10, 32); err == nil {
		failure.retryAfter = time.Duration(ms) * time.Millisecond
	}
	var cause i18n.Text
	switch {
	case status == http.StatusUnauthorized && e.key == "":
		cause = i18n.T("нужен ключ API: ", "an API key is needed: ")
	case status == http.StatusUnauthorized:
		cause = i18n.T("ключ API не принят: ", "the API key is not accepted: ")
	case status == http.StatusPaymentRequired, namesQuota.MatchString(failure.said):
		cause = i18n.T("закончились деньги или квота: ", "the balance or the quota is used up: ")
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && (failure.retryAfter > 0 || namesBusy.MatchString(failure.said)):
		cause, failure.later = i18n.T("сервер просит подождать: ", "the server asks to wait: "), true
	case status == http.StatusNotFound && strings.Contains(failure.said, "model"):
		cause = i18n.T("нет такой модели: ", "there is no such model: ")
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status/100 == 3:
		cause = i18n.T("по этому адресу нет Chat Completions API, проверьте url: ", "there is no Chat Completions API at this address, check the url: ")
	case namesContext.MatchString(failure.said):
		cause = i18n.T("пост не помещается в контекст модели: ", "the post does not fit the model's context: ")
	}
	failure.text = i18n.T("%sсервер LLM ответил %d: %s", "%sthe LLM server answered %d: %s").With(cause, status, cmp.Or(e.shown(message, post), http.StatusText(status)))
	return failure
}

// errorIn reads an error as servers write it: an object or a text under "error", at the top, or the first of a list.
func errorIn(body []byte) (message, labels string) {
	var value any
	_ = json.Unmarshal(body, &value) // a proxy's page says nothing
	for {
		switch node := value.(type) {
		case string:
			return node, labels
		case []any:
			if len(node) == 0 {
				return "", labels
			}
			value = node[0]
		case map[string]any:
			for _, key := range []string{"param", "code", "type", "loc"} {
				label, _ := json.Marshal(node[key]) //nolint:errchkjson // it came from JSON
				labels += " " + string(label)
			}
			value = nil
			for _, key := range []string{"msg", "detail", "message", "error"} { // the last wins
				if node[key] != nil {
					value = node[key]
				}
			}
		default:
			return "", labels
		}
	}
}

// shown returns what may be shown of a server's message. Servers quote a wrong key in it, and some the post.
func (e *endpoint) shown(message, post string) string {
	const longest = 300
	if quotes(message, post) {
		return ""
	}
	if e.key != "" {
		message = strings.ReplaceAll(message, e.key, "…")
	}
	message = textparse.Cut(message, 3*longest)
	textparse.MaskContacts(nil, &message)
	return textparse.Cut(oneLine(message), longest)
}

// quotes reports whether a text repeats three words in a row from another.
func quotes(text, other string) bool {
	const run = 3
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ReplaceAll(text, `\n`, " "), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	said, content := words(textparse.Cut(text, 1000)), strings.Join(words(other), " ")
	for i := run; i <= len(said); i++ {
		if strings.Contains(content, strings.Join(said[i-run:i], " ")) {
			return true
		}
	}
	return false
}

// oneLine folds white space, and drops the control characters that PostgreSQL or a terminal would mind.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, " "), func(r rune) bool { return r <= ' ' || r == 0x7f }), " ")
}
