package classify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	chatRoute     = "/chat/completions"
	longestAnswer = 1 << 20
)

// endpoint speaks OpenAI's Chat Completions API.
type endpoint struct {
	*habits

	client          *http.Client
	url, model, key string
	maxTokens       int32
}

// habits are what a node has learned of a server.
type habits struct {
	dialect atomic.Pointer[dialect]
	// atOnce is how many calls it gets side by side.
	atOnce atomic.Int32
}

func newHabits() *habits {
	h := &habits{}
	h.dialect.Store(&dialect{})
	h.atOnce.Store(firstAtOnce)
	return h
}

func (l *LLM) endpointOf(scope *postgres.Scope, s db.LlmPutParams) (_ *endpoint, err error) {
	var key []byte
	if s.SealedKey != nil {
		key, err = l.keyring.Open(s.SealedKey, keyBinding(scope))
	}
	return &endpoint{habits: newHabits(), client: l.client, url: s.Url + chatRoute, model: s.Model, key: string(key), maxTokens: s.MaxOutputTokens}, err
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model               string         `json:"model"`
	Messages            []chatMessage  `json:"messages"`
	Temperature         *float64       `json:"temperature,omitempty"`
	MaxTokens           int32          `json:"max_tokens,omitempty"`
	MaxCompletionTokens int32          `json:"max_completion_tokens,omitempty"`
	ResponseFormat      map[string]any `json:"response_format,omitempty"`
}

type tokenUsage struct {
	Input  uint32 `json:"prompt_tokens"`
	Output uint32 `json:"completion_tokens"`
}

type chatAnswer struct {
	Choices []struct {
		Message struct {
			Content content
			Refusal any
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage tokenUsage
	Error any
}

// content is a text, or a list of parts of which those with reasoning have none.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	*c = content(text.String())
	return nil
}

// complete returns the model's message. A server that refuses a part of the request is asked again without it.
func (e *endpoint) complete(ctx context.Context, messages []chatMessage, schema any) (string, tokenUsage, error) {
	var unexplained error // a refusal that a guess has not mended is the one to report
	for d := *e.dialect.Load(); ; {
		text, usage, err := e.post(ctx, d.request(e.model, messages, schema, e.maxTokens))
		refusal, failed := errors.AsType[*callError](err)
		if !failed || refusal.status == 0 && !refusal.free && !refusal.silent {
			e.dialect.Store(&d)
			return text, usage, err
		}
		next, guessed := d.without(refusal)
		if next == d {
			if unexplained != nil && refusal.status == http.StatusBadRequest {
				err = unexplained
			}
			return text, usage, err
		}
		if d = next; guessed {
			unexplained = cmp.Or(unexplained, err)
		}
	}
}

func (e *endpoint) post(ctx context.Context, chat chatRequest) (text string, usage tokenUsage, err error) {
	body, err := json.Marshal(chat)
	if err != nil {
		return "", usage, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return "", usage, err
	}
	if request.Header.Set("Content-Type", "application/json"); e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	response, err := e.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, longestAnswer))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return "", usage, context.Cause(ctx)
	case err != nil:
		return "", usage, &callError{free: true, text: fetch.Unreachable(request.URL.Host, err).Message}
	}
	var answer chatAnswer
	unreadable := json.Unmarshal(body, &answer)
	switch {
	case response.StatusCode != http.StatusOK, answer.Error != nil && len(answer.Choices) == 0: // a gateway may have sent its 200 already
		return "", usage, e.refusal(response, body, chat.Messages[len(chat.Messages)-1].Content)
	case unreadable != nil || len(answer.Choices) == 0:
		return "", usage, &callError{text: i18n.T("ответ не похож на Chat Completions API: проверьте url", "the answer is not of the Chat Completions API: check the url")}
	}
	switch choice := answer.Choices[0]; {
	case choice.FinishReason == "length":
		err = &callError{text: i18n.T(
			"модель не договорила (length): ей не хватило maxOutputTokens (%d) или контекста",
			"the model stopped short (length): it ran out of maxOutputTokens (%d), or of context").With(e.maxTokens)}
	case choice.FinishReason == "content_filter", choice.Message.Refusal != nil && choice.Message.Content == "":
		err = &callError{text: i18n.T("модель отказалась читать пост (content_filter)", "the model declined to read the post (content_filter)")}
	}
	return string(answer.Choices[0].Message.Content), answer.Usage, err
}
