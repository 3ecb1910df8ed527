// Package cache keeps tenants' rarely changed rows, such as keys and queues, in
// a node's memory, and answers for them without a lock or a round trip.
//
// A change drops all of its tenant's entries: on this node at the commit, on the
// others by notification, and within [MaxLag] if that is lost. For that, each change
// leaves a row in control, and a cache in use asks for the new rows with one query (changes.go).
//
// It forgets by version instead of by removing entries, which would miss a load
// that read the old row and has not been stored yet. Every change ticks a clock;
// an entry is good if its load began after the last change to its tenant.
package cache

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/maypok86/otter/v2"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/postgres"
)

// MaxLag is the longest that a node may miss a change.
const MaxLag = 4 * time.Second

const (
	// lifetime catches changes that were made by hand. The rows of changes must outlast it.
	lifetime       = 5 * time.Minute
	absentLifetime = time.Second

	buckets = 1024 // tenants share these, which is harmless
)

var errGaveUp = fault.Translated(fault.Unavailable, "unavailable", i18n.T("Сервер перегружен; повторите попытку.", "The server is too busy; try again."))

// Loader reads a value, and says whose it is. With uuid.Nil for a tenant it says
// that there is none, which is remembered briefly. An error is not remembered.
type Loader[K comparable, V any] func(context.Context, K) (V, uuid.UUID, error)

// Config describes a cache.
type Config[K comparable, V any] struct {
	DB *postgres.DB
	// Topic names the cache between nodes.
	Topic string
	// Load is for [Cache.Get].
	Load Loader[K, V]
	// MaxWeight bounds the sum of the entries' weights, each of which is 1 without Weigh.
	MaxWeight uint64
	Weigh     func(V) int
}

// Cache is safe for concurrent use. Its values are shared, and must not be changed.
type Cache[K comparable, V any] struct {
	config  Config[K, V]
	entries memo.Cache[K, entry[V]]
	loader  otter.Loader[K, entry[V]]

	clock     atomic.Uint64
	changedAt [buckets]atomic.Uint64
	changes   changeReader
}

type entry[V any] struct {
	value    V
	tenant   uuid.UUID
	loadedAt uint64
	began    time.Time // its load
}

// New returns a cache. On a node that serves requests, call [Cache.Listen] too.
func New[K comparable, V any](config Config[K, V]) *Cache[K, V] {
	c := &Cache[K, V]{config: config}
	c.entries = otter.Must(&otter.Options[K, entry[V]]{
		MaximumWeight: config.MaxWeight,
		Weigher: func(_ K, e entry[V]) uint32 {
			if config.Weigh == nil {
				return 1
			}
			return uint32(max(config.Weigh(e.value), 1))
		},
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[K, entry[V]]) time.Duration {
			if e.Value.tenant == uuid.Nil {
				return absentLifetime
			}
			return lifetime - rand.N(lifetime/2) //nolint:gosec // only spreads the loads out
		}),
	})
	c.loader = otter.LoaderFunc[K, entry[V]](func(ctx context.Context, key K) (entry[V], error) {
		return c.load(context.WithoutCancel(ctx), key, config.Load) // others may be waiting for this load
	})
	return c
}

func (c *Cache[K, V]) load(ctx context.Context, key K, load Loader[K, V]) (e entry[V], err error) {
	e.loadedAt, e.began = c.clock.Load(), time.Now()
	e.value, e.tenant, err = load(ctx, key)
	return e, err
}

// Get returns the value as it was after every change that this node knew of at the call. Callers share a load.
func (c *Cache[K, V]) Get(ctx context.Context, key K) (none V, _ error) {
	for asked, now := c.clock.Load(), time.Now(); ; c.entries.Invalidate(key) {
		switch e, err := c.entries.Get(ctx, key, c.loader); {
		case err != nil && ctx.Err() != nil:
			return none, errGaveUp.Because(err)
		case err != nil:
			return none, err
		case c.holds(e, asked, now):
			return e.value, nil
		}
	}
}

// GetWith is Get through the caller's own loader. A caller that holds a connection
// needs it, since one whose load it shared could be waiting for that connection.
func (c *Cache[K, V]) GetWith(ctx context.Context, key K, load Loader[K, V]) (V, error) {
	if e, ok := c.entries.GetIfPresent(key); ok && c.holds(e, c.clock.Load(), time.Now()) {
		return e.value, nil
	}
	e, err := c.load(ctx, key, load)
	if err == nil {
		c.entries.Set(key, e)
	}
	return e.value, err
}

func (c *Cache[K, V]) holds(e entry[V], asked uint64, now time.Time) bool {
	if !c.knowsChangesSince(e.began, now) {
		return false
	}
	if e.tenant == uuid.Nil { // any tenant's change may have added what was absent
		return e.loadedAt >= asked
	}
	// A fresh load will do even if a change came after the call, or a run of changes would keep the caller loading.
	return e.loadedAt >= c.changedAt[bucketOf(e.tenant)].Load() || e.loadedAt >= asked && now.Sub(e.began) < checkAfter
}

func bucketOf(tenant uuid.UUID) int16 { return int16(binary.BigEndian.Uint16(tenant[:]) % buckets) }

// InvalidateTx drops the tenant's entries on every node, once tx has committed.
func (c *Cache[K, V]) InvalidateTx(tx *postgres.Tx, tenant uuid.UUID) {
	tx.BeforeCommit(func(ctx context.Context, tx *postgres.Tx) error {
		return db.New(tx).CacheChangeInsert(ctx, c.config.Topic, bucketOf(tenant))
	})
	tx.AfterCommit(func() {
		c.Invalidate(tenant)
		c.config.DB.Bus().Publish(c.config.Topic, tenant.String())
	})
}

// Invalidate drops the tenant's entries on this node.
func (c *Cache[K, V]) Invalidate(tenant uuid.UUID) { c.drop(bucketOf(tenant)) }

func (c *Cache[K, V]) drop(bucket int16) { raise(&c.changedAt[bucket], c.clock.Add(1)) }

// Remove drops one entry on this node.
func (c *Cache[K, V]) Remove(key K) { c.entries.Invalidate(key) }

// Listen follows the other nodes' changes.
func (c *Cache[K, V]) Listen() {
	c.config.DB.Bus().Subscribe(c.config.Topic, func(key string) {
		if tenant, err := uuid.Parse(key); err == nil {
			c.Invalidate(tenant)
			return
		}
		now := c.clock.Add(1) // changes may have been missed
		for i := range c.changedAt {
			raise(&c.changedAt[i], now)
		}
	})
}

// Close stops the cache's goroutines.
func (c *Cache[K, V]) Close() { c.entries.StopAllGoroutines() }

// raise never lowers value, whichever of two racing changes stores last.
func raise(value *atomic.Uint64, to uint64) {
	for {
		if old := value.Load(); old >= to || value.CompareAndSwap(old, to) {
			return
		}
	}
}
