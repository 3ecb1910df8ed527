package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// reserveFile is given up when something else has filled the disk, so that PostgreSQL can still delete.
	reserveFile = "sluice.reserve"
	// recoveryFile is given up only once PostgreSQL is down. A log that ran out of room ends at the end
	// of a file, so recovery needs a new one for the checkpoint that frees the others.
	recoveryFile = "sluice.recovery"

	maxReserves = 64 << 20
	maxRecovery = 20 << 20 // one file of the log, and a little
)

// reserve is a file that only holds space.
type reserve struct {
	path string
	// size is what it should hold, and held what it does.
	size, held int64
}

func (d *disk) reserve(name string, size int64) reserve {
	r := reserve{path: filepath.Join(d.dir, name), size: size}
	if info, err := os.Lstat(r.path); err == nil {
		r.held = info.Size()
	}
	return r
}

func (r reserve) remove() error {
	if err := os.Remove(r.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (r reserve) create() error {
	_ = r.remove() // one of another size; creating it reports a failure
	// The folder may be another user's: do not follow a link out of it.
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	block := make([]byte, 1<<20)
	rand.Read(block) // zeros take no room on a file system that compresses
	for left := r.size; left > 0 && err == nil; left -= int64(len(block)) {
		_, err = file.Write(block[:min(left, int64(len(block)))])
	}
	return errors.Join(err, file.Close())
}

// adjustReserves gives one up when the disk has less than its size left, and makes one when there is room for it.
func (d *disk) adjustReserves(isDown func() bool) error {
	switch now, err := d.space(); {
	case err != nil:
		return err
	case now.working.held > 0 && now.free < now.working.size:
		return now.working.remove()
	case now.recovery.held > 0 && now.free < now.recovery.size && isDown():
		return now.recovery.remove()
	case now.recovery.held != now.recovery.size && now.free >= 2*now.recovery.size && !isDown():
		return now.recovery.create()
	case now.working.held != now.working.size && !now.isShort() && !isDown():
		return now.working.create()
	}
	return nil
}

// spendReserves is for a PostgreSQL that is not up.
func (d *disk) spendReserves() error {
	isDown := func() bool { return true }
	return errors.Join(d.adjustReserves(isDown), d.adjustReserves(isDown)) // one for each
}

// keepReserves adjusts them until ctx ends.
func (s *Server) keepReserves(ctx context.Context) {
	for sleep(ctx, superviseInterval) == nil {
		// A postmaster whose recovery fails may stay alive, and try again and again.
		if err := s.cluster.disk.adjustReserves(func() bool { return s.cluster.ping(ctx) != nil && ctx.Err() == nil }); err != nil {
			s.cluster.logger.WarnContext(ctx, "cannot keep a reserve of disk space", "error", err)
			_ = sleep(ctx, restartBackoff)
		}
	}
}
