package textparse

type bound uint8

const (
	boundLower bound = iota + 1
	boundUpper
	boundBetween
)

var bounds = newLexicon(map[bound]string{
	boundLower:   `от|не менее|не меньше|не ниже|минимум|более|больше|свыше|начиная с|from|starting at|starting from|starts at|begins at|beginning at|start at|>=|≥|at least|min|min.|minimum|over|від|>`,
	boundUpper:   `до|не более|не больше|не выше|максимум|макс|макс.|в пределах|up to|upto|max|max.|maximum|under|no more than|capped at|<`,
	boundBetween: `between|между`,
})

var currencies = newLexicon(map[string]string{
	"RUB":  `₽|р|p|руб|рубл*|руб.|р.|rub|rubles|roubles|rur|рос. руб*|российских рублей`,
	"USD":  `$|＄|us$|usd|usd$|долл*|долл.|дол|бакс*|dollar*|us dollar*|у.е.|у.е|уе|долларов сша|usdc|долар*`,
	"EUR":  `€|eur|euro|euros|евро|євро`,
	"GBP":  `£|gbp|фунт*|pounds`,
	"USDT": `usdt|юсдт|tether|₮`,
	"KZT":  `₸|kzt|тенге|тнг|тг|tenge`,
	"UAH":  `₴|uah|грн|грн.|грив*`,
	"BYN":  `byn|br|byr|бел. руб*|бел.руб*|бел руб*|б.р.|б.р|белорусских руб*`,
	"UZS":  `uzs|сум|сумов|сумм|so'm|so‘m|sum`,
	"KGS":  `kgs|сом|сомов|сома`,
	"GEL":  `₾|gel|лари`,
	"AMD":  `֏|amd|драм|драмов`,
	"AZN":  `₼|azn|манат*`,
	"RSD":  `rsd|дин|динар*|din|dinar*`,
	"PLN":  `pln|zł|zl|злот*`,
	"CZK":  `czk|kč`,
	"TRY":  `₺|tl|try|лир|лиры`,
	"AED":  `aed|дирхам*|dirham*`,
	"ILS":  `₪|ils|nis|шекел*`,
	"CNY":  `¥|cny|rmb|юан*`,
	"INR":  `₹|inr|рупий`,
	"THB":  `฿|thb|бат|батов`,
	"CHF":  `chf|франков`,
	"CAD":  `cad|ca$|c$|cad$|can$|cdn`,
	"AUD":  `aud|au$|a$|aud$`,
	"SGD":  `sgd|s$|sg$`,
	"JPY":  `jpy|иен`,
	"SEK":  `sek`,
	"MDL":  `mdl`,
	"BRL":  `brl|r$`,
	"TJS":  `tjs|сомони`,
	"NOK":  `nok`,
	"DKK":  `dkk`,
	"HUF":  `huf|форинт*`,
	"RON":  `ron`,
	"BGN":  `bgn|левов`,
	"SAR":  `sar`,
	"QAR":  `qar`,
	"EGP":  `egp`,
	"HKD":  `hkd|hk$`,
	"NZD":  `nzd|nz$`,
	"KRW":  `₩|krw`,
	"IDR":  `idr`,
	"VND":  `₫|vnd`,
	"MYR":  `myr`,
	"MXN":  `mxn`,
	"ZAR":  `zar`,
})

// otherUnits are money that a budget cannot hold.
var otherUnits = newWordList(`btc|eth|ton|sol|stars|звезд|баллов`)

// spelledNumbers count only before a multiplier or a currency: «пять тысяч», «сто долларов».
var spelledNumbers = newLexicon(map[float64]string{
	1: `одна|один`, 1.5: `полторы|полтора`, 2: `две|два`, 3: `три`, 4: `четыре`, 5: `пять`, 6: `шесть`, 7: `семь`, 8: `восемь`, 9: `девять`, 10: `десять`,
	15: `пятнадцать`, 20: `двадцать`, 30: `тридцать`, 40: `сорок`, 50: `пятьдесят`, 100: `сто`, 200: `двести`, 300: `триста`, 500: `пятьсот`, 1000: `тысяча|тысячу`,
})

const roubleThousandsList = `тр|т.р|т.р.|т. р.|т р|т/р|тыр|т.руб*|тыс.р|тыс.р.|тысруб|тыср`

