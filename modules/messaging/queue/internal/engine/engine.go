// Package engine stores, claims and deletes messages. It knows rows, and nothing of AWS.
//
// The cost of a small request is its round trip, its statement and its commit, so
// requests share all three:
//
//	Write, Receive → the queue's lane → its committer → one batch, one transaction
//
// A lane (lane.go) holds the requests that wait for one queue. A few committers
// (committer.go) each own a connection and a share of the tenants. Whenever one is
// free it takes whatever is waiting in its lanes, tenant by tenant, and sends it
// as one pipelined transaction (batch.go), in which one statement serves all of a
// tenant's standard queues. There is no timer: a lone request goes at once, and
// those that arrive during its commit go together next. Everyone is answered after the commit.
//
// A long poll waits in its lane too, holding no connection, so a send and its
// delivery can share a commit. PostgreSQL's clock decides all that is stored.
package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

const (
	topicMessages = "messages" // the key is a queue's

	// queueTimeout is how long a request waits for its turn, or for a lock, before it is refused as retryable.
	queueTimeout = 5 * time.Second

	minSlowPoll        = time.Second
	maxSlowPoll        = 21 * time.Second // past the longest poll, which starts with a look of its own
	slowPollsPerSecond = 50
)

var (
	errClosed     = fault.New(fault.Unavailable, "ServiceUnavailable", "The server is shutting down; try again.")
	errOverloaded = fault.New(fault.Unavailable, "ServiceUnavailable", "The queue is too busy to take the request; try again.")
)

// Queue is what the engine needs to know of a queue. It is never changed.
type Queue struct {
	Scope *postgres.Scope
	ID    int64
	// Key names it among all tenants' queues.
	Key string

	FIFO bool
	// Grouped says that a standard queue has had a message with a group, and so is served fairly.
	Grouped bool
	// GroupDedup says that deduplication ids count within their group.
	GroupDedup bool
	// Paused says that receives get nothing.
	Paused      bool
	Retention   int32 // seconds
	MaxReceives int32

	// Owner is needed only by [Engine.Write] and [Engine.Receive].
	Owner Owner
}

// Owner does for one queue what takes more than its messages' rows.
type Owner interface {
	// Reload returns the queue as it is now, for the polls that have waited meanwhile.
	Reload(ctx context.Context) (*Queue, error)
	// DeadLetter moves away messages that have had all their receives. They were left
	// visible, so if it fails, the next receive finds them again.
	DeadLetter(ctx context.Context, exhausted []Candidate) error
	// MarkGrouped is told that a queue that is not Grouped holds a message with a group.
	MarkGrouped(ctx context.Context) error
	// ScheduleCleanup is told of deduplication ids or receive attempts that will expire. It must not block.
	ScheduleCleanup(after time.Duration)
}

// Config holds what an Engine depends on.
type Config struct {
	DB         *postgres.DB
	Operations *operation.Store
	Logger     *slog.Logger

	// MaxPolls caps the long polls that one tenant has waiting on this node.
	MaxPolls int
	// SlowPoll, if set, is how often waiting polls look for messages that nothing has announced.
	SlowPoll time.Duration
	// Reserve, if set, waits until the request of ctx may hold so many more bytes.
	Reserve func(ctx context.Context, bytes int) error
}

// Engine is safe for concurrent use.
type Engine struct {
	config     Config
	committers []*committer
	laneCount  atomic.Int64
	polls      pollQuota
	tenants    recentTenants

	running    sync.WaitGroup
	pollsEnded chan struct{}
	endPolls   sync.Once
}

// New returns a running engine.
func New(config Config) *Engine {
	e := &Engine{config: config, polls: pollQuota{most: config.MaxPolls, waiting: map[uuid.UUID]int{}}, pollsEnded: make(chan struct{})}
	for _, session := range config.DB.Sessions() {
		session.Configure(sessionSettings)
		c := newCommitter(e, session)
		e.committers = append(e.committers, c)
		e.running.Go(c.run)
	}
	config.DB.Bus().Subscribe(topicMessages, e.wake)
	return e
}

// committerOf keeps a tenant to half of the committers, and a queue to one.
func (e *Engine) committerOf(q *Queue) *committer {
	tenant, count := q.Scope.ID(), len(e.committers)
	return e.committers[(int(binary.BigEndian.Uint16(tenant[:]))+int(q.ID%int64(max(1, count/2))))%count]
}

// Notify tells a queue's waiting polls, on every node, to look again.
func (e *Engine) Notify(q *Queue) {
	e.wake(q.Key)
	e.notifyOthers(q)
}

func (e *Engine) notifyOthers(q *Queue) { e.config.DB.Bus().Publish(topicMessages, q.Key) }

func (e *Engine) wake(key string) {
	for _, c := range e.committers {
		c.wakeLanes(key)
	}
}

// slowPoll is how often a lane with waiting polls looks, in case a notification
// was lost. It stretches so that many idle queues cost no more than a few.
func (e *Engine) slowPoll() time.Duration {
	return cmp.Or(e.config.SlowPoll, min(max(time.Duration(e.laneCount.Load())*time.Second/slowPollsPerSecond, minSlowPoll), maxSlowPoll))
}

// Waiting returns the numbers of writes that no batch has taken yet, and of receives that have no answer yet.
func (e *Engine) Waiting() (writes, receives int) {
	for _, c := range e.committers {
		c.mu.Lock()
		for _, l := range c.lanes {
			writes, receives = writes+len(l.writes), receives+len(l.receives)
		}
		c.mu.Unlock()
	}
	return writes, receives
}

// EndPolls answers the waiting long polls, and turns later ones into short polls.
func (e *Engine) EndPolls() { e.endPolls.Do(func() { close(e.pollsEnded) }) }

// Close finishes the requests that the lanes hold, and refuses later ones. It is safe to call twice.
func (e *Engine) Close() {
	e.EndPolls()
	for _, c := range e.committers {
		c.close()
	}
	e.running.Wait()
}

// one is the argument of a queued query that runs once.
func one[T any](value T) []T { return []T{value} }
