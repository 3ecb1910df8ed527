package textparse

import "strings"

var (
	placeLabels  = newWordList(`локация|город|место|местоположение|расположение|регион|страна|адрес|офис|география|гео|локація|місто|регіон|location|locations|job location|work location|city|country|region|based in|hudud|manzil`)
	headquarters = newWordList(`headquarters|hq`)
	noPlaces     = newWordList(`любой|любая|любое|не важн*|неважн*|не имеет|без|нет|да|весь мир|по договоренности|будь як*|any|anywhere|worldwide|global*|no|yes|n/a|flexible|fully|full|100%|полн*`)

	officeList  = `офис*|офіс*|office|offices|onsite|on site|hybrid|гибрид*|`
	officeWords = newWordList(officeList)
	placeCues   = newWordList(officeList + `работа в|работать в|работы в|релокац*|релокейт*|переезд*|локаци*|находит*|находим*|прожива*|живете|живешь|удаленно|удаленка|территори*|город|городе|г.|робота в|робота у|based|located|location*|relocat*|remote|remotely|reside|residing|living|live in|anywhere in|within|work in|work from|hiring in|be from|candidates from|intern from|developer from|developers from|freelancer from`)
	lawWords    = newWordList(`тк|гк|законодательств*|кодекс*|гражданств*|цб|минцифры|рынке|рынок|market`)
	placeTails  = newWordList(`based|only|office|офис|гибрид|удален*|remote|hybrid|onsite|on site|time zone*|timezone*`)

	states = newWordList(`al|ak|az|ar|ca|co|ct|dc|de|fl|ga|hi|ia|id|il|in|ks|ky|la|ma|md|me|mi|mn|mo|ms|mt|nc|nd|ne|nh|nj|nm|nv|ny|oh|ok|or|pa|ri|sc|sd|tn|tx|ut|va|vt|wa|wi|wv|wy|on|bc|ab|qc`)
)

