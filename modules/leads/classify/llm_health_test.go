package classify

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"sluice/modules/leads/classify/internal/db"
)

func inSeconds(n int) time.Duration { return time.Duration(n) * time.Second }

func TestAServersStateFollowsItsCalls(t *testing.T) {
	t.Parallel()
	var (
		good, bad, hung = call{}, call{failure: &callError{}}, call{failure: &callError{silent: true}}
		wait            = func(seconds int) call {
			return call{failure: &callError{later: true, retryAfter: inSeconds(seconds)}}
		}
		stored = db.LlmGetRow{Now: time.Now(), TenantLlmSetting: db.TenantLlmSetting{DailyCap: 1, TimeoutSeconds: 60}}
	)
	for i, step := range []struct {
		after int // in seconds, as is pause
		calls []call
		state string
		pause int
	}{
		{0, []call{good, bad}, stateFailing, 0},
		{1, []call{good}, stateReady, 0},
		{1, []call{wait(0)}, stateWaiting, 2},
		{10, []call{wait(0)}, stateWaiting, 10},
		{10, []call{wait(20), wait(200), wait(1)}, stateWaiting, 200},
		{200, []call{wait(100)}, stateResting, 100},
		{100, []call{wait(1)}, stateResting, 1},
		{1, []call{wait(60), good}, stateWaiting, 60},
		{3600, []call{wait(60)}, stateWaiting, 60},
		{3600, []call{wait(86400)}, stateResting, 3600},
		{3600, []call{good}, stateReady, 0},
		{60, []call{hung}, stateFailing, 0},
		{60, []call{hung}, stateResting, 60},
		{120, []call{hung}, stateResting, 120},
		{120, []call{good}, stateReady, 0},
		{60, []call{hung, hung, hung, hung}, stateResting, 60},
	} {
		stored.Now = stored.Now.Add(inSeconds(step.after))
		stored.TenantLlmSetting = healthAfter(stored.TenantLlmSetting, step.calls, stored.Now)
		assert.Equal(t, step.state, stateOf(&stored), i)
		assert.Equal(t, inSeconds(step.pause), max(resumesAt(stored.TenantLlmSetting).Sub(stored.Now), 0), i)
	}
}

func TestCallsAtOnceFollowTheServersPace(t *testing.T) {
	t.Parallel()
	for want, seconds := range map[int32][]int{8: {2, 3, 3, 9}, 4: {35, 36, 38, 40}, 2: {15, 30, 45, 60}} {
		r := &Reader{atOnce: 4, endpoint: &endpoint{habits: newHabits()}, settings: db.LlmPutParams{TimeoutSeconds: 60}}
		var calls []call
		for _, took := range seconds {
			calls = append(calls, call{took: inSeconds(took)})
		}
		r.adapt(calls)
		assert.Equal(t, want, r.endpoint.atOnce.Load(), seconds)
	}
}
