package textparse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

// Contact is a way to reach a post's author.
type Contact struct {
	// Type is tg, phone, whatsapp, email, linkedin or site.
	Type string
	// Value is "@handle", "+digits", an e-mail address or a URL.
	Value string
}

var contactOrder = []string{"tg", "phone", "whatsapp", "email", "linkedin", "site"}

// Contacts returns every contact in text, in the order of types.
func Contacts(text string, o Options) []Contact {
	d := newDocument(text)
	return d.contacts(d.mentions(), o)
}

// mention is a contact and its place in the text.
type mention struct {
	Contact
	start, end int
}

func (d *document) mentions() []mention {
	var all []mention
	links := d.links
	for i := 0; i < len(d.text); i++ {
		var m mention
		switch r := d.text[i]; {
		case r == linkMark:
			m, links = mention{linkContact(links[0].url), i, i + 1}, links[1:]
		case r == '@':
			m = d.addressAt(i)
		case (r == '+' || r == '(' || isDigit(r)) && !isDigit(d.text.at(i-1)) && !isLatin(d.text.at(i-1)):
			m = d.phoneAt(i)
		case r == '.' && isLatin(d.text.at(i+1)):
			m = d.domainAt(i)
		case r == ':':
			m = d.bareHandleAt(i)
		}
		if m.Type != "" {
			all, i = append(all, m), max(i, m.end-1)
		}
	}
	return all
}

// contacts drops the mentions that do not lead to the author, and sorts the rest.
func (d *document) contacts(mentions []mention, o Options) []Contact {
	own := ownHandle(o.ChannelHandle)
	type candidate struct {
		Contact
		order int
	}
	var found []candidate
	seen := map[string]int{}
	for n, m := range mentions {
		s := d.segmentAt(m.start)
		key := strings.TrimSuffix(strings.ToLower(m.Value), "/")
		if s.section == sectionFooter || key == own || m.Type == "tg" && (isBot(key) || d.isChannel(m, s, mentions[:n])) {
			continue
		}
		c := candidate{m.Contact, 2 * slices.Index(contactOrder, m.Type)}
		if s.section != sectionContact {
			c.order++
		}
		if first, repeated := seen[key]; !repeated {
			seen[key], found = len(found), append(found, c)
		} else if m.Type == "whatsapp" {
			found[first] = c
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(a.order, b.order) })
	contacts := make([]Contact, len(found))
	for i, c := range found {
		contacts[i] = c.Contact
	}
	return contacts
}

func ownHandle(channel string) string {
	channel = strings.TrimRight(strings.ToLower(strings.TrimSpace(channel)), "/")
	return "@" + channel[strings.LastIndexAny(channel, "/@")+1:]
}

// isBot goes by Telegram's rule that a bot's name ends in "bot".
func isBot(handle string) bool { return strings.HasSuffix(handle, "bot") }

var (
	channelNames = []string{"job", "vacan", "vakans", "rabota", "career", "freelanc", "channel", "chat", "news", "digest", "remote"}
	channelLeads = newWordList(`канал|канале|канала|чат|чате|паблик*|группе|подпис*|инстаграм*|инст|инста|instagram|insta|inst|ig|twitter|tiktok|тикток*|youtube|channel`)
)

// isChannel reports whether a handle names a channel or an account elsewhere: it follows
// a word that says so, or signs the post off with a channel's kind of name.
func (d *document) isChannel(m mention, s segment, earlier []mention) bool {
	const reach = 22
	from := max(s.start, m.start-reach)
	if len(earlier) > 0 {
		from = max(from, earlier[len(earlier)-1].end)
	}
	if lead := channelLeads.index(d.fold, from, m.start); lead >= 0 && !callsToAction.within(d.fold, lead, m.start) {
		between := d.fold[d.fold.skip(lead, isLetter):m.start]
		if !slices.ContainsFunc(between, isAlnum) && !slices.Contains(between, ',') && (s.section != sectionContact || !isCyrillic(d.fold[lead])) {
			return true
		}
	}
	name := strings.ToLower(m.Value)
	if !slices.ContainsFunc(channelNames, func(part string) bool { return strings.Contains(name, part) }) {
		return false
	}
	if len(earlier) > 0 {
		return !callsToAction.within(d.fold, from, m.start)
	}
	return m.start > 0 && s.section != sectionContact && !callsToAction.within(d.fold, max(s.start, m.start-3*reach), min(s.end, m.end+reach))
}

// Names that follow "@" in code.
var annotations = newWordList(`media|import|types|angular|override|transactional|autowired|component|tanstack|nestjs|babel|keyframes|username|everyone|gmail|yandex|mail`)

// addressAt reads the e-mail address or the handle whose "@" is at i.
func (d *document) addressAt(i int) mention {
	const longestName, longestHost = 64, 100
	window := d.text[:min(len(d.text), i+longestHost)]
	start := i - len(d.text[max(0, i-longestName):i]) + d.text[max(0, i-longestName):i].skipBack(min(i, longestName), func(r rune) bool {
		return isHandleRune(r) || r == '.' || r == '-' || r == '+'
	})
	start = d.text[:i].skip(start, oneOf(".-+"))
	end := window.skipBack(window.skip(i+1, isHostRune), oneOf(".-"))
	ending := window.skipBack(end, isLatin)
	isHost := ending > i+2 && d.text[ending-1] == '.' && end-ending >= 2
	if start < i && isHost {
		return mention{Contact{"email", strings.ToLower(string(d.text[start:end]))}, start, end}
	}
	end = window.skip(i+1, isHandleRune)
	if _, known := annotations.match(d.fold, i+1); known == end || isHost && domainEndings.has(d.fold, ending) || start < i && !callsToAction.has(d.fold, start) {
		return mention{}
	}
	return mention{handleContact(string(d.text[i+1 : end])), i, end}
}

