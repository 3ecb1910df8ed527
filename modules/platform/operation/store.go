package operation

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sluice/modules/platform/jobs"
	"sluice/modules/platform/operation/internal/db"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

const (
	lifetime     = 24 * time.Hour
	jobReclaim   = "operation_reclaim"
	reclaimBatch = 5000
)

// Store keeps operations' answers for a day.
type Store struct {
	db      *postgres.DB
	keyring *secrets.Keyring
	jobs    *jobs.Runner
	running sync.Map // key → chan struct{}, closed when this node's call ends
}

// NewStore returns a store, and registers its job.
func NewStore(database *postgres.DB, keyring *secrets.Keyring, runner *jobs.Runner) *Store {
	runner.Register(jobReclaim, reclaim)
	return &Store{db: database, keyring: keyring, jobs: runner}
}

// Record is an operation with its answer, ready to be stored.
type Record struct {
	key    key
	sealed []byte
}

// Seal returns the record of op. The answer must survive a round trip through JSON.
func (s *Store) Seal(op *Operation, answer any) Record {
	encoded, err := json.Marshal(answer)
	if err != nil {
		panic(fmt.Errorf("an answer of type %T cannot be stored: %w", answer, err))
	}
	return Record{op.key, s.keyring.Seal(slices.Concat(op.digest[:], encoded), op.binding())}
}

func (op *Operation) binding() []byte {
	return slices.Concat(op.key.tenant[:], op.key.id[:], []byte("op"))
}

// InsertTx queues the records of one tenant. If an id is taken, tx fails with an error for which [IsRepeat] holds.
func (s *Store) InsertTx(ctx context.Context, tx *postgres.Tx, records ...Record) {
	if len(records) == 0 {
		return
	}
	params := db.OperationInsertParams{Ids: make([]pgtype.UUID, len(records)), Sealed: make([][]byte, len(records))}
	for i, record := range records {
		params.Ids[i], params.Sealed[i] = pgID(record.key.id), record.sealed
	}
	postgres.Discard(tx, db.New(tx).OperationInsert(ctx, []db.OperationInsertParams{params}))
	s.jobs.Schedule(records[0].key.tenant, jobReclaim, lifetime)
}

func pgID(id uuid.UUID) pgtype.UUID { return pgtype.UUID{Bytes: id, Valid: true} }

// IsRepeat reports whether a transaction was rolled back because one of its operations had been done.
func IsRepeat(err error) bool { return postgres.ViolatedUnique(err) == "Operations_Id" }

// replay reads the answer of op, if it has been done.
func (s *Store) replay(ctx context.Context, op *Operation, answer any) (found bool, err error) {
	var sealed []byte
	err = s.db.Tenant(op.key.tenant).Read(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
		sealed, err = db.New(conn).OperationGet(ctx, pgID(op.key.id))
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	stored, err := s.keyring.Open(sealed, op.binding())
	if err != nil {
		return false, fmt.Errorf("read operation %s: %w", op.key.id, err)
	}
	encoded, same := bytes.CutPrefix(stored, op.digest[:])
	if !same {
		return false, ErrConflict
	} else if len(encoded) == 0 { // leased, and not yet answered
		return false, nil
	}
	if err := s.db.Tenant(op.key.tenant).Confirm(ctx); err != nil {
		return false, err
	}
	op.Replayed = true
	return true, json.Unmarshal(encoded, answer)
}

func reclaim(ctx context.Context, scope *postgres.Scope) (again time.Duration, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		deleted, err := db.New(tx).OperationReclaim(ctx, lifetime.Seconds(), reclaimBatch)
		if err != nil || deleted == reclaimBatch {
			return err
		}
		age, err := db.New(tx).OperationOldestAge(ctx)
		again = max(lifetime-time.Duration(age*float64(time.Second)), time.Minute)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return jobs.Never, nil
	}
	return again, err
}
