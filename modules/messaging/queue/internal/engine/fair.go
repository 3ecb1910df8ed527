package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

const (
	surveyedGroups = 16
	maxFairClaim   = 64

	// Every so many turns the oldest messages win their ties, so that none waits for ever outside the survey.
	oldestTurn = 8

	// A survey passes over delayed and deleted messages, so the next waits this many times its cost, unless that is next to nothing.
	surveySpacing = 20
	cheapSurvey   = 500 * time.Microsecond
)

// contender is a group's oldest visible messages, and how many it has in flight.
type contender struct {
	inFlight int
	messages []Candidate
}

// turn is where a fair queue's last claim left off.
type turn struct {
	count     int
	nextGroup string

	// Until surveyAt, claims make do with the groups of the last survey, and those sent to since.
	surveyAt   time.Time
	surveyCost time.Duration
	groups     []string
	inFlight   []int32
}

// startFair serves the groups with the fewest messages in flight first, and
// equal groups in turn. It surveys the next few groups by name, so its cost
// does not grow with the number of groups or the depth of a noisy one.
func (p *part) startFair(ctx context.Context, tx *postgres.Tx) (then func()) {
	var (
		q, wanted = p.queue, min(p.wanted(), maxFairClaim)
		oldest    []db.MessageListOldestRow
		groups    []db.FairSurveyRow
		survey    = db.FairSurveyParams{QueueID: q.ID, Retention: q.Retention, LowWater: p.lowWater(), MaxMessages: wanted}
	)
	if turn := p.reached.turn; time.Now().Before(turn.surveyAt) {
		survey.KnownGroups, survey.KnownInFlight = turn.groups, turn.inFlight
	} else {
		survey.FirstGroup, survey.MaxGroups = turn.nextGroup, surveyedGroups
	}
	postgres.Collect(tx, db.New(tx).MessageListOldest(ctx, one(db.MessageListOldestParams{
		QueueID: q.ID, Retention: q.Retention, LowWater: p.lowWater(), LastSeq: math.MaxInt64, MaxMessages: wanted,
	})), &oldest)
	postgres.Collect(tx, db.New(tx).FairSurvey(ctx, one(survey)), &groups)

	return func() {
		if p.drained = len(oldest) < int(wanted); len(oldest) > 0 {
			p.reached.lowWater = oldest[0].VisibleAt
		}
		ranked := rank(contenders(groups, oldest, (p.reached.turn.count+1)%oldestTurn == 0))
		ranked = ranked[:min(len(ranked), int(wanted))]
		p.reached.turn.pass(groups, ranked, survey.MaxGroups > 0)

		hands, next := make([][]Candidate, len(p.receives)), 0
		for _, message := range ranked {
			if message.Count >= q.MaxReceives {
				p.exhausted, p.drained = append(p.exhausted, message), false
				continue
			}
			if len(hands[next]) == p.receives[next].Max {
				next++
			}
			hands[next] = append(hands[next], message)
		}
		p.claimChosen(ctx, tx, hands)
		p.askNextDue(ctx, tx)
	}
}

// pass puts the groups that were served behind the others.
func (t *turn) pass(groups []db.FairSurveyRow, served []Candidate, surveyed bool) {
	t.count, t.groups, t.inFlight = t.count+1, nil, nil
	for i, group := range groups {
		inFlight := group.InFlight
		for _, message := range served {
			if message.Group == group.GroupID {
				inFlight++
			}
		}
		if inFlight > group.InFlight && i < surveyedGroups {
			t.nextGroup = group.GroupID + " "
		}
		t.groups, t.inFlight = append(t.groups, group.GroupID), append(t.inFlight, inFlight)
	}
	if surveyed && len(groups) > 0 {
		// One slow survey may only have waited for the processor.
		last := t.surveyCost
		if t.surveyCost = dbutil.Duration(groups[0].Seconds); min(last, t.surveyCost) > cheapSurvey {
			t.surveyAt = time.Now().Add(min(min(last, t.surveyCost)*surveySpacing, maxRescanGap))
		}
	}
}

// meet lets a group that has just been sent a message contend before the next survey.
func (t *turn) meet(group string) {
	if len(t.groups) < 2*surveyedGroups && !slices.Contains(t.groups, group) {
		t.groups, t.inFlight = append(slices.Clip(t.groups), group), append(slices.Clip(t.inFlight), 0)
	}
}

// contenders lists the surveyed groups, and as one more the oldest messages of all the others.
func contenders(groups []db.FairSurveyRow, oldest []db.MessageListOldestRow, oldestFirst bool) []contender {
	all := make([]contender, 0, len(groups)+1)
	surveyed := make(map[string]bool, len(groups))
	for _, group := range groups {
		surveyed[group.GroupID] = true
		c := contender{inFlight: int(group.InFlight)}
		for i, seq := range group.Seqs {
			c.messages = append(c.messages, Candidate{Seq: seq, Count: group.Counts[i], Group: group.GroupID})
		}
		all = append(all, c)
	}

	var others contender
	for _, row := range oldest {
		if row.GroupId == nil || !surveyed[*row.GroupId] {
			others.messages = append(others.messages, Candidate{Seq: row.Seq, Count: row.ReceiveCount, Group: noGroup})
		}
	}
	if oldestFirst {
		return slices.Insert(all, 0, others)
	}
	return append(all, others)
}

// rank orders messages by how many their group would have in flight before them. Ties keep the contenders' order.
func rank(contenders []contender) []Candidate {
	type scored struct {
		Candidate

		load int
	}
	var all []scored
	for _, c := range contenders {
		for i, message := range c.messages {
			all = append(all, scored{message, c.inFlight + i})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(a.load, b.load) })

	ranked := make([]Candidate, len(all))
	for i, message := range all {
		ranked[i] = message.Candidate
	}
	return ranked
}
