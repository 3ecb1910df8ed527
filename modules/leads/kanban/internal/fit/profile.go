package fit

import (
	"regexp"
	"slices"
	"strings"

	"sluice/modules/leads/textparse"
)

// Profile is what a user says that they do and want. It is safe for concurrent use.
type Profile struct {
	// Pay is the pay that it asks for, if any.
	Pay *textparse.Budget

	// wanted is, for each of its words, how central that is, up to 1. It is -1 for one that it only rules out.
	wanted map[term]float64
	tools  int
	// level and format say that it asks for some.
	level, format bool
}

// A CV begins with who its author is. What it names only once, further on, counts for less.
const (
	headlineWords  = 12
	passingMention = 0.5
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?;](?:\s|$)|\n`)
	// refusal rules out the rest of its sentence or, standing last, what came before.
	refusal = wordPattern(`не (?:хочу|хотел\pL*|интерес\pL*|предлаг\pL*|рассматр\pL*|берусь|беру|работаю|занимаюсь|люблю|подход\pL*|нуж\pL*|готов\pL*|делаю|пишу|знаю)|` +
		`неинтерес\pL*|кроме|исключая|никак\pL+|not (?:interested|looking|open|into|for me)|(?:do not|don.t|never|won.t) \pL+|except|avoid|no thanks`)
	// denial rules out the rest of its clause.
	denial     = wordPattern(`без|не|ни|no|not|without`)
	notADenial = wordPattern(`не (?:менее|ниже|меньше|только)|not (?:only|less)|no less|no.code`)
	turn       = wordPattern(`но|зато|а|but|only|только`)

	formats = map[string]*regexp.Regexp{
		textparse.Remote: wordPattern(`удален(?:н\pL*|к\pL*)|remote\pL*|дистанцион\pL*`),
		textparse.Hybrid: wordPattern(`гибрид\pL*|hybrid`),
		textparse.Office: wordPattern(`офис[ае]?|(?:in|an|the|no) office|on.?site`),
	}
	levels = strings.Fields("intern junior middle senior lead principal")
)

func wordPattern(choices string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\PL)(?:` + choices + `)(?:\PL|$)`)
}

// ReadProfile returns nil for a text that says nothing.
func ReadProfile(text string) *Profile {
	p := &Profile{wanted: map[term]float64{}, Pay: textparse.Parse(text, textparse.Options{}).Budget}
	for _, sentence := range sentenceEnd.Split(notADenial.ReplaceAllString(textparse.Fold(text), " "), -1) {
		for _, part := range turn.Split(sentence, -1) {
			p.readSentence(part)
		}
	}
	if len(p.wanted) == 0 && p.Pay == nil {
		return nil
	}
	return p
}

func (p *Profile) readSentence(sentence string) {
	if at := refusal.FindStringIndex(sentence); at != nil {
		before, after := sentence[:at[0]], sentence[at[1]:]
		if p.note(after, false) == 0 { // «PHP не предлагать»
			clause := strings.LastIndexByte(before, ',') + 1
			p.note(before[clause:], false)
			before = before[:clause]
		}
		sentence = before
	}
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",()", r) }) {
		if at := denial.FindStringIndex(clause); at != nil {
			p.note(clause[at[0]:], false)
			clause = clause[:at[0]]
		}
		p.note(clause, true)
	}
}

// note returns how many of the text's words count.
func (p *Profile) note(text string, wanted bool) (noted int) {
	add := func(stem string) (isNew bool) {
		if stem == "" {
			return false
		}
		word := termOf(0, stem)
		was := p.wanted[word]
		switch noted++; {
		case wanted && (was > 0 || len(p.wanted) < headlineWords):
			p.wanted[word] = 1
		case wanted:
			p.wanted[word] = passingMention
		case was == 0:
			p.wanted[word] = -1
		}
		return wanted && was <= 0
	}
	previous := ""
	for word := range words(text) {
		for _, name := range []string{word, "." + word, previous + " " + word, previous + "." + word, previous + "/" + word} {
			if isTool(name) && add(toolStem(name)) {
				p.tools++
			}
		}
		if level := textparse.CanonicalLevel(word); slices.Contains(levels, level) {
			p.level = add(level) || p.level
		}
		if stem := topicStem(word); stem != toolStem(word) || !isTool(word) { // or one mention would count as two
			add(stem)
		}
		previous = word
	}
	for format, pattern := range formats {
		if pattern.MatchString(text) {
			p.format = add(format) || p.format
		}
	}
	return noted
}
