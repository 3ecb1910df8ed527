package textparse

func (d *document) gatherEvidence() *evidence {
	e := &evidence{advert: tally{kind: Advert}, vendor: tally{kind: Vendor}, news: tally{kind: News}, chat: tally{kind: Chat}}
	var labelled [sectionFooter + 1]bool
	for n, s := range d.own {
		if s.labelled() && !labelled[s.section] {
			labelled[s.section] = true
			d.weighLabel(e, s)
		}
		d.weighWords(e, s)
		d.weighForm(e, n)
	}
	d.weighHeadlines(e)
	e.describes += e.terms.sum
	if pay := d.bestSum(); pay.rank >= rankCued || pay.rank > rankNotPay && len(d.text) < 300 {
		e.describes += weightHint
	}
	return e
}

func (d *document) weighLabel(e *evidence, s segment) {
	switch s.section {
	case sectionTask, sectionRequirements, sectionPlus, sectionConditions:
		if hiringLabels.has(d.fold, s.start) {
			e.hiring.sum += weightLikely
		} else if s.section != sectionConditions {
			e.describes += weightHint
		}
	case sectionTitle, sectionPay, sectionCompany, sectionLevel, sectionStack, sectionSchedule, sectionExperience:
		if !priceLabels.has(d.fold, s.start) {
			e.describes += weightLikely
		}
	}
}

// weighHeadlines counts the jobs that the post names, most of all at its top.
func (d *document) weighHeadlines(e *evidence) {
	const topLines, most, longestName, longestSentence = 3, 6, 100, 70
	line, weight := 0, 0
	for _, s := range d.own {
		if !s.line && !s.bullet && line > 1 || weight >= most {
			continue
		}
		if end, _ := d.skipTags(s.start, s.end); end >= s.end {
			if line == 0 && d.roleTag().end > 0 {
				weight, e.named = weightLikely, true
			}
			continue
		}
		line++
		switch kind := d.headlineOf(s); {
		case kind == headlineNone:
		case line > topLines:
			weight++
		default:
			isName := kind == headlineRole && s.end-s.start < longestName && (line == 1 && s.end-s.start < longestSentence || (line == 1 || s.line) && d.text[s.end-1] != '.')
			if e.named = e.named || kind != headlineRole && !invitations.within(d.fold, s.start, s.end) || isName; isName {
				weight += weightStrong
			}
		}
	}
	if weight < weightStrong && d.title.start < longestName && d.isRoleTitle() {
		if end := d.text.skip(d.title.start, func(r rune) bool { return r != '\n' }); end < len(d.text) && end-d.title.start < 2*longestName && !oneOf(".!?")(d.text[end-1]) ||
			d.text.before(d.title.start) == '|' {
			weight, e.named = weightStrong, true
		}
	}
	e.describes += weight
}

// weighWords reads a segment's phrases. Among a job's duties and perks, words such as «вебинары» or «скидка» show nothing.
func (d *document) weighWords(e *evidence, s segment) {
	inJob := s.section.isBlock() && e.hiring.sum > 0
	for words, found := range signs.all(d.fold, span{s.start, s.end}) {
		i, end := words.start, words.end
		switch {
		case found == seeking:
			found = d.weighSearch(s, words)
		case found.kind == Vendor && d.fold[i] != '#' && d.asksReader(s, i):
			if found.kind = hiring; !benchWords.within(d.fold, i, end) {
				found.weight = 0
			}
		case s.section == sectionFooter && s.start > 0 && found.kind != hiring, found.kind == Advert && e.hiring.best >= weightPlain && followCalls.has(d.fold, i):
			found.weight = weightHint
		case found.kind == hiring && s.section == sectionFooter, found.kind != hiring && inJob && found.weight < weightPlain, d.isNegated(i):
			found.weight = 0
		}
		if found == (sign{Vendor, weightPlain}) && oneOf("[(")(d.fold.at(i-1)) && i < len("[remote] [") {
			e.vendor.sum += weightDecisive // the board's own tag: "[For Hire]"
		}
		if (found.kind == Advert || found.kind == News) && found.weight == weightLikely && i == 0 {
			found.weight = weightStrong // the post's first word
		}
		if found == (sign{hiring, weightHint}) && !seekWords.has(d.fold, i) {
			e.terms.add(d, words, weightHint)
		} else if found.weight > 0 {
			if d.fold[i] != '#' && found.kind == Vendor && seekWords.has(d.fold, i) {
				end = d.fold.skip(d.fold.skipSpace(end), isLetter)
			}
			e.of(found.kind).add(d, span{i, end}, found.weight)
		}
	}
}

// asksReader reports whether the words at i are what the author hopes to find: «у кого есть свободные разработчики?».
func (d *document) asksReader(s segment, i int) bool {
	const reach = 45
	return d.text[s.end-1] == '?' && benchWords.within(d.fold, i, s.end) || wishWords.within(d.fold, max(s.start, i-reach), i)
}

