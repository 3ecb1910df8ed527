// Package memo is the type in which a struct holds an otter cache.
//
// A field of otter's own generic type makes the compiler build all of otter again
// in every package that imports the struct, however indirectly. An interface does not.
package memo

import (
	"context"

	"github.com/maypok86/otter/v2"
)

// Cache is the part of [otter.Cache] that Sluice uses.
type Cache[K comparable, V any] interface {
	Get(ctx context.Context, key K, loader otter.Loader[K, V]) (V, error)
	GetIfPresent(key K) (V, bool)
	ComputeIfAbsent(key K, compute func() (value V, cancel bool)) (V, bool)
	Set(key K, value V) (V, bool)
	SetIfAbsent(key K, value V) (V, bool)
	Invalidate(key K) (V, bool)
	StopAllGoroutines() bool
}
