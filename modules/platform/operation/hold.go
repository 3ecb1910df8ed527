package operation

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"sluice/modules/platform/jobs"
	"sluice/modules/platform/operation/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	leaseTime = 15 * time.Second
	// longestWait is longer than a lease, so that a repeat outlasts that of a killed node.
	longestWait  = 2 * leaseTime
	pollInterval = 200 * time.Millisecond
)

// Hold runs do unless op has been done, for work that no one transaction can hold. It claims op first
// and stores the answer last, and repeats wait in between. If do fails or its node is killed, a repeat
// runs it again, so it must be safe to start over.
func Hold[Answer any](ctx context.Context, s *Store, op *Operation, do func() (Answer, error)) (Answer, error) {
	var answer Answer
	lease, id := s.lease(op), pgID(op.key.id)
	giveUp := time.After(longestWait)
	for {
		if found, err := s.replay(ctx, op, &answer); found || err != nil {
			return answer, err
		}
		held := false
		err := lease.Hold(ctx, func() (_ jobs.TxFunc, failure error) {
			held = true
			answer, failure = do()
			return func(ctx context.Context, tx *postgres.Tx) error {
				if failure != nil {
					return db.New(tx).OperationDelete(ctx, id)
				}
				return db.New(tx).OperationSetAnswer(ctx, s.Seal(op, answer).sealed, id)
			}, failure
		})
		if held || !errors.Is(err, jobs.ErrLeaseNotHeld) {
			return answer, err
		}
		select {
		case <-time.After(pollInterval):
		case <-giveUp:
			return answer, errClaimed
		case <-ctx.Done():
			return answer, errClaimed.Because(ctx.Err())
		}
	}
}

// lease is a row with op's digest and no answer, so that another request with the id is refused from the start.
func (s *Store) lease(op *Operation) jobs.Lease {
	id := pgID(op.key.id)
	renew := func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
		return db.New(tx).OperationRenew(ctx, db.OperationRenewParams{ID: id, Lease: pgID(holder), Seconds: seconds})
	}
	acquire := func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
		q := db.New(tx)
		if err := q.OperationDeleteAbandoned(ctx, id); err != nil {
			return 0, err
		}
		s.jobs.Schedule(op.key.tenant, jobReclaim, lifetime)
		return q.OperationLease(ctx, db.OperationLeaseParams{ID: id, Sealed: s.keyring.Seal(op.digest[:], op.binding()), Lease: pgID(holder), Seconds: seconds})
	}
	return jobs.Lease{Holder: uuid.New(), Duration: leaseTime, Write: s.db.Tenant(op.key.tenant).Write, Acquire: acquire, Renew: renew}
}
