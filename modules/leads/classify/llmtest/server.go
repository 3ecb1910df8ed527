// Package llmtest is a loopback stand-in for OpenAI's Chat Completions API. It
// checks a request as that API does: the key, the model, the response format, and
// the rules of strict schemas. The test says what the model answers.
package llmtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// What the server accepts, and the tokens that it reports for each answer.
const (
	Key          = "sk-test-0123456789"
	Model        = "test-model"
	InputTokens  = 700
	OutputTokens = 90
)

// Call is a request that passed the checks.
type Call struct {
	System, User string
	// Format is json_schema or json_object.
	Format    string
	MaxTokens int
}

// Reply is the model's answer, or with a Status the server's error.
type Reply struct {
	Content      string
	FinishReason string // "stop" if empty
	Status       int
	RetryAfter   int // in seconds
}

// Server is a running stand-in.
type Server struct {
	// URL is the API's base.
	URL string
	// NoSchemas makes it a model from before structured outputs.
	NoSchemas atomic.Bool
	// Reasons makes it a reasoning model, which takes neither a temperature nor max_tokens.
	Reasons atomic.Bool
	// Calls counts the requests that passed the checks.
	Calls atomic.Int32

	reply func(Call) Reply
}

// Start runs a server until the test ends. Reply is called side by side.
func Start(tb testing.TB, reply func(Call) Reply) *Server {
	tb.Helper()
	s := &Server{reply: reply}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

type request struct {
	Model               string
	Messages            []struct{ Role, Content string }
	Temperature         *float64
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Format              struct {
		Type   string
		Schema struct {
			Name   string
			Strict bool
			Schema schema
		} `json:"json_schema"`
	} `json:"response_format"`
}

type schema struct {
	Type                 any
	Properties           map[string]schema
	Required             []string
	AdditionalProperties *bool
	Items                *schema
	AnyOf                []schema
}

// strict reports whether every object requires all its keys and takes no other.
func (s schema) strict() bool {
	if s.Type == "object" && (s.AdditionalProperties == nil || *s.AdditionalProperties ||
		!slices.Equal(slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(s.Required)))) {
		return false
	}
	inner := slices.AppendSeq(slices.Clone(s.AnyOf), maps.Values(s.Properties))
	if s.Items != nil {
		inner = append(inner, *s.Items)
	}
	return !slices.ContainsFunc(inner, func(s schema) bool { return !s.strict() })
}

var schemaName = regexp.MustCompile(`^[\w-]{1,64}$`)

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	var in request
	decodeErr := json.NewDecoder(r.Body).Decode(&in)
	call := Call{Format: in.Format.Type, MaxTokens: in.MaxTokens + in.MaxCompletionTokens}
	for _, message := range in.Messages {
		if message.Role == "system" {
			call.System += message.Content
		} else {
			call.User += message.Content
		}
	}
	key, given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), in.Format.Schema
	switch {
	case key != Key:
		refuse(w, http.StatusUnauthorized, "Incorrect API key provided: "+key)
	case decodeErr != nil || len(in.Messages) == 0:
		refuse(w, http.StatusBadRequest, "The body is not a chat request")
	case in.Model != Model:
		refuse(w, http.StatusNotFound, fmt.Sprintf("The model `%s` does not exist", in.Model))
	case s.Reasons.Load() && in.MaxTokens > 0:
		refuse(w, http.StatusBadRequest, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
	case s.Reasons.Load() && in.Temperature != nil:
		refuse(w, http.StatusBadRequest, "Unsupported value: 'temperature'. Only the default is supported.")
	case call.Format == "json_schema" && s.NoSchemas.Load():
		refuse(w, http.StatusBadRequest, "This model takes no response_format of type json_schema")
	case call.Format == "json_schema" && (!schemaName.MatchString(given.Name) || given.Schema.Type != "object" || given.Strict && !given.Schema.strict()):
		refuse(w, http.StatusBadRequest, "Invalid schema for response_format")
	case call.Format == "json_object" && !strings.Contains(strings.ToLower(call.System+call.User), "json"):
		refuse(w, http.StatusBadRequest, "The messages must mention JSON")
	default:
		s.Calls.Add(1)
		answer(w, s.reply(call))
	}
}

func answer(w http.ResponseWriter, reply Reply) {
	if reply.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(reply.RetryAfter))
	}
	if reply.Status != 0 {
		refuse(w, reply.Status, reply.Content)
		return
	}
	if reply.FinishReason == "" {
		reply.FinishReason = "stop"
	}
	write(w, http.StatusOK, map[string]any{
		"id": "chatcmpl-1", "object": "chat.completion", "created": time.Now().Unix(), "model": Model,
		"choices": []any{map[string]any{
			"index": 0, "finish_reason": reply.FinishReason, "message": map[string]any{"role": "assistant", "content": reply.Content, "refusal": nil},
		}},
		"usage": map[string]int{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens},
	})
}

func refuse(w http.ResponseWriter, status int, message string) {
	write(w, status, map[string]any{"error": map[string]any{"message": message, "type": "invalid_request_error", "param": nil, "code": nil}})
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
