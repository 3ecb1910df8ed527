package textparse

import (
	"slices"
	"strings"
)

// MaxOffers is the most offers that one post gives. The last of them holds whatever is left.
const MaxOffers = 100

// omission stands in an offer's text between its own lines and those that the digest has for all its jobs.
const omission = "\n\n[…]\n\n"

// Offers returns the jobs that a digest lists, in order, or else t alone. Each has a text of its
// own: the job's lines as they were written, then a line «[…]», then the lines that the post has for
// all its jobs. That text may be stored and read again: it is named, judged and fingerprinted by
// its own lines, and is not split further.
// One job with several duties or grades is one offer, and so is a list of people for hire.
func (t *Text) Offers() []*Text {
	if strings.Contains(t.raw, omission) {
		return []*Text{t}
	}
	list := t.document().findList(t.raw)
	if list == nil {
		if broken := breakInlineList(t.raw); broken != "" {
			list = newDocument(broken).findList(broken)
		}
	}
	if list == nil || t.document().isOtherList() {
		return []*Text{t}
	}
	offers := make([]*Text, len(list.items))
	for n := range offers {
		offers[n] = Read(list.textOf(n))
	}
	return offers
}

// OwnLines returns an offer's text without the lines of its digest, if its own say whom to write to
// or where to apply: those are the same job in any digest. Any other text it returns whole.
func OwnLines(text string) string {
	if own, _, isPart := strings.Cut(text, omission); isPart {
		if d := newDocument(own); len(d.mentions)+len(d.links) > 0 {
			return own
		}
	}
	return text
}

// isOtherList reports whether the roles are those of a bench, a career or a course.
func (d *document) isOtherList() bool {
	_, isResume := d.findResume(defaultResumeMarkers)
	e := d.gatherEvidence()
	found, weight := d.weighSigns(e)
	return isResume || e.hiring.sum == 0 && d.readsAsNonOffer(e) && d.genre().kind == Vendor || found.Kind == Vendor && weight >= weightLikely || found.Kind != Chat && weight >= weightStrong
}

// jobList is a digest, cut into its parts.
type jobList struct {
	intro, tail []line
	items       []listItem
}

type listItem struct {
	lines []line
	// heading is the line above the item's group, such as «Вакансии для Junior».
	heading []line
	facts   facts
}

// findList tries each style in which the post writes headlines: a digest's jobs all look alike.
func (d *document) findList(raw string) *jobList {
	const mostStyles = 6
	lines := d.lines(raw)
	counts := map[lineStyle]int{}
	var styles []lineStyle
	for _, l := range lines {
		if l.headline != headlineNone {
			if counts[l.style()]++; counts[l.style()] == 2 {
				styles = append(styles, l.style())
			}
		}
	}
	slices.SortStableFunc(styles, func(a, b lineStyle) int { return counts[b] - counts[a] })
	for _, style := range styles[:min(len(styles), mostStyles)] {
		if list := d.cutList(lines, itemStarts(lines, style)); list != nil && d.listsJobs(list) {
			return list
		}
	}
	return d.findPricedList(lines)
}

// findPricedList finds orders that name no role, by the pay and the contact or link that each has of its own.
func (d *document) findPricedList(lines []line) *jobList {
	const topLines = 2
	announced := slices.ContainsFunc(lines[:min(len(lines), topLines)], func(l line) bool { return l.headline == headlineNone && manyJobs.within(d.fold, l.start, l.end) })
	for _, mark := range []rune{listByNumber, listByPicture, listByDash, 0} {
		var starts []int
		for n, l := range lines {
			isLike := len(starts) == 0 || l.picture == lines[starts[0]].picture
			if l.mark == mark && isLike && (mark != 0 || l.paragraph && n > 0) && l.section == sectionNone && !l.isTags && len(starts) < MaxOffers {
				starts = append(starts, n)
			}
		}
		for len(starts) > 0 && factsOf(lines[starts[len(starts)-1]:])&factPay == 0 {
			starts = starts[:len(starts)-1]
		}
		list := d.cutList(lines, starts)
		if list == nil || !announced && mark != listByNumber {
			continue
		}
		own := d.ownFacts(list.items)
		if brief, _ := list.shape(); brief && own&factPay != 0 && own&(factContact|factLink) != 0 {
			return list
		}
	}
	return nil
}

