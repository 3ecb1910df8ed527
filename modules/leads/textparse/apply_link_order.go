package textparse

import (
	"regexp"
	"slices"
	"strings"
)

// linkCue is what the words before a link say that it is for.
type linkCue int

const (
	cueInvitation linkCue = iota + 1 // to apply, or to read the job
	cueComparison                    // the work is to be like it
	cueSubject                       // the work is on it, or is done from it
	cuePointer                       // it is to be opened, and no more is said
)

var (
	linkCues = newLexicon(map[linkCue]string{
		cueInvitation: `отклик*|подробн*|детали|описание|анкет*|заполн*|заявк*|перейти|тз|бриф|задание|читать|заказ|заказу|ваканси*|резюме|контакты|источник|відгук*|докладн*|замовлення
			apply|applying|details|description|brief|submit|interested|info|job|resume|cv|source:|source :`,
		cueComparison: `пример|примеры|примера|примеру|референс*|реф|рефы|образец|образц*|например|как здесь|как тут|как этот|как эта|как это|как у|как на|похож*|схож*|аналог*|по типу|типа|наподобие|в стиле|конкурент*|приклад*|зразок
			like this|like these|something like|similar|same as|such as|example*|e.g|reference*|inspir*|clone|based on|competitor*`,
		cueSubject: `сайт*|лендинг*|магазин*|страниц*|макет*|прототип*|дизайн|шаблон*|исходник*|документаци*|инструкци*|репозитори*
			site|website|page|shop|store|app|design|mockup*|wireframe*|prototype|template|repo|repository|manual|docs|documentation|api|demo`,
		cuePointer: `ссылк*|посиланн*|тут|здесь|открыть|смотреть|link:|here`,
	})
	// workbenches hold designs, code and files.
	workbenches = []string{"figma.com", "github.com", "gitlab.com", "codepen.io", "drive.google.com", "dropbox.com", "disk.yandex.ru", "prnt.sc", "behance.net", "dribbble.com", "pinterest.com"}
	// listingNumber is how a board tells its pages apart.
	listingNumber = regexp.MustCompile(`\d{5}/?$`)
)

// isMaterial reports whether a link, if the post is an order, shows what to copy, mend or work from. An order's
// sentences are full of such links, so there one needs a reason to be taken for its page, and not just a place near the end.
func (d *document) isMaterial(address string, at span) bool {
	const touching = 3
	u, s := webAddress(address), d.segmentAt(at.start)
	intro, alone := d.introduction(at, s)
	var compared, invited, pointed bool
	subjectEnd := -1
	for cue, kind := range linkCues.all(d.fold, intro) {
		switch kind {
		case cueInvitation, cueComparison:
			invited, compared = kind == cueInvitation, kind == cueComparison
		case cueSubject:
			subjectEnd = cue.end
		case cuePointer:
			pointed = true
		}
	}
	isJobs := func(text string) bool { return jobAddresses.within(runes(strings.ToLower(text)), 0, len(text)) }
	isHome := isHomePage(u)
	switch {
	case compared:
		return isHome || !isJobs(u.Host)
	case invited, s.section == sectionContact, s.section == sectionPointer, isJobs(u.Host + u.Path):
		return false
	case isHome, slices.ContainsFunc(workbenches, func(site string) bool { return isOnSite(strings.ToLower(u.Hostname()), site) }):
		return true
	case listingNumber.MatchString(u.Path):
		return false
	}
	endsTitle, inDigest := at.start >= d.title.start && s.start <= d.title.end && s.end-at.end < touching, len(d.own) < len(d.segments)
	introducesSubject := subjectEnd >= 0 && (pointed || intro.end-subjectEnd < touching && (!alone || intro.start > d.title.end || d.text[intro.end-1] == ':'))
	return introducesSubject || !alone && !pointed && !endsTitle && !inDigest
}

// introduction returns the words before a link or, if it stands alone, those above the list of links that it is in.
func (d *document) introduction(at span, s segment) (intro span, alone bool) {
	const reach, margin, longestList = 60, 3, 20
	if at.start-s.start >= margin || s.end-at.end >= margin {
		return span{max(s.start, at.start-reach), at.start}, false
	}
	for range longestList {
		if s = d.segmentAt(s.start - 1); s.end == 0 || s.end-s.start >= margin {
			break
		}
	}
	return span{max(s.start, s.end-reach), s.end}, true
}
