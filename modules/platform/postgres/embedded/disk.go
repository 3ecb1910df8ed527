package embedded

import (
	"cmp"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	maxMargin = 512 << 20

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
	total, free, margin int64
	working, recovery   reserve
}

func (d *disk) space() (s space, err error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(d.dir, &stat); err != nil {
		return s, err
	}
	s.total, s.free = int64(stat.Blocks*uint64(stat.Bsize)), int64(stat.Bavail*uint64(stat.Bsize))
	s.margin = cmp.Or(d.givenMargin, min(s.total/4, maxMargin))
	reserves := min(s.margin/4*3, maxReserves)
	s.recovery = d.reserve(recoveryFile, min(reserves/2, maxRecovery))
	s.working = d.reserve(reserveFile, reserves-s.recovery.size)
	return s, nil
}

// room is what new data may take. Space that the reserves have given up is none of it.
func (s space) room() int64 {
	return s.free - s.margin - (s.working.size - s.working.held) - (s.recovery.size - s.recovery.held)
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
