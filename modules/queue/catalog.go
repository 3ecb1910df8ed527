package queue

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/maypok86/otter/v2"

	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
)

const (
	topicQueues = "queues" // the key is a tenant's id

	catalogSize     = 100_000
	catalogLifetime = 4 * time.Second
)

// queue is what the message path needs to know of a queue. It is never changed once loaded.
type queue struct {
	scope *postgres.Scope
	id    int64
	key   string // names it among all tenants' queues
	name  string
	arn   string
	tags  map[string]string // only Sluice's own

	fifo, grouped, encrypted bool
	contentDedup, groupDedup bool
	visibility, delay, wait  int32 // seconds
	retention                int32
	maxSize                  int
	deadLetterID             int64 // 0 if there is no such queue
	deadLetterName           string
	maxReceives              int32
}

func newQueue(scope *postgres.Scope, row db.TenantQueue) (*queue, error) {
	attributes, err := decodeMap(row.Attributes)
	if err != nil {
		return nil, err
	}
	tags, err := decodeMap(row.Tags)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(tags, func(key, _ string) bool { return !strings.HasPrefix(key, ownTagPrefix) })
	a := queueAttributes(attributes)
	return &queue{
		scope:        scope,
		id:           row.Id,
		key:          queueKey(scope, row.Id),
		name:         row.Name,
		arn:          row.Arn,
		tags:         maps.Collect(maps.All(tags)), // a map keeps the room that it once needed
		fifo:         a.fifo(),
		grouped:      row.Grouped,
		encrypted:    a[attrManagedSSE] == "true" || a[attrKMSKey] != "",
		contentDedup: a[attrContentDedup] == "true",
		groupDedup:   a[attrDedupScope] == scopeMessageGroup,
		visibility:   a.number(attrVisibility),
		delay:        a.number(attrDelay),
		wait:         a.number(attrWait),
		retention:    a.number(attrRetention),
		maxSize:      int(a.number(attrMaxSize)),
		maxReceives:  math.MaxInt32,
	}, nil
}

func queueKey(scope *postgres.Scope, id int64) string { return fmt.Sprintf("%s/%d", scope.ID(), id) }

// loadQueue reads a queue, bypassing the cache.
func loadQueue(ctx context.Context, scope *postgres.Scope, conn db.DBTX, name string) (*queue, error) {
	row, err := getQueue(ctx, conn, name)
	if err != nil {
		return nil, err
	}
	q, err := newQueue(scope, row.TenantQueue)
	if err != nil || row.DeadLetterID == nil {
		return q, err
	}
	attributes, err := decodeMap(row.TenantQueue.Attributes)
	if err != nil {
		return nil, err
	}
	policy, err := parseRedrivePolicy(attributes[attrRedrive])
	if err != nil {
		return nil, err
	}
	q.deadLetterID, q.deadLetterName, q.maxReceives = *row.DeadLetterID, arnName(policy.TargetARN), policy.MaxReceives
	return q, nil
}

func getQueue(ctx context.Context, conn db.DBTX, name string) (db.QueueGetRow, error) {
	if !validName(name) {
		return db.QueueGetRow{}, ErrNoQueue
	}
	row, err := db.New(conn).QueueGet(ctx, name)
	return row, noQueueIfAbsent(err)
}

func noQueueIfAbsent(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNoQueue
	}
	return err
}

func decodeMap(stored []byte) (values map[string]string, err error) {
	err = json.Unmarshal(stored, &values)
	return values, err
}

func encodeMap(values map[string]string) string {
	if len(values) == 0 {
		return "{}"
	}
	encoded, _ := json.Marshal(values) // a map of strings always encodes
	return string(encoded)
}

// catalog caches queues by name. Absence is not cached, so a queue made on
// another node can be used at once.
type catalog struct {
	bus   *postgres.Bus
	cache *otter.Cache[catalogKey, *queue]

	// A tenant's generation is part of its keys. Raising it drops all its queues,
	// even one that is being loaded. Tenants share counters, which is harmless.
	generations [1024]atomic.Uint64
}

type catalogKey struct {
	tenant     uuid.UUID
	generation uint64
	name       string
}

func newCatalog(bus *postgres.Bus) *catalog {
	c := &catalog{bus: bus, cache: otter.Must(&otter.Options[catalogKey, *queue]{
		MaximumSize:      catalogSize,
		ExpiryCalculator: otter.ExpiryWriting[catalogKey, *queue](catalogLifetime),
	})}
	bus.Subscribe(topicQueues, func(key string) {
		if tenant, err := uuid.Parse(key); err == nil {
			c.generation(tenant).Add(1)
			return
		}
		for i := range c.generations {
			c.generations[i].Add(1)
		}
	})
	return c
}

func (c *catalog) generation(tenant uuid.UUID) *atomic.Uint64 {
	return &c.generations[int(binary.BigEndian.Uint16(tenant[14:]))%len(c.generations)]
}

func (c *catalog) lookup(ctx context.Context, scope *postgres.Scope, name string) (*queue, error) {
	key := catalogKey{tenant: scope.ID(), generation: c.generation(scope.ID()).Load(), name: name}
	if q, ok := c.cache.GetIfPresent(key); ok {
		return q, nil
	}
	if !validName(name) {
		return nil, ErrNoQueue
	}
	// Callers share one load, so the first one's hanging up must not end it.
	return c.cache.Get(context.WithoutCancel(ctx), key, otter.LoaderFunc[catalogKey, *queue](
		func(ctx context.Context, _ catalogKey) (q *queue, err error) {
			err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
				q, err = loadQueue(ctx, scope, conn, name)
				return err
			})
			return q, err
		}))
}

// changedBy drops the tenant's queues on every node, once tx has committed.
func (c *catalog) changedBy(tx *postgres.Tx, scope *postgres.Scope) {
	tx.AfterCommit(func() {
		c.forget(scope)
		c.bus.Publish(topicQueues, scope.ID().String())
	})
}

func (c *catalog) forget(scope *postgres.Scope) { c.generation(scope.ID()).Add(1) }

func (c *catalog) close() { c.cache.StopAllGoroutines() }
