package engine

import (
	"context"
	"slices"
	"time"

	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// A rescan passes over the dead index entries at the head of the queue, so the next waits this many times its cost.
const (
	rescanSpacing = 20
	minRescanGap  = 10 * time.Millisecond
	maxRescanGap  = 5 * time.Second

	// slowRescan is more than others should wait for an empty queue's dead entries.
	slowRescan = 50 * time.Millisecond
)

// A short poll that finds only locked messages looks again this often and for this long, since their holder may leave them visible.
const (
	lockedRetry = 5 * time.Millisecond
	lockedWait  = time.Second
)

// lane holds the requests that wait for one queue. At most one part of it is being committed at a time.
// Its committer's lock guards it, and its methods need that lock unless they take it.
type lane struct {
	committer *committer
	queue     *Queue

	writes   []*Write
	receives []*Receive // in order of arrival
	tickets  uint64
	stale    bool // there may be messages that no claim has looked for

	cursor   cursor
	rescanAt time.Time   // when a claim should next ignore the cursor
	timer    *time.Timer // for the waiting polls' next look

	slowWhenEmpty bool // so its rescans stay out of the shared batches

	busy bool // it is among the ready lanes, or a part of it is being committed
	used bool // since the last sweep
}

// cursor is where a lane's last claim left off. It is only a hint.
type cursor struct {
	lowWater time.Time // below it lie dead index entries, and the odd late commit
	turn     turn
}

func (l *lane) idle() bool { return !l.busy && len(l.writes) == 0 && len(l.receives) == 0 }

func (l *lane) hasShortPolls() bool {
	return slices.ContainsFunc(l.receives, func(r *Receive) bool { return !r.waits })
}

// schedule makes the lane ready if it has something to do.
func (l *lane) schedule() {
	c := l.committer
	if !l.busy && (len(l.writes) > 0 || l.stale && len(l.receives) > 0) {
		l.busy, c.ready = true, append(c.ready, l)
		c.wake()
	} else if c.closed {
		c.wake()
	}
}

// addReceive lets a long poll that finds others waiting just wait with them.
func (l *lane) addReceive(r *Receive) {
	l.stale = l.stale || !r.waits || len(l.receives) == 0
	l.tickets++
	r.joined, r.ticket = time.Now(), l.tickets
	l.receives = append(l.receives, r)
}

// withdraw answers a receive now or, if a batch is claiming for it, after that batch. It takes the lock.
func (l *lane) withdraw(r *Receive) {
	l.committer.mu.Lock()
	defer l.committer.mu.Unlock()
	r.leaving = true
	if i := slices.Index(l.receives, r); i >= 0 && !r.inBatch {
		l.receives = slices.Delete(l.receives, i, i+1)
		close(r.done)
		l.schedule()
	}
}

// lookAfter has the waiting polls look for messages after the delay.
func (l *lane) lookAfter(delay time.Duration) {
	switch {
	case len(l.receives) == 0:
	case delay <= 0 && l.busy: // its part is about to set the timer anew
		l.stale = true
		go l.look()
	case l.timer == nil:
		l.timer = time.AfterFunc(delay, l.look)
	default:
		l.timer.Reset(delay)
	}
}

// look takes the lock.
func (l *lane) look() {
	l.reload()
	l.committer.mu.Lock()
	defer l.committer.mu.Unlock()
	l.stale = true
	l.schedule()
}

// reload follows changes to the queue, which waiting polls would otherwise miss. It takes the lock.
func (l *lane) reload() {
	l.committer.mu.Lock()
	owner := l.queue.Owner
	l.committer.mu.Unlock()
	q, err := owner.Reload(context.Background())

	l.committer.mu.Lock()
	defer l.committer.mu.Unlock()
	if err == nil {
		l.queue = q
		return
	}
	l.receives = slices.DeleteFunc(l.receives, func(r *Receive) bool {
		if r.leaving = true; !r.inBatch {
			r.err = err
			close(r.done)
		}
		return !r.inBatch
	})
}

// take returns the lane's part of a batch, or nil if its requests have all left.
func (l *lane) take(room *capacity, now time.Time) *part {
	p := &part{lane: l, queue: l.queue, from: l.cursor, lastTicket: l.tickets}
	// Writes leave half to the receives, or a flood of either would starve the other.
	reserved := 0
	if len(l.receives) > 0 {
		reserved = min(len(l.receives), room.requests/2)
	}
	room.requests -= reserved
	taken := 0
	for ; taken < len(l.writes) && !room.full(); taken++ {
		if w := l.writes[taken]; now.Sub(w.joined) > queueTimeout {
			w.err = errOverloaded
			close(w.done)
		} else {
			room.spend(w.entries(), w.bytes())
			room.requests -= w.bytes() / inlineSize // a large one costs as much as many
			p.writes = append(p.writes, w)
		}
	}
	l.writes = slices.Delete(l.writes, 0, taken)
	room.requests += reserved

	if l.queue.Paused {
		l.holdReceives()
	} else if l.stale || p.supplies() {
		l.takeReceives(p, room, now)
	}
	if l.busy = len(p.writes) > 0 || len(p.receives) > 0; !l.busy {
		return nil
	}
	return p
}

// holdReceives answers a paused queue's short polls. The long ones wait, and look at the queue again now and then.
func (l *lane) holdReceives() {
	l.receives = slices.DeleteFunc(l.receives, func(r *Receive) bool {
		if !r.waits {
			close(r.done)
		}
		return !r.waits
	})
	l.stale = false
	l.lookAfter(minSlowPoll)
}

// takeReceives takes the first receive, and as many as fit of those that one claim can serve with it.
func (l *lane) takeReceives(p *part, room *capacity, now time.Time) {
	for _, r := range l.receives {
		if len(p.receives) > 0 && room.full() {
			break
		}
		if r.sharesClaim(l.receives[0]) {
			room.spend(r.Max, r.Max*r.inline())
			r.inBatch, p.receives = true, append(p.receives, r)
		}
	}
	p.shortPolls = l.hasShortPolls()
	if l.stale = false; !now.Before(l.rescanAt) {
		// Most receives find a message at once, and have no use for the time of the next.
		if p.rescans = true; slices.ContainsFunc(l.receives, func(r *Receive) bool { return r.waits && r.looked }) {
			p.horizon = l.committer.engine.slowPoll()
		}
	}
}

// finish keeps what a part has found out, and answers its receives. It takes the lock.
func (l *lane) finish(p *part, err error, cost time.Duration) {
	now := time.Now()
	l.committer.mu.Lock()
	defer l.committer.mu.Unlock()
	if err == nil {
		l.cursor = p.reached
	}
	if len(p.receives) > 0 {
		if err == nil && p.rescans {
			l.rescanAt = now.Add(min(max(cost*rescanSpacing, minRescanGap), maxRescanGap))
			l.slowWhenEmpty = cost > slowRescan && len(p.receives[0].rows) == 0
		}
		l.stale = l.stale || err != nil || !p.drained || p.looksAgain
		l.receives = slices.DeleteFunc(l.receives, func(r *Receive) bool { return l.answer(r, p, err, now) })
		if !l.stale {
			l.lookAfter(l.nextLook(p, now))
		}
	}
	l.busy = false
	l.schedule()
}

// answer lets go of a receive if the part has served it, failed it or shown that there is nothing for it.
func (l *lane) answer(r *Receive, p *part, err error, now time.Time) bool {
	claimed := r.inBatch
	if r.inBatch = false; claimed && err != nil {
		r.rows, r.missing = nil, 0 // dealt before a commit that failed
	}
	// After a refusal the writes and any repeats leave the lane, and the other receives can try again without them.
	repeat := operation.IsRepeat(err)
	retries := repeat && r.Record == nil || !repeat && len(p.writes) > 0 && postgres.IsRolledBack(err)
	switch {
	case claimed && err != nil && !retries:
		r.err = err
	case len(r.rows) > 0 || r.leaving:
	case claimed && p.afterCommit != nil:
		r.err = p.afterCommit
	case r.waits:
		r.looked = true
		return false
	case now.Sub(r.joined) > queueTimeout:
		if !claimed { // otherwise the time went on dead letters, and there was nothing to return
			r.err = errOverloaded
		}
	case err != nil || !p.drained || r.ticket > p.lastTicket:
		return false
	case !p.lowWater().IsZero():
		// The cursor is only a hint, so it cannot show that the queue is empty.
		l.stale, l.rescanAt = true, now
		return false
	case p.skipped() && now.Sub(r.joined) < lockedWait:
		l.rescanAt = now
		return false
	}
	close(r.done)
	return true
}

// nextLook says when waiting polls should look again. Only a rescan can tell
// that nothing lies behind the cursor, and when the next message is due.
func (l *lane) nextLook(p *part, now time.Time) time.Duration {
	switch {
	case l.hasShortPolls():
		return lockedRetry
	case p.horizon == 0 || p.skipped():
		return max(l.rescanAt.Sub(now), time.Millisecond)
	case len(p.nextDue) > 0:
		return dbutil.Duration(p.nextDue[0])
	}
	// Idle lanes look together, on the second: waking the process costs more than the look.
	return p.horizon - time.Duration(now.Add(p.horizon).Nanosecond())
}
