package classify

import (
	"net/http"
	"regexp"
	"strings"
)

// The ways to ask for JSON, the strictest first.
const (
	formatSchema = iota
	formatObject
	formatNone
)

// The names of the cap on an answer. Ollama knows only the first, and OpenAI's reasoning models only the second.
const (
	capMaxTokens = iota
	capMaxCompletionTokens
	capNone // the server's own limit is lower
)

var (
	namesFormat  = regexp.MustCompile(`response_format|json_schema|json_object|json mode|schema|grammar|structured`)
	namesCap     = regexp.MustCompile(`max_(completion_|new_)?tokens|in the completion|output tokens`)
	refusesName  = regexp.MustCompile(`unsupported|not supported|instead`)
	namesContext = regexp.MustCompile(`context[ _](length|size|window)|too long|too many tokens`)
)

// dialect is the form of request that a server takes. The zero one asks for everything.
type dialect struct {
	format, cap   int
	noTemperature bool
}

func (d dialect) request(model string, messages []chatMessage, schema any, maxTokens int32) chatRequest {
	chat := chatRequest{Model: model, Messages: messages}
	if !d.noTemperature {
		chat.Temperature = new(0.0)
	}
	switch d.cap {
	case capMaxTokens:
		chat.MaxTokens = maxTokens
	case capMaxCompletionTokens:
		chat.MaxCompletionTokens = maxTokens
	}
	switch d.format {
	case formatSchema:
		chat.ResponseFormat = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "job_post", "strict": true, "schema": schema}}
	case formatObject:
		chat.ResponseFormat = map[string]any{"type": "json_object"}
	}
	return chat
}

// without gives up what a refusal names, and no more; d comes back if nothing would help.
// Of one that names nothing, it guesses.
func (d dialect) without(refusal *callError) (next dialect, guessed bool) {
	if refusal.status != http.StatusBadRequest && refusal.status != http.StatusUnprocessableEntity {
		return d, false
	}
	switch said := refusal.said; {
	case !d.noTemperature && strings.Contains(said, "temperature"):
		d.noTemperature = true
	case d.cap == capMaxTokens && namesCap.MatchString(said) && refusesName.MatchString(said):
		d.cap = capMaxCompletionTokens
	case d.cap != capNone && namesCap.MatchString(said):
		d.cap = capNone
	case namesContext.MatchString(said):
	case d.format != formatNone && namesFormat.MatchString(said):
		d.format++
	case d.format == formatSchema && !d.noTemperature:
		d.noTemperature, guessed = true, true
	case d.format == formatSchema:
		d.format, guessed = formatObject, true
	}
	return d, guessed
}
