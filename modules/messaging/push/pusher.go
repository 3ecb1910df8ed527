package push

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"sluice/modules/messaging/push/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
)

const (
	defaultConcurrency = 8
	maxPerReceive      = 32

	leaseTime = 6 * time.Second
	// hideTime is how long a killed node keeps the messages that it was pushing. A call that takes longer extends it.
	hideTime = 9 * time.Second
	// pollTime is how often a pusher looks at its queue's tags and its own lease, and linger how long it outlasts its last message.
	pollTime = time.Second
	linger   = 30 * time.Second

	// An endpoint has the queue's visibility timeout to answer, within these bounds.
	shortestCall = 10 * time.Second
	longestCall  = time.Hour

	maxBackoff = 15 * time.Minute
)

// pusher pushes one queue.
type pusher struct {
	service *Service
	scope   *postgres.Scope
	queue   queue.Identity
	lease   jobs.Lease
	secret  string
	largest int // of the messages last received, as a guess at the next ones' size

	work     sync.WaitGroup
	calls    atomic.Int32
	finished chan struct{} // signals the end of a call

	// What has happened since the last report.
	succeeded atomic.Bool
	failure   atomic.Pointer[i18n.Text]
}

func newPusher(s *Service, scope *postgres.Scope, id queue.Identity) *pusher {
	return &pusher{service: s, scope: scope, queue: id, finished: make(chan struct{}, 1), lease: jobs.Lease{
		Holder: uuid.New(), Duration: leaseTime, Write: scope.Write,
		Acquire: func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
			if err := db.New(tx).PushAdd(ctx, id.ID); err != nil {
				return 0, err
			}
			return db.New(tx).PushAcquire(ctx, db.PushAcquireParams{QueueID: id.ID, Holder: holder, Seconds: seconds})
		},
		Renew: func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
			return db.New(tx).PushRenew(ctx, db.PushRenewParams{QueueID: id.ID, Holder: holder, Seconds: seconds})
		},
	}}
}

// hold pushes under the queue's lease, until the queue is idle or no longer pushed, or ctx ends.
func (p *pusher) hold(ctx context.Context) error {
	return p.lease.Hold(context.WithoutCancel(ctx), func() (jobs.TxFunc, error) {
		err := p.run(ctx)
		p.work.Wait()
		return func(ctx context.Context, tx *postgres.Tx) error {
			if err := p.report(ctx, tx); err != nil {
				return err
			}
			return db.New(tx).PushRelease(ctx, p.queue.ID)
		}, err
	})
}

func (p *pusher) run(ctx context.Context) error {
	var (
		reported time.Time
		taken    int
	)
	for active := time.Now(); ctx.Err() == nil && time.Since(active) < linger; {
		if time.Since(reported) >= pollTime {
			if err := p.scope.Write(ctx, p.report); err != nil {
				return err
			}
			reported = time.Now()
		}
		allowed, err := p.service.config.Limits.PacePushes(ctx, p.scope.ID(), taken)
		if taken = 0; err != nil {
			return err
		}
		consumer, err := p.service.config.Queues.Consumer(ctx, p.scope, p.queue)
		if err != nil || !isPushed(consumer) && p.calls.Load() == 0 {
			return err
		}
		if free := p.free(consumer); free > 0 && isPushed(consumer) {
			if taken, err = p.take(ctx, consumer, min(free, maxPerReceive, allowed)); err != nil {
				return err
			} else if taken == 0 && p.calls.Load() == 0 {
				continue
			}
		} else {
			select {
			case <-p.finished:
			case <-time.After(pollTime):
			case <-ctx.Done():
			}
		}
		active = time.Now()
	}
	return nil
}

// free returns how many more calls the queue may start.
func (p *pusher) free(consumer queue.Consumer) int {
	concurrency, _ := strconv.Atoi(consumer.Tag(queue.TagPushConcurrency))
	concurrency = cmp.Or(max(0, min(concurrency, queue.MaxPushConcurrency)), defaultConcurrency)
	calls := int(p.calls.Load())
	return max(1-calls, min(concurrency-calls, p.service.budget.fitting(p.scope.ID(), p.largest)))
}

func sizeOf(m *queue.Message) int {
	return queue.Outgoing{Body: m.Body, Attributes: m.Attributes}.Size()
}

