package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
)

// target is one queue of one tenant.
type target struct {
	credentials Credentials
	url         string       // empty until the queue is known to exist
	quotedURL   []byte       // as a JSON string
	left        atomic.Int64 // of the messages that fill sent
}

// findQueues creates the run's queues, or looks up the one that was named.
func (r *run) findQueues(ctx context.Context) error {
	r.targets = make([]*target, len(r.Credentials)*r.Queues)
	for i := range r.targets {
		r.targets[i] = &target{credentials: r.Credentials[i%len(r.Credentials)]}
	}
	return r.inParallel(ctx, len(r.targets), func(ctx context.Context, c *connection, i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		action, members := "CreateQueue", map[string]any{"QueueName": fmt.Sprintf("bench-%s-%d", r.id, i)}
		if r.Queue != "" {
			action, members["QueueName"] = "GetQueueUrl", r.Queue
		} else if r.Groups > 0 {
			members["QueueName"] = fmt.Sprintf("bench-%s-%d.fifo", r.id, i)
			members["Attributes"] = map[string]string{"FifoQueue": "true"}
		}
		// Cut short, this could make a queue that nobody knows to remove.
		answer, err := r.call(context.WithoutCancel(ctx), c, r.targets[i], action, members)
		if err != nil {
			return err
		}
		var found struct {
			URL string `json:"QueueUrl"`
		}
		if json.Unmarshal(answer, &found) != nil || found.URL == "" {
			return fmt.Errorf("%s: the answer has no QueueUrl: %.200q", action, answer)
		}
		r.targets[i].url = found.URL
		r.targets[i].quotedURL, err = json.Marshal(found.URL)
		return err
	})
}

// removeQueues tries every queue that the run created, even if one fails.
func (r *run) removeQueues(ctx context.Context) error {
	if r.Queue != "" {
		return nil
	}
	failures := make([]error, len(r.targets))
	err := r.inParallel(ctx, len(r.targets), func(ctx context.Context, c *connection, i int) error {
		if t := r.targets[i]; t.url != "" {
			if _, err := r.call(ctx, c, t, "DeleteQueue", map[string]any{"QueueUrl": t.url}); err != nil {
				failures[i] = fmt.Errorf("the queue %s is left behind: %w", t.url, err)
			}
		}
		return nil
	})
	return errors.Join(append(failures, err)...)
}

// call makes a request whose speed does not matter.
func (r *run) call(ctx context.Context, c *connection, t *target, action string, members map[string]any) ([]byte, error) {
	body, err := json.Marshal(members)
	if err != nil {
		return nil, err
	}
	return c.do(ctx, &request{signer: r.newSigner(t.credentials), action: action, body: body})
}
