package push

import (
	"sync"

	"github.com/google/uuid"
)

const (
	// callOverhead stands for a call's connection and goroutines.
	callOverhead = 64 << 10
	tenantBudget = 64 << 20
	nodeBudget   = 4 * tenantBudget
)

// budget bounds the memory and the connections that slow endpoints can make a node hold.
// Its sizes are those of messages, in bytes.
type budget struct {
	mu       sync.Mutex
	total    int
	byTenant map[uuid.UUID]int
}

func (b *budget) left(tenant uuid.UUID) int {
	return max(0, min(nodeBudget-b.total, tenantBudget-b.byTenant[tenant]))
}

// fitting returns how many more calls of that size the tenant could start now.
func (b *budget) fitting(tenant uuid.UUID, size int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.left(tenant) / (size + callOverhead)
}

// acquire counts a call if it fits, or if it is its queue's only one: other queues' endpoints never stop a queue.
func (b *budget) acquire(tenant uuid.UUID, size int, only bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if size += callOverhead; !only && size > b.left(tenant) {
		return false
	}
	b.total += size
	b.byTenant[tenant] += size
	return true
}

func (b *budget) release(tenant uuid.UUID, size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	size += callOverhead
	b.total -= size
	if b.byTenant[tenant] -= size; b.byTenant[tenant] == 0 {
		delete(b.byTenant, tenant)
	}
}
