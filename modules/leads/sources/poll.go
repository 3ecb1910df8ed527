package sources

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const commitTimeout = 30 * time.Second

// poller is one job's hold on a source.
type poller struct {
	*Service

	scope  *postgres.Scope
	source db.TenantSource
	lease  jobs.Lease
}

// poll is the job of one source. The lease is not held if the source was deleted, or another job has taken it over.
func (s *Service) poll(ctx context.Context, scope *postgres.Scope, id string) error {
	p := &poller{Service: s, scope: scope}
	p.lease = jobs.Lease{
		Holder: uuid.New(), Duration: leaseTime, Write: scope.Write,
		Acquire: func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (_ int64, err error) {
			p.source, err = db.New(tx).PollBegin(ctx, db.PollBeginParams{ID: id, Lease: holder, LeaseSeconds: seconds})
			return 1, err
		},
		Renew: func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
			return db.New(tx).PollRenew(ctx, db.PollRenewParams{ID: id, Lease: holder, LeaseSeconds: seconds})
		},
	}
	return jobs.IgnoreLeaseNotHeld(p.lease.Hold(ctx, func() (jobs.TxFunc, error) {
		more, err := p.read(ctx)
		interval := time.Duration(p.source.IntervalSeconds) * time.Second
		switch {
		case ctx.Err() != nil, !p.source.Enabled: // the node is stopping or the user has paused it, which says nothing of its health
			return p.release(0, nil), nil //nolint:nilerr // a stop is no failure
		case errors.Is(err, jobs.ErrLeaseNotHeld), fault.Is(err, fault.Unavailable): // nor do these
			return nil, err
		case err != nil:
			wait := backoff(p.source.Failures+1, interval, failureOf(err).RetryAfter)
			return p.release(wait, func(ctx context.Context, tx *postgres.Tx) error { return s.recordFailure(ctx, db.New(tx), id, err) }), nil //nolint:nilerr // it is stored with the source
		case more:
			interval = 0
		}
		return p.release(spread(interval), func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).PollSucceeded(ctx, id) }), nil
	}))
}

// read takes steps for a slice of time, and says whether there is more to read.
func (p *poller) read(ctx context.Context) (more bool, err error) {
	more = true
	for until := time.Now().Add(jobs.TimeSlice); more && p.source.Enabled && time.Now().Before(until); {
		next, failure := p.step(ctx)
		if next.cursor != nil {
			if err := p.commit(ctx, next); err != nil {
				return false, err
			}
		}
		if failure != nil {
			return false, failure
		}
		more = next.more
	}
	return more, nil
}

// commit stores a step's posts and its cursor, both or neither. The source's row is
// locked last, as the pump locks it after the posts.
func (p *poller) commit(ctx context.Context, next step) error {
	cursor, err := json.Marshal(next.cursor)
	if err != nil {
		return err
	}
	for i := range next.posts {
		post := &next.posts[i]
		if post.SourceID = p.source.Id; post.DialogID == "" {
			post.DialogID, post.Channel.Hue = dialogOf(p.source), markup.Hue(dialogOf(p.source))
		}
		if p.source.Name != "" && p.source.Kind != KindBot { // a bot's posts come from many chats
			post.Channel.Name = p.source.Name
		}
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	return p.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if _, err := p.config.Pipeline.IngestTx(ctx, tx, p.scope, next.posts); err != nil {
			return err
		}
		if err := p.lease.RenewTx(ctx, tx); err != nil {
			return err
		}
		enabled, err := db.New(tx).PollAdvance(ctx, db.PollAdvanceParams{
			ID: p.source.Id, Cursor: string(cursor), Title: p.cleanText(next.title, maxNameLength), Posts: int64(len(next.posts)),
			Backfill: next.backfill,
		})
		if err == nil {
			p.source.Cursor, p.source.Enabled = cursor, enabled
		}
		if err == nil && next.backfill != nil {
			p.source.BackfillSince = nil
		}
		return err
	})
}

func (s *Service) recordFailure(ctx context.Context, q *db.Queries, id string, err error) error {
	failure := failureOf(err)
	if failure.Code == "internal" {
		s.config.Logger.ErrorContext(ctx, "a source cannot be read", "source", id, "error", err)
	}
	return q.PollFailed(ctx, db.PollFailedParams{
		ID: id, Code: failure.Code, Message: s.config.Cleaner.String(failure.Message.RU), MessageEn: s.config.Cleaner.String(failure.Message.EN),
	})
}

// release gives the lease back, with the next poll due after wait. record, if set, stores how this one went.
func (p *poller) release(wait time.Duration, record jobs.TxFunc) jobs.TxFunc {
	return func(ctx context.Context, tx *postgres.Tx) error {
		p.config.Jobs.ScheduleTx(ctx, tx, p.scope.ID(), jobSchedule, 0) // a place is free, and the next poll may have been asked for
		if err := db.New(tx).PollEnd(ctx, wait.Seconds(), p.source.Id); err != nil || record == nil {
			return err
		}
		return record(ctx, tx)
	}
}
