package textparse

import (
	"slices"
	"strings"
)

// valueWord is a word of a short labelled line, such as «Предмет: физика». A repost edits the
// filler around such lines, while the next job on the same template has other values in them.
type valueWord struct {
	label byte
	word  uint32 // with wordTelling set for a number
}

const mostValueWords = 32

// calendar words are those of a date or an hour, which a job that is still open is posted with anew.
var calendar = newWordList(`date|dates|time|timing|when|hours|today|tomorrow|asap|deadline|posted|updated|views|mon|monday*|tue|tues|tuesday*|wed|wednesday*|thu|thurs|thursday*|fri|friday*|sat|saturday*|sun|sunday*|weekday*|weekend*
	jan|january|feb|february|march|apr|april|may|june|july|aug|august|sep|sept|september|oct|october|nov|november|dec|december
	дата|время|когда|сегодня|завтра|обновлено|размещено|просмотр*|январ*|феврал*|марта|апрел*|мая|июн*|июл*|август*|сентябр*|октябр*|ноябр*|декабр*`)

// valueWords returns the words of the job's place, the period of its pay, and the words of the lines that say what it is, whether or not their labels are known.
func (d *document) valueWords() (words []valueWord) {
	const longestValue, mostInValue = 70, 8
	add := func(label byte, value span) {
		limit := min(mostValueWords, len(words)+mostInValue)
		for i := value.start; i < value.end && len(words) < limit; i++ {
			if isAlnum(d.fold[i]) {
				word, end := d.wordAt(i)
				words, i = append(words, valueWord{label, word | flag(isDigit(d.fold[i]), wordTelling)}), end
			}
		}
	}
	add(byte(sectionFormat), d.location())
	add(byte(sectionFormat), d.otherEnd(d.location()))
	if pay := d.bestSum(); pay.rank > rankNotPay && pay.period != "" {
		words = append(words, valueWord{byte(sectionPay), hashOf(pay.period) | wordTelling})
	}
	for _, s := range d.own {
		label, value := byte(s.section), span{s.body, s.end}
		switch colon := d.unknownLabelEnd(s); {
		case s.labelled() && (s.section == sectionTitle || s.section == sectionCompany || s.section == sectionProject || s.section == sectionStack):
		case colon > 0 && s.section == sectionNone && !calendar.within(d.fold, s.start, s.end):
			label, value.start = byte(d.fold[s.start:colon].hash())|0x80, colon
		default:
			continue
		}
		if value.end-value.start <= longestValue && d.valueIn(line{span: value}, factContact) == "" && (s.labelled() || len(d.sumsIn(value)) == 0) {
			add(label, value)
		}
		if len(words) == mostValueWords {
			break
		}
	}
	return words
}

// routeJoints stand between the ends of a route.
var routeJoints = []string{"-", "–", "—", "→", "->", "в", "на", "до", "to"}

// otherEnd returns the place that makes a route with the job's, as in «Казань — Самара».
func (d *document) otherEnd(location span) span {
	const reach = 30
	for place := range places.all(d.fold, span{max(0, location.start-reach), min(len(d.fold), location.end+reach)}) {
		from, to := min(place.end, location.end), max(place.start, location.start)
		if location.end > 0 && from < to && slices.Contains(routeJoints, strings.Trim(string(d.fold[from:to]), " ")) {
			return place
		}
	}
	return span{}
}

// unknownLabelEnd returns the colon after the few words that open a line, if they are no label of ours; else 0.
func (d *document) unknownLabelEnd(s segment) int {
	const longest = 24
	colon := d.text[:min(s.end, s.start+longest)].skip(s.start, func(r rune) bool { return isLetter(r) || r == ' ' })
	if s.labelled() || !s.line && !s.bullet || colon == s.start || d.text.at(colon) != ':' {
		return 0
	}
	return colon
}

// swapsValue reports whether, under one label, each post has a word that the other lacks.
func swapsValue(a, b *sketch) bool {
	return slices.ContainsFunc(a.values, func(ours valueWord) bool {
		return b.lacks(ours) && slices.ContainsFunc(b.values, func(theirs valueWord) bool { return theirs.label == ours.label && a.lacks(theirs) })
	})
}

// lacks lets a word stand anywhere in the post, but a number only in its line: elsewhere it means something else.
func (s *sketch) lacks(value valueWord) bool {
	return !slices.Contains(s.values, value) && (value.word&wordTelling != 0 || !s.mentions(value.word))
}
