package classify

import (
	"context"
	"errors"
	"reflect"
	"time"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// Trial is the outcome of a test call.
type Trial struct {
	OK     bool   `json:"ok"`
	Detail string `json:"detail" doc:"Why it failed; empty if it did not."`
	Title  string `json:"title" doc:"What the model made of the sample post."`
	TookMs int64  `json:"tookMs"`
}

const samplePost = "Ищем Go-разработчика в платёжный сервис, удалённо. Зарплата от 250 000 ₽ на руки. Пишите на hr@example.com"

// Try has a sample post read: with the stored settings, or with a change that is not
// stored. The call is counted, but is made even at the cap or during a rest.
func (l *LLM) Try(ctx context.Context, scope *postgres.Scope, change *LLMChange) (trial Trial, err error) {
	stored, err := loadSettings(ctx, scope)
	switch {
	case err != nil:
		return trial, err
	case change == nil && stored == nil:
		return trial, fault.BadInput(i18n.T("LLM не настроена: укажите url и model", "No LLM is set: give a url and a model"))
	}
	if change == nil {
		change = &LLMChange{URL: stored.TenantLlmSetting.Url, Model: stored.TenantLlmSetting.Model}
	}
	reader := &Reader{llm: l, scope: scope, atOnce: 1}
	if reader.settings, err = l.apply(scope, stored, *change); err != nil {
		return trial, err
	}
	reader.unsaved = stored == nil || !reflect.DeepEqual(reader.settings, settingsOf(stored.TenantLlmSetting))
	reader.settings.DailyCap = 2 * highestDailyCap
	if reader.endpoint, err = l.endpointOf(scope, reader.settings); err != nil {
		return trial, err
	}
	started := time.Now()
	answers, calls := reader.callAll(ctx, []string{samplePost})
	if _, err := reader.note(ctx, calls); err != nil {
		return trial, err
	}
	reading, err := answers[0].Reading()
	trial = Trial{OK: err == nil, Title: reading.Title, TookMs: time.Since(started).Milliseconds()}
	if failed, ok := errors.AsType[*callError](err); ok {
		trial.Detail, err = failed.text.In(ctx), nil
	}
	return trial, err
}
