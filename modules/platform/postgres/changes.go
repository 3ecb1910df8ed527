package postgres

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
)

const topicChanges = "changes"

// AnyKind is the kind of change that a [ChangeWatch] gets when it may have missed some.
const AnyKind = "everything"

// Announce tells the tenant's watches on every node, once tx has committed, that something of a kind, such as "queues", has changed.
func (tx *Tx) Announce(tenant uuid.UUID, kind string) {
	db := tx.conn.db
	tx.AfterCommit(func() { db.announce(tenant, kind) })
}

// Announce is [Tx.Announce] for a change that has been committed.
func (s *Scope) Announce(kind string) { s.db.announce(s.id, kind) }

func (db *DB) announce(tenant uuid.UUID, kind string) {
	db.watches.tell(tenant, kind)
	db.bus.Publish(topicChanges, tenant.String()+"/"+kind)
}

// ChangeWatch collects the kinds of change announced for a tenant. Like every notification, one may be lost.
type ChangeWatch struct {
	// Ready signals that Take has something.
	Ready chan struct{}

	all    *changeWatches
	tenant uuid.UUID
	kinds  map[string]bool // guarded by all.mu
}

// changeWatches are those of one node.
type changeWatches struct {
	subscribe sync.Once
	mu        sync.Mutex
	byTenant  map[uuid.UUID][]*ChangeWatch
}

// WatchChanges returns a watch, which must be closed.
func (s *Scope) WatchChanges() *ChangeWatch {
	all := &s.db.watches
	all.subscribe.Do(func() { s.db.bus.Subscribe(topicChanges, all.receive) })
	w := &ChangeWatch{Ready: make(chan struct{}, 1), all: all, tenant: s.id, kinds: map[string]bool{}}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byTenant[s.id] = append(all.byTenant[s.id], w)
	return w
}

// Take returns the kinds that have changed since the last call, each once.
func (w *ChangeWatch) Take() []string {
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	defer clear(w.kinds)
	return slices.Sorted(maps.Keys(w.kinds))
}

// Close ends the watch.
func (w *ChangeWatch) Close() {
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	rest := slices.DeleteFunc(w.all.byTenant[w.tenant], func(other *ChangeWatch) bool { return other == w })
	if w.all.byTenant[w.tenant] = rest; len(rest) == 0 {
		delete(w.all.byTenant, w.tenant)
	}
}

func (all *changeWatches) receive(key string) {
	id, kind, _ := strings.Cut(key, "/")
	if tenant, err := uuid.Parse(id); err == nil {
		all.tell(tenant, kind)
		return
	}
	all.mu.Lock()
	tenants := slices.Collect(maps.Keys(all.byTenant))
	all.mu.Unlock()
	for _, tenant := range tenants {
		all.tell(tenant, AnyKind)
	}
}

func (all *changeWatches) tell(tenant uuid.UUID, kind string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, w := range all.byTenant[tenant] {
		w.kinds[kind] = true
		select {
		case w.Ready <- struct{}{}:
		default:
		}
	}
}
