package embedded

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// reserveFile holds space that is given up when something else has filled the disk, so that PostgreSQL can still recover and delete.
	reserveFile = "sluice.reserve"
	maxReserve  = 64 << 20
	maxMargin   = 512 << 20

	// lookInterval bounds what can be written between two looks at the disk.
	lookInterval = 20 * time.Millisecond
)

// disk is the file system of a cluster. Deleting takes room too, so a margin of it is kept free of new data.
type disk struct {
	dir         string
	givenMargin int64

	looking  sync.Mutex
	looked   atomic.Pointer[time.Time]
	full     atomic.Bool
	reusable atomic.Int64 // free inside the tables, as of the last compaction
}

// space is one look at a disk, in bytes.
type space struct {
	total, free     int64
	margin, reserve int64
	hasReserve      bool
}

func (d *disk) space() (s space, err error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(d.dir, &stat); err != nil {
		return s, err
	}
	s.total, s.free = int64(stat.Blocks*uint64(stat.Bsize)), int64(stat.Bavail*uint64(stat.Bsize))
	s.margin = cmp.Or(d.givenMargin, min(s.total/4, maxMargin))
	s.reserve = min(s.margin/2, maxReserve)
	info, err := os.Lstat(filepath.Join(d.dir, reserveFile))
	s.hasReserve = err == nil && info.Size() == s.reserve
	return s, nil
}

// room is what new data may take. Space that the reserve has given up is none of it.
func (s space) room() int64 {
	if s.hasReserve {
		return s.free - s.margin
	}
	return s.free - s.margin - s.reserve
}

// isShort has some slack, so that a disk which was full does not flap.
func (s space) isShort() bool { return s.room() < s.margin/8 }

// refuses lets data into half of the margin while the tables have room inside, which it is likely to take.
func (s space) refuses(wasFull bool, reusable int64) bool {
	room := s.room()
	if reusable >= s.margin {
		room += s.margin / 2
	}
	return room < 0 || wasFull && room < s.margin/8
}

// DiskFull reports whether new data must be refused. It is cheap enough for every send.
func (s *Server) DiskFull() bool {
	d := &s.cluster.disk
	if looked := d.looked.Load(); (looked == nil || time.Since(*looked) > lookInterval) && d.looking.TryLock() {
		defer d.looking.Unlock()
		if now, err := d.space(); err == nil && now.total > 0 { // a file system that does not say has to refuse by itself
			d.full.Store(now.refuses(d.full.Load(), d.reusable.Load()))
		}
		d.looked.Store(new(time.Now()))
	}
	return d.full.Load()
}

// DiskRoom is the bytes that can be added before [Server.DiskFull].
func (s *Server) DiskRoom() int64 {
	now, _ := s.cluster.disk.space() // no room, then
	return max(now.room(), 0)
}

// spendReserve frees the reserve once the disk has less than that left.
func (d *disk) spendReserve() error {
	now, err := d.space()
	if err == nil && now.free < now.reserve {
		err = os.Remove(filepath.Join(d.dir, reserveFile))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// keepReserve makes the reserve while there is room for it, and otherwise may spend it.
func (d *disk) keepReserve() error {
	now, err := d.space()
	if err != nil || now.hasReserve || now.isShort() {
		return cmp.Or(err, d.spendReserve())
	}
	// The folder may be another user's: do not follow a link out of it.
	path := filepath.Join(d.dir, reserveFile)
	_ = os.Remove(path) // one of another size; creating it reports a failure
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	block := make([]byte, 1<<20)
	for left := now.reserve; left > 0 && err == nil; left -= int64(len(block)) {
		_, err = file.Write(block[:min(left, int64(len(block)))])
	}
	return errors.Join(err, file.Close())
}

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