func handleContact(name string) Contact {
	if len(name) < 4 || len(name) > 32 || !isLatin(rune(name[0])) || strings.ContainsFunc(name, func(r rune) bool { return !isHandleRune(r) }) {
		return Contact{}
	}
	return Contact{"tg", "@" + name}
}

var telegramWords = newWordList(`telegram|tg|тг|телеграм*`)

// bareHandleAt reads «Telegram: ivan_hr», whose colon is at i.
func (d *document) bareHandleAt(i int) mention {
	start := d.text.skipSpace(i + 1)
	if !isLatin(d.text.at(start)) || !telegramWords.has(d.fold, d.fold.skipBack(i, isLetter)) {
		return mention{}
	}
	end := d.text.skip(start, isHandleRune)
	name := string(d.text[start:end])
	if s := d.segmentAt(i); s.section != sectionContact || end < s.end-1 && !strings.Contains(name, "_") || d.text.at(end) == '@' {
		return mention{}
	}
	return mention{handleContact(name), start, end}
}

// domainAt reads a bare domain with a dot at i. It is a contact if it is a
// Telegram name, as in «ivan.t.me», or stands on a contact line.
func (d *document) domainAt(i int) mention {
	const longest = 64
	from := max(0, i-longest)
	window := d.fold[from:min(len(d.fold), i+longest)]
	start := window.skipBack(i-from, isHostRune)
	end := window.skipBack(window.skip(i-from, isHostRune), oneOf(".-"))
	if end <= start || !isDomain(window[start:end]) || window.at(start-1) == '@' || oneOf("@_+")(window.at(end)) {
		return mention{}
	}
	contact := linkContact(string(d.text[from+start : from+end]))
	if contact.Type != "tg" && d.segmentAt(i).section != sectionContact {
		return mention{}
	}
	return mention{contact, from + start, from + end}
}

// phoneDigitsAt returns the digits of what is written like a phone number at i.
func (d *document) phoneDigitsAt(i int) (digits []byte, end int) {
	const most = 15
	if d.text[i] == '+' {
		i++
	}
	for pause := 0; i < len(d.text) && pause <= 2 && len(digits) <= most; i++ {
		switch r := d.text[i]; {
		case isDigit(r):
			digits, end, pause = append(digits, byte(r)), i+1, 0
		case r == ' ' && len(digits) == 11 && (digits[0] == '7' || digits[0] == '8' && d.text[i-1] != '0' && !isDigit(d.text.at(i+2))):
			return digits, end
		case r == ' ' || r == '(' || r == ')' || isDash(r) || r == '.' && isDigit(d.text.at(i+1)):
			pause++
		default:
			return digits, end
		}
	}
	return digits, end
}

var (
	phoneWords    = newWordList(`тел|телефон*|звон*|номер*|моб|phone|tel|call|viber|вайбер`)
	whatsappWords = newWordList(`whatsapp|whats app|what's app|watsapp|wa|ватсап*|вотсап*|вацап*|воцап*|ватс ап*|вотс ап*|уотсап*`)
	registerWords = newWordList(`инн|огрн*|снилс|кпп|счет*|артикул|id|erid`)
)

func (d *document) phoneAt(i int) mention {
	const reach = 20
	digits, end := d.phoneDigitsAt(i)
	if len(digits) < 10 || d.text.at(end) == '@' || isLatin(d.text.at(end)) || registerWords.within(d.fold, i-reach/2, i) {
		return mention{}
	}
	s := d.segmentAt(i)
	from := max(s.start, i-reach)
	whatsapp := whatsappWords.within(d.fold, from, i) && !phoneWords.within(d.fold, from, i) ||
		d.fold.at(d.fold.skipSpace(end)) == '(' && whatsappWords.has(d.fold, d.fold.skipSpace(end)+1)
	announced := whatsapp || s.section == sectionContact || phoneWords.within(d.fold, from, i)
	if !announced && (d.fold.hasPrefix(end-3, "000") || currencies.has(d.fold, d.fold.skipSpace(end)) && !isLetter(d.fold.at(d.fold.skipSpace(end)))) {
		return mention{} // a range of pay, such as «80 000-100 000»
	}
	var number string
	switch {
	case d.text[i] == '+':
		number, end = d.longestNumber(i, end)
	case len(digits) == 11 && (digits[0] == '8' || digits[0] == '7'):
		number = phoneNumber("+7"+string(digits[1:]), !announced)
	case len(digits) == 10 && (announced || d.text[i] == '(') && digits[0] == '9':
		number = phoneNumber("+7"+string(digits), true)
	case announced && d.text[i] != '(' && len(digits) > 10:
		number = phoneNumber("+"+string(digits), true)
	}
	if number == "" {
		return mention{}
	}
	if whatsapp {
		return mention{Contact{"whatsapp", number}, i, end}
	}
	return mention{Contact{"phone", number}, i, end}
}

// longestNumber reads an international number, leaving out what follows it, such as the «10» of «10:00».
func (d *document) longestNumber(start, end int) (string, int) {
	for range 3 {
		if number := phoneNumber(string(d.text[start:end]), false); number != "" {
			return number, end
		}
		if end = d.text.skipBack(end, func(r rune) bool { return r != ' ' && r != '+' }) - 1; end <= start {
			break
		}
	}
	return "", 0
}

// phoneNumber returns "+digits", or "" if no country has a number of that length.
// When strict, the number must also lie in a range that is in use.
func phoneNumber(written string, strict bool) string {
	number, err := phonenumbers.Parse(written, "RU")
	if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE || strict && !phonenumbers.IsValidNumber(number) {
		return ""
	}
	return phonenumbers.Format(number, phonenumbers.E164)
}