var roubleThousands = newWordList(roubleThousandsList)

// lakh is the unit of Indian pay: «6 LPA» is 600,000 rupees a year.
const lakh = 1e5

var scales = newLexicon(map[float64]string{
	1e3:  `к|k|т|т.|тыс|тыс.|тысяч*|тыщ*|тис|тис.|thousand|grand|ming|` + roubleThousandsList,
	lakh: `lpa|lakh*|lac|lacs`,
	1e6:  `млн|млн.|миллион*|лям*|кк|kk|m|м|mm|mln|mio|million*`,
	1e9:  `млрд|млрд.|миллиард*|b|bn|billion*`,
	1e12: `трлн|триллион*|trillion*|tn`,
})

var tails = newLexicon(map[string]string{
	"hour":    `в час|за час|за 1 час|per hour|an hour|a hour|hourly|per hr|p/h|за годину|на годину|в годину`,
	"day":     `в день|за день|за рабочий день|в сутки|за смену|в смену|на смену|за выход|per day|a day|daily`,
	"week":    `в неделю|за неделю|per week|a week|weekly`,
	"month":   `в месяц|в мес|в мес.|за месяц|ежемесячно|per month|a month|monthly|pcm|pm|p/m|на місяць|в місяць|за місяць|щомісяця`,
	"year":    `в год|за год|годовых|per year|a year|per annum|annual|annually|yearly|p.a.|на рік|в рік|per yr|pa`,
	"project": `за проект|за весь проект|за все|за всю работу|за работу|за задачу|за заказ|под ключ|per project|for the project|fixed price|flat fee`,
	"gross":   `gross|гросс|грос|брутто|brutto|до вычета|до вычета налог*|до вычета ндфл|до налог*|до уплаты налог*|до ндфл|грязными|before tax*`,
	"net":     `net|netto|nett|нет|нетт|нетто|на руки|чистыми|чистыми на руки|после вычета|после вычета налог*|после налог*|после уплаты налог*|after tax*|take home`,
	"more":    `и выше|и более|и больше|or more|and up|and above`,
	"least":   `минимум|minimum`,
	"most":    `максимум|макс|max|maximum`,
})

// periodUnits follow a slash or a currency: «₽/час», «20$ час».
var periodUnits = newLexicon(map[string]string{
	"hour":    `ч|час|h|hr|hrs|hour|година|годину`,
	"day":     `день|смена|смену|сутки|d|day`,
	"week":    `нед|неделя|неделю|week|wk`,
	"month":   `м|мес|мес.|месяц|m|mo|mth|month|міс|місяць`,
	"year":    `г|год|y|yr|year|annum|рік`,
	"project": `проект|project`,
})

// leadingTerms give the period or the tax before the amount: «Ставка в час: 2000».
var leadingTerms = newLexicon(map[string]string{
	"hour":    `почасов*|часовая|стоимость часа|цена часа|в час|за час|hourly|per hour`,
	"day":     `за смену|дневная|day rate|daily rate`,
	"month":   `ежемесячн*|месячн*|среднемесячн*|в месяц|за месяц|monthly|per month`,
	"year":    `годов* доход|годов* зарплата|годов* оклад|annual|yearly|per year`,
	"project": `за проект|на проект заложено|бюджет проекта|бюджет на проект|project budget|fixed price`,
	"gross":   `gross|гросс|до вычета`,
	"net":     `на руки|чистыми|net salary|(net)`,
})

// gluedTails may follow a number with no space: «200net», «$90hr».
var gluedTails = newWordList(`net|gross|нетто|гросс|hr`)

var adjectiveEndings = newWordList(`ый|ий|ое|ую|ые|ых`)

// streetWords make a house of «17к».
var streetWords = newWordList(`ул|улица|проспект|пр т|шоссе|набережная|наб|переулок|проезд|бульвар|дом|метро|вул|вулиця|street|st|road|rd|avenue|ave|drive|dr|lane|crescent|boulevard|blvd`)

var perPiece = newWordList(`за|за кажд*|за один|за одну|за одно|per`)

var addends = newWordList(`%|бонус*|преми*|kpi|кпи|процент*|дмс|мотивац*|опцион*|bonus*|equity|commission*|options|benefits`)

