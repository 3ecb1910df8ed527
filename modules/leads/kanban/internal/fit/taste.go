package fit

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sluice/modules/platform/i18n"
)

// Lesson is a job that the user took or trashed.
type Lesson struct {
	Terms Terms
	Taken bool
}

// Taste scores jobs for one user. A score is the log of the odds that the job suits them.
type Taste struct {
	profile *Profile
	pay     float64
	// learned is, for each word or fact of the lessons, the log of how much likelier it is in a taken job than in a trashed one.
	learned map[term]float64
	// trust grows with the number of lessons.
	trust float64
}

// partWeights say how much each part of a job tells of the next one.
var partWeights = [partBits + 1]float64{inTitle: 1, inStack: 0.8, inBody: 0.2, inLevel: 0.4, inFormat: 0.3, inPlace: 0.2, inChannel: 0.1}

// NewTaste returns nil if there is nothing to go on. pay is what the profile asks for, in the unit of the jobs', or 0.
func NewTaste(profile *Profile, pay float64, lessons []Lesson) *Taste {
	if profile == nil && len(lessons) == 0 {
		return nil
	}
	const rare = 0.08 // the share of jobs that any word is assumed to be in
	type tally struct{ taken, trashed float64 }
	count := func(t tally, taken bool) tally {
		if taken {
			return tally{t.taken + 1, t.trashed}
		}
		return tally{t.taken, t.trashed + 1}
	}
	all, byTerm := tally{}, map[term]tally{}
	for _, lesson := range lessons {
		all = count(all, lesson.Taken)
		for t := range lesson.Terms.each() {
			byTerm[t.lessonKey()] = count(byTerm[t.lessonKey()], lesson.Taken)
		}
	}
	n := float64(len(lessons))
	taste := &Taste{profile: profile, pay: pay, learned: make(map[term]float64, len(byTerm)), trust: 0.8 * n / (n + 3)}
	for t, seen := range byTerm {
		taste.learned[t] = math.Log((seen.taken/(all.taken+1) + rare) / (seen.trashed/(all.trashed+1) + rare))
	}
	return taste
}

// lessonKey lets a word of one job's title speak for the same word in another's text.
func (t term) lessonKey() term {
	if t.part() <= inBody {
		return t.word()
	}
	return t
}

// Score takes a job's terms, and its pay or 0.
func (t *Taste) Score(terms Terms, pay float64) float64 {
	var sum, norm, score float64
	for term := range terms.each() {
		weight := partWeights[term.part()]
		sum, norm = sum+weight*t.learned[term.lessonKey()], norm+weight*weight
		if term == closed {
			score -= 2
		}
	}
	if score += t.trust * sum / math.Sqrt(norm+1); t.profile != nil {
		score += t.profile.match(terms).score(t.profile) + 0.3*t.payVerdict(pay)
	}
	return score
}

// Percent turns a score into a number from 0 to 100.
func Percent(score float64) int { return int(math.Round(100 / (1 + math.Exp(-score)))) }

// payVerdict is 1 for pay that is enough, -2 for pay well below the wanted, and 0 between or if either is unknown.
func (t *Taste) payVerdict(pay float64) float64 {
	switch {
	case t.pay == 0 || pay == 0:
	case pay >= t.pay:
		return 1
	case pay < 0.85*t.pay:
		return -2
	}
	return 0
}

// match weighs the terms of each part of a job: all, those that a profile wants, and those that it rules out.
type match [partBits + 1]struct{ all, wanted, refused float64 }

func (p *Profile) match(terms Terms) (m match) {
	for t := range terms.each() {
		weight := 1.0
		if t.word() == anyDeveloper {
			weight = 0.4
		}
		part := &m[t.part()]
		part.all += weight
		if wanted := p.wanted[t.word()]; wanted > 0 {
			part.wanted += weight * wanted
		} else if wanted < 0 {
			part.refused += weight
		}
	}
	return m
}

