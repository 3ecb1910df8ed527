package classify

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/postgres"
)

// A label that passes mostLessons is cut back to keptLessons. The gap makes that rare, since every node then starts over.
const mostLessons, keptLessons = 2500, 2000

// The same for all of a tenant's lessons, which bounds its model's memory.
const mostLessonsInAll, keptLessonsInAll = 20_000, 18_000

// Learner keeps each tenant's lessons in PostgreSQL, and the models made of them in memory.
type Learner struct {
	models   memo.Cache[uuid.UUID, *cachedModel]
	standing Standing
}

// Standing returns the texts of the newest cards, made up to a time, that the user has neither labelled nor trashed.
type Standing func(ctx context.Context, conn postgres.Conn, until time.Time, limit int32) ([]string, error)

// NewLearner returns the learner of every tenant.
func NewLearner(standing Standing) *Learner { return &Learner{newModelCache(), standing} }

// Predict returns a prediction for each text, or none while the model is not ready.
func (l *Learner) Predict(ctx context.Context, scope *postgres.Scope, texts []string) (predictions []bayes.Prediction, err error) {
	err = l.withModel(ctx, scope, func(m *bayes.Model) {
		if m.Ready() {
			predictions = make([]bayes.Prediction, len(texts))
			for i, text := range texts {
				predictions[i] = m.Predict(text)
			}
		}
	})
	return predictions, err
}

// Status describes a model.
type Status struct {
	Ready    bool
	Examples int64
	bayes.Check
}

// Status says whether the model predicts yet, how many examples it holds, and what it may do with spam.
func (l *Learner) Status(ctx context.Context, scope *postgres.Scope) (status Status, err error) {
	err = l.withModel(ctx, scope, func(m *bayes.Model) { status = Status{m.Ready(), m.Examples(), m.Check()} })
	return status, err
}

// lessonKey names a lesson's row.
type lessonKey struct {
	label    string
	textHash int64
}

// Teach is [Learner.TeachTx] in a transaction of its own.
func (l *Learner) Teach(ctx context.Context, scope *postgres.Scope, lessons []bayes.Lesson) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return l.TeachTx(ctx, tx, lessons) })
}

// TeachTx stores the user's lessons, which may be none, and notes that the user has had the chance to sort
// the cards made so far. Every node's next prediction after the commit reflects both.
func (l *Learner) TeachTx(ctx context.Context, tx *postgres.Tx, lessons []bayes.Lesson) error {
	if err := db.New(tx).ModelNoteSorting(ctx); err != nil {
		return err
	}
	return l.TeachByAITx(ctx, tx, lessons)
}

// TeachByAITx stores lessons that say nothing of what the user has seen.
func (*Learner) TeachByAITx(ctx context.Context, tx *postgres.Tx, lessons []bayes.Lesson) (err error) {
	if len(lessons) == 0 {
		return nil
	}
	rows, q := lessonRows(lessons), db.New(tx)
	if rows.Version, err = q.ModelAdvance(ctx); err != nil {
		return err
	}
	if err := q.LessonAdd(ctx, rows); err != nil {
		return err
	}
	crowded, err := q.LessonCrowdedLabels(ctx, slices.Compact(slices.Sorted(slices.Values(rows.Labels))), mostLessons)
	if err != nil {
		return err
	}
	for _, label := range crowded {
		if err := q.LessonTrim(ctx, label, keptLessons); err != nil {
			return err
		}
	}
	trimmed, err := q.LessonTrimAll(ctx, mostLessonsInAll, keptLessonsInAll)
	if err != nil || len(crowded) == 0 && trimmed == 0 {
		return err
	}
	return q.ModelNewEpoch(ctx)
}

// lessonRows sums the lessons that share a text and a label.
func lessonRows(lessons []bayes.Lesson) (rows db.LessonAddParams) {
	places := map[lessonKey]int{}
	for _, lesson := range lessons {
		stored := lesson.Stored()
		key := lessonKey{stored.Label, stored.TextHash}
		if at, seen := places[key]; seen {
			rows.Weights[at] += stored.Weight
			continue
		}
		places[key] = len(rows.Labels)
		rows.Labels, rows.Hashes = append(rows.Labels, key.label), append(rows.Hashes, key.textHash)
		rows.Weights = append(rows.Weights, stored.Weight)
		features, _ := binary.Append(nil, binary.LittleEndian, stored.Features) // it takes any slice of numbers
		rows.Features = append(rows.Features, dbutil.NotNil(features))
	}
	return rows
}

func decodeFeatures(data []byte) []uint32 {
	features := make([]uint32, len(data)/4)
	for i := range features {
		features[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return features
}

// ForgetTx drops a label's lessons, as when its board is deleted.
func (*Learner) ForgetTx(ctx context.Context, tx *postgres.Tx, label string) error {
	if err := db.New(tx).ModelNewEpoch(ctx); err != nil {
		return err
	}
	return db.New(tx).LessonDeleteLabel(ctx, label)
}

// Reset drops every lesson.
func (*Learner) Reset(ctx context.Context, scope *postgres.Scope) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).ModelNewEpoch(ctx); err != nil {
			return err
		}
		return db.New(tx).LessonClear(ctx)
	})
}

// StoredLesson is a lesson as it is kept: without its text.
type StoredLesson struct {
	Label    string   `json:"label"`
	TextHash string   `json:"textHash"`
	Weight   float64  `json:"weight"`
	Features []uint32 `json:"features"`
	TaughtAt int64    `json:"taughtAt"`
}

// EachLesson emits every lesson. It holds no connection while it emits.
func (*Learner) EachLesson(ctx context.Context, scope *postgres.Scope, emit func(StoredLesson) error) error {
	// No label is empty, so the zero row comes before all; and the last page is the empty one.
	return dbutil.EachPage(ctx, scope, 1, func(ctx context.Context, conn postgres.Conn, last db.TenantLesson) ([]db.TenantLesson, error) {
		return db.New(conn).LessonListAfter(ctx, last.Label, last.TextHash)
	}, func(row db.TenantLesson) error {
		return emit(StoredLesson{
			Label: row.Label, TextHash: fmt.Sprintf("%016x", uint64(row.TextHash)),
			Weight: float64(row.Weight) / bayes.WholeWeight, Features: decodeFeatures(row.Features), TaughtAt: row.TaughtAt.UnixMilli(),
		})
	})
}