var countAdjectives = newWordList(`активн*|уникальн*|нов*|жив*|постоянн*|платящ*|довольн*|рабоч*|календарн*|печатн*|ежемесячн*|active|unique|monthly|daily|paid|paying|happy|of`)

var countNouns = newWordList(`%|процент*|лет|год|года|году|годов|г|гг|месяц|месяца|месяцев|мес|недел*|день|дня|дней|час|часа|часов|ч|минут*|мин|секунд*|сек|раз|раза|числа
	январ*|феврал*|март*|апрел*|мая|июн*|июл*|август*|сентябр*|октябр*|ноябр*|декабр*|человек*|чел|людей|сотрудник*|специалист*|пользовател*|юзер*|подписчик*|подп|пдп|читател*|клиент*
	покупател*|ученик*|студент*|участник*|игрок*|посетител*|партнер*|компани*|магазин*|город*|стран*|проект|проекта|проектов|заказов|заказа|заявок|лидов|просмотр*|охват*|показов|установ*
	скачиван*|загруз*|запрос*|транзакц*|сообщени*|товар*|позици*|строк*|знак*|килознак*|сбп|зн|збп|символ*|слов|слова|страниц*|стат*|пост|поста|постов|ролик*|видео|фото*|карточ*|шт|штук*|единиц*
	сервер*|км|кг|тонн*|кв|гб|тб|мб|этап*|смен|смены|выплат*|years|year|yrs|months|weeks|days|hours|minutes|people|employees|users|customers|clients|players|subscribers|followers|members
	stars|github|downloads|installs|views|visitors|requests|transactions|companies|countries|words|lines|pcs|rps|rpm|qps|tps|mau|dau|wau|sku|fps|px|gb|tb|mb|hd|uhd|video*|resolution`)

// afterPay are the lower-case words that may follow «150к» when nothing else calls it pay.
var afterPay = newWordList(`в|на|за|и|или|по|с|со|при|для|плюс|фикс*|оклад|удален*|офис*|гибрид*|бел*|пиш*|писать|or|and|plus|in|for|with|remote*|depending|base`)

// cue is what the words near an amount say it is.
type cue uint8

const (
	cueNone     cue = iota
	cueSalary       // pay beyond doubt
	cuePay          // pay, or the price of something
	cueBudget       // an order's pay, or money that the hire will manage
	cueExtra        // a bonus or a perk
	cueAside        // never the pay, whatever verb comes with it
	cueBusiness     // never the pay, if it is large
)

const (
	salaryList = `зп|з/п|з/плат*|з\п|з.п|зарплат*|заработн*|оклад*|вилк*|доход*|заработок|гонорар*|фикс*|компенсация:|уровень компенсации|salary|salaries|compensation|comp|base pay|wage|wages|remuneration|ote|maosh|oylik|заробітн*`
	payList    = `оплат*|плат|платим|плачу|платить|заплачу|заплатить|сумма|по деньгам|заплатим|оплачу|ставк*|рейт|вознагражден*|стоимость|цена|заложено|предлагаем|стипенди*|зарабатыва*|финансовая мотивация
		pay|pays|paying|payment|rate|offer|fee|price|earn|earnings|paid|package|honorarium|make|range|bill`
)

var payWords = newWordList(salaryList + "|" + payList)

