package textparse

import "slices"

// SameJob reports whether two posts offer one job: one is a lightly edited copy of the other,
// or they name the same role behind the same apply link, or one is a teaser of the other.
// Another company, tool, place, level, currency or value of a labelled line makes another job. It reads only the sketches.
func SameJob(a, b Fingerprint) bool {
	const leastOverlap = 0.6
	x, okX := decodeSketch(a.Sketch)
	y, okY := decodeSketch(b.Sketch)
	if !okX || !okY || contradict(x, y) {
		return false
	}
	isCopy := min(len(x.sample), len(y.sample)) >= fewestPairs && overlap(x.sample, y.sample) >= leastOverlap && sameRole(x, y)
	return isCopy || sameLink(x, y) || teases(x, y) || teases(y, x)
}

// contradict reports whether each post has a fact in the place of the other's, which it never mentions.
func contradict(a, b *sketch) bool {
	for mark := range markCurrency {
		if a.differs(b, mark) && !a.mentions(b.marks[mark]) && !b.mentions(a.marks[mark]) {
			return true
		}
	}
	// A line or two that ask for a copywriter are the same whoever writes them.
	const barePairs = 14
	if max(len(a.sample), len(b.sample)) < barePairs && a.differs(b, markContact) && !a.shares(b, markCompany) && !a.shares(b, markPage) || swapsValue(a, b) {
		return true
	}
	// Where a post is little more than its link, another page of the same site is another job.
	isBrief := min(len(a.sample), len(b.sample)) < teaserPairs
	return a.differs(b, markCurrency) || a.shares(b, markSite) && a.differs(b, markPage) && isBrief &&
		(a.marks[markPage]&ownPage != 0 || !a.shares(b, markCompany) || !a.shares(b, markPay))
}

func (s *sketch) differs(other *sketch, mark int) bool {
	return s.marks[mark] != 0 && other.marks[mark] != 0 && s.marks[mark] != other.marks[mark]
}

func (s *sketch) shares(other *sketch, mark int) bool {
	return s.marks[mark] != 0 && s.marks[mark] == other.marks[mark]
}

// sameLink lets one title say more than the other only behind a link that is made for one job: a form may serve many.
func sameLink(a, b *sketch) bool {
	if !a.shares(b, markPage) || len(a.role) == 0 || len(b.role) == 0 {
		return false
	}
	if a.marks[markPage]&ownPage != 0 {
		return containsAll(a.role, b.role) || containsAll(b.role, a.role)
	}
	return slices.Equal(a.role, b.role) && sameRole(a, b)
}

// teaserPairs is the length, in words, under which a post is a teaser.
const teaserPairs = 50

// teases reports whether a short post names the other's company and role, and agrees with it in something more.
func teases(short, full *sketch) bool {
	const tellingRole = 3
	return len(short.sample) < teaserPairs && short.shares(full, markCompany) && len(short.role) > 0 && slices.Equal(short.role, full.role) && sameRole(short, full) &&
		!short.differs(full, markPay) && (short.shares(full, markPay) || short.shares(full, markContact) || len(short.role) >= tellingRole)
}

// overlap estimates the Jaccard index of two sets from their lowest hashes.
func overlap(a, b []uint32) float64 {
	shared, all := 0, 0
	for ; all < sampleSize && len(a)+len(b) > 0; all++ {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			a = a[1:]
		case len(a) == 0 || b[0] < a[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return float64(shared) / float64(all)
}

// sameRole lets a title add what the other post says in its text, such as the company.
// It may not swap a word for another: that is how one template advertises two jobs.
func sameRole(a, b *sketch) bool {
	onlyA, onlyB := a.titleWithout(b), b.titleWithout(a)
	if len(onlyA) > 0 && len(onlyB) > 0 {
		return !slices.ContainsFunc(onlyA, func(word uint32) bool { return word&(wordTelling|wordLevel) != 0 || !b.mentions(word) }) &&
			!slices.ContainsFunc(onlyB, func(word uint32) bool { return word&(wordTelling|wordLevel) != 0 || !a.mentions(word) })
	}
	added, other := onlyA, b
	if len(onlyB) > 0 {
		added, other = onlyB, a
	}
	widensLevel := slices.ContainsFunc(other.title, func(word uint32) bool { return word&wordLevel != 0 })
	return !slices.ContainsFunc(added, func(word uint32) bool {
		if word&wordLevel != 0 {
			return !widensLevel && !other.mentions(word)
		}
		return word&wordKinds != 0 && !other.mentions(word)
	})
}

func (s *sketch) titleWithout(other *sketch) []uint32 {
	return slices.DeleteFunc(slices.Clone(s.title), func(word uint32) bool {
		return slices.ContainsFunc(other.title, func(theirs uint32) bool { return theirs&^wordKinds == word&^wordKinds })
	})
}
