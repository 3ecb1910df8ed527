package engine

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"sluice/modules/platform/postgres"
)

const (
	// What one batch may hold. Each tenant's tables take locks of their own.
	maxBatchEntries = 512
	maxBatchBytes   = 8 << 20
	maxBatchTenants = 64

	// linger keeps a lane, and so its low-water mark, between a client's calls.
	linger = 5 * time.Second

	// A tenant whose part fails or takes slowPart on its own is kept out of the shared batches for quarantine.
	slowPart   = 250 * time.Millisecond
	quarantine = 2 * time.Second
)

// committer is the goroutine that commits its lanes' requests, a batch at a time, on a connection of its own.
type committer struct {
	engine  *Engine
	session *postgres.Session
	signal  chan struct{}

	commitTime time.Duration // what a batch of late has taken beyond the work on its requests

	mu     sync.Mutex
	lanes  map[string]*lane
	ready  []*lane                       // those with something to do, in order of arrival
	apart  map[*postgres.Scope]time.Time // tenants in quarantine, and until when
	closed bool
}

func newCommitter(e *Engine, session *postgres.Session) *committer {
	return &committer{engine: e, session: session, signal: make(chan struct{}, 1), lanes: map[string]*lane{}, apart: map[*postgres.Scope]time.Time{}}
}

// join calls add under the lock, on the queue's lane.
func (c *committer) join(q *Queue, add func(*lane)) (*lane, error) {
	c.engine.tenants.note(q.Scope)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errClosed
	}
	l := c.lanes[q.Key]
	if l == nil {
		l = &lane{committer: c}
		c.lanes[q.Key] = l
		c.engine.laneCount.Add(1)
	}
	l.queue, l.used = q, true
	add(l)
	l.schedule()
	return l, nil
}

func (c *committer) wake() {
	select {
	case c.signal <- struct{}{}:
	default:
	}
}

func (c *committer) wakeLanes(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.lanes[key]; l != nil {
		l.lookAfter(0)
	} else if key == postgres.Everything {
		for _, l := range c.lanes {
			l.lookAfter(0)
		}
	}
}

func (c *committer) run() {
	sweep := time.NewTicker(linger)
	defer sweep.Stop()
	for {
		runtime.Gosched() // the handlers that are ready to run join this batch
		shared, apart := c.gather()
		for _, p := range apart {
			c.engine.running.Go(func() { c.commitApart(p) })
		}
		slices.SortFunc(shared, func(a, b *part) int { return CompareQueues(a.queue, b.queue) })
		if c.engine.config.DB.OnCitus() { // two workers would commit in two phases, and share their outages
			for _, own := range byTenant(shared) {
				c.engine.running.Go(func() { c.commitApart(own...) })
			}
		} else if len(shared) > 0 {
			c.commit(shared)
		}
		select {
		case <-c.signal:
		case <-sweep.C:
			c.dropIdleLanes()
		}
		if c.finished() {
			return
		}
	}
}

// gather takes what is waiting. A lane that does not fit keeps its place, and one with more to do goes to the back.
func (c *committer) gather() (shared, apart []*part) {
	now := time.Now()
	room := capacity{entries: maxBatchEntries, bytes: maxBatchBytes}

	c.mu.Lock()
	defer c.mu.Unlock()
	shares, tenants := c.shares(now), map[*postgres.Scope]bool{}
	c.ready = slices.DeleteFunc(c.ready, func(l *lane) bool {
		tenant := l.queue.Scope
		if room.requests = shares[tenant]; room.full() || !tenants[tenant] && len(tenants) == maxBatchTenants {
			return false
		}
		if p := l.take(&room, now); p != nil && (now.Before(c.apart[tenant]) || p.rescans && l.slowWhenEmpty) {
			apart = append(apart, p)
		} else if p != nil {
			shared = append(shared, p)
		}
		shares[tenant], tenants[tenant] = room.requests, true
		return true
	})
	if len(c.ready) > 0 {
		c.wake()
	}
	return shared, apart
}

// capacity is what is left of a batch: requests for the tenant at hand, and entries and bytes for all.
type capacity struct{ requests, entries, bytes int }

func (c *capacity) full() bool { return c.requests <= 0 || c.entries <= 0 || c.bytes <= 0 }

func (c *capacity) spend(entries, bytes int) {
	c.requests, c.entries, c.bytes = c.requests-1, c.entries-entries, c.bytes-bytes
}

// commit runs a shared batch. If PostgreSQL refuses it, each part is run on its own, so that one fails alone.
func (c *committer) commit(parts []*part) {
	start := time.Now()
	err := c.session.Write(context.Background(), func(ctx context.Context, tx *postgres.Tx) error { return c.engine.runBatch(ctx, tx, parts) })
	cost := time.Since(start)
	if err == nil {
		c.timeCommit(parts, cost)
	}
	c.finishAll(parts, err, cost, postgres.IsRolledBack(err))
}

func (c *committer) finishAll(parts []*part, err error, cost time.Duration, troublesome bool) {
	for _, p := range parts {
		if len(parts) > 1 && postgres.IsRolledBack(err) {
			c.engine.running.Go(func() { c.commitApart(p) })
		} else {
			c.finish(p, err, cost, troublesome)
		}
	}
}

// commitApart runs parts of one tenant on a connection of the pool, where they hold up no other.
func (c *committer) commitApart(parts ...*part) {
	var cost time.Duration
	err := parts[0].queue.Scope.Write(context.Background(), func(ctx context.Context, tx *postgres.Tx) error {
		start := time.Now()
		tx.AfterCommit(func() { cost = time.Since(start) })
		tx.Set(planSettings)
		return c.engine.runBatch(ctx, tx, parts)
	})
	c.finishAll(parts, err, cost, err != nil || cost > slowPart)
}

// finish answers a part's callers, and frees its lane.
func (c *committer) finish(p *part, err error, cost time.Duration, troublesome bool) {
	if troublesome {
		c.mu.Lock()
		c.apart[p.queue.Scope] = time.Now().Add(quarantine)
		c.mu.Unlock()
	}
	if err == nil && p.supplies() {
		c.engine.notifyOthers(p.queue)
	}
	if err == nil && p.queue.FIFO {
		p.queue.Owner.ScheduleCleanup(dedupWindow)
	}
	for _, w := range p.writes {
		w.err = err
		close(w.done)
	}
	if err != nil || len(p.exhausted) == 0 && !p.foundGroups {
		p.lane.finish(p, err, cost)
		return
	}

	// The lane waits for these, or its next claim would find the same.
	c.engine.running.Go(func() {
		ctx := context.Background()
		if p.foundGroups {
			if err := p.queue.Owner.MarkGrouped(ctx); err != nil {
				c.engine.config.Logger.DebugContext(ctx, "left the queue's fairness to its next message", "error", err)
			}
		}
		if len(p.exhausted) > 0 {
			p.afterCommit = p.queue.Owner.DeadLetter(ctx, p.exhausted)
		}
		p.lane.reload()
		p.lane.finish(p, nil, cost)
	})
}

func (c *committer) dropIdleLanes() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.apart, func(_ *postgres.Scope, until time.Time) bool { return time.Now().After(until) })
	for key, l := range c.lanes {
		if !l.used && l.idle() {
			delete(c.lanes, key)
			c.engine.laneCount.Add(-1)
		}
		l.used = false
	}
}

func (c *committer) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.wake()
}

// finished reports whether the committer is closed, and has answered everyone.
func (c *committer) finished() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		return false
	}
	for _, l := range c.lanes {
		if !l.idle() {
			return false
		}
	}
	return true
}
