package postgres

import (
	"context"
	"sync"

	"github.com/google/uuid"
)

// Transaction is a scope whose Writes commit together. As with pgx's nested
// transactions, each Read and Write is a savepoint, and so can fail alone.
// It is how an operation id commits with the effect of a service that takes a [Scope].
//
// It takes a connection at the first Write, so that none is held during a call to an outside service before it.
type Transaction struct {
	*Scope

	first func(context.Context, *Tx) error

	mu      sync.Mutex
	tx      *Tx // nil until the first Write
	release func(context.Context, error) error
	ended   bool
}

// Begin returns a transaction that starts by running first. It must be ended with Commit or Rollback, after which it is a plain scope.
func (s *Scope) Begin(first func(context.Context, *Tx) error) *Transaction {
	t := &Transaction{first: first}
	t.Scope = s.in(t)
	return t
}

// Atomically commits together all that fn writes through its scope, unless it fails.
// In a transaction already, it leaves the commit or the rollback to that one's owner.
func (s *Scope) Atomically(ctx context.Context, fn func(*Scope) error) error {
	if s.transaction != nil {
		return fn(s)
	}
	t := s.Begin(func(context.Context, *Tx) error { return nil })
	defer t.Rollback(ctx)
	if err := fn(t.Scope); err != nil {
		return err
	}
	return t.Commit(ctx)
}

// Committed returns a scope for a short read of what others see while this one's transaction is open.
// Its connection is not the pool's, all of which could be waiting for that transaction's locks.
func (s *Scope) Committed() *Scope {
	return &Scope{id: s.id, access: &access{db: s.db, pool: s.db.direct, qualifier: s.qualifier, slots: make(chan struct{}, 1)}}
}

// Tenant returns another tenant's scope, which is in the same transaction if this one is in any.
func (s *Scope) Tenant(id uuid.UUID) *Scope {
	if id == s.id {
		return s
	}
	return s.db.Tenant(id).in(s.transaction)
}

// Outside returns the scope without its transaction, for whatever outlives a request.
func (s *Scope) Outside() *Scope { return s.in(nil) }

func (s *Scope) in(t *Transaction) *Scope {
	if s.transaction == t {
		return s
	}
	joined := *s.access
	joined.transaction = t
	return &Scope{access: &joined, id: s.id}
}

// Commit commits the Writes so far, and then runs their AfterCommit hooks.
func (t *Transaction) Commit(ctx context.Context) error {
	tx, err := t.end(ctx, (*Tx).commit)
	if err == nil && tx != nil {
		tx.committed()
	}
	return err
}

// Rollback undoes the Writes. It does nothing after Commit.
func (t *Transaction) Rollback(ctx context.Context) {
	_, _ = t.end(context.WithoutCancel(ctx), func(*Tx, context.Context) error { return nil }) // nothing there can fail
}

func (t *Transaction) end(ctx context.Context, finish func(*Tx, context.Context) error) (*Tx, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	tx := t.tx
	if t.tx, t.ended = nil, true; tx == nil {
		return nil, nil
	}
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	err := finish(tx, ctx)
	tx.rollback(ctx)
	return tx, t.release(ctx, err)
}

// run runs fn in a savepoint, unless the transaction has ended, or fn only reads and there is nothing yet to see.
func (t *Transaction) run(ctx context.Context, qualifier string, writes bool, fn func(context.Context, *Tx) error) (ran bool, err error) {
	if t == nil {
		return false, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended || t.tx == nil && !writes {
		return false, nil
	}
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	if t.tx == nil {
		if err := t.start(ctx); err != nil {
			return true, err
		}
	}

	part := &Tx{conn: Conn{db: t.db, conn: t.tx.conn.conn, qualifier: qualifier}, begun: true}
	if _, err = part.Exec(ctx, "SAVEPOINT part"); err == nil {
		err = fn(ctx, part)
	}
	if err == nil && writes {
		if _, err = part.Exec(ctx, "RELEASE part"); err == nil {
			t.tx.beforeCommit = append(t.tx.beforeCommit, part.beforeCommit...)
			t.tx.afterCommit = append(t.tx.afterCommit, part.afterCommit...)
			return true, nil
		}
	}
	_, _ = part.conn.Exec(ctx, "ROLLBACK TO part; RELEASE part") // if this fails, so does the commit
	return true, part.conn.explain(err)
}

func (t *Transaction) start(ctx context.Context) error {
	conn, release, err := t.acquire(ctx)
	if err != nil {
		return err
	}
	tx := &Tx{conn: conn}
	if err = t.first(ctx, tx); err == nil {
		err = tx.Flush(ctx)
	}
	if err != nil {
		tx.rollback(ctx)
		return release(ctx, err)
	}
	t.tx, t.release = tx, release
	return nil
}
