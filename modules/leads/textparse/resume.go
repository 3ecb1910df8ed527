package textparse

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// FindResume is short for Read(text).FindResume(o).
func FindResume(text string, o Options) (marker string, found bool) { return Read(text).FindResume(o) }

// FindResume returns the marker that shows text to be a résumé and not an offer.
// The default markers are weighed against the signs of an offer, and a tie goes to
// the offer. A marker that the user added always decides.
func (t *Text) FindResume(o Options) (marker string, found bool) {
	return t.document().findResume(o.ResumeMarkers)
}

func (d *document) findResume(markers []string) (marker string, found bool) {
	firm, light, best, tags := 0, 0, 0, 0
	counted := map[int]bool{} // «#резюме» and «резюме» end in the same place, and count once
	for _, candidate := range markers {
		if d.index().chain(candidate) == 0 {
			continue
		}
		for start, end := range d.findMarker(candidate) {
			weight := d.markerWeight(cmp.Or(resumeWeights[candidate], weightDecisive), start, end)
			if weight == 0 || counted[end] {
				continue
			}
			if counted[end] = true; weight > best {
				marker, best = candidate, weight
			}
			switch {
			case weight < weightStrong:
				light += weight
			case d.fold[start] == '#' || d.fold.at(start-1) == '#':
				tags = max(tags, weight) // recruiters pile these up too, to be found
			default:
				firm += weight
			}
			break
		}
	}
	if best == 0 {
		return "", false
	}
	firm += tags
	signs := d.offerSigns()
	if d.introducesRole() {
		light += weightHint
	}
	if firm == 0 && signs[signSeeksSomeone]+signs[signSeeksSomething] > 0 {
		return "", false
	}
	offer := 0
	for _, weight := range signs {
		offer += weight
	}
	const surelyOffer = -4 // "looking for job starters"
	if firm+light <= max(offer, weightHint) || tags == 0 && best <= weightStrong && d.genre().notOffer < surelyOffer {
		return "", false
	}
	return marker, true
}

// findMarker yields the places of a marker. A default one may have fillers before its last word.
func (d *document) findMarker(marker string) iter.Seq2[int, int] {
	space := strings.LastIndexByte(marker, ' ')
	return func(yield func(int, int) bool) {
		const mostFillers = 3
		if space < 0 {
			d.index().find(marker)(yield)
			return
		}
		for start, at := range d.index().find(marker[:space]) {
			if resumeWeights[marker] == 0 {
				if end := d.index().endOf(marker, start); end > 0 && !yield(start, end) {
					return
				}
				continue
			}
			for n := 0; n <= mostFillers && d.fold.at(at) == ' '; n++ {
				at = d.fold.skip(at, oneOf(" #"))
				if last := marker[space+1:]; d.fold.hasPrefix(at, last) && !yield(start, at+len(runes(last))) {
					return
				}
				_, at = fillers.match(d.fold, at)
			}
		}
	}
}

// markerWeight is 0 for a marker that does not speak of the post's author.
func (d *document) markerWeight(weight, start, end int) int {
	const reach = 50
	s := d.segmentAt(start)
	from := max(s.start, start-reach)
	tag := d.fold[start] == '#' || d.fold.at(start-1) == '#'
	switch {
	case s.section == sectionFooter,
		weight != weightDecisive && (isLetter(d.fold.at(end)) || !tag && d.text.at(s.end-1) == '?'),
		weight != weightDecisive && d.fold.hasPrefix(end-len("cv"), "cv") && tag && computerVision.within(d.fold, 0, len(d.fold)):
		return 0
	case tag || !resumeNouns.has(d.fold, start):
		if toTheReader.within(d.fold, from, start) && (!tag || callsToAction.within(d.fold, from, start)) || applicants.within(d.fold, max(s.start, start-2*reach), start) {
			return 0
		}
		return weight
	case resumeBanners.within(d.fold, from, start) || d.isResumeHeading(s, start, end):
		return weight
	case !ownResume.within(d.fold, max(from, start-reach/2), start):
		return 0
	case weight == weightDecisive:
		return weight
	}
	return weightLikely
}

