package pipeline

import (
	"context"
	"errors"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	jobPump = "pipeline_pump"

	// pumpSlice is how long a tenant is pumped before the others get a turn.
	pumpSlice = 2 * time.Second
	// tickLeaseWait outlasts the lease of a killed node.
	tickLeaseWait = leaseTime + time.Second
	// oneStepBatch is how many posts a pass takes if it has no AI to wait for.
	oneStepBatch = 1000
	leasePoll    = 20 * time.Millisecond
)

// batchSizes say how many new posts a pass takes, and then how many filtered ones.
type batchSizes struct{ screen, classify int }

var (
	tickBatch = batchSizes{screen: 12, classify: 4}
	pumpBatch = batchSizes{screen: 250, classify: 250}
)

// Tally counts what a pass did.
type Tally struct {
	Staged      int `json:"staged" doc:"Posts that went on to the classifier."`
	RulesStored int `json:"rulesStored" doc:"Cards that a board took by its rules."`
	MLStored    int `json:"mlStored"`
	MLDrop      int `json:"mlDrop"`
	TypeDrop    int `json:"typeDrop"`
	AIStored    int `json:"aiStored"`
	AIDrop      int `json:"aiDrop"`
	AIFail      int `json:"aiFail"`
	NoBudget    int `json:"noBudget"`
}

func (t *Tally) add(more Tally) {
	*t = Tally{
		t.Staged + more.Staged, t.RulesStored + more.RulesStored, t.MLStored + more.MLStored, t.MLDrop + more.MLDrop,
		t.TypeDrop + more.TypeDrop, t.AIStored + more.AIStored, t.AIDrop + more.AIDrop, t.AIFail + more.AIFail, t.NoBudget + more.NoBudget,
	}
}

// TickReport is what a tick did.
type TickReport struct {
	Storage   Tidied        `json:"storage"`
	Reminders []kanban.Card `json:"reminders" doc:"The cards whose reminders this tick found due."`
	Pipeline  Tally         `json:"pipeline"`
	Queue     int64         `json:"queue" doc:"Posts still waiting."`
}

// Tick runs the storage tick, and then one small pass. If the tenant is being
// pumped it waits for its turn, and after a few seconds leaves the pass to that pump.
func (s *Service) Tick(ctx context.Context, scope *postgres.Scope) (report TickReport, err error) {
	due, err := s.config.Kanban.Remind(ctx, scope)
	if report.Reminders = dbutil.NotNil(due); err == nil {
		err = s.config.Kanban.Rate(ctx, scope, due)
	}
	if err != nil {
		return report, err
	}
	rest, err := s.config.Limits.ExpiryRest(ctx, scope.ID())
	if err == nil && rest == 0 {
		report.Storage, _, err = s.expire(ctx, scope, dbutil.BulkTimeout)
	}
	if err != nil {
		return report, err
	}
	for until := time.Now().Add(tickLeaseWait); ; time.Sleep(leasePoll) {
		err = withLease(ctx, scope, func(lease jobs.Lease) error {
			p, err := s.runPass(ctx, scope, lease, tickBatch)
			report.Pipeline = p.tally
			return err
		})
		if !errors.Is(err, jobs.ErrLeaseNotHeld) || time.Now().After(until) {
			break
		}
	}
	if jobs.IgnoreLeaseNotHeld(err) != nil {
		return report, err
	}
	s.backlogs.Delete(scope.ID())
	stats, err := s.Stats(ctx, scope)
	report.Queue = stats.Queue.Total
	return report, err
}

// schedulePump has the tenant pumped soon after tx: late enough to gather a burst of posts into one batch.
func (s *Service) schedulePump(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope) {
	s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobPump, s.config.PumpInterval/4)
}

// pump is the background job. It runs once more after emptying the queue, and only then goes idle.
func (s *Service) pump(ctx context.Context, scope *postgres.Scope) (again time.Duration, err error) {
	if s.config.Limits.DiskFull() { // a card takes several times the room of its post
		return s.config.PumpInterval, nil
	}
	waiting, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (bool, error) {
		return db.New(conn).QueueItemAny(ctx)
	})
	if err != nil || !waiting {
		return jobs.Never, err
	}
	err = withLease(ctx, scope, func(lease jobs.Lease) error {
		for until := time.Now().Add(pumpSlice); time.Now().Before(until); {
			if p, err := s.runPass(ctx, scope, lease, pumpBatch); err != nil || p.settled == 0 {
				again = s.config.PumpInterval
				return err
			}
		}
		return nil
	})
	if errors.Is(err, jobs.ErrLeaseNotHeld) {
		return s.config.PumpInterval / 4, nil
	}
	return again, err
}
