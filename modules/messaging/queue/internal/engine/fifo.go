package engine

import (
	"context"
	"math"
	"slices"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/postgres"
)

// dedupWindow is how long the queries keep a deduplication id or a receive attempt.
const dedupWindow = 5 * time.Minute

// startFIFO queues a FIFO queue's writes and, if it has receives, picks the groups to claim from.
func (p *part) startFIFO(ctx context.Context, tx *postgres.Tx) (then func()) {
	var touched []string
	for _, w := range p.writes {
		for _, m := range w.Messages {
			touched = append(touched, m.Group)
		}
		for _, s := range w.Settlements {
			touched = append(touched, s.Group)
		}
	}
	touched = LockGroups(ctx, tx, p.queue, touched)
	p.insertFIFO(ctx, tx)
	p.changeVisibility(ctx, tx)
	p.deleteFIFO(ctx, tx)
	if len(p.receives) == 0 {
		p.refreshGroups(ctx, tx, touched)
		return nil
	}

	perGroup := slices.MaxFunc(p.receives, func(a, b *Receive) int { return a.perGroup() - b.perGroup() }).perGroup()
	pick := pickGroups(ctx, tx, p.queue, db.GroupPickParams{MaxMessages: p.wanted(), PerGroup: int32(perGroup), LastSeq: math.MaxInt64, LowWater: p.lowWater()})
	return func() {
		if len(pick.groups) > 0 {
			p.reached.lowWater = pick.first
		}
		p.claimLeads(ctx, tx, pick)
		p.refreshGroups(ctx, tx, distinct(append(touched, pick.groups...)))
		// The pick saw the groups as they were before these writes.
		if p.looksAgain = len(touched) > 0; p.drained {
			p.askNextDue(ctx, tx)
		}
	}
}

// LockGroups takes FIFO groups' locks in sorted order, which keeps nodes from deadlocking, and returns each group once.
// Whoever changes a group's messages holds its lock, and calls [RefreshGroups] afterwards.
func LockGroups(ctx context.Context, tx *postgres.Tx, q *Queue, groups []string) []string {
	groups = distinct(groups)
	if len(groups) > 0 {
		postgres.Discard(tx, db.New(tx).GroupLock(ctx, one(db.GroupLockParams{QueueID: q.ID, GroupIds: groups})))
	}
	return groups
}

func distinct(groups []string) []string { return slices.Compact(slices.Sorted(slices.Values(groups))) }

// RefreshGroups makes the rows of locked groups agree with their messages.
func RefreshGroups(ctx context.Context, tx *postgres.Tx, q *Queue, groups []string) {
	(&part{queue: q}).refreshGroups(ctx, tx, groups)
}

// refreshGroups also lowers the mark to the new heads, which may have been sent long ago.
func (p *part) refreshGroups(ctx context.Context, tx *postgres.Tx, groups []string) {
	if len(groups) == 0 {
		return
	}
	refresh := db.GroupRefreshParams{QueueID: p.queue.ID, Retention: p.queue.Retention, GroupIds: groups}
	postgres.Then(tx, db.New(tx).GroupRefresh(ctx, one(refresh)), func(available []*time.Time) {
		for _, at := range available {
			if at != nil && at.Before(p.reached.lowWater) {
				p.reached.lowWater = *at
			}
		}
	})
}

// insertFIFO tells each message of the first that had its key: itself, unless it is a duplicate.
func (p *part) insertFIFO(ctx context.Context, tx *postgres.Tx) {
	var (
		c              = newColumns(one(p))
		keys, dedupIDs []string
		byKey          = map[string][]*Message{}
	)
	for _, w := range p.writes {
		for _, m := range w.Messages {
			key := m.DedupID
			if p.queue.GroupDedup {
				key = m.Group + " " + m.DedupID
			}
			if byKey[key] = append(byKey[key], m); len(byKey[key]) == 1 {
				c.add(p.queue, m)
				keys, dedupIDs = append(keys, key), append(dedupIDs, m.DedupID)
			}
		}
	}
	if len(keys) == 0 {
		return
	}
	postgres.Discard(tx, db.New(tx).DeduplicationForget(ctx, one(db.DeduplicationForgetParams{QueueID: p.queue.ID, Keys: keys})))
	postgres.Then(tx, db.New(tx).FifoInsert(ctx, one(db.FifoInsertParams{
		QueueID: p.queue.ID, Keys: keys, DedupIds: dedupIDs, Delays: c.Delays, Graces: c.Graces, MessageIds: c.MessageIds, Encrypted: c.Encrypted,
		GroupIds: c.GroupIds, TraceHeaders: c.TraceHeaders, Lineages: c.Lineages, Bodies: c.Bodies, Attributes: c.Attributes,
	})), func(firsts []db.FifoInsertRow) {
		for _, first := range firsts {
			for _, m := range byKey[first.Key] {
				m.FirstID, m.Seq = first.MessageId.Bytes, first.Seq
			}
		}
	})
}

