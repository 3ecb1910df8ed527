package textparse

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
)

var (
	// applyCues ask the reader to follow a link.
	applyCues = newWordList(`отклик*|подробн*|детал*|описани*|анкет*|форму|форма|форме|заполн*|заявк*|ваканси*|резюме|читать|узнать|перейти|тз|бриф|задани*|ссылк*|відгук*|вакансі*|докладн*|посиланн*|контакты|условия тут
		apply|applying|application*|details|description|more|form|job|jobs|role|roles|position*|opening*|career*|posting*|listing*|jd|resume|cv|submit|interested|link|source`)
	// asideCues show a link to something that the post only speaks of.
	asideCues = newWordList(`пример*|референс*|например|как здесь|как тут|наш сайт|сайт компании|сайт:|о нас|о компании|отзыв*|портфолио:|канал*|блог*|стать*|видео|политик*|url:|website|site:|blog|example*|video|privacy|policy|about us|benefits|handbook|culture|values|press|funding|raised`)
	// jobAddresses are the words of a link that leads to a job.
	jobAddresses = newWordList(`job*|career*|vacanc*|vakans*|vacature*|apply|hiring|recruit*|position*|opening*|rabota|work with us|join|forms|form|typeform|tally.so|airtable|hh.ru|hh.kz|hh.uz|headhunter|superjob|getmatch|geekjob|huntflow|djinni|work.ua|robota.ua|finder.work
		greenhouse|grnh.se|lever.co|ashbyhq|workable|breezy|bamboohr|smartrecruiters|teamtailor|personio|myworkdayjobs|wellfound|workatastartup|weworkremotely|remoteok|upwork|kwork|fl.ru|freelance*|telegra.ph|teletype.in|graph.org|notion.site|notion.so|docs.google`)

	showcases = []string{"youtube.com", "youtu.be", "instagram.com", "tiktok.com", "play.google.com", "apps.apple.com", "store.steampowered.com", "wikipedia.org", "tgstat.ru", "wa.me", "whatsapp.com"}
)

// findApplyURL returns the link that is most likely the job's page or its form. A company's home page is none, unless the post sends the reader there.
// Nor is what an order only shows.
func (d *document) findApplyURL() string {
	const mostLinks = 200
	best, bestAt, bestScore := "", 0, 0
	isVacancy := sync.OnceValue(func() bool { return d.isVacancy(DefaultHireMarkers()) })
	consider := func(address string, at span) {
		if score := d.linkScore(address, at); score > bestScore && (!d.isMaterial(address, at) || isVacancy()) {
			best, bestAt, bestScore = withScheme(address), at.start, score
		}
	}
	for _, l := range d.links[:min(len(d.links), mostLinks)] {
		if l.at >= d.ownEnd() && best != "" && bestAt < d.ownEnd() {
			break
		}
		consider(l.url, span{l.at, l.at + 1})
	}
	for i := 1; i < len(d.fold) && best == ""; i++ {
		if d.fold[i] == '.' && isLatin(d.fold.at(i+1)) {
			if host := d.bareDomainAt(i); host.end > i {
				consider(string(d.fold[host.start:host.end]), host)
				i = host.end
			}
		}
	}
	return best
}

func (d *document) linkScore(address string, at span) (score int) {
	const reach, asked, looksLikeJob, placed = 60, 4, 3, 1
	u, s := webAddress(address), d.segmentAt(at.start)
	if u == nil || s.section == sectionFooter {
		return 0
	}
	from := max(s.start, at.start-reach)
	alone := at.start-s.start < 3 && s.end-at.end < 3
	if alone && s.start > 0 { // its label is on the line above
		from = max(d.segmentAt(s.start-1).start, at.start-reach)
	}
	isBare := d.text[at.start] != linkMark
	if isBare {
		from = max(from, at.start-reach/2)
	}
	isHome := isHomePage(u)
	cue, aside := applyCues.within(d.fold, from, at.start), asideCues.within(d.fold, max(from, at.start-reach/2), at.start)
	if (cue || s.section == sectionContact || s.section == sectionPointer) && !aside && (!isHome || s.section != sectionTitle) {
		score += asked
	}
	if s.section == sectionContact && cue {
		score += placed
	}
	folded := runes(strings.ToLower(u.Host + u.Path))
	if jobAddresses.within(folded, 0, len(folded)) && !strings.HasSuffix(u.Host, "t.me") && (!isBare || alone) {
		score += looksLikeJob
	}
	inTitle := at.start >= d.title.start && s.start <= d.title.end
	nearEnd := at.end <= d.ownEnd() && d.ownEnd()-at.end < 4*reach || len(d.text)-at.end < 4*reach
	if !aside && !isBare && (alone && len(d.text)-at.end < 2*reach || !isHome && (inTitle || nearEnd && (alone || s.end-at.end < 3 && s.section == sectionNone || len(d.own) < len(d.segments)))) {
		score += placed
	}
	if isHome && score > placed {
		score--
	}
	if !leadsToPage(u, score >= asked) {
		return 0
	}
	return score
}

func isHomePage(u *url.URL) bool { return strings.Trim(u.Path, "/") == "" && u.RawQuery == "" }

// leadsToPage is false for a person, a channel, a picture or a shop window. A bot counts if the reader is sent to it.
func leadsToPage(u *url.URL, asked bool) bool {
	host, page := strings.TrimPrefix(strings.ToLower(u.Hostname()), "www."), strings.ToLower(strings.Trim(u.Path, "/"))
	if host == "t.me" || host == "telegram.me" {
		name, post, _ := strings.Cut(page, "/")
		return post != "" && !slices.Contains(telegramPages, name) || asked && isBot(name)
	}
	isPerson := strings.HasSuffix(host, ".t.me") || strings.HasSuffix(host, "linkedin.com") && (strings.HasPrefix(page, "in/") || strings.HasPrefix(page, "company/") && !strings.Contains(page, "jobs")) ||
		(host == "vk.com" || host == "facebook.com") && !strings.Contains(page, "/") && !strings.ContainsAny(page+u.RawQuery, "-@=")
	return !isPerson && !slices.Contains(pictures, path.Ext(page)) && !slices.ContainsFunc(showcases, func(site string) bool { return isOnSite(host, site) })
}

// webAddress returns nil for a link that is not to a web page.
func webAddress(address string) *url.URL {
	const longest = 1000
	if len(address) > longest {
		return nil
	}
	u, err := url.Parse(withScheme(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || !strings.Contains(u.Hostname(), ".") {
		return nil
	}
	return u
}
