package bayes

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"sluice/modules/leads/textparse"
)

const (
	// fewestExamples is how many each side of a question needs before it is asked.
	fewestExamples = 5
	// fewestVendors among the spam are enough to teach their chat's words.
	fewestVendors = 3
	// smoothing stands in for the sightings of a feature that one side has not had.
	smoothing = 0.3 * WholeWeight

	// Naive Bayes takes a text's words for independent, and so is far too sure of a
	// long text and after few lessons. Each feature therefore pays a toll out of its
	// evidence, a higher one while examples are few, and what is left must reach sureOdds.
	baseToll, noviceToll = 0.065, 1.7
	sureOdds             = 3

	// A post is flagged from the first of these scores, and may be refused from the second.
	suspectScore, sureScore = 0.5, 0.9

	mostTellingWords = 5
)

// asking are words with which a client asks for somebody. Vendors and clients of one chat share nearly all
// their other words, so spam that never used one of these says too little about a post that does.
var asking = func() (features []uint32) {
	for _, t := range tokenize("ищем нужен нужна требуется требуются вакансия позиция кандидат запрос требования обязанности шукаємо потрібен hiring looking needed requirements") {
		features = append(features, t.feature)
	}
	return features
}()

// Prediction holds what the model is sure of, and nothing else.
type Prediction struct {
	// Spam may be refused. Suspect only looks like spam, and stays.
	Spam, Suspect bool
	// Score, the chance that it is spam, and Words, the telling ones, explain either.
	Score float64
	Words []string
	// Type is [Hire], [Order] or "".
	Type string
	// Board is a board's id, or "". Terms are the tools among the words that spoke for it.
	Board string
	Terms []string
}

// question asks whether a text is of one class rather than another.
type question struct {
	model   *Model
	yes, no class
	// among says that no includes yes, and that the question is about the rest of it.
	among bool
	// standing says that the cards left standing count as no.
	standing bool
	// noVendors says that vendors' posts do not count as yes.
	noVendors       bool
	yesSize, noSize size
	// ownYes and ownNo are what a text that is held out has added to each of its features.
	ownYes, ownNo int64
}

func (m *Model) question(yes, no class) question {
	return question{model: m, yes: yes, no: no, yesSize: m.sizes[yes], noSize: m.sizes[no]}
}

func (m *Model) spamQuestion() question {
	q, cards := m.question(classSpam, classReal), m.sizes[classStanding]
	q.standing, q.noSize = cards.texts > 0, size{q.noSize.texts + cards.texts, q.noSize.features + cards.features}
	return q
}

func (m *Model) hireQuestion() question { return m.question(classHire, classOrder) }

func (m *Model) boardQuestion(n int) question {
	q := m.question(firstBoard+class(n), classReal)
	q.among, q.noSize = true, size{q.noSize.texts - q.yesSize.texts, q.noSize.features - q.yesSize.features}
	return q
}

// Ready reports whether the model has seen both sides of any question.
func (m *Model) Ready() bool {
	ready := m.spamQuestion().answerable() || m.hireQuestion().answerable()
	for n := range m.boards {
		ready = ready || m.boardQuestion(n).answerable()
	}
	return ready
}

// Predict judges a text.
func (m *Model) Predict(text string) (p Prediction) {
	tokens := tokenize(text)
	features := featuresOf(tokens)
	if odds, _ := m.spamQuestion().weigh(features); odds >= sureOdds {
		if score := m.review.score.at(odds); score >= suspectScore {
			refused := odds >= m.review.spamBar && score >= sureScore && !m.asksUnlikeSpam(features) && !m.onlySharesVendorsWords(text, features)
			return Prediction{Spam: refused, Suspect: !refused, Score: score, Words: m.spamQuestion().tellingWords(tokens)}
		}
	}
	switch hire, order := m.hireQuestion().weigh(features); {
	case hire >= m.review.hireBar:
		p.Type = Hire
	case order >= m.review.orderBar:
		p.Type = Order
	}
	var sure []int
	for n := range m.boards {
		if odds, _ := m.boardQuestion(n).weigh(features); odds >= sureOdds {
			sure = append(sure, n)
		}
	}
	if len(sure) == 1 { // to be sure of two boards is to be sure of neither
		p.Board = m.boards[sure[0]]
		p.Terms = slices.DeleteFunc(m.boardQuestion(sure[0]).tellingWords(tokens), func(word string) bool { return !textparse.IsTool(word) })
	}
	return p
}

