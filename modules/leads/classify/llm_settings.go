package classify

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"unicode"

	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	defaultDailyCap = 500
	highestDailyCap = 1_000_000
	longestSetting  = 2000

	defaultTimeout, leastTimeout, mostTimeout = 60, 5, 140
	defaultTokens, leastTokens, mostTokens    = 4096, 256, 100_000
)

// LLMChange sets a tenant's LLM.
type LLMChange struct {
	URL             string  `json:"url" doc:"The API's base, such as https://api.openai.com/v1. A bare host gets /v1."`
	Model           string  `json:"model"`
	APIKey          *string `json:"apiKey,omitempty" doc:"Left out, the stored key stays, unless the host changes. Empty means none."`
	DailyCap        *int32  `json:"dailyCap,omitempty" doc:"Calls in a UTC day. Left out, it stays; at first it is 500."`
	TimeoutSeconds  *int32  `json:"timeoutSeconds,omitempty" doc:"How long the server may answer no call. Left out, it stays; at first it is 60."`
	MaxOutputTokens *int32  `json:"maxOutputTokens,omitempty" doc:"Caps an answer, reasoning included. Left out, it stays; at first it is 4096."`
}

// LLMStatus describes a tenant's LLM. It never holds the key.
type LLMStatus struct {
	State           string `json:"state" enum:"off,ready,failing,waiting,capped,resting" doc:"Failing: the last call failed. Posts wait while it is waiting, and go to the local parser while it is capped or resting."`
	URL             string `json:"url"`
	Model           string `json:"model"`
	HasKey          bool   `json:"hasKey"`
	DailyCap        int32  `json:"dailyCap"`
	TimeoutSeconds  int32  `json:"timeoutSeconds"`
	MaxOutputTokens int32  `json:"maxOutputTokens"`
	CallsToday      int32  `json:"callsToday"`
	LastError       string `json:"lastError"`
	LastErrorAt     *int64 `json:"lastErrorAt"`
	LastSuccessAt   *int64 `json:"lastSuccessAt" doc:"Null until the stored model has read a post."`
	ResumesAt       *int64 `json:"resumesAt" doc:"When the waiting or the resting ends."`
}

// Status describes the tenant's LLM.
func (*LLM) Status(ctx context.Context, scope *postgres.Scope) (LLMStatus, error) {
	stored, err := loadSettings(ctx, scope)
	if err != nil || stored == nil {
		return LLMStatus{State: stateOff, DailyCap: defaultDailyCap, TimeoutSeconds: defaultTimeout, MaxOutputTokens: defaultTokens}, err
	}
	s := stored.TenantLlmSetting
	status := LLMStatus{
		State: stateOf(stored), URL: s.Url, Model: s.Model, HasKey: s.SealedKey != nil, DailyCap: s.DailyCap, CallsToday: stored.CallsToday,
		LastError: i18n.Text{RU: s.LastError, EN: s.LastErrorEn}.In(ctx), LastErrorAt: dbutil.UnixMilli(s.LastErrorAt),
		TimeoutSeconds: s.TimeoutSeconds, MaxOutputTokens: s.MaxOutputTokens, LastSuccessAt: dbutil.UnixMilli(s.LastSuccessAt),
	}
	if status.State == stateWaiting || status.State == stateResting {
		status.ResumesAt = new(resumesAt(s).UnixMilli())
	}
	return status, nil
}

func settingsOf(s db.TenantLlmSetting) db.LlmPutParams {
	return db.LlmPutParams{Url: s.Url, Model: s.Model, SealedKey: s.SealedKey, DailyCap: s.DailyCap, TimeoutSeconds: s.TimeoutSeconds, MaxOutputTokens: s.MaxOutputTokens}
}

// Set stores the tenant's LLM, and ends its rest.
func (l *LLM) Set(ctx context.Context, scope *postgres.Scope, change LLMChange) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, err := findSettings(ctx, db.New(tx))
		if err != nil {
			return err
		}
		next, err := l.apply(scope, stored, change)
		if err != nil {
			return err
		}
		return db.New(tx).LlmPut(ctx, next)
	})
}

// Remove deletes the tenant's LLM and its key. The usage stays.
func (*LLM) Remove(ctx context.Context, scope *postgres.Scope) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).LlmDelete(ctx) })
}

// apply checks a change, and fills in what it leaves out.
func (l *LLM) apply(scope *postgres.Scope, stored *db.LlmGetRow, change LLMChange) (db.LlmPutParams, error) {
	next := db.LlmPutParams{Model: strings.TrimSpace(change.Model), DailyCap: defaultDailyCap, TimeoutSeconds: defaultTimeout, MaxOutputTokens: defaultTokens}
	base, ok := baseURL(change.URL)
	if !ok {
		return next, fault.BadInput(i18n.T("url: нужен адрес http(s) без логина и параметров, например https://api.openai.com/v1",
			"url: expected an http(s) address with no login or query, such as https://api.openai.com/v1"))
	}
	next.Url = base.String()
	if next.Model == "" || len(next.Model) > longestSetting || strings.ContainsFunc(next.Model, unicode.IsControl) {
		return next, fault.BadInput(i18n.T("model: укажите название модели", "model: name the model"))
	}
	if stored != nil {
		s := stored.TenantLlmSetting
		next.DailyCap, next.TimeoutSeconds, next.MaxOutputTokens = s.DailyCap, s.TimeoutSeconds, s.MaxOutputTokens
		// A key never follows to another host, or whoever may change the URL could read it.
		if was, ok := baseURL(s.Url); ok && was.Scheme == base.Scheme && was.Host == base.Host {
			next.SealedKey = s.SealedKey
		}
	}
	if err := cmp.Or(
		setNumber("dailyCap", &next.DailyCap, change.DailyCap, 0, highestDailyCap),
		setNumber("timeoutSeconds", &next.TimeoutSeconds, change.TimeoutSeconds, leastTimeout, mostTimeout),
		setNumber("maxOutputTokens", &next.MaxOutputTokens, change.MaxOutputTokens, leastTokens, mostTokens),
	); err != nil {
		return next, err
	}
	if change.APIKey != nil {
		key := strings.TrimSpace(*change.APIKey)
		if len(key) > longestSetting || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return next, fault.BadInput(i18n.T("apiKey: в ключе могут быть только латинские буквы, цифры и знаки, без пробелов",
				"apiKey: a key has only Latin letters, digits and signs, and no spaces"))
		}
		if next.SealedKey = nil; key != "" {
			next.SealedKey = l.keyring.Seal([]byte(key), keyBinding(scope))
		}
	}
	return next, nil
}

func setNumber(name string, field, given *int32, least, most int32) error {
	if given == nil {
		return nil
	}
	if *field = *given; *given < least || *given > most {
		return fault.BadInput(i18n.T("%s: нужно число от %d до %d", "%s: expected a number from %d to %d").With(name, least, most))
	}
	return nil
}

// baseURL takes the address as services' manuals give it: a host, a base, or the route itself.
func baseURL(written string) (*url.URL, bool) {
	base, err := url.Parse(strings.TrimSpace(written))
	if err != nil || len(written) > longestSetting || base.Scheme != "http" && base.Scheme != "https" ||
		base.Hostname() == "" || base.User != nil || base.RawQuery != "" || base.ForceQuery || base.Fragment != "" {
		return nil, false
	}
	if base.Path = strings.TrimRight(base.Path, "/"); base.Path == "" {
		base.Path = "/v1"
	}
	base.Path = strings.TrimSuffix(base.Path, chatRoute)
	return base, true
}
