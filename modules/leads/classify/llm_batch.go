package classify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	firstAtOnce, mostAtOnce = 4, 8
	// batchTime ends a batch's calls before the pump's job is out of time.
	batchTime = 150 * time.Second
)

// ErrLater means that the posts are to be offered again: the server has asked for a
// pause, or needs more time than a batch has. The answers so far are kept for then.
var ErrLater = errors.New("the LLM will read these posts later")

// Answer is what came of one post.
type Answer struct {
	brief  Brief
	post   string
	answer answer
	err    error
}

// Reading returns the answer, checked against its post, or why there is none.
func (a Answer) Reading() (Reading, error) {
	if a.err != nil {
		return Reading{}, a.err
	}
	return a.brief.check(a.answer, a.post), nil
}

// call is one that was made.
type call struct {
	took time.Duration
	// failure is nil if the model read the post.
	failure *callError
}

// AtOnce is how many posts make a batch for this server.
func (r *Reader) AtOnce() int { return r.atOnce }

// ReadAll has the model read each post. The time-out runs from the server's last answer,
// and not from a call's start, so calls that it takes one by one do not run out while they queue.
func (r *Reader) ReadAll(ctx context.Context, posts []string) ([]Answer, error) {
	if r.waiting && len(posts) > 0 {
		return nil, ErrLater
	}
	answers, calls := r.callAll(ctx, posts)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	r.adapt(calls)
	waits, err := r.note(ctx, calls)
	if err != nil {
		return nil, err
	}
	asksToWait := func(c call) bool { return c.failure != nil && c.failure.later }
	if !slices.ContainsFunc(answers, Answer.isPutOff) || !waits && slices.ContainsFunc(calls, asksToWait) {
		return answers, nil
	}
	for _, a := range answers {
		if !a.isPutOff() {
			r.llm.kept.Set(r.keyOf(a.post), a)
		}
	}
	return nil, ErrLater
}

func (a Answer) isPutOff() bool {
	failure, failed := errors.AsType[*callError](a.err)
	return failed && failure.later || errors.Is(a.err, ErrLater)
}

func (r *Reader) keyOf(post string) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%s %q %q %q", r.scope.ID(), r.settings.Url+" "+r.settings.Model, r.brief, post))
}

func (r *Reader) callAll(ctx context.Context, posts []string) (answers []Answer, calls []call) {
	timeout, began := time.Duration(r.settings.TimeoutSeconds)*time.Second, time.Now()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(timeout, func() { cancel(errSilent(timeout)) })
	defer silence.Stop()
	defer time.AfterFunc(batchTime, func() { cancel(ErrLater) }).Stop()

	var (
		group  errgroup.Group
		mu     sync.Mutex
		paused bool
	)
	mayCall := func() error {
		mu.Lock()
		defer mu.Unlock()
		if ctx.Err() == nil && (paused || time.Since(began) > batchTime-timeout) {
			return ErrLater
		}
		return context.Cause(ctx)
	}
	group.SetLimit(r.atOnce)
	answers = make([]Answer, len(posts))
	for i, post := range posts {
		if kept, found := r.llm.kept.Invalidate(r.keyOf(post)); found {
			answers[i] = kept
			continue
		}
		group.Go(func() error {
			a := &answers[i]
			if *a = (Answer{brief: r.brief, post: post, err: mayCall()}); a.err != nil {
				return nil
			}
			started := time.Now()
			a.answer, a.err = r.ask(ctx, post)
			silence.Reset(timeout)
			mu.Lock()
			defer mu.Unlock()
			if failure, failed := errors.AsType[*callError](a.err); failed || a.err == nil {
				calls, paused = append(calls, call{time.Since(started), failure}), paused || a.isPutOff()
			}
			return nil
		})
	}
	_ = group.Wait() // each answer holds its own error
	return answers, calls
}

// adapt gives fewer calls at once to a server that queues them or asks for a pause, and more to one that has time to spare.
func (r *Reader) adapt(calls []call) {
	halfTimeout := time.Duration(r.settings.TimeoutSeconds) * time.Second / 2
	slowest, fastest, next := time.Duration(0), batchTime, r.atOnce
	for _, c := range calls {
		slowest, fastest = max(slowest, c.took), min(fastest, c.took)
	}
	switch {
	case slices.ContainsFunc(calls, func(c call) bool { return c.failure != nil && c.failure.silent }):
		next = 1
	case slices.ContainsFunc(calls, func(c call) bool { return c.failure != nil && c.failure.later }), slowest > halfTimeout && slowest > fastest*3/2:
		next /= 2
	case slowest < halfTimeout && len(calls) >= r.atOnce:
		next *= 2
	}
	r.endpoint.atOnce.Store(int32(min(max(next, 1), mostAtOnce)))
}