func (m *Model) asksUnlikeSpam(features []uint32) bool {
	return slices.ContainsFunc(asking, func(word uint32) bool {
		_, found := slices.BinarySearch(features, word)
		return found && m.cells[cell{classSpam, word}] == 0
	})
}

// onlySharesVendorsWords reports whether a post that sells nothing looks like spam only for the vendors among it.
// Their clients write in the same chats and words, and with no such client among the real posts a review cannot see the danger.
func (m *Model) onlySharesVendorsWords(text string, features []uint32) bool {
	const clearlySells = 1.5
	q, vendors := m.spamQuestion(), m.sizes[classVendor]
	if vendors.texts < fewestVendors*WholeWeight {
		return false
	}
	q.noVendors, q.yesSize = true, size{q.yesSize.texts - vendors.texts, q.yesSize.features - vendors.features}
	odds, _ := q.weigh(features)
	return odds < sureOdds && textparse.Read(text).SellingOdds() < clearlySells
}

func (q question) answerable() bool {
	return min(q.yesSize.texts, q.noSize.texts) >= fewestExamples*WholeWeight && min(q.yesSize.features, q.noSize.features) > 0
}

// weigh returns the log of the odds for each side, after tolls; both are 0 if the question cannot be asked yet.
func (q question) weigh(features []uint32) (forYes, forNo float64) {
	if !q.answerable() {
		return 0, 0
	}
	sum := 0.0
	for _, feature := range features {
		sum += q.evidence(feature)
	}
	toll := (baseToll + noviceToll*WholeWeight/float64(min(q.yesSize.texts, q.noSize.texts))) * float64(len(features))
	return sum - toll, -sum - toll
}

// evidence is positive for a feature that speaks for yes.
func (q question) evidence(feature uint32) float64 {
	cells := q.model.cells
	inYes, inNo := float64(cells[cell{q.yes, feature}]-q.ownYes), float64(cells[cell{q.no, feature}]-q.ownNo)
	if q.among {
		inNo -= inYes
	}
	if q.noVendors {
		inYes -= float64(cells[cell{classVendor, feature}])
	}
	if q.standing {
		inNo += float64(cells[cell{classStanding, feature}])
	}
	if inYes+inNo == 0 {
		return 0
	}
	scale := float64(q.noSize.features) / float64(q.yesSize.features)
	evidence := math.Log(scale * (inYes + smoothing) / (inNo + smoothing))
	// With sides of very different sizes, the smoothing alone can turn a rare word round.
	if evidence*(scale*inYes-inNo) < 0 {
		return 0
	}
	return evidence
}

// tellingWords returns the words that speak most for yes.
func (q question) tellingWords(tokens []token) []string {
	const shortest = 2
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t token) bool {
		length := utf8.RuneCountInString(t.word)
		return length < shortest || length == shortest && !textparse.IsTool(t.word) || q.evidence(t.feature) <= 0
	})
	slices.SortStableFunc(tokens, func(a, b token) int {
		return cmp.Or(cmp.Compare(q.evidence(b.feature), q.evidence(a.feature)), cmp.Compare(a.feature, b.feature))
	})
	var words []string
	for _, t := range slices.CompactFunc(tokens, func(a, b token) bool { return a.feature == b.feature }) {
		if len(words) < mostTellingWords {
			words = append(words, t.word)
		}
	}
	return words
}