// places holds each Russian and Ukrainian name in all its cases.
var places = newWordList(declined(`Москва|Петербург|Санкт Петербург|Питер|Новосибирск|Екатеринбург|Казань|Новгород|Челябинск|Самара|Омск|Ростов|Уфа|Красноярск|Воронеж|Пермь|Волгоград|Краснодар|Саратов|Тюмень|Ижевск|Барнаул|Ульяновск|Иркутск|Хабаровск|Ярославль
	Владивосток|Махачкала|Томск|Оренбург|Новокузнецк|Рязань|Астрахань|Пенза|Липецк|Киров|Тула|Калининград|Курск|Ставрополь|Тверь|Брянск|Белгород|Сургут|Архангельск|Смоленск|Калуга|Саранск|Вологда|Череповец|Мурманск|Тамбов|Петрозаводск|Кострома|Новороссийск|Таганрог|Псков|Якутск
	Иннополис|Зеленоград|Подольск|Красногорск|Обнинск|Дубна|Севастополь|Симферополь|Минск|Гомель|Брест|Витебск|Астана|Шымкент|Караганда|Ташкент|Самарканд|Бишкек|Ереван|Кишинев|Киев|Харьков|Одесса|Львов|Днепр|Белград|Будва|Подгорица|Лимассол|Лимасол|Никосия|Ларнака|Пафос|Варшава|Краков|Вроцлав
	Прага|Берлин|Мюнхен|Амстердам|Лондон|Париж|Лиссабон|Барселона|Мадрид|Валенсия|Вильнюс|Рига|Таллин|Таллинн|Будапешт|Стамбул|Анталья|Дубай|Бангкок|Сингапур|Нью Йорк|Тель Авив|Россия|Беларусь|Казахстан|Узбекистан|Кыргызстан|Киргизия|Армения|Грузия|Азербайджан|Молдова|Украина|Сербия|Черногория|Кипр
	Польша|Чехия|Германия|Испания|Португалия|Франция|Италия|Великобритания|Англия|Ирландия|Швейцария|Швеция|Финляндия|Эстония|Латвия|Литва|Болгария|Румыния|Венгрия|Австрия|Греция|Мальта|Турция|Израиль|Таиланд|Индонезия|Вьетнам|Китай|Япония|Индия|Канада|Мексика|Бразилия|Аргентина|Австралия|Европа|Подмосковье
	Одеса|Вінниця|Полтава|Ужгород|Луцьк|Житомир|Україна|Польща|Європа|Німеччина`) + `
	мск|спб|екб|нск|рф|рб|снг|сша|оаэ|ес|єс|с петербург*|нижн* новгород*|велик* новгород*|ростов* на дону|набережны* челн*|московск* област*|сочи|тольятти|кемерово|иваново|чебоксар*|химк*|мытищ*|сколково|гродно|алматы|алма ат*|тбилиси|батуми|баку|душанбе|бали|абу даби|хельсинки|нови сад|нидерланд*
	київ|києві|києва|львів|львові|харків|харкові|дніпро|дніпрі|запоріжж*|івано франківськ*|терноп*|чернівц*|черкас*|toshkent
	moscow|saint petersburg|st. petersburg|st petersburg|novosibirsk|kazan|minsk|almaty|astana|tashkent|bishkek|yerevan|tbilisi|batumi|baku|kyiv|kiev|lviv|kharkiv|odesa|dnipro|belgrade|novi sad|limassol|nicosia|larnaca|paphos|warsaw|krakow|kraków|wroclaw|prague|berlin|munich|hamburg|frankfurt|cologne
	amsterdam|rotterdam|utrecht|brussels|london|manchester|cambridge|oxford|bristol|edinburgh|dublin|paris|lyon|lisbon|porto|barcelona|madrid|valencia|milan|rome|zurich|zürich|geneva|vienna|stockholm|oslo|copenhagen|helsinki|tallinn|riga|vilnius|budapest|bucharest|sofia|athens|istanbul|dubai|abu dhabi|riyadh|tel aviv
	cairo|lagos|nairobi|cape town|bangalore|bengaluru|mumbai|delhi|hyderabad|pune|chennai|gurgaon|noida|singapore|bangkok|jakarta|manila|hong kong|shanghai|beijing|taipei|seoul|tokyo|sydney|melbourne|brisbane|auckland|toronto|vancouver|montreal|ottawa|calgary|mexico city|sao paulo|são paulo|buenos aires|bogota
	new york|new york city|nyc|brooklyn|san francisco|sf|bay area|sf bay area|san francisco bay area|silicon valley|palo alto|mountain view|san jose|san mateo|menlo park|redwood city|sunnyvale|oakland|los angeles|san diego|seattle|portland|denver|boulder|austin|dallas|houston|chicago|boston|atlanta|miami|washington|philadelphia|pittsburgh|phoenix|salt lake city|minneapolis|detroit|nashville|raleigh
	alabama|arizona|arkansas|california|colorado|connecticut|delaware|florida|hawaii|idaho|illinois|indiana|iowa|kansas|kentucky|louisiana|maryland|massachusetts|michigan|minnesota|missouri|nebraska|nevada
	new hampshire|new jersey|new mexico|north carolina|ohio|oklahoma|oregon|pennsylvania|south carolina|tennessee|texas|utah|vermont|virginia|wisconsin|ontario|quebec|alberta|british columbia
	russia|belarus|kazakhstan|uzbekistan|kyrgyzstan|armenia|georgia|azerbaijan|moldova|ukraine|serbia|montenegro|cyprus|poland|czechia|czech republic|slovakia|slovenia|croatia|germany|netherlands|belgium|luxembourg|spain|portugal|france|italy|uk|united kingdom|england|scotland|ireland|switzerland
	sweden|norway|denmark|finland|estonia|latvia|lithuania|bulgaria|romania|hungary|austria|greece|malta|turkey|israel|uae|saudi arabia|egypt|nigeria|kenya|south africa|india|pakistan|thailand|indonesia|vietnam|philippines|malaysia|china|taiwan|japan|south korea|australia|new zealand|canada|mexico|brazil|argentina|colombia|chile
	us|usa|u.s.|united states|europe|eu|emea|apac|latam|latin america|north america|south america|americas|asia|africa|cis`)

// declined spells out the case endings of each name, since a bare stem would also match adjectives: «московский».
func declined(names string) string {
	endings := map[rune]string{'а': "а ы и і е у ой", 'я': "я и і ю ей", 'ь': "ь и я е ю", 'й': "й я е ю", 'е': "е я"}
	var forms []string
	for _, name := range splitList(names) {
		stem := runes(name)
		own, found := endings[stem[len(stem)-1]]
		if found {
			stem = stem[:len(stem)-1]
		} else {
			forms, own = append(forms, name), "а е у і ом"
		}
		for ending := range strings.FieldsSeq(own) {
			forms = append(forms, string(stem)+ending)
		}
	}
	return strings.Join(forms, "|")
}
