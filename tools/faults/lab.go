package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// patience bounds every wait. It is long, so that only a hang runs it out, and never a slow machine.
const patience = 2 * time.Minute

type settings struct {
	binary      string
	seed        uint64
	port        int
	resumeLimit time.Duration
}

// lab is one scenario's folder and processes. Only the scenario's own goroutine uses it.
type lab struct {
	settings

	ctx      context.Context
	dir      string
	random   *rand.Rand
	cleanups []func()

	database *cluster
	nodes    []*node
}

// failure ends a scenario, so that one reads as a plain list of steps.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func check(err error) {
	if err != nil {
		fail("%w", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// play runs a scenario. If it fails, its logs stay behind.
func play(ctx context.Context, settings settings, scenario func(*lab)) (err error) {
	l := &lab{settings: settings, ctx: ctx, random: seeded(settings.seed, 0)}
	if l.dir, err = os.MkdirTemp("", "sluice-faults-"); err != nil {
		return err
	}
	defer func() {
		for _, cleanup := range slices.Backward(l.cleanups) {
			cleanup()
		}
		switch cause := recover().(type) {
		case nil:
			err = os.RemoveAll(l.dir)
		case failure:
			err = fmt.Errorf("%w; the logs are in %s", cause.error, l.dir)
		default:
			panic(cause)
		}
	}()
	check(os.Chmod(l.dir, 0o755)) //nolint:gosec // under root, PostgreSQL runs as another user
	scenario(l)
	return nil
}

func seeded(seed, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, stream)) //nolint:gosec // the same choices on every run
}

func (l *lab) cleanup(fn func()) { l.cleanups = append(l.cleanups, fn) }

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// freeAddr counts up from a port below the ephemeral ones, so that no connection takes a killed server's.
func (l *lab) freeAddr() string {
	for ; l.port < 1<<16; l.port++ {
		addr := net.JoinHostPort("127.0.0.1", strconv.Itoa(l.port))
		if listener, err := new(net.ListenConfig).Listen(l.ctx, "tcp", addr); err == nil {
			l.port++
			check(listener.Close())
			return addr
		}
	}
	panic("no port is free")
}

func (l *lab) sleep(duration time.Duration) {
	pause(l.ctx, duration)
	check(l.ctx.Err())
}

func (l *lab) sleepBetween(least, most time.Duration) {
	l.sleep(least + time.Duration(l.random.Int64N(int64(most-least))))
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

func (l *lab) await(what string, done func() bool) {
	for start := time.Now(); !done(); l.sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			fail("waited %s for %s", patience, what)
		}
	}
}

func note(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }
