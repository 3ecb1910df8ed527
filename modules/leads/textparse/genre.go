package textparse

import (
	"embed"
	"math"
	"slices"
	"strings"
	"sync"
)

// genre is what a post reads like. The word lists know what was said; this model knows how such posts
// are worded, and so has an opinion of those that use none of the listed words.
type genre int

const (
	genreHire genre = iota
	genreOrder
	genreVendor
	genreAdvert
	genreNews
	genreChat
	genreCount
)

// genreNames name the files of examples and, from genreVendor on, the kinds of non-offer.
var genreNames = [genreCount]Kind{"hire", "order", Vendor, Advert, News, Chat}

// examples were written for Sluice: one post a line, with "¶" for its line breaks.
//
//go:embed examples/*.txt
var examples embed.FS

// scores hold a number for each genre.
type scores [genreCount]float64

// chances is the softmax of the scores.
func (s scores) chances() scores {
	sum, highest := 0.0, slices.Max(s[:])
	for g := range s {
		s[g] = math.Exp(s[g] - highest)
		sum += s[g]
	}
	for g := range s {
		s[g] /= sum
	}
	return s
}

// genreWeights are learned from the examples once, when they are first needed.
var genreWeights func() map[uint32]*scores

// The examples are read as documents, which use the weights: Go allows that cycle only here.
func init() { genreWeights = sync.OnceValue(learnGenres) }

// learnGenres fits a logistic regression. Each step hides half of an example's features,
// so that the weight is spread over all its words: a real post will have only a few of them.
func learnGenres() map[uint32]*scores {
	const rounds, firstRate = 80, 5
	type example struct {
		genre   genre
		weights []*scores
	}
	weights := map[uint32]*scores{}
	var all []example
	for g, name := range genreNames {
		file, _ := examples.ReadFile("examples/" + string(name) + ".txt") // a test reads them all
		for post := range strings.Lines(string(file)) {
			e := example{genre: genre(g)}
			for _, f := range newDocument(strings.ReplaceAll(post, "¶", "\n")).features() {
				if weights[f.hash] == nil {
					weights[f.hash] = &scores{}
				}
				e.weights = append(e.weights, weights[f.hash])
			}
			all = append(all, e)
		}
	}
	var shown []*scores
	steps := uint64(rounds * len(all))
	for step := range steps {
		rate := firstRate * float64(steps-step) / float64(steps)
		e := all[mix(step)%uint64(len(all))]
		var sum scores
		shown = shown[:0]
		share := 2 * featureShare(len(e.weights))
		for n, w := range e.weights {
			if mix(step<<16|uint64(n))&1 == 0 {
				shown = append(shown, w)
				sum.add(w, share)
			}
		}
		miss := sum.chances()
		miss[e.genre]--
		for _, w := range shown {
			w.add(&miss, -rate*share/2)
		}
	}
	return weights
}

func (s *scores) add(other *scores, times float64) {
	for g := range s {
		s[g] += times * other[g]
	}
}

// featureShare keeps a long post from being surer than a short one by its length alone.
func featureShare(count int) float64 { return 1 / math.Sqrt(float64(max(count, 1))) }

// reading is the model's opinion of a post.
type reading struct {
	// These are logs of odds: that it is no offer, a vendor's post rather than an offer, and a vacancy rather than an order.
	notOffer, selling, lasting float64
	// kind is the likeliest kind of non-offer, and sentence the one that shows it best.
	kind     Kind
	sentence span
}

func (d *document) readGenre() reading {
	const fewestKnown = 6
	features, weights := d.features(), genreWeights()
	bySegment := make([]scores, min(len(d.own), mostWordsRead))
	var sum scores
	known := 0
	for _, f := range features {
		if w := weights[f.hash]; w != nil {
			known++
			sum.add(w, featureShare(len(features)))
			bySegment[f.segment].add(w, 1)
		}
	}
	if known < max(fewestKnown, len(features)/5) {
		return reading{} // a bare link, or another language
	}
	p := sum.chances()
	other := genreVendor + genre(slices.Index(p[genreVendor:], slices.Max(p[genreVendor:])))
	r := reading{
		notOffer: math.Log(p[genreVendor]+p[genreAdvert]+p[genreNews]+p[genreChat]) - math.Log(p[genreHire]+p[genreOrder]),
		selling:  math.Log(p[genreVendor]) - math.Log(p[genreHire]+p[genreOrder]),
		lasting:  sum[genreHire] - sum[genreOrder], kind: genreNames[other],
	}
	best := math.Inf(-1)
	for n, s := range bySegment {
		if s[other] > best {
			best, r.sentence = s[other], span{d.own[n].start, d.own[n].end}
		}
	}
	return r
}
