package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Everything is the key that subscribers get when notifications may have been missed.
const Everything = ""

const (
	channel    = "sluice"
	maxPayload = 7000 // PostgreSQL's limit is 8000

	// publishGap spaces notifications out under load; the first after a pause goes at once.
	publishGap = 10 * time.Millisecond
	// loneGap is the gap of a node that has met no other. It still publishes, in case a greeting was lost.
	loneGap = 200 * time.Millisecond

	publishTimeout = 2 * time.Second
	reconnectDelay = 250 * time.Millisecond
	quietPing      = 10 * time.Second
)

// A node says hello whenever its listener connects, and the others answer.
const (
	topicNodes = "nodes"
	keyHello   = "hello"
	keyAnswer  = "here"
)

// Bus tells the other nodes that something changed. A notification is only a
// hint: it may be lost, so whoever relies on one also polls or lets its cache expire.
//
// A payload is the sender's id and then topic:key words, separated by spaces.
type Bus struct {
	pool   *pgxpool.Pool
	logger *slog.Logger
	node   string
	alone  atomic.Bool

	mu          sync.Mutex
	pending     map[string]struct{}
	subscribers map[string][]func(key string)

	wake    chan struct{}
	stopped context.Context //nolint:containedctx // the lifetime of the two goroutines
	stop    context.CancelFunc
	listen  sync.Once
	running sync.WaitGroup
}

func newBus(pool *pgxpool.Pool, logger *slog.Logger) *Bus {
	b := &Bus{
		pool:        pool,
		logger:      logger,
		node:        rand.Text()[:8],
		pending:     map[string]struct{}{},
		subscribers: map[string][]func(string){},
		wake:        make(chan struct{}, 1),
	}
	b.subscribers[topicNodes] = []func(string){b.greet}
	b.stopped, b.stop = context.WithCancel(context.Background())
	b.running.Go(b.publishLoop)
	return b
}

// Publish notifies the other nodes, but not this one. Call it after the commit:
// NOTIFY holds a cluster-wide lock, so it gets a transaction of its own. The key
// is an id without spaces. Publish never blocks, and equal notifications merge.
func (b *Bus) Publish(topic, key string) {
	b.mu.Lock()
	b.pending[topic+":"+key] = struct{}{}
	b.mu.Unlock()
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Subscribe calls fn, which must not block, for each key that another node
// publishes on topic, and with [Everything] whenever the listener has connected.
// The first subscription starts the listener.
func (b *Bus) Subscribe(topic string, fn func(key string)) {
	b.mu.Lock()
	b.subscribers[topic] = append(b.subscribers[topic], fn)
	b.mu.Unlock()
	b.listen.Do(func() { b.running.Go(b.listenLoop) })
}

func (b *Bus) close() {
	b.stop()
	b.running.Wait()
}

func (b *Bus) greet(key string) {
	b.alone.Store(key == Everything)
	switch key {
	case Everything:
		b.Publish(topicNodes, keyHello)
	case keyHello:
		b.Publish(topicNodes, keyAnswer)
	}
}

func (b *Bus) pause() {
	start := time.Now()
	time.Sleep(publishGap)
	for b.alone.Load() && b.stopped.Err() == nil && time.Since(start) < loneGap {
		time.Sleep(publishGap)
	}
}

func (b *Bus) publishLoop() {
	for {
		select {
		case <-b.wake:
			b.flush()
			b.pause()
		case <-b.stopped.Done():
			b.flush()
			return
		}
	}
}

func (b *Bus) flush() {
	b.mu.Lock()
	words := b.pending
	b.pending = map[string]struct{}{}
	b.mu.Unlock()
	if len(words) == 0 {
		return
	}

	payloads := []string{b.node}
	for word := range words {
		if len(payloads[len(payloads)-1])+len(word) > maxPayload {
			payloads = append(payloads, b.node)
		}
		payloads[len(payloads)-1] += " " + word
	}
	ctx, cancel := context.WithTimeout(context.Background(), publishTimeout)
	defer cancel()
	if _, err := b.pool.Exec(ctx, `SELECT pg_notify('`+channel+`', unnest($1::text[]))`, payloads); err != nil {
		b.logger.DebugContext(ctx, "notification dropped", "error", err)
	}
}

func (b *Bus) listenLoop() {
	for {
		connected, err := b.listenOnce(b.stopped)
		if b.stopped.Err() != nil {
			return
		}
		if connected {
			b.logger.Warn("lost the notification listener; reconnecting", "error", err)
		}
		select {
		case <-time.After(reconnectDelay):
		case <-b.stopped.Done():
			return
		}
	}
}

func (b *Bus) listenOnce(ctx context.Context) (connected bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, b.pool.Config().ConnConfig)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		return false, err
	}
	b.deliverEverything()

	for {
		quiet, cancel := context.WithTimeout(ctx, quietPing)
		notification, err := conn.WaitForNotification(quiet)
		cancel()
		switch {
		case err == nil:
			b.deliver(notification.Payload)
		case errors.Is(err, context.DeadlineExceeded):
			// A cut network looks like silence.
			answer, cancel := context.WithTimeout(ctx, connectTimeout)
			err = conn.Ping(answer)
			cancel()
		}
		if err != nil {
			return true, err
		}
	}
}

func (b *Bus) deliver(payload string) {
	sender, words, _ := strings.Cut(payload, " ")
	if sender == b.node {
		return
	}
	for word := range strings.FieldsSeq(words) {
		topic, key, _ := strings.Cut(word, ":")
		b.mu.Lock()
		subscribers := b.subscribers[topic]
		b.mu.Unlock()
		for _, fn := range subscribers {
			fn(key)
		}
	}
}

func (b *Bus) deliverEverything() {
	var all []func(string)
	b.mu.Lock()
	for _, subscribers := range b.subscribers {
		all = append(all, subscribers...)
	}
	b.mu.Unlock()
	for _, fn := range all {
		fn(Everything)
	}
}
