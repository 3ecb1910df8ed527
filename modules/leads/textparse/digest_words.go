package textparse

const digestList = `дайджест*|подборк*|добірк*|digest|roundup`

var (
	digestWords = newWordList(digestList)

	// manyJobs announce a list of jobs.
	manyJobs = newWordList(digestList + `|вакансии|вакансий|вакансиями|вакансії|вакансій|позиции|позиций|позиції|стажировки|заказы|заказов|запросы|запити|потребности|следующи* специалист*|следующи* кандидат*|следующи* сотрудник*
		требуются|нужны|потрібні|открыт* роли|две роли|несколько ролей|roles|positions|openings|vacancies|jobs|gigs|opportunities|requests|hiring for|currently hiring`)

	// vacancies are on offer whatever else their heading says: «Вакансии в команде».
	vacancies = newWordList(`вакансии|вакансії|vacancies|openings`)

	whomWeSeek = newWordList(`кого ищем|кого мы ищем|кто нам нужен|кто нужен|кого шукаємо`)

	// otherLists head a list of roles that are not on offer.
	otherLists = newWordList(`в команде|состав|команда:|команда состоит|в подчинении|подчиненн*|работать с|взаимодейств*|спикер*|эксперты|участники|преподавател*|в программе|для кого|кому подойдет|подойдет|профессии
		опыт|карьерн*|рост|этап*|собеседовани*|интервью|у команді|team:|team consists|team includes|work with|working with|report*|speakers|interview*|process|career path|such as|titles`)

	// proseWords before a role show a sentence about it.
	proseWords = newWordList(`в|во|на|за|для|по|с|со|из|от|до|к|у|о|об|как|что|кто|чем|если|это|не|я|мы|вы|ты|наш*|ваш*|тво*|мой|моя|свой|кажд*|любой|опыт|работа|знание|стать|стань*|профессия|курс|привет|з|як|ми
		a|an|the|as|at|in|for|to|with|on|by|from|our|your|their|you|we|i|this|that|is|are|be|how|what|why|if|experience|work|working|collaborate|report*|proven|previous|prior|about`)

	obliqueEndings  = newWordList(`а|я|у|ю|е|ы|и|і|ом|ем|ов|ев|ей|ам|ям|ах|ях|ми|ів|го|му|их|им`)
	anyRoles        = newWordList(`сотрудник*|исполнител*|мастер*|лидер*`)
	actionEndings   = newWordList(`ние|ция|ать|ить|ять|сть`)
	nominativeRoles = newWordList(`стажировка|бариста|судья|няня|медсестра|помощница|ассистентка|сотрудница|художница|продавщица|уборщица`)

	// fields are roles that name a kind of work as well.
	fields = newWordList(`lead|dev|devops|devsecops|mlops|sre|qa|aqa|smm|hr|frontend|front end|backend|back end|fullstack|full stack|ceo|owner|architect`)

	englishVerbs = newWordList(`is|are|was|will|has|have|can|should|must|works|and|experience|tools|tooling|skills|level`)
)
