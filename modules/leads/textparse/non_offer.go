package textparse

import (
	"math"
	"slices"
)

// Kind is what a post is, if it is no offer.
type Kind string

// The kinds of post in which nobody is looking to pay for work.
const (
	Advert    Kind = "advert" // of a course, a channel or anything else
	Vendor    Kind = "vendor" // somebody sells their own or their team's time
	News      Kind = "news"
	Chat      Kind = "chat"
	ClosedJob Kind = "closed"
)

// NonOffer says why a post is no offer.
type NonOffer struct {
	Kind Kind
	// Evidence is the post's most telling words, at most 100 characters.
	Evidence string
}

// FindNonOffer refuses a post only on evidence that it is something else, and keeps it when unsure.
func (t *Text) FindNonOffer() (NonOffer, bool) {
	d := t.document()
	if notice := d.closedNotice(); notice.end > 0 {
		return NonOffer{ClosedJob, d.renderName(notice)}, true
	}
	e := d.gatherEvidence()
	found, weight := d.weighSigns(e)
	switch {
	case len(d.own) < len(d.segments), weight >= weightPlain, found.Kind == Vendor && weight >= weightStrong:
	case weight > 0 && d.genre().notOffer <= e.doubt(found.Kind, weight):
		return NonOffer{}, false // «вебинар» or «не знаю» in what is worded as an order
	case weight == 0 && d.readsAsNonOffer(e):
		found, weight = NonOffer{d.genre().kind, d.renderName(d.genre().sentence)}, weightHint
	}
	if weight == 0 || weight < weightStrong && (found.Kind == Chat || found.Kind == News) && d.hasPricedHeadline() {
		return NonOffer{}, false
	}
	return found, true
}

// doubt returns the odds of no offer up to which the model overrules a sign. Light signs need its
// support where somebody may be asking for work, and the heavier they are the more they bear its dissent.
func (e *evidence) doubt(kind Kind, weight int) float64 {
	const perWeight = 1.1
	switch {
	case weight <= weightLikely && e.hiring.best >= weightLikely:
		return 0.7
	case weight <= weightLikely && kind == Vendor && e.vendor.sum <= weightPlain+weightHint:
		return 0
	}
	return -perWeight * float64(weight-weightHint)
}

// hasPricedHeadline reports whether the first line ends in a sum, as a freelance board's does: «Парсер каталога - 3000 грн».
func (d *document) hasPricedHeadline() bool {
	return len(d.sums) > 0 && d.sums[0].rank > rankNotPay && d.text.at(d.sums[0].end) == '\n' && !slices.Contains(d.text[:d.sums[0].start], '\n')
}

// readsAsNonOffer adds the signs to the model's opinion. A vendor's post names a role, a stack and
// a rate just as a job does, so those count for little where it reads as one and names no employer.
func (d *document) readsAsNonOffer(e *evidence) bool {
	leaning, hasEmployer := e.leaning(), d.company().end > 0
	mayBeProfile := e.hiring.best < weightPlain && (d.introducesRole() || e.hiring.sum == 0 && !hasEmployer)
	if !mayBeProfile && (leaning < -plainOffer || e.named && hasEmployer) {
		return false
	}
	if mayBeProfile && d.genre().kind == Vendor {
		profile := *e
		profile.describes, profile.named = e.describes/3, false
		leaning = profile.leaning()
	}
	return d.genre().notOffer+leaning > sureNonOffer
}

// SellingOdds is the log of the odds that the author sells work rather than buys it, and at most 0 for any other non-offer.
func (t *Text) SellingOdds() float64 {
	d := t.document()
	e := d.gatherEvidence()
	if found, weight := d.weighSigns(e); weight > 0 && found.Kind == Vendor {
		return math.Inf(1)
	}
	if d.genre().kind != Vendor || e.hiring.best >= weightPlain {
		return 0
	}
	return d.genre().selling
}

// These are logs of odds, as in a [reading].
const (
	sureNonOffer = 1.1
	// plainOffer is the leaning from which the model is not asked, which spares it most vacancies.
	plainOffer = 2.5
)

// leaning puts the signs on the model's scale. It is negative for an offer.
func (e *evidence) leaning() float64 {
	const most = 10
	_, others := e.leading()
	leaning := 0.2*float64(min(others, most)) - 0.3*float64(min(e.hiring.sum, most)) - 0.25*float64(min(e.describes, most))
	switch {
	case e.named && e.hiring.best >= weightPlain:
		return leaning - 1.5
	case e.named || e.hiring.best >= weightPlain:
		return leaning - 0.7
	}
	return leaning
}

