// Package pipeline turns raw posts into cards, or into rejects that say why.
//
//	source → queue → stale → rules → dedup → ML → AI → card
//	                   └───────┴───────┴──────┴────┴──→ reject
//
// [Service.IngestTx] and [Service.Submit] queue posts. The pump (pump.go), which holds the
// tenant's lease, takes them in batches (pass.go). Each post is read (item.go), which splits a
// digest and applies the rules, and then judged: dedup, edits, the model, the AI, reposts. With an
// AI, and in a tick, posts wait as filtered before its turn. All that only decides, with no
// transaction open; commit.go then stores the batch's outcomes, and what reposts and edits
// change in their cards (revise.go), together with its removal from the queue, in a fixed
// number of statements. [Service.Preview] and the dry runs take the same stages and
// store nothing, and [Service.Return] sends a reject past them.
package pipeline

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sluice/modules/accounts/limits"
	"sluice/modules/leads/classify"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/rates"
	"sluice/modules/leads/settings"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

// Config is what the pipeline works with.
type Config struct {
	DB       *postgres.DB
	Jobs     *jobs.Runner // not yet started: New registers the pipeline's jobs
	Kanban   *kanban.Service
	Learner  *classify.Learner
	LLM      *classify.LLM
	Settings *settings.Service
	Rates    rates.Source
	Cleaner  *ingress.Cleaner
	Logger   *slog.Logger
	Limits   *limits.Service       // may be nil
	Tracer   *telemetry.Tracer     // may be nil
	Metrics  prometheus.Registerer // may be nil

	// PumpInterval is how long a pump that has emptied the queue rests. With 0,
	// this node pumps only on [Service.Tick].
	PumpInterval time.Duration
}

// Service is the pipeline of every tenant.
type Service struct {
	// OnCards is given new cards. If it keeps failing for a card, that post becomes an error reject.
	OnCards dbutil.Hooks[[]kanban.Card]

	commits  chan struct{} // holds a token for each batch being stored
	outcomes *prometheus.CounterVec
	config   Config
	watchers *watchers
	intake   intake
	backlogs sync.Map // uuid.UUID → *backlog
}

// New returns the pipeline, joined to its neighbours.
func New(config Config) *Service {
	s := &Service{config: config, watchers: newWatchers(config.DB.Bus()), outcomes: newOutcomeCounter(config.Metrics)}
	s.commits, s.intake.newest = make(chan struct{}, commitsAtOnce), map[*postgres.Scope]*submissions{}
	if config.PumpInterval > 0 {
		config.Jobs.RegisterWaiting(jobPump, s.pump)
	}
	config.Jobs.Register(jobStorage, s.storageTick)
	config.Jobs.Register(jobBackfill, s.backfill)
	config.Kanban.Preferences = s.preferences
	config.Kanban.Changed = func(scope *postgres.Scope) { s.watchers.announce(scope.ID(), notice{}) }
	config.Kanban.OnReminderSet.Add(func(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, _ string) error {
		return s.scheduleReminders(ctx, tx, scope)
	})
	config.Kanban.OnMove.Add(s.cardsMoved)
	config.Kanban.OnDelete.Add(cardsDeleted)
	config.Kanban.OnBoardDelete.Add(s.boardDeleted)
	config.Settings.OnChange.Add(func(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, _ settings.Changes) error {
		s.scheduleStorageTick(ctx, tx, scope)
		return nil
	})
	return s
}