// isResumeHeading tells «Резюме: аналитик» from «Резюме: @anna_hr» and «CV-инженер».
func (d *document) isResumeHeading(s segment, start, end int) bool {
	const top, reach = 120, 25
	compound := d.fold.at(end) == '-' && isLetter(d.fold.at(end+1))
	heading := !isLetter(d.fold.at(d.fold.skipSpace(end))) || isCyrillic(d.fold[start]) && (start == 0 || roles.within(d.fold, end, end+reach))
	return heading && !compound && start < top && start == s.start && !aboutSending.has(d.fold, d.fold.skip(end, oneOf(" :—–-"))) &&
		!slices.Contains(d.fold[end:max(end, min(s.end, end+reach))], '@') && !seekingOne.within(d.fold, 0, start)
}

// introducesRole reports whether the post opens with the like of «я дизайнер».
func (d *document) introducesRole() bool {
	const top, reach = 200, 25
	intro := selfIntros.index(d.fold, 0, top)
	return intro >= 0 && roles.within(d.fold, intro, intro+reach)
}

// offerSigns weighs each kind of sign once.
func (d *document) offerSigns() (signs [signCount]int) {
	const reach = 30
	for _, s := range d.segments {
		switch {
		case s.section == sectionFooter:
			continue
		case s.labelled() && (s.section == sectionPlus || s.section == sectionConditions || s.section == sectionAbout):
			signs[signTerms] = weightLikely
		case s.labelled() && (s.section == sectionRequirements || s.section == sectionTask) && bareLabels.has(d.fold, s.start):
			signs[signDuties] = weightLikely
		case s.start < reach && d.asksForTask(s):
			signs[signSeeksSomething] = weightLikely
		}
		for i := s.start; i < s.end; i++ {
			if d.fold[i] == ' ' || !d.fold.startsWord(i) {
				continue
			}
			sign, end := offerSigns.match(d.fold, i)
			if end == 0 {
				sign, end = d.searchAt(s, i)
			}
			switch {
			case end == 0:
			case sign != signSeeksSomeone:
				signs[sign] = weightLikely
			case !toTheReader.within(d.fold, max(s.start, i-reach), i):
				signs[sign] = weightPlain
			}
		}
	}
	return signs
}

// asksForTask reports whether a segment opens like «Сделать лендинг» or «Нужно перевести».
func (d *document) asksForTask(s segment) bool {
	at := s.start
	if _, end := seekWords.match(d.fold, at); end > 0 {
		at = d.fold.skipSpace(end)
	}
	return taskVerbs.has(d.fold, at) && (d.fold.hasPrefix(d.fold.skipLetters(at)-2, "ть") || d.fold.hasPrefix(d.fold.skipLetters(at)-2, "ти"))
}

// searchAt reads «ищу …» at i, unless it is work that is sought; end is 0 if it is not there.
func (d *document) searchAt(s segment, i int) (sign offerSign, end int) {
	const reach = 30
	if _, end = seekingOne.match(d.fold, i); end == 0 || d.fold.at(end) == ':' || toTheReader.within(d.fold, max(s.start, i-reach), i) {
		return 0, 0
	}
	role := roles.index(d.fold, end, min(s.end, end+reach))
	place := ownPlace.index(d.fold, end, min(s.end, max(role+reach/2, end+reach)))
	switch {
	case place >= 0 && (role < 0 || place < role || !isCyrillic(d.fold[place])) && !prepositions.has(d.fold, d.fold.skipBack(place-1, isLetter)):
		return 0, 0
	case role < 0 || d.fold.at(i-1) == '#':
		return signSeeksSomething, end
	}
	return signSeeksSomeone, end
}
