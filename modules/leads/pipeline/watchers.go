package pipeline

import (
	"fmt"
	"sync"

	"github.com/google/uuid"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	topicEvents = "events"

	maxWatchers   = 200 // for a tenant, on a node
	pendingToasts = 16
)

var errTooManyWatchers = fault.Translated(fault.Throttled, "too_many_streams",
	i18n.T("Открыто уже %d потоков событий", "%d event streams are open already").With(maxWatchers))

// notice is a toast's kind and its number, or statsChanged. The zero value says that cards or boards are new or have changed.
type notice struct{ kind, count int }

// watcher is one event stream. It holds no cards: told that there are some, it reads them at its own pace.
type watcher struct {
	cards, stats chan struct{}
	toasts       chan notice
}

// tell never waits: a reader that is far behind can do without.
func (w *watcher) tell(n notice) {
	switch n.kind {
	case 0:
		offer(w.cards, struct{}{})
	case statsChanged:
		offer(w.stats, struct{}{})
	default:
		offer(w.toasts, n)
	}
}

func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// watchers are this node's event streams, told of what happens on any node.
type watchers struct {
	bus    *postgres.Bus
	ended  chan struct{}
	endAll func()

	mu       sync.Mutex
	byTenant map[uuid.UUID]map[*watcher]bool
}

func newWatchers(bus *postgres.Bus) *watchers {
	ws := &watchers{bus: bus, ended: make(chan struct{}), byTenant: map[uuid.UUID]map[*watcher]bool{}}
	ws.endAll = sync.OnceFunc(func() { close(ws.ended) })
	bus.Subscribe(topicEvents, ws.receive)
	return ws
}

func (ws *watchers) add(tenant uuid.UUID) (*watcher, error) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if len(ws.byTenant[tenant]) >= maxWatchers {
		return nil, errTooManyWatchers
	}
	if ws.byTenant[tenant] == nil {
		ws.byTenant[tenant] = map[*watcher]bool{}
	}
	w := &watcher{cards: make(chan struct{}, 1), stats: make(chan struct{}, 1), toasts: make(chan notice, pendingToasts)}
	ws.byTenant[tenant][w] = true
	return w, nil
}

func (ws *watchers) remove(tenant uuid.UUID, w *watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if delete(ws.byTenant[tenant], w); len(ws.byTenant[tenant]) == 0 {
		delete(ws.byTenant, tenant)
	}
}

// announce tells the tenant's watchers on every node. Call it after the commit.
func (ws *watchers) announce(tenant uuid.UUID, n notice) {
	ws.tell(tenant, n)
	ws.bus.Publish(topicEvents, fmt.Sprintf("%d/%d/%s", n.kind, n.count, tenant))
}

// announceStats tells the watchers, after tx, that the queue or the rejects have changed.
func (s *Service) announceStats(tx *postgres.Tx, scope *postgres.Scope) {
	tx.AfterCommit(func() { s.watchers.announce(scope.ID(), notice{kind: statsChanged}) })
}

func (ws *watchers) announceExpired(tenant uuid.UUID, done Tidied) {
	for _, n := range []notice{
		{kind: toastArchived, count: done.Archived}, {kind: toastTrashPurged, count: done.PurgedTrash}, {kind: toastRejectsPurged, count: done.PurgedRejected},
		{kind: statsChanged, count: done.PurgedRejected},
	} {
		if n.count > 0 {
			ws.announce(tenant, n)
		}
	}
}

// receive passes over what it cannot read, [postgres.Everything] included: every stream also polls.
func (ws *watchers) receive(key string) {
	var (
		n  notice
		id string
	)
	if _, err := fmt.Sscanf(key, "%d/%d/%s", &n.kind, &n.count, &id); err != nil {
		return
	}
	if tenant, err := uuid.Parse(id); err == nil {
		ws.tell(tenant, n)
	}
}

func (ws *watchers) tell(tenant uuid.UUID, n notice) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.byTenant[tenant] {
		w.tell(n)
	}
}
