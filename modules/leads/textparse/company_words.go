package textparse

import "regexp"

// weVerb is a verb in the forms in which an employer speaks of itself: «Запускаем», «Растём», «Выросли», «Зростаємо».
var weVerb = regexp.MustCompile(`^[А-ЯЁІЇЄ][а-яёіїє]*(?:[аяуе]ем|ём|[еёи]мся|лись|лися|[аеиыякгсш]ли|[єеи]мо|[ая]стем|роим|отим|овим|одим)$`)

var (
	companyKinds = newWordList(`компани*|компані*|агентств*|агенці*|студия|студию|студии|студі*|стартап|стартапе|холдинг|холдинге|бренд|бренда|сервис|платформа|платформу|школа|школу|школы|сеть|сети|группа компаний|группу компаний|банк|банке|издание|издательство|журнал|медиа|магазин|маркетплейс|клиника|клинику|фонд|бюро|завод|университет|продакшн|лаборатори*|интегратор|команда|команду|команде|команду проекта`)
	legalForms   = newWordList(`ооо|оао|зао|пао|ао|ип|тоо|осоо|тов|гк|нко|ано|llc`)

	legalEndings = newWordList(`inc|llc|ltd|gmbh`)

	// nameLinks may stand inside a name.
	nameLinks = newWordList(`of|on|the|de`)
	// topics come before quotes that hold something else than the employer.
	topics = newWordList(`курс*|тем*|направлени*|дисциплин*|книг*|игр*|рубрик*|пометк*|отдел*|продукт*`)

	// employerLinks join a role to its employer.
	employerLinks = newWordList(`в|во|у|до|для|at|@|with`)
	introductions = newWordList(`мы|мы в|мы из|ми|нам в|к нам в|в|у|наша компания|вакансии в|вакансии от|вакансия в|вакансия от|вакансії в|jobs at|we are|we're|we’re|we at|here at|at|about|join|join the|welcome to|our company|my company`)

	employerVerbs   = newWordList(`ищет|ищут|ищем|в поиске|в поисках|находится в поиск*|приглашает|набирает|нанимает|продолжает поиск*|расширяет*|открывает|разыскивает|нуждается|шукає|запрошує|is hiring|is currently|is now hiring|is actively|is recruiting|is looking|is seeking|is searching|is growing|is expanding|are hiring|are looking|seeks|needs|hiring`)
	describingVerbs = newWordList(`это|создан|создана|основан|основана|является|специализируется|разрабатывает|создает|занимается|is a|is an|is the|is on|is one|is building|builds|makes|helps|provides|offers|was founded|based in|has launched|has been`)

	// unnamed stand where a name is withheld.
	unnamed = newWordList(`nda|под nda|не указан*|скрыт*|конфиденциальн*|крупн*|международн*|российск*|ведущ*|известн*|небольш*|частн*|аккредитованн*|продуктов*|стабильн*|молод*|confidential|undisclosed|stealth|our client`)

	// jargon is no name by itself, but may open one.
	jargon = newWordList(`it|ит|ai|ии|ml|b2b|b2c|saas|crm|erp|hr|pr|seo|smm|ui|ux|qa|api|web|web3|digital|fintech|финтех|edtech|gamedev|bizdev|igaming|ecommerce|e commerce|data science|big data|r&d|bi|dwh|nlp|cv|2d|3d|telegram|телеграм*|instagram|инстаграм*|youtube|tiktok|reels|wb|facebook|вконтакте|linkedin|english|usd|eur|rub|мире`)

	// notNames start with a capital for another reason.
	notNames = newWordList(`мы|я|вы|ты|он|это|наш*|ваш*|в|на|для|по|с|у|о|от|до|из|и|а|но|если|что|как|кто|где|сейчас|сегодня|все|всем|есть|для|при|после|так|пока|тогда|срочно|также|опыт*|работа|задач*|проект*|зарплата|зп|оплата|график|формат|условия|требовани*|описание|отдел*|управлени*|центр|направлени*|дирекци*|удачи|департамент*|команд*|связи|поиске|поисках|штат|цель|главн*|основн*|важно|плюс*|можно|полн*|частичн*|подробн*|отклик*|вакансии|стажировк*|дайджест|подборка|ми|вітаю
		we|i|you|our|your|my|this|that|these|it's|there|here|a|an|us|me|the role|the team|the company|the job|the position|the project|the opportunity|least|what|who|how|why|if|as|in|on|for|and|or|location|headquarters|url|salary|position|role|note|full time|part time|contract|freelance|new|now|looking|hiring|please|apply|about|job*|open|seeking|company|description|overview|summary|temp|ца|id|roles|positions`)
)
