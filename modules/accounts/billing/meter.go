// Package billing counts what each tenant uses, by action and hour.
//
// [Meter.Record] only adds to counters in memory. One worker writes them in
// numbered batches; a batch's number commits with it, so a batch whose fate is
// unknown is simply written again. A killed process loses its last few seconds.
package billing

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/billing/internal/db"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

const secondsPerHour = int64(time.Hour / time.Second)

// Meter records and reports usage. It is safe for concurrent use.
type Meter struct {
	// OnSQLSends is told of the messages that applications have sent to a queue in SQL. Set it before [Meter.Start].
	OnSQLSends func(tenantID uuid.UUID, queueID, count int64)

	control *postgres.Control
	logger  *slog.Logger
	tracer  *telemetry.Tracer
	now     func() time.Time
	tallies sync.Map // uuid.UUID → *tally

	writerID uuid.UUID
	writing  sync.Mutex         // guards the two below
	batch    int64              // the number of the last batch taken from the tallies
	pending  *db.UsageAddParams // that batch, until it is known to be committed

	lifetime context.Context // ends the worker
	stop     context.CancelFunc
	start    sync.Once
	running  sync.WaitGroup
}

// tally is one tenant's usage since the last batch. Tenants share no lock.
type tally struct {
	mu      sync.Mutex
	lines   []line // a handful, so a scan beats a map
	retired bool   // no longer in Meter.tallies
}

type line struct {
	hour                      int64 // since the epoch
	action                    string
	requests, messages, bytes int64
}

// New returns a meter that records at once, and writes after [Meter.Start].
func New(database *postgres.DB, logger *slog.Logger, tracer *telemetry.Tracer) *Meter {
	m := &Meter{control: database.Control(), logger: logger, tracer: tracer, now: database.Now, writerID: uuid.New()}
	m.OnSQLSends = func(uuid.UUID, int64, int64) {}
	m.lifetime, m.stop = context.WithCancel(context.Background())
	return m
}

// Record counts one request, with the messages and bytes that it moved. The
// action must come from a fixed set of names, never from the request itself.
func (m *Meter) Record(tenantID uuid.UUID, action string, messages, bytes int) {
	used := line{hour: m.now().Unix() / secondsPerHour, action: action, requests: 1, messages: int64(messages), bytes: int64(bytes)}
	for {
		found, ok := m.tallies.Load(tenantID)
		if !ok {
			found, _ = m.tallies.LoadOrStore(tenantID, &tally{})
		}
		if found.(*tally).add(used) {
			return
		}
	}
}

// add reports false if the tally was retired after the caller found it.
func (t *tally) add(used line) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.retired {
		return false
	}
	for i := range t.lines {
		if sum := &t.lines[i]; sum.hour == used.hour && sum.action == used.action {
			sum.requests += used.requests
			sum.messages += used.messages
			sum.bytes += used.bytes
			return true
		}
	}
	t.lines = append(t.lines, used)
	return true
}

// drain takes everything recorded so far, so an idle tenant holds no memory. It returns nil for nothing.
func (m *Meter) drain() *db.UsageAddParams {
	var batch db.UsageAddParams
	m.tallies.Range(func(tenantID, found any) bool {
		t := found.(*tally)
		m.tallies.Delete(tenantID)
		t.mu.Lock()
		t.retired = true
		t.mu.Unlock()

		for _, used := range t.lines {
			addLine(&batch, tenantID.(uuid.UUID), used)
		}
		return true
	})
	if len(batch.TenantIds) == 0 {
		return nil
	}
	return &batch
}

func addLine(batch *db.UsageAddParams, tenantID uuid.UUID, used line) {
	batch.TenantIds = append(batch.TenantIds, tenantID)
	batch.Hours = append(batch.Hours, time.Unix(used.hour*secondsPerHour, 0))
	batch.Actions = append(batch.Actions, used.action)
	batch.Requests = append(batch.Requests, used.requests)
	batch.MsgCounts = append(batch.MsgCounts, used.messages)
	batch.Bytes = append(batch.Bytes, used.bytes)
}