// itemStarts returns the lines that open a list's items: the headlines of one style, and the
// lines with the same mark that name a role we do not know.
func itemStarts(lines []line, style lineStyle) (starts []int) {
	isHead := func(l line) bool { return l.headline != headlineNone && l.style() == style }
	first := slices.IndexFunc(lines, isHead)
	if style.mark == listByNumber {
		first = slices.IndexFunc(lines, func(l line) bool { return isHead(l) || l.mark == listByNumber && l.paragraph && !l.section.isBlock() })
	}
	for style.mark != 0 && first > 0 && lines[first-1].mark == style.mark && lines[first-1].picture == lines[first].picture {
		first--
	}
	var alike []int
	inList := true
	isColumn := first > 0 && (lines[first-1].isHeading || first+2 < len(lines) && isHead(lines[first+1]) && isHead(lines[first+2]))
	for n := first; n < len(lines); n++ {
		switch l := lines[n]; {
		case isHead(l):
			// Unmarked, a headline right below another only says it again.
			if style.mark != 0 || isColumn || len(starts) == 0 || l.paragraph || l.facts != 0 || lines[n-1].headline == headlineNone {
				starts, inList = append(starts, n), true
			}
		case l.section >= sectionPointer || l.labelled:
			inList = inList && !l.section.isBlock()
		case l.mark != 0 && l.mark == style.mark && l.picture == lines[first].picture && (inList || l.mark == listByNumber && l.paragraph):
			alike = append(alike, n)
		case l.isHeading && l.facts == 0 && n+1 < len(lines) && !isHead(lines[n+1]):
			inList = false
		}
	}
	switch hasLink := func(n int) bool { return lines[n].facts&factLink != 0 }; {
	case len(alike) <= len(starts), style.mark == listByNumber && len(alike) <= 3*len(starts) && lines[alike[0]].paragraph,
		len(alike) <= 2*len(starts) && hasLink(alike[0]) && hasLink(starts[0]):
		starts = append(starts, alike...)
		slices.Sort(starts)
	case !lines[starts[len(starts)-1]].paragraph:
		return nil // a few of one list's many items happen to name roles
	}
	return starts[:min(len(starts), MaxOffers)]
}

// cutList gives each start the lines up to the next one.
func (d *document) cutList(lines []line, starts []int) *jobList {
	if len(starts) < 2 {
		return nil
	}
	list := &jobList{intro: lines[:starts[0]]}
	var heading []line
	for n, start := range starts[:len(starts)-1] {
		own, next := lines[start:starts[n+1]], heading
		if last := own[len(own)-1]; len(own) > 1 && last.paragraph && last.facts == 0 && !last.labelled && (last.isHeading || last.isShort() && last.mark != listByDash) {
			if own, next = own[:len(own)-1], own[len(own)-1:]; heading == nil && len(list.intro) > 1 {
				list.takeFirstHeading()
				heading = list.intro[len(list.intro):][:1]
			}
		}
		list.items, heading = append(list.items, listItem{own, heading, factsOf(own)}), next
	}
	rest := lines[starts[len(starts)-1]:]
	end := len(rest)
	if len(starts) < MaxOffers {
		end = list.lastItemEnd(rest)
	}
	list.items, list.tail = append(list.items, listItem{rest[:end], heading, factsOf(rest[:end])}), rest[end:]
	return list
}

// takeFirstHeading gives the intro's last line to the first group of items, once it is known that there are groups.
func (l *jobList) takeFirstHeading() {
	for n := range l.items {
		l.items[n].heading = l.intro[len(l.intro)-1:]
	}
	l.intro = l.intro[:len(l.intro)-1]
}

// lastItemEnd finds where the lines for all jobs begin: at the first one of a kind that no earlier item has.
func (l *jobList) lastItemEnd(rest []line) int {
	var known facts
	longest, paragraphs := 0, false
	for _, item := range l.items {
		known, longest = known|item.facts, max(longest, len(item.lines))
		paragraphs = paragraphs || slices.ContainsFunc(item.lines[1:], func(l line) bool { return l.paragraph })
	}
	own := rest[0].facts
	for n := 1; n < len(rest); n++ {
		next := rest[n]
		isNew, isAgain := next.facts&^known&(factContact|factTerms) != 0, next.facts&own&(factContact|factLink) != 0
		if next.section == sectionFooter || next.paragraph && (!paragraphs || isNew || isAgain) ||
			!paragraphs && n >= longest && (isNew || isAgain || next.facts == 0 || longest == 1) {
			return n
		}
		own |= next.facts
	}
	return len(rest)
}

// textOf joins an item's lines to the common ones.
func (l *jobList) textOf(n int) string {
	const allCommon = 60_000 // bytes for all items together, so that a post gives no more than a few times its own length
	item := l.items[n]
	var common []line
	room := map[bool]int{false: allCommon / len(l.items), true: allCommon / len(l.items)} // a long story leaves room for the contacts
	for _, part := range [][]line{item.heading, l.intro, l.tail} {
		for at, c := range part {
			reaches := c.facts&(factContact|factLink) != 0
			if len(c.raw) < room[reaches] {
				c.paragraph = c.paragraph || at == 0
				common, room[reaches] = append(common, c), room[reaches]-len(c.raw)-1
			}
		}
	}
	if len(common) == 0 {
		return joinLines(item.lines)
	}
	return joinLines(item.lines) + omission + joinLines(common)
}

func joinLines(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		if l.paragraph {
			text.WriteByte('\n')
		}
		text.WriteString(l.raw)
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
