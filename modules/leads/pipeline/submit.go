package pipeline

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"sluice/modules/platform/postgres"
)

const (
	// maxSubmissions bounds the posts that share a commit.
	maxSubmissions = 200
	// submitTimeout covers the wait for the commits before, too.
	submitTimeout = 5 * time.Second
)

// errNotCommitted is what the others get if their commit panics.
var errNotCommitted = errors.New("the posts were not committed")

// submissions are the single posts that came in while their tenant's last ones were being committed.
type submissions struct {
	posts  []Post       // cleaned
	before *submissions // which it waits for
	closed bool         // its commit has begun
	done   chan struct{}

	ids    []string
	counts QueueCounts
	err    error
}

// intake holds each scope's newest submissions. A scope that is in a transaction is its request's own, and so shares none.
type intake struct {
	mu     sync.Mutex
	newest map[*postgres.Scope]*submissions
}

// Submit queues one post, and counts the queue with it in. Posts that arrive together share a commit.
func (s *Service) Submit(ctx context.Context, scope *postgres.Scope, post Post) (id string, counts QueueCounts, err error) {
	if strings.TrimSpace(post.Text) == "" {
		return "", counts, ErrEmptyText
	}
	if post, err = s.cleanPost(ctx, post); err != nil {
		return "", counts, err
	}
	if err := s.config.Limits.AdmitData(ctx, nil, scope.ID(), len(post.Text)); err != nil {
		return "", counts, err
	}
	batch, place := s.intake.join(scope, post)
	if place == 0 { // the first to join commits for all, even if its own caller has left
		s.commitSubmissions(context.WithoutCancel(ctx), scope, batch)
	}
	if <-batch.done; batch.err != nil {
		return "", counts, batch.err
	}
	if id = batch.ids[place]; id == "" {
		err = scope.Confirm(ctx)
	}
	return id, batch.counts, err
}

func (in *intake) join(scope *postgres.Scope, post Post) (batch *submissions, place int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if batch = in.newest[scope]; batch == nil || batch.closed || len(batch.posts) == maxSubmissions {
		batch = &submissions{before: batch, done: make(chan struct{})}
		in.newest[scope] = batch
	}
	batch.posts = append(batch.posts, post)
	return batch, len(batch.posts) - 1
}

// commitSubmissions takes one round trip while the queue is long.
func (s *Service) commitSubmissions(ctx context.Context, scope *postgres.Scope, batch *submissions) {
	ctx, cancel := context.WithTimeout(ctx, submitTimeout)
	defer cancel()
	if batch.before != nil {
		<-batch.before.done
	}
	s.intake.mu.Lock()
	batch.before, batch.closed, batch.err = nil, true, errNotCommitted
	s.intake.mu.Unlock()
	defer func() {
		s.intake.mu.Lock()
		defer s.intake.mu.Unlock()
		if close(batch.done); s.intake.newest[scope] == batch {
			delete(s.intake.newest, scope)
		}
	}()

	var insert *insertion
	err := scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if batch.counts, err = s.estimateQueue(ctx, tx, scope); err == nil {
			insert, err = s.insertPosts(ctx, tx, scope, batch.posts)
		}
		return err
	})
	if batch.err = err; err == nil {
		batch.ids, batch.counts = insert.ids(), batch.counts.plus(int64(len(insert.queued)))
	}
}
