package postgres

import (
	"context"
	"sync"
	"time"
)

// encloseTimeout leaves room for a call that asks an outside service between its writes.
const encloseTimeout = time.Minute

// enclosure is a transaction that other code's Reads and Writes join, each as a savepoint.
type enclosure struct {
	mu sync.Mutex
	tx *Tx // nil once it has ended
}

type enclosureKey struct{}

// Enclose makes one transaction of every Read and Write, in any scope, that is
// given fn's context. That is how an operation id commits with the effect of
// code that knows nothing of it. Their AfterCommit hooks wait for the real commit.
func (a *access) Enclose(ctx context.Context, fn func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, encloseTimeout)
	defer cancel()
	return a.Write(ctx, func(ctx context.Context, tx *Tx) error {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		e := &enclosure{tx: tx}
		defer func() {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.tx = nil
		}()
		return fn(context.WithValue(ctx, enclosureKey{}, e))
	})
}

// enclosed runs fn in the context's enclosure, if there is one. What fn did stays only if it writes and succeeds.
func (a *access) enclosed(ctx context.Context, writes bool, fn func(context.Context, *Tx) error) (joined bool, err error) {
	e, ok := ctx.Value(enclosureKey{}).(*enclosure)
	if !ok {
		return false, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.tx == nil {
		return false, nil
	}

	part := &Tx{conn: Conn{conn: e.tx.conn.conn, qualifier: a.qualifier}, begun: true}
	if _, err = part.Exec(ctx, "SAVEPOINT part"); err == nil {
		err = fn(ctx, part)
	}
	if err == nil && writes {
		if _, err = part.Exec(ctx, "RELEASE part"); err == nil {
			e.tx.acts = append(e.tx.acts, part.acts...)
			e.tx.afterCommit = append(e.tx.afterCommit, part.afterCommit...)
			return true, nil
		}
	}
	_, _ = part.conn.Exec(ctx, "ROLLBACK TO part; RELEASE part") // if this fails, so does the commit
	if err != nil && (part.conn.conn.IsClosed() || isTransient(err)) {
		return true, errUnavailable.Because(err)
	}
	return true, err
}