// weighSearch reads what «ищем» or «нужен» is after: a person or a task makes an offer, and clients make a vendor.
func (d *document) weighSearch(s segment, verb span) sign {
	const reach, near = 60, 30
	next, end := d.fold.skip(verb.end, oneOf(" :,#\v")), min(s.end, verb.end+reach)
	if next >= s.end {
		end = min(len(d.fold), next+reach) // the role is on the next line
	}
	object := next
	for range 3 {
		if _, fillerEnd := fillers.match(d.fold, object); fillerEnd > 0 {
			object = d.fold.skipSpace(fillerEnd)
		}
	}
	role := roles.index(d.fold, next, end)
	switch {
	case d.isNegated(verb.start) || s.section == sectionFooter || d.fold.hasPrefix(next, "был") || d.fold.hasPrefix(verb.start, "look for") && verb.start > s.start+len("we "):
		return sign{}
	case readerWords.within(d.fold, max(s.start, verb.start-near), verb.start):
		return sign{} // «если вам нужен сайт»
	case d.text[s.end-1] == '?' && verb.start-s.start < near/2 && !anyoneWords.within(d.fold, s.start, s.end):
		return sign{Vendor, weightLikely} // «Нужен сайт?»
	case soughtByVendors.has(d.fold, object) && (role < 0 || role > object+near/2) && !needWords.has(d.fold, verb.start):
		if theySeek.has(d.fold, verb.start) && !d.hasRole(span{s.start, verb.start}) || d.text[s.end-1] == '?' || readerWords.within(d.fold, s.start, verb.start) {
			return sign{}
		}
		return sign{Vendor, weightPlain}
	case role >= 0 && jobsSought.has(d.fold, d.fold.skipLetters(role)+1) && d.fold.hasPrefix(verb.start, "looking") && !d.fold.hasPrefix(verb.start-len("re "), "re "):
		return sign{Vendor, weightStrong}
	case invitations.has(d.fold, verb.start):
		return sign{hiring, weightLikely} // to a job, or to a webinar
	case weSeek.has(d.fold, verb.start), role >= 0 && role-next < near+near/2, people.within(d.fold, next, min(end, next+near)), taskVerbs.within(d.fold, next, min(end, next+near)):
		return sign{hiring, weightPlain}
	case verb.start-s.start < near/2 && s.start < 200, tools.within(d.fold, next, min(end, next+near)), levelNames.within(d.fold, next, min(end, next+near)):
		return sign{hiring, weightLikely}
	}
	return sign{hiring, weightHint}
}

// weighForm reads what shows without any telling word: a question, a smile, a story in the past tense.
func (d *document) weighForm(e *evidence, n int) {
	s := d.segments[n]
	if s.section != sectionNone {
		return
	}
	if n < 3 && d.asksForTask(s) && d.text[s.end-1] != '?' {
		e.hiring.add(d, span{s.start, s.end}, weightLikely)
	}
	last := span{s.start + d.text[s.start:].skipBack(s.end-1-s.start, func(r rune) bool { return r != ' ' }), s.end}
	if isAlnum(d.text[last.start]) && (d.text[s.end-1] == '?' && !anyoneWords.within(d.fold, s.start, s.end) || d.fold.hasPrefix(s.end-2, "))")) {
		weight := weightHint
		if n == len(d.own)-1 && n < 3 {
			weight = weightStrong // a short post that ends in a question is one
		}
		e.chat.add(d, last, weight)
	}
	if n > 2 {
		return
	}
	if verb := d.openingVerb(s); verb.end > 0 {
		e.vendor.add(d, verb, weightLikely)
	}
	for i := s.start; i < s.end; i++ {
		if end := d.fold.skipLetters(i); end > i {
			if d.isPastTense(span{i, end}) {
				e.news.add(d, span{i, end}, weightHint)
				return
			}
			i = end
		}
	}
}

// openingVerb returns the verb of a sentence in which the author tells what they do: «Выводим деньги», «Помогаю с переездом».
func (d *document) openingVerb(s segment) span {
	const shortest = 5
	end := d.fold.skipLetters(s.start)
	if end-s.start < shortest || d.fold.at(end) != ' ' || employerActs.has(d.fold, s.start) || signs.has(d.fold, s.start) || roles.has(d.fold, s.start) ||
		!firstPersonEndings.has(d.fold, end-2) && !firstPersonEndings.has(d.fold, end-3) {
		return span{}
	}
	return span{s.start, end}
}

func (d *document) isPastTense(word span) bool {
	const shortest, longestEnding = 6, 5
	if word.end-word.start < shortest || !isCyrillic(d.fold[word.start]) || nounsLikeVerbs.has(d.fold, word.start) {
		return false
	}
	for i := word.end - longestEnding; i < word.end-1; i++ {
		if pastEndings.has(d.fold, i) {
			return true
		}
	}
	return false
}
