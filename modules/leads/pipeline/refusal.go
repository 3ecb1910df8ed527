package pipeline

import (
	"math"
	"strconv"
	"strings"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/redact"
)

// The stages at which a post is refused.
const (
	stageStale     = "stale"
	stageLength    = "length"
	stageStop      = "stop"
	stageAuthor    = "author"
	stageResume    = "resume"
	stageNotOffer  = "not_offer"
	stageType      = "type"
	stageDuplicate = "dup"
	stageSimilar   = "similar"
	stageSpamModel = "spam_ml"
	stageFilterAI  = "filter_ai"
	stageSpamAI    = "spam_ai"
	stageBudget    = "budget"
	stageLowPay    = "low_pay"
	stageError     = "error"
)

// Who refused it.
const (
	sourceRules     = "stop"
	sourceStale     = "stale"
	sourceDuplicate = "dup"
	sourceSystem    = "system"
	sourceModel     = "ml"
	sourceAI        = "ai"
)

// stageOrder is the order in which a post meets the stages.
var stageOrder = []string{
	stageStale, stageLength, stageStop, stageAuthor, stageResume, stageNotOffer, stageType, stageDuplicate, stageSimilar,
	stageSpamModel, stageFilterAI, stageSpamAI, stageBudget, stageLowPay, stageError,
}

var stageLabels = map[string]i18n.Text{
	stageStale:     i18n.T("устарело", "too old"),
	stageLength:    i18n.T("короткое сообщение", "too short"),
	stageStop:      i18n.T("стоп-фраза", "stop phrase"),
	stageResume:    i18n.T("резюме", "résumé"),
	stageAuthor:    i18n.T("автор скрыт", "blocked author"),
	stageNotOffer:  i18n.T("не заявка", "not an offer"),
	stageLowPay:    i18n.T("мало платят", "low pay"),
	stageType:      i18n.T("другой тип", "other type"),
	stageDuplicate: i18n.T("повтор", "duplicate"),
	stageSimilar:   i18n.T("похожее", "similar"),
	stageSpamModel: i18n.T("спам (ML)", "spam (ML)"),
	stageFilterAI:  i18n.T("ИИ-фильтр", "AI filter"),
	stageSpamAI:    i18n.T("спам (ИИ)", "spam (AI)"),
	stageBudget:    i18n.T("нет суммы", "no amount"),
	stageError:     i18n.T("ошибка", "error"),
}

var sourceLabels = map[string]i18n.Text{
	sourceRules:     i18n.T("правила", "rules"),
	sourceStale:     i18n.T("система", "system"),
	sourceDuplicate: i18n.T("система", "system"),
	sourceSystem:    i18n.T("система", "system"),
	sourceModel:     i18n.T("ML", "ML"),
	sourceAI:        i18n.T("ИИ", "AI"),
}

// refusal says who refused a post and why. Its reason is stored in both languages.
type refusal struct {
	stage, source string
	reason        i18n.Text
	keyword       string
}

func refuseStale(days int) *refusal {
	return &refusal{stage: stageStale, source: sourceStale, reason: i18n.T(
		"сообщение старше %d дн. (срок до автоархива) — не заводим в систему",
		"the message is older than %d d. (the auto-archive period), so it is not taken in").With(days)}
}

func refuseShort(minLength int) *refusal {
	return &refusal{stage: stageLength, source: sourceRules, reason: i18n.T(
		"сообщение короче %d симв.", "the message is shorter than %d characters").With(minLength)}
}

func refuseStopPhrase(phrase string) *refusal {
	return &refusal{stage: stageStop, source: sourceRules, keyword: phrase, reason: i18n.T(
		"в тексте есть стоп-фраза «%s»", "the text has the stop phrase “%s”").With(phrase)}
}

// refuseAuthor names the author only in the keyword, which can be masked.
func refuseAuthor(author string) *refusal {
	return &refusal{stage: stageAuthor, source: sourceRules, keyword: author, reason: i18n.T(
		"автор в списке скрытых", "the author is among the blocked ones")}
}