// sign is a phrase's meaning: the kind of post that it shows, and how surely.
type sign struct {
	kind   Kind
	weight int
}

// hiring is the kind of the signs that somebody wants work done.
const hiring Kind = "hiring"

// tally adds up the signs of one kind.
type tally struct {
	kind             Kind
	sum, best, hints int
	bestWords        span
	countedStem      []stem
}

// stem is the start of a phrase, which its other forms share.
type stem [5]rune

func (d *document) stemOf(words span) (start stem) {
	copy(start[:], d.fold[words.start:words.end])
	return start
}

// add counts a word once, however often it comes, and only so many, since a long text has a few of everything.
func (t *tally) add(d *document, words span, weight int) {
	const mostSigns, mostHints = 8, 3
	stem := d.stemOf(words)
	if weight <= t.best && (len(t.countedStem)-t.hints >= mostSigns || weight == weightHint && t.hints == mostHints || slices.Contains(t.countedStem, stem)) {
		return
	}
	if weight == weightHint {
		t.hints++
	}
	if t.sum, t.countedStem = t.sum+weight, append(t.countedStem, stem); weight > t.best {
		t.best, t.bestWords = weight, words
	}
}

// evidence is what a post shows of who is speaking and who would pay whom.
type evidence struct {
	advert, vendor, news, chat, hiring tally
	// terms are the words of any talk about jobs.
	terms tally
	// describes weighs a headline, pay and labelled terms, which a vendor's post has as well as a job.
	describes int
	// named says that the post opens by naming a job or a search for somebody.
	named bool
}

func (e *evidence) of(kind Kind) *tally {
	switch kind {
	case Advert:
		return &e.advert
	case Vendor:
		return &e.vendor
	case News:
		return &e.news
	case Chat:
		return &e.chat
	}
	return &e.hiring
}

// weighSigns refuses a post whose signs of another kind clearly outweigh those of an offer.
// It returns the weight of the surest such sign, or 0 to keep the post.
func (d *document) weighSigns(e *evidence) (_ NonOffer, weight int) {
	leading, others := e.leading()
	switch {
	case len(d.own) < len(d.segments) && (leading.best < weightPlain || e.named && leading != &e.vendor):
		return NonOffer{}, 0 // it is one of a list of jobs
	case e.showsVendor() && (!e.named || d.company().end == 0 || e.vendor.sum > e.hiring.sum+e.describes):
		if leading.sum < 2*e.vendor.sum {
			leading = &e.vendor
		}
	case (e.named || e.hiring.best >= weightPlain) && e.advert.best < weightStrong, others <= e.offerWeight(len(d.text)):
		return NonOffer{}, 0
	case leading == &e.vendor && others < weightLikely:
		return NonOffer{}, 0
	}
	words := leading.bestWords
	if leading.best == weightHint { // such a word says nothing without its sentence
		s := d.segmentAt(words.start)
		words = span{s.start, s.end}
	}
	return NonOffer{leading.kind, d.renderName(words)}, leading.best
}

// leading returns the kind with the surest sign, and the weight of all the kinds. Hints alone never weigh much.
func (e *evidence) leading() (leading *tally, all int) {
	const mostHints = 4
	leading = &e.advert
	for _, t := range []*tally{&e.advert, &e.news, &e.chat, &e.vendor} {
		if all += t.sum; t.best > leading.best || t.best == leading.best && t.sum > leading.sum {
			leading = t
		}
	}
	if leading.best <= weightHint {
		all = min(all, mostHints)
	}
	return leading, all
}

// showsVendor sets a vendor's signs against those of hiring, and hardly against a description, which both have.
func (e *evidence) showsVendor() bool {
	v := e.vendor
	return v.best >= weightPlain && v.sum > e.hiring.sum || v.best >= weightLikely && v.sum >= weightStrong && v.sum > 2*e.hiring.sum+e.describes/2
}

// offerWeight is what the other signs must exceed. It is raised for a long or a named post, since losing an offer is the worse mistake.
func (e *evidence) offerWeight(length int) int {
	const longPost = 400
	switch both := e.hiring.sum + e.describes; {
	case e.named && e.hiring.best >= weightPlain:
		return 3 * both
	case e.named || length > longPost:
		return 2 * both
	}
	return 2*e.hiring.sum + e.describes
}
