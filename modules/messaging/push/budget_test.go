package push

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
)

func TestTheBudgetHoldsForEachTenantAndForTheNode(t *testing.T) {
	b := budget{byTenant: map[uuid.UUID]int{}}
	fill := func(tenant uuid.UUID) (calls int) {
		for calls < 10_000 && b.acquire(tenant, 0, false) {
			calls++
		}
		return calls
	}
	first, late := uuid.New(), uuid.New()
	for _, tenant := range []uuid.UUID{first, uuid.New(), uuid.New(), uuid.New()} {
		assert.Equal(t, 1024, fill(tenant))
	}
	assert.Zero(t, fill(late))
	assert.True(t, b.acquire(late, 0, true), "a queue's only call")

	for range 1024 {
		b.release(first, 0)
	}
	assert.NotContains(t, b.byTenant, first)
	assert.Equal(t, 1023, b.fitting(late, 0))
}
