package identity

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/maypok86/otter/v2"
)

const (
	keysTopic = "keys"

	cachedKeys = 50_000

	// keyLifetime bounds how long a revoked key works when its notification is
	// lost. A key in use is read again in the background after keyRefresh.
	keyLifetime        = 4 * time.Second
	keyRefresh         = 2 * time.Second
	unknownKeyLifetime = time.Second
)

// keyCache answers for access keys without a lock or a round trip.
//
// It forgets by version instead of by removing entries, which would miss a load
// that read the old row and has not been stored yet. Every change ticks a clock;
// an entry is good if its load began after the last change to its tenant.
type keyCache struct {
	entries *otter.Cache[string, keyEntry]
	loader  otter.Loader[string, keyEntry]

	clock     atomic.Uint64
	changedAt [256]atomic.Uint64 // by the first byte of the tenant's random id
}

type keyEntry struct {
	key      *Key // nil if there is no such key
	loadedAt uint64
	expires  time.Time
}

func newKeyCache(load func(context.Context, string) (*Key, error)) *keyCache {
	c := &keyCache{}
	c.entries = otter.Must(&otter.Options[string, keyEntry]{
		MaximumSize: cachedKeys,
		ExpiryCalculator: otter.ExpiryWritingFunc(func(entry otter.Entry[string, keyEntry]) time.Duration {
			return max(time.Until(entry.Value.expires), time.Millisecond)
		}),
		RefreshCalculator: otter.RefreshWriting[string, keyEntry](keyRefresh),
		Logger:            &otter.NoopLogger{}, // a failed refresh reaches a caller once the entry expires
	})
	c.loader = otter.LoaderFunc[string, keyEntry](func(ctx context.Context, accessKey string) (keyEntry, error) {
		loadedAt, began := c.clock.Load(), time.Now()
		key, err := load(context.WithoutCancel(ctx), accessKey) // others may be waiting for this load
		lifetime := keyLifetime
		if key == nil {
			lifetime = unknownKeyLifetime
		}
		return keyEntry{key: key, loadedAt: loadedAt, expires: began.Add(lifetime)}, err
	})
	return c
}

func (c *keyCache) get(ctx context.Context, accessKey string) (*Key, error) {
	if !isAccessKey(accessKey) {
		return nil, ErrUnknownKey
	}
	asked := c.clock.Load()
	for {
		entry, err := c.entries.Get(ctx, accessKey, c.loader)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil, errBusy.Because(err)
		case err != nil:
			return nil, err
		case entry.key != nil && entry.loadedAt >= min(asked, c.changedAt[entry.key.Tenant.ID[0]].Load()):
			return entry.key, nil
		case entry.key == nil && entry.loadedAt >= asked: // any change may have added the key
			return nil, ErrUnknownKey
		}
		c.entries.Invalidate(accessKey)
	}
}

func (c *keyCache) changed(tenantID uuid.UUID) {
	raise(&c.changedAt[tenantID[0]], c.clock.Add(1))
}

// notified takes a tenant's id from the bus; anything else means that changes may have been missed.
func (c *keyCache) notified(tenantID string) {
	if id, err := uuid.Parse(tenantID); err == nil {
		c.changed(id)
		return
	}
	now := c.clock.Add(1)
	for i := range c.changedAt {
		raise(&c.changedAt[i], now)
	}
}

func (c *keyCache) close() { c.entries.StopAllGoroutines() }

// raise never lowers value, whichever of two racing changes stores last.
func raise(value *atomic.Uint64, to uint64) {
	for {
		if old := value.Load(); old >= to || value.CompareAndSwap(old, to) {
			return
		}
	}
}
