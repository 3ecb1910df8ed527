package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/classify/llmtest"
	"sluice/modules/platform/jobs"
)

func TestASecondPumpLeavesTheTenantToTheFirst(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.submit(Post{Text: anOrder})
	require.NoError(t, withLease(t.Context(), x.scope, func(jobs.Lease) error {
		again, err := x.pump(t.Context(), x.scope)
		assert.NotEqual(t, jobs.Never, again, "it will try again")
		return err
	}))
	assert.Equal(t, statusNew, x.sql(`SELECT "Status" FROM tenant."QueueItems"`))

	x.pass(1, 1) // at once: the first has released the lease
	assert.Len(t, x.cards(), 1)
}

func TestAPumpThatLostItsLeaseCommitsNothing(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	reading, resume := make(chan struct{}), make(chan struct{})
	x.useLLM(func(llmtest.Call) llmtest.Reply {
		close(reading)
		<-resume
		return llmtest.Reply{Content: `{"title":"Лендинг"}`}
	})
	x.submit(Post{Text: anOrder})
	pumped := make(chan error)
	go func() {
		_, err := x.pump(t.Context(), x.scope)
		pumped <- err
	}()

	<-reading
	x.sql(`UPDATE tenant."Pump" SET "Lease" = md5('another')::uuid, "LeasedUntil" = now() + interval '1 hour'`) // as if its node had frozen
	close(resume)
	require.NoError(t, <-pumped)
	assert.Empty(t, x.cards())
	assert.Empty(t, x.rejects(), "a lost lease is not the post's fault")
	assert.Equal(t, statusFiltered, x.sql(`SELECT "Status" FROM tenant."QueueItems"`))
	assert.Equal(t, "true", x.sql(`SELECT "LeasedUntil" > now() + interval '50 minutes' FROM tenant."Pump"`), "the new holder keeps it")
}

func TestAKilledPumpsLeaseRunsOut(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.sql(`UPDATE tenant."Pump" SET "Lease" = md5('another')::uuid, "LeasedUntil" = now() + interval '200 ms'`)
	x.submit(Post{Text: anOrder})
	report, err := x.Tick(t.Context(), x.scope)
	require.NoError(t, err)
	assert.Equal(t, Tally{Staged: 1, AIStored: 1}, report.Pipeline)
}
