package sourcetest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-telegram/bot/models"
)

// BotAPI stands in for the Bot API, for one bot. As the real one does, it gives at
// most 100 updates a call, and forgets those below the offset that it is asked for. A long
// poll that has to wait ends the one before it with a 409; a short one disturbs nobody.
type BotAPI struct {
	URL string

	mu      sync.Mutex
	token   string
	pending []models.Update
	lastID  int64
	failure *BotFailure
	polls   int // long polls begun
}

// pollUnit is how long a second of a long poll lasts here.
const pollUnit = 40 * time.Millisecond

// BotFailure is an error of the Bot API.
type BotFailure struct {
	Status      int
	Description string
	RetryAfter  int
}

// NewBotAPI returns an API that knows the bot @jobs_reader_bot by its token.
func NewBotAPI(tb testing.TB, token string) *BotAPI {
	tb.Helper()
	api := &BotAPI{token: token, lastID: 700_000}
	server := httptest.NewServer(api)
	tb.Cleanup(server.Close)
	api.URL = server.URL
	return api
}

// Receive gives the bot updates. Those without an id get the next.
func (api *BotAPI) Receive(updates ...models.Update) {
	api.mu.Lock()
	defer api.mu.Unlock()
	for _, update := range updates {
		update.ID = cmp.Or(update.ID, api.lastID+1)
		api.pending, api.lastID = append(api.pending, update), update.ID
	}
}

// Revoke replaces the token.
func (api *BotAPI) Revoke(newToken string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.token = newToken
}

// Fail makes getUpdates fail, until it is called with nil.
func (api *BotAPI) Fail(failure *BotFailure) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.failure = failure
}

func (api *BotAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api.mu.Lock()
	defer api.mu.Unlock()
	result, failure := api.call(r)
	answer := map[string]any{"ok": true, "result": result}
	w.Header().Set("Content-Type", "application/json")
	if failure != nil {
		answer = map[string]any{"ok": false, "error_code": failure.Status, "description": failure.Description}
		if failure.RetryAfter > 0 {
			answer["parameters"] = map[string]int{"retry_after": failure.RetryAfter}
		}
		w.WriteHeader(failure.Status)
	}
	_ = json.NewEncoder(w).Encode(answer) // the client may have gone
}

func (api *BotAPI) call(r *http.Request) (any, *BotFailure) {
	token, method, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/bot"), "/")
	switch {
	case token != api.token:
		return nil, &BotFailure{Status: http.StatusUnauthorized, Description: "Unauthorized"}
	case method == "getMe":
		return models.User{ID: 1, IsBot: true, FirstName: "Jobs", Username: "jobs_reader_bot"}, nil
	case method != "getUpdates":
		return nil, &BotFailure{Status: http.StatusNotFound, Description: "Not Found"}
	case api.failure != nil:
		return nil, api.failure
	}
	offset, _ := strconv.ParseInt(r.FormValue("offset"), 10, 64)
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	api.pending = slices.DeleteFunc(api.pending, func(update models.Update) bool { return update.ID < offset })
	if seconds, _ := strconv.Atoi(r.FormValue("timeout")); seconds > 0 && len(api.pending) == 0 {
		api.polls++
		for mine, ticks := api.polls, 0; ticks < 10*seconds && len(api.pending) == 0 && r.Context().Err() == nil; ticks++ {
			api.mu.Unlock()
			time.Sleep(pollUnit / 10)
			if api.mu.Lock(); api.polls != mine {
				return nil, &BotFailure{Status: http.StatusConflict, Description: "Conflict: terminated by other getUpdates request"}
			}
		}
	}
	return append([]models.Update{}, api.pending[:min(len(api.pending), cmp.Or(limit, 100), 100)]...), nil
}
