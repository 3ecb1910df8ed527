package pipeline

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/classify"
	"sluice/modules/leads/classify/llmtest"
)

var readByModel = llmtest.Reply{Content: `{"title":"Прочитано моделью"}`}

func (x tenant) submitVacancies(count int) {
	x.set(`{"similarDedup":false}`)
	for n := range count {
		x.submit(Post{Text: vacancy(n)})
	}
}

// outcomes returns how many cards the LLM made, and how many there are.
func (x tenant) outcomes() string {
	return x.sql(`SELECT count(*) FILTER (WHERE "Title" = 'Прочитано моделью'), count(*) FROM tenant."Cards"`)
}

func (x tenant) llmStatus() classify.LLMStatus {
	status, err := x.config.LLM.Status(x.tb.Context(), x.scope)
	require.NoError(x.tb, err)
	return status
}

func TestPostsWaitOutARateLimitAndNoneIsReadTwice(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	var allowed, calls, read atomic.Int32
	x.useLLM(func(llmtest.Call) llmtest.Reply {
		if calls.Add(1); allowed.Add(-1) < 0 {
			return llmtest.Reply{Status: http.StatusTooManyRequests, Content: "Rate limit reached", RetryAfter: 100}
		}
		read.Add(1)
		return readByModel
	})
	x.submitVacancies(10)
	for range 3 {
		allowed.Store(3)
		x.sql(`UPDATE tenant."LlmSettings" SET "WaitUntil" = now()`)
		for range 4 {
			x.pass(12, 4)
		}
		require.Equal(t, "waiting", x.llmStatus().State)
		before := calls.Load()
		_, err := x.pump(t.Context(), x.scope)
		require.NoError(t, err)
		assert.Equal(t, before, calls.Load())
	}
	assert.Equal(t, "8|8", x.outcomes())

	allowed.Store(3)
	x.sql(`UPDATE tenant."LlmSettings" SET "WaitUntil" = now()`)
	x.process()
	assert.Equal(t, "10|10", x.outcomes())
	assert.EqualValues(t, 10, read.Load())
	assert.Equal(t, "ready", x.llmStatus().State)
}

func TestPostsDoNotWaitPastTheBound(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.useLLM(func(llmtest.Call) llmtest.Reply {
		return llmtest.Reply{Status: http.StatusTooManyRequests, RetryAfter: 301}
	})
	x.submitVacancies(10)
	x.process()
	assert.Equal(t, "0|10", x.outcomes())
	assert.Equal(t, "resting", x.llmStatus().State)
	assert.Equal(t, "10|0", x.sql(`SELECT "AiDecisions", "LlmDecisions" FROM tenant."Pump"`))
}

func TestCallsThatQueueAtTheServerDoNotTimeOut(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	var (
		slot  sync.Mutex
		calls atomic.Int32
	)
	x.useLLM(func(llmtest.Call) llmtest.Reply {
		calls.Add(1)
		slot.Lock()
		defer slot.Unlock()
		time.Sleep(time.Second)
		return readByModel
	})
	x.sql(`UPDATE tenant."LlmSettings" SET "TimeoutSeconds" = 3`)
	x.submitVacancies(5)
	x.process()
	assert.Equal(t, "5|5 5", fmt.Sprint(x.outcomes(), " ", calls.Load()))
	assert.Equal(t, "5|5", x.sql(`SELECT "AiDecisions", "LlmDecisions" FROM tenant."Pump"`))
}

func TestAHungServerGetsOneRoundOfCalls(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	var calls atomic.Int32
	x.useLLM(func(llmtest.Call) llmtest.Reply {
		calls.Add(1)
		<-t.Context().Done()
		return readByModel
	})
	x.sql(`UPDATE tenant."LlmSettings" SET "TimeoutSeconds" = 2`)
	x.submitVacancies(20)
	x.process()
	assert.Equal(t, "0|20 4", fmt.Sprint(x.outcomes(), " ", calls.Load()))
	assert.Equal(t, "resting", x.llmStatus().State)
	assert.Contains(t, x.llmStatus().LastError, "timeoutSeconds")
}