func (m match) score(p *Profile) float64 {
	const unrelated = -2
	title, stack, body := m[inTitle], m[inStack], m[inBody]
	score := unrelated + 1.2*min(title.wanted, 1) + 2*title.wanted/(min(title.all, 3)+0.5) + 1.2*(1-math.Exp(-body.wanted/4)) + 0.3*min(m[inPlace].wanted, 1)
	if stack.wanted > 0 { // the share of the job's tools that the user knows, and of the user's that it needs
		score += 1.4*stack.wanted/(stack.all+0.5) + 1.4*min(stack.wanted/(min(float64(p.tools), 4)+0.5), 1)
	}
	score -= 2.5*min(title.refused+stack.refused, 1.5) + 0.8*min(body.refused, 2) + min(m[inFormat].refused+m[inLevel].refused+m[inPlace].refused, 2)
	return score + 0.25*(m.verdict(inLevel, p.level)+m.verdict(inFormat, p.format))
}

// verdict is 1 if the job has what the profile asks for in a part, -2 if it has something else, and 0 if either is silent.
func (m match) verdict(part term, asked bool) float64 {
	switch {
	case !asked || m[part].all == 0:
		return 0
	case m[part].wanted > 0:
		return 1
	}
	return -2
}

// Explain returns a job's score, and at least one reason for it.
func (t *Taste) Explain(job Job, pay float64) (score float64, reasons []i18n.Text) {
	const telling = 0.5
	all := job.spell()
	list := func(reason i18n.Text, weight func(spelled) float64) {
		if found := strongest(all, weight); found != "" {
			reasons = append(reasons, reason.With(found))
		}
	}
	say := func(holds bool, reason i18n.Text) {
		if holds {
			reasons = append(reasons, reason)
		}
	}
	if p := t.profile; p != nil {
		list(i18n.T("Есть в вашем профиле: %s", "In your profile: %s"), func(s spelled) float64 { return p.wanted[s.word()] })
		list(i18n.T("Ваш профиль исключает: %s", "Your profile rules out: %s"), func(s spelled) float64 { return -p.wanted[s.word()] })
		say(len(reasons) == 0, i18n.T("Ничего общего с вашим профилем", "Nothing in common with your profile"))
		m := p.match(pack(all))
		say(m.verdict(inLevel, p.level) < 0, i18n.T("Другой грейд", "Another level than yours"))
		say(m.verdict(inFormat, p.format) > 0, i18n.T("Подходящий формат работы", "The work format that you want"))
		say(m.verdict(inFormat, p.format) < 0 || m[inFormat].refused > 0, i18n.T("Другой формат работы", "Another work format than you want"))
		say(t.payVerdict(pay) > 0, i18n.T("Платят не меньше, чем вы хотите", "Pays what you ask for"))
		say(t.payVerdict(pay) < 0, i18n.T("Платят меньше, чем вы хотите", "Pays less than you ask for"))
	}
	list(i18n.T("Как в карточках, которые вы брали: %s", "Like cards that you took: %s"), func(s spelled) float64 { return t.learned[s.lessonKey()] - telling })
	list(i18n.T("Как в карточках, от которых вы отказались: %s", "Like cards that you trashed: %s"), func(s spelled) float64 { return -t.learned[s.lessonKey()] - telling })
	say(job.Closed, i18n.T("Предложение закрыто", "The job is closed"))
	say(len(reasons) == 0, i18n.T("Не похожа на карточки, которые вы разбирали", "Unlike the cards that you have sorted"))
	return t.Score(pack(all), pay), reasons
}

// strongest lists the few words that weigh most, of those that weigh anything.
func strongest(all []spelled, weight func(spelled) float64) string {
	const most = 5
	strength := func(s spelled) float64 { return partWeights[s.part()] * weight(s) }
	all = slices.DeleteFunc(slices.Clone(all), func(s spelled) bool { return s.part() == inFormat || s.part() == inChannel || strength(s) <= 0 })
	slices.SortStableFunc(all, func(a, b spelled) int { return cmp.Compare(strength(b), strength(a)) })
	var texts []string
	for i, s := range all {
		if len(texts) < most && !slices.ContainsFunc(all[:i], func(earlier spelled) bool {
			return earlier.word() == s.word() || strings.EqualFold(earlier.text, s.text)
		}) {
			texts = append(texts, s.text)
		}
	}
	return strings.Join(texts, ", ")
}
