package classify

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/maypok86/otter/v2"

	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/postgres"
)

const (
	// cachedCells bounds the models that a node holds, at some 20 bytes a cell.
	cachedCells = 3_000_000
	// cellsOfAnEmptyModel keeps the number of cached models bounded too.
	cellsOfAnEmptyModel = 1000
	loadTimeout         = 30 * time.Second
	// The AI teaches with every batch, so its lessons wait for a review until they are one in this many.
	reviewEvery = 20
)

// cachedModel is a tenant's model on this node.
type cachedModel struct {
	mu    sync.Mutex
	model *bayes.Model
	head  db.ModelHeadRow
	// sortedAt is the head's at the last review, and unreviewed counts the lessons since.
	sortedAt   time.Time
	unreviewed int64
}

func newModelCache() memo.Cache[uuid.UUID, *cachedModel] {
	return otter.Must(&otter.Options[uuid.UUID, *cachedModel]{
		MaximumWeight: cachedCells,
		Weigher: func(_ uuid.UUID, entry *cachedModel) uint32 {
			if entry.model == nil {
				return cellsOfAnEmptyModel
			}
			// One that outweighed the cache would be read anew for every batch.
			return uint32(min(entry.model.Cells()+cellsOfAnEmptyModel, cachedCells))
		},
	})
}

// withModel calls use with the tenant's model, which it must not keep. The model first
// catches up with the database, so no node ever answers from an older one than another.
func (l *Learner) withModel(ctx context.Context, scope *postgres.Scope, use func(*bayes.Model)) error {
	entry, _ := l.models.ComputeIfAbsent(scope.ID(), func() (*cachedModel, bool) { return &cachedModel{}, false })
	entry.mu.Lock()
	defer entry.mu.Unlock()
	if err := entry.catchUp(ctx, scope); err != nil {
		return err
	}
	if err := entry.review(ctx, scope, l.standing); err != nil {
		return err
	}
	l.models.Set(scope.ID(), entry) // to have it weighed again
	use(entry.model)
	return nil
}

func (e *cachedModel) catchUp(ctx context.Context, scope *postgres.Scope) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	var (
		head    db.ModelHeadRow
		lessons []db.LessonListNewerRow
		afresh  bool
	)
	err := scope.ReadIndexed(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
		if head, err = db.New(conn).ModelHead(ctx); err != nil {
			return err
		}
		known := e.head.Version
		// A lower version is that of a database restored from a backup.
		if afresh = e.model == nil || head.Epoch != e.head.Epoch || head.Version < known; afresh {
			known = 0
		}
		if head.Version > known {
			lessons, err = db.New(conn).LessonListNewer(ctx, known)
		}
		return err
	})
	if err != nil {
		return err
	}
	if afresh {
		e.model, e.sortedAt, e.unreviewed = bayes.New(nil, nil), time.Time{}, 0
	}
	for _, l := range lessons {
		e.model.Set(bayes.Stored{Label: l.Label, TextHash: l.TextHash, Features: decodeFeatures(l.Features), Weight: l.Weight, Version: l.Version})
	}
	e.head, e.unreviewed = head, e.unreviewed+int64(len(lessons))
	return nil
}

// review tries the model anew after the user has taught it or moved a card. Cards that came later
// do not count: nobody has left them standing yet, and it is the model that let them through.
func (e *cachedModel) review(ctx context.Context, scope *postgres.Scope, standing Standing) error {
	if e.sortedAt.Equal(e.head.SortedAt) && e.unreviewed*reviewEvery <= e.model.Examples() {
		return nil
	}
	var cards []string
	if e.model.KnowsSpam() {
		ctx, cancel := context.WithTimeout(ctx, loadTimeout)
		defer cancel()
		err := scope.ReadIndexed(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
			cards, err = standing(ctx, conn, e.head.SortedAt, bayes.Recent)
			return err
		})
		if err != nil {
			return err
		}
	}
	e.model.Review(cards)
	e.sortedAt, e.unreviewed = e.head.SortedAt, 0
	return nil
}
