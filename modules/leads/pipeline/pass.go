package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/modules/leads/classify"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/rates"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/redact"
)

const (
	// commitSize is how many offers a commit takes, and the rest of the last digest.
	commitSize = 250
	// stepBytes bounds the text that a step holds.
	stepBytes = 4 << 20
)

// pass is one round of work for a tenant, under one view of its settings.
type pass struct {
	service  *Service
	scope    *postgres.Scope
	logger   *slog.Logger
	settings settings.Settings
	stop     *textparse.Phrases
	blocked  map[string]bool // by kanban.BareName
	boards   *kanban.Filer
	rates    rates.Table
	// ai is nil if the local parser is the classifier.
	ai *classify.Reader
	// lease fences the commits. A dry run has none.
	lease jobs.Lease

	tally Tally
	// settled counts the items that moved on or left the queue.
	settled int
}

// newPass lays changes, if there are any, over the stored settings.
func (s *Service) newPass(ctx context.Context, scope *postgres.Scope, changes settings.Changes) (p *pass, err error) {
	p = &pass{service: s, scope: scope, logger: s.config.Logger.With("tenant", scope.ID()), blocked: map[string]bool{}}
	if p.settings, err = s.config.Settings.With(ctx, scope, changes); err != nil {
		return p, err
	}
	p.stop = textparse.NewPhrases(p.settings.StopPhrases)
	for _, author := range p.settings.BlockedAuthors {
		p.blocked[kanban.BareName(author)] = true
	}
	if p.boards, err = s.config.Kanban.Filer(ctx, scope); err != nil {
		return p, err
	}
	p.rates, err = s.config.Rates(ctx)
	return p, err
}

// runPass screens the oldest new posts, then classifies the oldest filtered ones. The
// background pump, if it has no AI to wait for, takes new posts all the way in one commit.
func (s *Service) runPass(ctx context.Context, scope *postgres.Scope, lease jobs.Lease, sizes batchSizes) (*pass, error) {
	p, err := s.newPass(ctx, scope, nil)
	if err != nil {
		return p, err
	}
	p.lease = lease
	if p.ai, err = p.reader(ctx); err != nil {
		return p, err
	}
	if p.ai == nil && sizes == pumpBatch {
		if err := p.step(ctx, statusFiltered, oneStepBatch, true); err != nil || p.settled > 0 {
			return p, err
		}
		return p, p.step(ctx, statusNew, oneStepBatch, true)
	}
	if p.ai != nil && sizes == pumpBatch {
		sizes.classify = p.ai.AtOnce()
	}
	if err := p.step(ctx, statusNew, sizes.screen, false); err != nil {
		return p, err
	}
	if err = p.step(ctx, statusFiltered, sizes.classify, true); errors.Is(err, classify.ErrLater) {
		return p, nil
	}
	return p, err
}

// step judges the oldest posts of a status, and stores the outcomes. The last step decides every one.
func (p *pass) step(ctx context.Context, status string, limit int, last bool) error {
	rows, err := dbutil.Value(ctx, p.scope.ReadIndexed, func(ctx context.Context, conn postgres.Conn) ([]db.QueueItemOldestRow, error) {
		if err := db.New(conn).PlanWithoutSort(ctx); err != nil {
			return nil, err
		}
		return db.New(conn).QueueItemOldest(ctx, db.QueueItemOldestParams{Status: status, MaxRows: int32(limit), MaxBytes: stepBytes})
	})
	if err != nil {
		return err
	}
	// While PostgreSQL stores one batch, the next is parsed.
	items, rows := p.readBatch(rows, last)
	for until := time.Now().Add(pumpSlice); len(items) > 0 && err == nil; {
		var (
			ahead sync.WaitGroup
			next  []*item
		)
		if limit < oneStepBatch || time.Now().Before(until) {
			ahead.Go(func() { next, rows = p.readBatch(rows, last) })
		}
		if err = p.judge(ctx, items, last); err == nil {
			err = p.settle(ctx, items)
		}
		ahead.Wait()
		items = next
	}
	return err
}

// readBatch reads the first rows, on all cores, until they give enough items for a commit.
func (p *pass) readBatch(rows []db.QueueItemOldestRow, last bool) (items []*item, rest []db.QueueItemOldestRow) {
	const atOnce = 10
	for len(rows) > 0 && len(items) < commitSize {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		read := make([][]*item, min(atOnce, len(rows)))
		for i := range read {
			group.Go(func() error {
				read[i] = p.read(newItem(rows[i].TenantQueueItem, rows[i].Now), last)
				return nil
			})
		}
		_ = group.Wait() // they return no errors
		items, rows = append(items, slices.Concat(read...)...), rows[len(read):]
	}
	return items, rows
}

// judge takes items that were read through the stages that ask the database, the model or the AI.
func (p *pass) judge(ctx context.Context, items []*item, last bool) error {
	items = those(items, func(it *item) bool { return !it.waits })
	screened := those(items, func(it *item) bool { return it.screened })
	if err := p.dedup(ctx, undecided(items)); err != nil {
		return err
	}
	if err := p.findEdits(ctx, screened); err != nil {
		return err
	}
	if err := p.predict(ctx, those(undecided(items), func(it *item) bool { return it.screened || last && !it.Force })); err != nil {
		return err
	}
	if last {
		if err := p.classify(ctx, undecided(items)); err != nil {
			return err
		}
	}
	// A repost changes its card even if it now pays too little, or is refused for saying that the job is filled.
	err := p.similar(ctx, those(items, func(it *item) bool {
		return it.card != nil || it.refusedAt(stageBudget, stageLowPay) ||
			it.local.Closed && !it.isEdit && it.refusedAt(stageLength, stageStop, stageResume, stageNotOffer, stageType)
	}))
	shareRefusals(items)
	return err
}

// stage looks at one item, and may decide it.
type stage func(*item)

// run takes each item through the stages until one decides it, on all cores.
func (p *pass) run(items []*item, stages ...stage) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, it := range items {
		group.Go(func() error {
			defer p.recoverItem(it)
			runStages(it, stages)
			return nil
		})
	}
	_ = group.Wait() // stages return no errors
}

// recoverItem turns a panic over one post into that post's reject.
func (p *pass) recoverItem(it *item) {
	if cause := recover(); cause != nil {
		p.logger.Error("panic over a post", "item", it.Id, "error", redact.Panic(cause), "stack", string(debug.Stack()))
		it.fail(redact.Panic(cause))
	}
}

func runStages(it *item, stages []stage) {
	for i := 0; i < len(stages) && !it.decided(); i++ {
		stages[i](it)
	}
}
