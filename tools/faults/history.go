package main

import (
	"net/http"
	"sync"
	"time"
)

// span holds the moment at which a call took effect, if it did. Times count from the history's start.
type span struct{ start, end time.Duration }

// message is one that a client tried to send. Its body is unique.
type message struct {
	queue string
	start time.Duration
	// once says that every try had the same operation id or deduplication id.
	once bool
	// previous is the body before it in its FIFO group.
	previous string
	// ids has the MessageId of each acknowledgement.
	ids []string
}

// delivery is a message in the answer to a receive.
type delivery struct {
	span

	queue, body, id string
	count           int    // its ApproximateReceiveCount
	behind          string // the body before it in the same answer
	deletes         []deletion
}

type deletion struct {
	span

	acknowledged bool
}

// post is one that a client tried to ingest, and what became of it in the end.
type post struct {
	ids      []string // the answer of each acknowledgement
	outcomes []string // "card", or a reject's stage
}

// history is all that the clients saw.
type history struct {
	began time.Time

	mu         sync.Mutex
	messages   map[string]*message // by body
	deliveries []*delivery
	posts      map[int64]*post // by msgId
	funnel     int             // the outcomes that the pipeline says it reached
	resumes    []time.Duration // after each return of PostgreSQL

	acknowledged int                      // messages
	lastServed   map[string]time.Duration // by node and service: the start of the latest call to succeed
	failures     map[int]int              // by HTTP status; 0 is no answer
	unexpected   []string
}

func newHistory() *history {
	return &history{
		began: time.Now(), messages: map[string]*message{}, posts: map[int64]*post{},
		lastServed: map[string]time.Duration{}, failures: map[int]int{},
	}
}

func (h *history) now() time.Duration { return time.Since(h.began) }

func (h *history) locked(fn func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	fn()
}

func (h *history) served(service string, start time.Duration) {
	h.locked(func() { h.lastServed[service] = max(h.lastServed[service], start) })
}

// servedSince counts the services that have answered a call begun after the moment.
func (h *history) servedSince(moment time.Duration) (n int) {
	h.locked(func() {
		for _, start := range h.lastServed {
			if start > moment {
				n++
			}
		}
	})
	return n
}

func (h *history) failed(status int, err error) {
	h.locked(func() {
		h.failures[status]++
		if status != 0 && status != http.StatusServiceUnavailable {
			h.unexpected = append(h.unexpected, err.Error())
		}
	})
}

func (h *history) acknowledgedSends() (n int) {
	h.locked(func() { n = h.acknowledged })
	return n
}
