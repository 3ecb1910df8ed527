package httpapi

import (
	"context"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"sluice/modules/platform/postgres"
)

// KindSettings is the one kind of change that a stream gets without asking for all.
const KindSettings = "settings"

// Announcing returns a group whose successful writes reach the tenant's event streams as <kind>_changed.
// What is in the audit log is announced without it, whichever way it came in.
func (g *Group) Announcing(kind string) *Group {
	sub := *g
	sub.announces = kind
	return &sub
}

// announce runs outside an operation's transaction, and so after its commit.
func (g *Group) announce(ctx huma.Context, next func(huma.Context)) {
	if next(ctx); Changes(ctx.Context()) && ctx.Status() < http.StatusBadRequest {
		Scope(ctx.Context()).Announce(g.announces)
	}
}

// withChanges runs watch, and sends the tenant's announced changes between its events, from the first of them on.
func withChanges(ctx context.Context, all bool, send func(Event) error, watch func(context.Context, func(Event) error) error) error {
	changes := Scope(ctx).WatchChanges()
	defer changes.Close()
	var (
		sending sync.Mutex
		start   sync.Once
		relay   sync.WaitGroup
	)
	defer relay.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inTurn := func(event Event) error {
		sending.Lock()
		defer sending.Unlock()
		return send(event)
	}
	return watch(ctx, func(event Event) error {
		err := inTurn(event)
		if err == nil {
			start.Do(func() {
				relay.Go(func() {
					relayChanges(ctx, changes, all, inTurn)
					cancel()
				})
			})
		}
		return err
	})
}

// relayChanges returns when ctx ends or send fails.
func relayChanges(ctx context.Context, changes *postgres.ChangeWatch, all bool, send func(Event) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changes.Ready:
		}
		for _, kind := range changes.Take() {
			if (all || kind == KindSettings) && send(Event{Name: kind + "_changed", Data: struct{}{}}) != nil {
				return
			}
		}
	}
}
