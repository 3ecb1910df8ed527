package embedded

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// logSettings keep the write-ahead log to an eighth of a disk that is too small for the usual size.
func (d *disk) logSettings() []string {
	const least, usual = 32, 2048 // MB
	now, err := d.space()
	most := max(now.total>>20/8, least)
	if err != nil || now.total == 0 || most >= usual {
		return nil
	}
	return []string{fmt.Sprintf("min_wal_size=%dMB", least), fmt.Sprintf("max_wal_size=%dMB", most)}
}

// logStep is how much log may be written between two checkpoints on a disk that is short of room.
func (s space) logStep() int64 { return max(s.free/8, 2<<20) }

// recycleLog has the write-ahead log reuse its files, where it would otherwise grow into the margin.
func (d *disk) recycleLog(ctx context.Context, conn *pgx.Conn) error {
	now, err := d.space()
	if err != nil {
		return err
	}
	var grown bool
	err = conn.QueryRow(ctx, `SELECT pg_current_wal_lsn() - redo_lsn > $1::bigint FROM pg_control_checkpoint()`, now.logStep()).Scan(&grown)
	if err == nil && grown {
		_, err = conn.Exec(ctx, "CHECKPOINT")
	}
	return err
}

// Delete runs one batch of a large deletion, and tells it how many bytes it may take, if that is less than most.
//
// A delete logs each page that it touches, so it writes as much as it frees, and PostgreSQL crashes if its log
// cannot grow. On a disk that is short of room the batches therefore take turns, with checkpoints between them.
func (s *Server) Delete(ctx context.Context, most int64, batch func(bytes int64) error) error {
	now, err := s.cluster.disk.space()
	if err != nil || now.total == 0 {
		return batch(most)
	}
	if now.isShort() {
		select {
		case s.deleting <- struct{}{}:
			defer func() { <-s.deleting }()
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := s.ifShort(ctx, s.cluster.disk.recycleLog); err != nil {
			return fmt.Errorf("make room for the log: %w", err)
		}
	}
	return batch(min(most, now.logStep()/2))
}
