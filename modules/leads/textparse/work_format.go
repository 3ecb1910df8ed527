package textparse

import "strings"

// The work formats, from the freest.
const (
	Remote = "remote"
	Hybrid = "hybrid"
	Office = "office"
)

// mayBeOffice and mayBeRemote mark the words that are a format only on a line about the terms.
const mayBeOffice, mayBeRemote = "office?", "remote?"

var formatNames = newLexicon(map[string]string{
	Remote: `удаленно|удаленк*|удаленн* работ*|удаленн* формат*|удаленн* режим*|удаленн* сотрудничеств*|удаленн* занятост*|удаленн* основ*|удаленн* ваканси*|удаленной команде|удаленн* график*|дистанционно|дистанционн* работ*|дистанционн* формат*|из дома|на дому|из любой точки|откуда угодно|удаленн* и гибрид*|удаленн* или офис*|удаленн* или гибрид*|из любого города|из любой страны|ремоут
		віддалено|віддален* робот*|віддален* формат*|дистанційно|remote|remotely|#remotework|#remotejob|#удаленнаяработа|work from home|work from anywhere|wfh|anywhere in the world|fully distributed|telecommut*|masofaviy`,
	mayBeRemote: `удаленная|удаленный|удаленную|удаленное|дистанционная|дистанционный|віддалена|віддалений|онлайн|online|anywhere|worldwide`,
	Hybrid:      `гибрид|гибриде|гибрида|гибридом|гибридно|гибридн* формат*|гибридн* график*|гибридн* режим*|гибридн* работ*|гибридный|гибридная|смешанн* формат*|смешанн* график*|комбинированн* формат*|частично удален*|частичн* удаленк*|гібрид*|hybrid|partially remote|partly remote|partial remote|office days`,
	Office:      `в офисе|в офис|из офиса|офисн* формат*|офисн* работ*|в * офисе|очно|очный формат|на территории работодателя|на месте работодателя|в офісі|on site|onsite|in office|in person|in the office|in our office|office based`,
	mayBeOffice: `офис|офисный|офіс|office|офлайн|оффлайн|offline`,
	"": `remote access|remote sensing|remote control|remote desktop|remote monitoring|remote patient|hybrid cloud|hybrid app*|hybrid mobile|ms office|microsoft office|back office|front office|home office|office manager|office 365|office suite
		офис менеджер*|бэк офис|головной офис|в головном офисе|on site interview*|onsite interview*|in person interview*|in person meet*|in person event*|in person retreat*|in person gather*|in person team|in person offsite*`,
})

var (
	refusals  = newWordList(`нет|немає|невозможн*|не рассматрива*|не предусмотрен*|не предполага*|не предлага*|не подходит|не возможн*|исключен*|not available|not possible|not an option|is not|isn't|no.|no,`)
	denials   = newWordList(`не|без|нет|никакой|not|no|non`)
	someDays  = newWordList(`дня|дней|день|дні|раз в неделю|раза в неделю|по пятницам|иногда|частично|days|day a week|day per week|fridays`)
	wholeTime = newWordList(`или|либо|або|or|полност*|полная|fully|full|100%|рабочий день|рабочего дня|полный день|отпуск*`)
)

// workFormat reads the lines about the terms and, failing those, the description.
func (d *document) workFormat() string {
	best := [2]string{}
	for n, s := range d.segments {
		if n == len(d.own) && best[0] != "" {
			break
		}
		if s.section == sectionFooter || s.section == sectionPlus {
			continue
		}
		tier := 0
		if s.section == sectionAbout || s.section == sectionTask || s.section == sectionRequirements {
			tier = 1
		}
		for word, format := range formatNames.all(d.fold, span{s.start, s.end}) {
			best[tier] = freest(best[tier], d.formatMeant(format, word, s))
		}
	}
	if best == [2]string{} && strings.Contains(d.applyURL(), "remote") {
		return Remote // a board for remote jobs
	}
	if best[0] == "" || best[0] == Office && best[1] != "" && !d.russian {
		return best[1]
	}
	return best[0]
}

func freest(a, b string) string {
	if a == Remote || b == "" || a == Hybrid && b == Office {
		return a
	}
	return b
}

// formatMeant reads a format's word in its sentence: «удалёнки нет» is an office, and «два дня в офисе» a hybrid.
func (d *document) formatMeant(format string, word span, s segment) string {
	const reach, shortLine = 24, 60
	from, to := max(s.start, word.start-reach), min(s.end, word.end+reach)
	aboutTerms := s.section == sectionFormat || s.section == sectionSchedule || d.fold.at(word.start-1) == '#'
	switch format {
	case mayBeRemote:
		if !aboutTerms && (s.end-s.start > word.end-word.start+1 || s.section != sectionNone && s.section != sectionConditions) {
			return ""
		}
		format = Remote
	case mayBeOffice:
		if !aboutTerms && (s.section != sectionConditions || !d.russian) && (s.section != sectionNone || s.end-s.start > shortLine) {
			return ""
		}
		format = Office
	}
	before := d.fold.skipBack(max(word.start-1, 0), isLetter)
	denied := word.start > s.start && (denials.has(d.fold, before) || before > s.start && denials.has(d.fold, d.fold.skipBack(before-1, isLetter)) && d.fold[before-1] == ' ') ||
		refusals.has(d.fold, d.fold[:s.end].skip(word.end, oneOf(" :—–-")))
	switch {
	case format == "" || experienceWords.within(d.fold, from, word.start) && s.section == sectionRequirements:
		return ""
	case denied && format == Remote:
		return Office
	case denied:
		return ""
	case format != Hybrid && someDays.within(d.fold, from, to) && !wholeTime.within(d.fold, from, to):
		return Hybrid
	}
	return format
}

var experienceWords = newWordList(`опыт*|умени*|досвід|experience*`)
