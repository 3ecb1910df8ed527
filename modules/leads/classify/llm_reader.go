package classify

import (
	"context"
	"errors"
	"fmt"

	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// ErrCapReached means that the day's calls are used up.
var ErrCapReached = errors.New("the LLM's daily cap is reached")

// Reader reads one batch of a tenant's posts.
type Reader struct {
	llm      *LLM
	scope    *postgres.Scope
	settings db.LlmPutParams
	endpoint *endpoint
	brief    Brief
	atOnce   int
	// waiting says that the server has asked for a pause, which posts wait out.
	waiting bool
	// unsaved says that the endpoint is only being tried, and that its failures are not the stored one's.
	unsaved bool
}

// Reader returns nil while the tenant has no LLM, has reached its cap, or lets a failing one rest.
func (l *LLM) Reader(ctx context.Context, scope *postgres.Scope, brief Brief) (*Reader, error) {
	stored, err := loadSettings(ctx, scope)
	state := stateOf(stored)
	if err != nil || state == stateOff || state == stateCapped || state == stateResting {
		return nil, err
	}
	s := stored.TenantLlmSetting
	r := &Reader{llm: l, scope: scope, settings: settingsOf(s), brief: brief, waiting: state == stateWaiting}
	if r.endpoint, err = l.endpointOf(scope, r.settings); err != nil {
		return nil, err
	}
	r.endpoint.habits, _ = l.habits.SetIfAbsent(fmt.Sprint(scope.ID(), s.Url, " ", s.Model, " ", s.MaxOutputTokens), r.endpoint.habits)
	if r.atOnce = int(r.endpoint.atOnce.Load()); s.FailedInARow >= failuresToRest { // one call tries it after a rest
		r.atOnce = 1
	}
	return r, nil
}

// ask makes the call for one post, and counts it.
func (r *Reader) ask(ctx context.Context, post string) (answer, error) {
	messages, err := r.brief.messages(post)
	if err != nil {
		return answer{}, err
	}
	day, err := r.reserve(ctx)
	if err != nil {
		return answer{}, err
	}
	text, usage, err := r.endpoint.complete(ctx, messages, r.brief.schema())
	a, ok := parseAnswer(text)
	if err == nil && !ok {
		err = &callError{text: i18n.T("модель ответила не тем JSON, о котором её просили", "the model did not answer with the JSON that it was asked for")}
	}
	// A call that ran out of time is counted too.
	return a, errors.Join(err, r.settle(context.WithoutCancel(ctx), day, usage, err))
}

// reserve counts a call before it is made, so that calls side by side cannot pass the cap.
func (r *Reader) reserve(ctx context.Context) (day string, err error) {
	day, err = dbutil.Value(ctx, r.scope.Write, func(ctx context.Context, tx *postgres.Tx) (string, error) {
		return db.New(tx).LlmUsageReserve(ctx, r.settings.DailyCap)
	})
	return day, dbutil.OrAbsent(err, ErrCapReached)
}

func (r *Reader) settle(ctx context.Context, day string, usage tokenUsage, outcome error) error {
	counts := db.LlmUsageSettleParams{Day: day, InputTokens: int64(usage.Input), OutputTokens: int64(usage.Output)}
	failure, failed := errors.AsType[*callError](outcome)
	if failed {
		if counts.Failures = 1; failure.free {
			counts.Refunded = 1
		}
	}
	return r.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).LlmUsageSettle(ctx, counts) })
}

// DayUsage is what a tenant asked of its LLM in a UTC day.
type DayUsage struct {
	Day          string `json:"day" doc:"As 2026-01-31."`
	Calls        int32  `json:"calls" doc:"Those that count towards the cap: not the ones that the server refused or never got."`
	Failures     int32  `json:"failures"`
	InputTokens  int64  `json:"inputTokens"`
	OutputTokens int64  `json:"outputTokens"`
}

// Usage returns the latest days on which there were calls, newest first.
func (*LLM) Usage(ctx context.Context, scope *postgres.Scope, days int32) ([]DayUsage, error) {
	usage := []DayUsage{}
	err := scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err := db.New(conn).LlmUsageList(ctx, days)
		for _, row := range rows {
			usage = append(usage, DayUsage(row))
		}
		return err
	})
	return usage, err
}