func isPushed(c queue.Consumer) bool {
	return c.Tag(queue.TagPush) != "" && c.Tag(queue.TagPaused) != "true"
}

// take waits for messages, and starts a call for each.
func (p *pusher) take(ctx context.Context, consumer queue.Consumer, most int) (int, error) {
	messages, err := consumer.Receive(ctx, most, hideTime, pollTime)
	if err != nil || len(messages) == 0 {
		return 0, err
	}
	current, err := p.service.config.Queues.Consumer(ctx, p.scope, p.queue) // its tags may have changed during the wait
	secret := p.secret
	p.largest = 0
	for _, m := range messages { // a copy, so that a slow call does not keep the others' bodies
		size := sizeOf(&m)
		p.largest = max(p.largest, size)
		if err != nil || !isPushed(current) || !p.service.budget.acquire(p.scope.ID(), size, p.calls.Load() == 0) {
			p.work.Go(func() { _ = consumer.Release(context.WithoutCancel(ctx), &m) }) // or it comes back by itself
			continue
		}
		p.calls.Add(1)
		p.work.Go(func() { p.deliver(current, secret, &m) })
	}
	return len(messages), err
}

// deliver makes one call, and settles its message. If that cannot be stored, the message comes back by itself.
func (p *pusher) deliver(consumer queue.Consumer, secret string, m *queue.Message) {
	calling := p.service.calling
	outcome := p.call(calling, consumer, secret, m)
	// The next receive need not wait for this message's commit, and can share it.
	p.service.budget.release(p.scope.ID(), sizeOf(m))
	p.calls.Add(-1)
	select {
	case p.finished <- struct{}{}:
	default:
	}
	switch ctx := context.WithoutCancel(calling); {
	case !outcome.Failed():
		_ = consumer.Delete(ctx, m)
		p.succeeded.Store(true)
		p.service.config.Meter.Record(p.scope.ID(), "Push", 1, sizeOf(m))
	case calling.Err() != nil: // the node is stopping, which is not the message's fault
		_ = consumer.Release(ctx, m)
	default:
		_ = consumer.Hide(ctx, m, backoff(m.ReceiveCount))
		p.failure.Store(&outcome.Cause)
		p.service.config.Meter.Record(p.scope.ID(), "Push", 0, 0)
	}
}

// call keeps its message hidden for as long as it takes.
func (p *pusher) call(ctx context.Context, consumer queue.Consumer, secret string, m *queue.Message) notify.Outcome {
	ctx, cancel := context.WithTimeout(ctx, max(consumer.VisibilityTimeout(), shortestCall))
	var extending sync.WaitGroup
	defer extending.Wait() // or a late extension would overrule the back-off
	defer cancel()
	extending.Go(func() {
		for {
			select {
			case <-time.After(hideTime / 3):
				_ = consumer.Hide(context.WithoutCancel(ctx), m, hideTime) // at worst it is pushed twice
			case <-ctx.Done():
				return
			}
		}
	})
	to := notify.Address{URL: consumer.Tag(queue.TagPush), Secret: secret}
	return notify.Post(ctx, p.service.client, to, m.ID, headerOf(consumer.ARN(), m), []byte(m.Body))
}

// backoff is the wait after a message's so many failed pushes.
func backoff(failures int) time.Duration {
	return min(time.Second<<min(max(failures-1, 0), 10), maxBackoff)
}

// report stores how the calls have gone, and learns of a new secret or a lost lease.
func (p *pusher) report(ctx context.Context, tx *postgres.Tx) error {
	q := db.New(tx)
	row, err := q.PushGet(ctx, p.queue.ID)
	switch {
	case err != nil:
		return dbutil.OrAbsent(err, queue.ErrNoQueue)
	case row.Holder == nil || *row.Holder != p.lease.Holder:
		return jobs.ErrLeaseNotHeld
	}
	if p.secret = p.service.secret(p.scope, row); p.succeeded.Swap(false) {
		err = q.PushSucceed(ctx, p.queue.ID)
	}
	if cause := p.failure.Swap(nil); cause != nil && err == nil {
		err = q.PushFail(ctx, db.PushFailParams{QueueID: p.queue.ID, Error: cause.RU, ErrorEn: cause.EN})
	}
	return err
}