var moneyCues = newLexicon(map[cue]string{
	cueSalary: salaryList,
	cuePay:    payList,
	cueBudget: `бюджет|budget|с бюджетом|по бюджету`,
	cueExtra: `бонус*|преми*|kpi|надбавк*|чаевые|компенсаци*|компенсир*|подъемные|страховк*|страховани*|дмс на|дмс до|полис*|скидк*|кешб*|кэшб*|сертификат*|штраф*|депозит*|взнос*|залог|подар*|приз|призов*
		bonus*|allowance|stipend|reimburs*|discount*|deposit|prize|relocation package|insurance`,
	cueAside: `cpi|cpl|cpc|cpm|рекомендовать|порекомендовать|осваива* бюджет*|призов* фонд*|за тестов*|тестовое|тестового|за рекомендаци*|реферальн*|за друга|приведи|оборот*|выручк*|средн* чек*|чек|чеком|чеками|работ* с бюджетом|опыт с бюджетом|реклам* с бюджетом|кампани* с бюджетом|трафик* с бюджетом|бюджетами|бюджетом|бюджетов|бюджетах|бюджеты
		рекламн* бюджет*|маркетингов* бюджет*|месячный бюджет|дневной бюджет|бюджет* на рекламу|бюджет* на трафик|бюджет* на продвижение|бюджет* на обучение|бюджет* рекламы|спенд*|открут*
		оплат* обучени*|оплат* курсов|оплат* питани*|оплат* проезд*|оплат* спорт*|оплат* жилья|оплачиваем проезд|на обучение|на спорт|за спорт|за фитнес|на фитнес|на технику|на оборудование|на курсы|на английский|на психолога|на конференци*|на лечение|на стоматологи*|на переезд|на рабочее место|на питание|на обед*|на рекламу|стоимость курса|стоимость обучения
		стоимость лида|цена лида|стоимость заявки|план продаж|объем* продаж|капитализаци*|referral|for recommending|test task|test assignment|revenue|turnover|valuation|valued at|arr|mrr|gmv
		ad spend|spend|budgets|ad budget|advertising budget|marketing budget|learning budget|education budget|training budget|for learning|for education
		office budget|equipment budget|wellness budget|conference budget|development budget|курс стоит|обучение стоит|подписка стоит|тариф*|клиенты зарабатыва*|ученики зарабатыва*`,
	cueBusiness: `инвестиц*|раунд*|привлек*|подня*|прибыл*|продаж*|продаем|сделк*|грант*|портфел*|активов|заработал*|raised|raising|funding|funded|round|seed|series|invest*|backed|sales|profit|assets`,
})

// afterCues say that the amount before them is not the pay.
var afterCues = newWordList(`инвестиц*|выручк*|оборот*|прибыли|бонус|бонусом|за рекомендаци*|за тестов*|за друга|за приведенн*|за каждого приведенн*|на обучение|на спорт|на фитнес|на технику|на оборудование|на курсы|на английский|на психолога|на конференци*|на лечение|на стоматологи*|на переезд|на рабочее место|на дмс|на питание|на рекламу|на трафик|на релокацию
	рекламного бюджета|funding|in funding|in revenue|revenue|arr|mrr|seed|series|round|raised|valuation|investment*|bonus|referral|sign on|signing|learning|education|equipment|relocation bonus|ad spend|in ad*`)

// dollars are the currencies that «$» may stand for, if the post says so.
var dollars = map[string]bool{"CAD": true, "AUD": true, "NZD": true, "SGD": true, "HKD": true, "MXN": true}

var (
	// perks are what an employer pays for besides the work.
	perks = newWordList(`stipend*|allowance*|budget for|reimburs*|bonus*|benefit|extra|additional|wellness|wellbeing|well being|gym|fitness|health*|medical|dental|insurance|coverage|premium*|education*|learning|training budget|tuition|books|courses|conference*|development budget|professional development
		equipment|hardware|laptop|macbook|setup|set up|home office|workspace|coworking|co working|remote working|remote work budget|working budget|office budget|internet|phone bill|travel|vacation|holiday*|donation*|charit*|match|matching|401k|401|pension|retirement|add on|credit|credits|voucher*|gift*|perk*|relocation|referral|lunch*|meal*|commut*|childcare|fertility|towards`)
	// trade are the words of a company's own money.
	trade = newWordList(`arr|mrr|revenue*|raised|raising|funding|invest*|valuation|market|industry|spend*|spent|customers|users|deal|deals|quota|sales of|in sales|transactions|save|saved|saving|savings|paid out|budgets|assets|equity value|equity grant|stock grant|in equity|in stock|loans|grants|worth|bookings|run rate|backlog|debt`)
	// clauseEnds part a sum from the things that come on top of it.
	clauseEnds = newWordList(`+|&|;|plus|and|with|or|depending|based|during|in addition|negotiable|salary|base`)
	// authorPays are the words of one who names the price of a small task.
	authorPays = newWordList(`willing to pay|happy to pay|will pay|i'll pay|i’ll pay|can pay|i pay|am paying|i'm paying|i’m paying`)
	russianPay = newWordList(`russia*|moscow|petersburg|rub|rubles|roubles`)
)