// claimLeads deals the picked groups' leading messages to the receives.
func (p *part) claimLeads(ctx context.Context, tx *postgres.Tx, pick *groupPick) {
	for _, message := range slices.Concat(pick.runs...) {
		if message.Count >= p.queue.MaxReceives {
			p.exhausted = append(p.exhausted, message)
		}
	}
	if len(p.exhausted) > 0 {
		return // the next claim finds the groups unblocked
	}
	hands, left := dealRuns(pick.runs, p.receives)
	p.drained = pick.messages < p.wanted() && left == 0
	p.claimChosen(ctx, tx, hands)
	for i, hand := range hands {
		if attemptID := p.receives[i].AttemptID; attemptID != "" && len(hand) > 0 {
			recordAttempt(ctx, tx, p.queue, attemptID, hand)
		}
	}
}

// groupPick holds the groups that were available, and are now locked.
type groupPick struct {
	groups   []string
	first    time.Time     // when the first became available
	messages int32         // that they seemed to hold
	runs     [][]Candidate // each one's leading visible messages, oldest group first
}

// pickGroups queues a pick, which is filled in when its results arrive.
func pickGroups(ctx context.Context, tx *postgres.Tx, q *Queue, limits db.GroupPickParams) *groupPick {
	pick := &groupPick{}
	limits.QueueID = q.ID
	postgres.Then(tx, db.New(tx).GroupPick(ctx, one(limits)), func(rows []db.GroupPickRow) {
		pick.groups, pick.first, pick.messages = rows[0].GroupIds, rows[0].FirstAvailableAt, rows[0].Messages
	})
	postgres.Then(tx, db.New(tx).GroupListLeads(ctx, one(db.GroupListLeadsParams{
		QueueID: q.ID, Retention: q.Retention, PerGroup: limits.PerGroup,
	})), func(leads []db.GroupListLeadsRow) { pick.runs = runsOf(leads) })
	return pick
}

func runsOf(leads []db.GroupListLeadsRow) (runs [][]Candidate) {
	since := map[string]time.Time{}
	for len(leads) > 0 {
		group, blocked := leads[0].GroupId, false
		since[group] = leads[0].VisibleAt
		var run []Candidate
		for ; len(leads) > 0 && leads[0].GroupId == group; leads = leads[1:] {
			if blocked = blocked || !leads[0].Visible; !blocked {
				run = append(run, Candidate{Seq: leads[0].Seq, Count: leads[0].ReceiveCount, Group: group})
			}
		}
		if len(run) > 0 {
			runs = append(runs, run)
		}
	}
	slices.SortStableFunc(runs, func(a, b []Candidate) int { return since[a[0].Group].Compare(since[b[0].Group]) })
	return runs
}

// dealRuns fills each receive's hand from whole groups in turn, and returns the number of groups left over.
// What does not fit stays behind its group's head, since a group has one holder at a time.
func dealRuns(runs [][]Candidate, receives []*Receive) (hands [][]Candidate, left int) {
	hands = make([][]Candidate, len(receives))
	for i, r := range receives {
		for ; len(runs) > 0 && len(hands[i]) < r.Max; runs = runs[1:] {
			hands[i] = append(hands[i], runs[0][:min(len(runs[0]), r.perGroup(), r.Max-len(hands[i]))]...)
		}
	}
	return hands, len(runs)
}
