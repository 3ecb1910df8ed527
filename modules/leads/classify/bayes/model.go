// Package bayes is the learning model's arithmetic: naive Bayes over words and
// pairs of words, tried on the tenant's own texts before it may refuse a post. It is pure.
package bayes

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"sluice/modules/leads/textparse"
)

// The types of a job.
const (
	Hire  = "hire"
	Order = "order"
)

// The labels of a lesson. Any other is a board's id.
const (
	LabelSpam  = "spam"
	LabelHam   = "ham"
	LabelHire  = "t:" + Hire
	LabelOrder = "t:" + Order
)

// WholeWeight is the stored form of a weight of 1.
const WholeWeight = 100

// Lesson says that a text has a label. A negative weight unlearns.
type Lesson struct {
	Text, Label string
	Weight      float64
}

// Stored is a lesson as it is kept: without its text, and with the sum of its weights in hundredths.
type Stored struct {
	Label    string
	TextHash int64
	Features []uint32
	Weight   int32
	// Version is higher for a later lesson.
	Version int64
}

// Stored returns the lesson in its stored form.
func (l Lesson) Stored() Stored {
	text := clip(l.Text)
	features := Features(text)
	if textparse.Read(text).SellingOdds() > 0 {
		features = append(features, featureVendor)
	}
	return Stored{Label: l.Label, TextHash: textHash(text), Features: features, Weight: int32(math.Round(l.Weight * WholeWeight))}
}

func clip(text string) string { return textparse.Cut(strings.TrimSpace(text), TextLength) }

func textHash(clipped string) int64 {
	sum := sha256.Sum256([]byte(clipped))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// class is a kind of text that the model counts words for.
type class uint32

const (
	classSpam class = iota
	classReal       // every lesson that is not spam, whatever else is known of it
	classHire
	classOrder
	classStanding // cards that are no lesson, and that the user has left alone
	classVendor   // the part of spam whose authors sell their time
	firstBoard
)

// size is the weight of a class's texts, and of all their features.
type size struct{ texts, features int64 }

type cell struct {
	class   class
	feature uint32
}

// example is a text with all that was taught about it, so that it can be held out whole.
type example struct {
	hash, version int64
	features      []uint32
	lessons       []weighted
	isVendor      bool
}

type weighted struct {
	label  string
	weight int32
}

// share is what a weight adds to each of a text's features. Every text has the same say, so each word of a short one counts for more.
func (e *example) share(weight int32) int64 {
	const usualLength, shortest = 100, 20
	return int64(weight) * usualLength / int64(max(len(e.features), shortest))
}

// Model counts in which classes each feature was seen. It is a sum over the
// lessons, so the order in which they came does not matter.
type Model struct {
	cells    map[cell]int64
	sizes    []size   // by class
	boards   []string // by class, from firstBoard on
	examples int64

	taught, standing map[int64]*example // by hash
	keptFeatures     int
	review           review
}

// New returns a reviewed model of lessons, each about another text or label, and of the cards left standing.
func New(lessons []Lesson, standing []string) *Model {
	m := &Model{cells: map[cell]int64{}, sizes: make([]size, firstBoard), taught: map[int64]*example{}}
	for _, lesson := range lessons {
		m.Set(lesson.Stored())
	}
	m.Review(standing)
	return m
}

// Set replaces the weight of a text under a label. A [Model.Review] should follow.
func (m *Model) Set(lesson Stored) {
	e := m.taught[lesson.TextHash]
	if e == nil {
		e = &example{hash: lesson.TextHash, features: lesson.Features}
		if last := len(e.features) - 1; last >= 0 && e.features[last] == featureVendor {
			e.features, e.isVendor = e.features[:last], true
		}
		m.taught[e.hash], m.keptFeatures = e, m.keptFeatures+len(e.features)
	}
	e.version = max(e.version, lesson.Version)
	if i := slices.IndexFunc(e.lessons, func(w weighted) bool { return w.label == lesson.Label }); i >= 0 {
		m.count(e, e.lessons[i], -1)
		e.lessons = slices.Delete(e.lessons, i, i+1)
	}
	if w := (weighted{lesson.Label, lesson.Weight}); w.weight != 0 {
		m.count(e, w, +1)
		e.lessons = append(e.lessons, w)
	}
}

// count adds a lesson, or with a sign of −1 takes it away again.
func (m *Model) count(e *example, lesson weighted, sign int64) {
	classes, weight := m.classesOf(lesson)
	m.examples += sign * int64((weight+WholeWeight-1)/WholeWeight)
	for _, c := range classes {
		if m.countIn(c, e, weight, sign); c == classSpam && e.isVendor {
			m.countIn(classVendor, e, weight, sign)
		}
	}
}

func (m *Model) countIn(c class, e *example, weight int32, sign int64) {
	share := sign * e.share(weight)
	m.sizes[c].texts += sign * int64(weight)
	m.sizes[c].features += share * int64(len(e.features))
	for _, feature := range e.features {
		at := cell{c, feature}
		if m.cells[at] += share; sign < 0 && m.cells[at] == 0 {
			delete(m.cells, at)
		}
	}
}

// Examples returns how many lessons the model holds. A text that was taught twice counts twice.
func (m *Model) Examples() int64 { return m.examples }

// Cells measures the model's memory, in which five kept features take the room of one cell.
func (m *Model) Cells() int { return len(m.cells) + m.keptFeatures/5 }

// classesOf returns where a lesson counts, and for how much. Spam that is unlearned past nothing is a real post.
func (m *Model) classesOf(lesson weighted) (classes []class, weight int32) {
	switch {
	case lesson.label == LabelSpam && lesson.weight < 0:
		return []class{classReal}, -lesson.weight
	case lesson.weight <= 0:
		return nil, 0
	case lesson.label == LabelSpam:
		return []class{classSpam}, lesson.weight
	case lesson.label == LabelHam:
		return []class{classReal}, lesson.weight
	case lesson.label == LabelHire:
		return []class{classReal, classHire}, lesson.weight
	case lesson.label == LabelOrder:
		return []class{classReal, classOrder}, lesson.weight
	}
	i := slices.Index(m.boards, lesson.label)
	if i < 0 {
		i, m.boards, m.sizes = len(m.boards), append(m.boards, lesson.label), append(m.sizes, size{})
	}
	return []class{classReal, firstBoard + class(i)}, lesson.weight
}
