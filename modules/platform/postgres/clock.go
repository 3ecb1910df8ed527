package postgres

import (
	"context"
	"log/slog"
	"time"
)

const (
	clockInterval = 2 * time.Second
	// notableSkew is worth a line in the log.
	notableSkew = 5 * time.Second
)

// Skew is how far this node's clock is ahead of PostgreSQL's. It is negative if the node is behind.
func (db *DB) Skew() time.Duration { return time.Duration(db.skew.Load()) }

// Now is the time by PostgreSQL's clock, without a query. Use it for whatever is stored, or compared with what is.
func (db *DB) Now() time.Time { return time.Now().Add(-db.Skew()) }

// Now is [DB.Now].
func (a *access) Now() time.Time { return a.db.Now() }

// FollowClock keeps [DB.Skew] current until ctx ends.
func (db *DB) FollowClock(ctx context.Context, logger *slog.Logger) {
	for warned := false; ; {
		notable := db.Skew().Abs() > notableSkew
		if notable && !warned {
			logger.WarnContext(ctx, "this node's clock differs from PostgreSQL's, which decides; synchronise them", "ahead_seconds", db.Skew().Seconds())
		}
		warned = notable
		select {
		case <-time.After(clockInterval):
			_ = db.measureSkew(ctx) // in an outage the last measure serves
		case <-ctx.Done():
			return
		}
	}
}

// measureSkew takes the least skew that explains the answer, so a slow round trip is not mistaken for one.
func (db *DB) measureSkew(ctx context.Context) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	var theirs time.Time
	asked := time.Now()
	if err := db.direct.QueryRow(ctx, `SELECT clock_timestamp()`).Scan(&theirs); err != nil {
		return err
	}
	db.skew.Store(int64(max(asked.Sub(theirs), min(time.Since(theirs), 0))))
	return nil
}