var nonOfferKinds = map[textparse.Kind]i18n.Text{
	textparse.Advert:    i18n.T("реклама или курс", "an advert or a course"),
	textparse.Vendor:    i18n.T("предложение своих услуг или своей команды", "somebody selling their own or their team's time"),
	textparse.News:      i18n.T("новость или статья", "news or an article"),
	textparse.Chat:      i18n.T("разговор в чате", "chat"),
	textparse.ClosedJob: i18n.T("закрытая вакансия", "a closed job"),
}

func refuseNonOffer(verdict textparse.NonOffer) *refusal {
	return &refusal{stage: stageNotOffer, source: sourceRules, keyword: verdict.Evidence, reason: i18n.T(
		"это %s, а не предложение работы", "this is %s, not an offer of work").With(nonOfferKinds[verdict.Kind])}
}

func refuseLowPay(pay *kanban.Budget, least float64) *refusal {
	reason := i18n.T("платят %.0f %s — меньше, чем minBudget (%s)", "the pay, %.0f %s, is below minBudget (%s)")
	if pay.Period != nil && *pay.Period != "project" {
		reason = i18n.T("платят %.0f %s в месяц — меньше, чем minBudget (%s)", "the pay, %.0f %s a month, is below minBudget (%s)")
	}
	return &refusal{stage: stageLowPay, source: sourceRules, reason: reason.With(math.Floor(pay.Per(kanban.Month)), pay.Currency, strconv.FormatFloat(least, 'f', -1, 64))}
}

func refuseResume(marker string) *refusal {
	return &refusal{stage: stageResume, source: sourceRules, keyword: marker, reason: i18n.T(
		"это резюме, а не предложение работы: «%s»", "this is a résumé, not an offer of work: “%s”").With(marker)}
}

func refuseType(found, source string) *refusal {
	name := i18n.T("заказ", "an order")
	if found == kanban.Hire {
		name = i18n.T("вакансия", "a vacancy")
	}
	return &refusal{stage: stageType, source: source, reason: i18n.T(
		"это %s, а в настройках выбран другой тип", "this is %s, and the settings ask for the other type").With(name)}
}

func refuseDuplicate() *refusal {
	return &refusal{stage: stageDuplicate, source: sourceDuplicate, reason: i18n.T(
		"сообщение уже в системе: карточка создана ранее или этот текст уже обрабатывается",
		"the message is already in the system: it has a card, or this text is being processed")}
}

func refuseSpamByModel(score float64, words []string) *refusal {
	return &refusal{stage: stageSpamModel, source: sourceModel, keyword: strings.Join(words, ", "), reason: i18n.T(
		"ML уверен, что это спам/не заявка (score %.2f)", "ML is sure that this is spam or not a lead (score %.2f)").With(score)}
}

func refuseByFilter(reason string) *refusal {
	var why any = reason
	if strings.TrimSpace(reason) == "" {
		why = i18n.T("не по теме", "off topic")
	}
	return &refusal{stage: stageFilterAI, source: sourceAI, reason: i18n.T("ИИ-фильтр: %s", "AI filter: %s").With(why)}
}

func refuseSpamByAI() *refusal {
	return &refusal{stage: stageSpamAI, source: sourceAI, reason: i18n.T(
		"ИИ: не заявка — спам, реклама, скам или служебное сообщение", "AI: not a lead but spam, an advert, a scam or a service message")}
}

func refuseNoBudget() *refusal {
	return &refusal{stage: stageBudget, source: sourceRules, reason: i18n.T(
		`включён фильтр „не создавать карточку без суммы" — в тексте не указан бюджет`,
		"the filter “no card without an amount” is on, and the text names no budget")}
}

func refuseUnreadable() *refusal {
	return &refusal{stage: stageError, source: sourceSystem, reason: i18n.T(
		"не удалось прочитать пост: Telegram показывает его только в приложении — откройте его там или перешлите боту",
		"the post could not be read: Telegram shows it only in its app, so open it there, or forward it to a bot")}
}

// fail replaces whatever was decided of an item with an error reject.
func (it *item) fail(cause error) {
	it.card, it.lessons, it.revises, it.tally = nil, nil, nil, Tally{}
	it.refusal = &refusal{stage: stageError, source: sourceSystem, reason: i18n.T(
		"не удалось обработать сообщение: %s", "the message could not be processed: %s").With(redact.Error(cause))}
}
