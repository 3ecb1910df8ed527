package textparse

import "slices"

// How much a sign counts, for a résumé or for an offer.
const (
	weightHint = 1 + iota
	weightLikely
	weightStrong
	weightPlain
	weightDecisive = 100
)

// resumeMarkers are the default markers, by weight. A client who writes in the first person uses the lighter ones too.
var resumeMarkers = map[int][]string{
	weightPlain: splitList(`#резюме|#resume|#ищуработу|#ищу_работу|#opentowork|резюме|resume`),
	weightStrong: splitList(`#cv|cv|#помогу|#кандидат|#соискатель|соискатель:|ищу работу|ищет работу|ищу подработку|ищу удаленку|ищу вакансию|ищу стажировку|ищу позицию|ищу заказы
		в поиске работы|в поисках работы|в активном поиске работы|в поиске вакансии|рассматриваю вакансии|рассмотрю вакансии|предлагаю услуги|оказываю услуги|предоставляю услуги|шукаю роботу|шукаю проєкт|у пошуку роботи|в пошуку роботи
		open to work|looking for job|looking for work|looking for opportunities|looking for role|looking for position|seeking position|seeking role|available for hire|hire me`),
	weightLikely: splitList(`#whois|примеры моих работ|ищу проекты|в поиске проектов|рассматриваю предложения|рассмотрю предложения|открыт к предложениям|открыта к предложениям|открыт для предложений
		открыта для предложений|свободен для проектов|свободна для проектов|возьму в работу|возьму на ведение|желаемая должность|желаемая зарплата|open to opportunities`),
	weightHint: splitList(`обо мне|мой стек|мой опыт|мои навыки|мое портфолио|мои работы|мои кейсы|мои услуги|имею опыт|ищу команду|ищу компанию|ожидания по зарплате|ожидания по зп
		зарплатные ожидания|пожелания по зарплате|готов к переезду|готова к переезду|открыт к сотрудничеству|открыта к сотрудничеству|буду рад сотрудничеству|буду рада сотрудничеству
		#портфолио|связь со мной|моя специализация|мой подход|мои сильные стороны|буду рад поработать|буду рада поработать|ищу возможность
		about me|my skills|my portfolio|my experience|salary expectations|expected salary`),
}

// DefaultResumeMarkers returns the phrases that mark a résumé until the user changes them.
func DefaultResumeMarkers() []string {
	return slices.Concat(resumeMarkers[weightPlain], resumeMarkers[weightStrong], resumeMarkers[weightLikely], resumeMarkers[weightHint])
}

var defaultResumeMarkers = DefaultResumeMarkers()

var resumeWeights = func() map[string]int {
	weights := map[string]int{}
	for weight, markers := range resumeMarkers {
		for _, marker := range markers {
			weights[marker] = weight
		}
	}
	return weights
}()

var (
	// fillers may stand before a default marker's last word: «ищу первую удалённую работу».
	fillers = newWordList(`нов*|удален*|постоянн*|перв*|интересн*|дополнительн*|стабильн*|проектн*|основн*|себе|свои|цікав*|нові|новий|a|an|my|new|next|first|second|remote|freelance|contract|full time|part time`)

	resumeNouns    = newWordList(`резюме|cv|resume`)
	ownResume      = newWordList(`мое|моего|моем|моим|my|прикрепляю|прилагаю`)
	resumeBanners  = newWordList(`новое резюме`)
	computerVision = newWordList(`computer vision|компьютерн* зрени*|машинн* зрени*|opencv|nlp|ml|deep learning|deeplearning|pytorch|детекци*`)
	selfIntros     = newWordList(`я|i am|i'm|i’m`)

	// toTheReader makes a marker part of an offer: «если ты в поиске работы», «укажите зарплатные ожидания».
	toTheReader = newWordList(`если|кто|тех|тем|где|ты|вы|вам|ваш*|тво*|укаж*|указ*|напиш*|пиши*|присыл*|пришли*|отправ*|высыл*|расскаж*|прилож*|прикрепи*|жду|ждем|пометк*|отклике|анкет*|цене|оплате|не
		if|who|you|people|those|anyone|someone|your|send|include|share|not`)
	// applicants are those of whom an agency speaks: «помогаем соискателям в поиске работы».
	applicants = newWordList(`соискателям|соискателей|соискателями|кандидатам|кандидатов|know any*|know someone|know somebody`)
	// aboutSending follows «резюме» when it is the reader's.
	aboutSending = newWordList(`присыл*|пришл*|отправ*|высыл*|направ*|скид*|кида*|слать|пиши*|писать|жду|ждем|сюда|на почту|на адрес|в лс|в личку|в тг|в телеграм*|и|с|можно|принима*|обязательно|не|кандидат*
		to|and|with|required|@*|` + string(linkMark))
)

// offerSign is a kind of sign that a post offers work.
type offerSign uint8

const (
	signTag offerSign = iota
	signSeeksSomeone
	signSeeksSomething
	signTerms
	signDuties
	signAnswer
	signCount
)

var (
	offerSigns = newLexicon(map[offerSign]string{
		signTag: `#вакансия|#vacancy|#hiring|вакансия:`,
		signSeeksSomeone: `ищем|требуется|требуются|разыскива*|приглашаем|набираем|нам нужен|нам нужна|мы в поиске|мы в поисках|открыта вакансия
			we are looking for|we're looking for|we’re looking for|we are seeking|we are hiring|we're hiring|we need|is hiring|is looking for|is seeking`,
		signSeeksSomething: `нужно сделать|надо сделать|есть задача|есть заказ|мне нужно|помогите|бюджет|плачу|заплачу|исполнител*|кто поправит|кто сделает|кто может`,
		signTerms:          `мы предлагаем|предлагаем|we offer`,
		signAnswer:         `присылайте|отправляйте|высылайте|откликнуться|откликайтесь|для отклика|send your|to apply`,
	})
	seekingOne = newWordList(`ищу|нужен|нужна|нужны|в поиске|в поисках|looking for|seeking|need`)
	// ownPlace is what an applicant seeks.
	ownPlace = newWordList(`работ*|подработк*|ваканси*|позици*|должност*|мест*|стажировк*|проект|проекты|проектов|заказы|клиент*|команду|команды|компанию|компании|удаленк*|возможност*|качестве|занятост*
		full time|part time|job|work|role|position|opportunit*|project*|team|as`)
)
