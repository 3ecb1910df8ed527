package classify

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// completeAt makes two calls to a server that answers as told, and with a completion when told nothing.
func completeAt(t *testing.T, answer func(chatRequest) (status int, body string)) (requests []chatRequest, err error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var chat chatRequest
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&chat))
		requests = append(requests, chat)
		status, body := answer(chat)
		if status == 0 {
			status, body = http.StatusOK, `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"{}"}]}}]}`
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	defer server.Close()
	e := &endpoint{habits: newHabits(), url: server.URL, client: server.Client(), maxTokens: 500}
	for range 2 {
		_, _, err = e.complete(t.Context(), []chatMessage{{Content: instructions}, {Content: "Пишите Жанне\nИвановой до пятницы: +79991234567"}}, nil)
	}
	return requests, err
}

func TestAFailureNamesItsCauseAndQuotesNoPost(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{400, `{"error":{"message":"input_value='Пишите Жанне Ивановой до пятницы'"}}`, "400: Bad Request$"},
		{400, `{"error":{"message":"flagged: +79991234567"}}`, `400: flagged: \*\*\*$`},
		{400, `[{"error":{"message":"The key is a JSON object"}}]`, "400: The key is a JSON object"},
		{400, `{"error":{"message":"request exceeds the available context size","type":"exceed_context_size_error"}}`, "^the post does not fit"},
		{401, `{"detail":"Unauthorized"}`, "^an API key is needed"},
		{404, `{"error":"model 'tiny' not found"}`, "^there is no such model.*'tiny' not found"},
		{404, `404 page not found`, "check the url"},
		{429, `{"error":{"message":"Top up","code":"insufficient_quota"}}`, "^the balance"},
		{503, `{"error":{"message":"Loading model","code":503}}`, "^the server asks to wait"},
		{503, `<html>`, "^the LLM server answered 503"},
		{200, `{"error":{"message":"Provider is down"}}`, "Provider is down"},
		{200, `<html>`, "check the url"},
		{200, `{"choices":[{"message":{"content":null,"refusal":"No"}}]}`, "declined"},
	} {
		_, err := completeAt(t, func(chatRequest) (int, string) { return c.status, c.body })
		if assert.Error(t, err, c.body) {
			assert.Regexp(t, c.want, err.Error())
		}
	}
}

func TestOnlyWhatAServerRefusesIsGivenUpAndOnlyOnce(t *testing.T) {
	t.Parallel()
	refusing := func(message string, refuses func(chatRequest) bool) func(chatRequest) (int, string) {
		return func(chat chatRequest) (int, string) {
			if refuses(chat) {
				return http.StatusBadRequest, `{"error":{"message":"` + message + `"}}`
			}
			return 0, ""
		}
	}
	hasCap, hasSchema := func(c chatRequest) bool { return c.MaxTokens > 0 }, func(c chatRequest) bool { return c.ResponseFormat["type"] == "json_schema" }
	for want, server := range map[string]func(chatRequest) (int, string){
		"3 calls: json_schema false 500 0": refusing("Unsupported value: 'temperature'", func(c chatRequest) bool { return c.Temperature != nil }),
		"3 calls: json_schema true 0 500":  refusing("'max_tokens' is not supported. Use 'max_completion_tokens' instead", hasCap),
		"3 calls: json_schema true 0 0":    refusing("'max_tokens' is too large for the context length", hasCap),
		"3 calls: json_object true 500 0":  refusing("This response_format type is unavailable", hasSchema),
		"4 calls: <nil> true 500 0":        refusing("Unknown field response_format", func(c chatRequest) bool { return c.ResponseFormat != nil }),
		"4 calls: json_object false 500 0": refusing("No", hasSchema),
	} {
		requests, err := completeAt(t, server)
		require.NoError(t, err)
		last := requests[len(requests)-1]
		assert.Equal(t, want, fmt.Sprintf("%d calls: %v %t %d %d", len(requests), last.ResponseFormat["type"], last.Temperature != nil, last.MaxTokens, last.MaxCompletionTokens))
	}
}

func TestTheAnswerIsFoundAfterReasoning(t *testing.T) {
	t.Parallel()
	const good = `{"title":"Go"}`
	for text, want := range map[string]string{
		`Maybe {"title":"Rust"} or {x}</think>` + good:     "Go",
		"<think>{</think>\n```json\n" + good + "\n```":     "Go",
		`Keys such as {spam} are given: ` + good + " {ok}": "Go",
		`{"title":"a </think> b"}`:                         "a </think> b",
		`hm</think>{"title":"a </think> b"}`:               "a </think> b",
		`<think>so far ` + good:                            "",
		good + " is a draft</think>Sorry":                  "",
	} {
		a, ok := parseAnswer(text)
		assert.Equal(t, []any{want, want != ""}, []any{a.Title, ok}, text)
	}
}
