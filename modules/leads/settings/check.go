package settings

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/modules/leads/textparse"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

const (
	maxPhrases        = 500
	maxPhraseLength   = 200
	maxProfileLength  = 40_000
	maxTemplates      = 20
	maxTemplateLength = 4000
)

// Changes are new values of some settings, by their JSON names.
type Changes map[string]json.RawMessage

// rule says what a setting takes. read returns the value to store.
type rule struct {
	wants i18n.Text
	read  func(json.RawMessage) (value any, ok bool)
}

func (s *Service) rules() map[string]rule {
	flag := typed(i18n.T("true или false", "true or false"), func(on bool) (bool, bool) { return on, true })
	phrases := typed(i18n.T("список не более чем из %d строк, каждая до %d символов", "a list of up to %d strings, each of up to %d characters").
		With(maxPhrases, maxPhraseLength), func(given []string) ([]string, bool) {
		return textparse.NormalizePhrases(given, maxPhrases, maxPhraseLength)
	})
	return map[string]rule{
		"stopPhrases": phrases, "domainKeywords": phrases, "hireMarkers": phrases, "resumeMarkers": phrases, "levelTerms": phrases,
		"blockResumes": flag, "budgetRequiredHire": flag, "budgetRequiredOrder": flag, "similarDedup": flag,
		"aiEnabled": flag, "aiFilterEnabled": flag, "mlEnabled": flag, "conversionOn": flag, "autoArchive": flag,
		"offersOnly": flag, "blockedAuthors": phrases,
		"minBudget": {i18n.T("неотрицательное число или null", "a number that is not negative, or null"), func(raw json.RawMessage) (any, bool) {
			var amount *float64
			err := json.Unmarshal(raw, &amount)
			return amount, err == nil && (amount == nil || *amount >= 0)
		}},
		"profile": typed(i18n.T("текст до %d символов", "a text of up to %d characters").With(maxProfileLength), func(text string) (string, bool) {
			return text, utf8.RuneCountInString(text) <= maxProfileLength
		}),
		"replyTemplates": typed(i18n.T("не более %d шаблонов, у каждого название и текст до %d символов", "up to %d templates, each with a name and a text of up to %d characters").
			With(maxTemplates, maxTemplateLength), func(given []ReplyTemplate) ([]ReplyTemplate, bool) {
			return given, len(given) <= maxTemplates && !slices.ContainsFunc(given, func(t ReplyTemplate) bool {
				return !isFilled(t.Name, maxPhraseLength) || !isFilled(t.Text, maxTemplateLength)
			})
		}),
		"minLen":           between(0, 6000),
		"archiveAfterDays": between(1, 36500),
		"rejectDays":       between(1, 36500),
		"wantedType":       oneOf("both", "hire", "order"),
		"targetCurrency":   oneOf(s.currencies...),
	}
}

// check returns the changes as they are stored, or an error that names the first bad one.
func (s *Service) check(changes Changes) ([]byte, error) {
	rules, checked := s.rules(), map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		rule, known := rules[key]
		if !known {
			return nil, fault.Translated(fault.Invalid, "unknown_setting", i18n.T("Нет такой настройки: %.100s", "No such setting: %.100s").With(key))
		}
		value, ok := rule.read(changes[key])
		if !ok {
			return nil, fault.Translated(fault.Invalid, "invalid_setting", i18n.T("%s: ожидается %s", "%s: expected %s").With(key, rule.wants))
		}
		checked[key] = value
	}
	return json.Marshal(checked)
}

func typed[T any](wants i18n.Text, normalize func(T) (T, bool)) rule {
	return rule{wants, func(raw json.RawMessage) (any, bool) {
		var value *T
		if json.Unmarshal(raw, &value) != nil || value == nil {
			return nil, false
		}
		return normalize(*value)
	}}
}

func isFilled(text string, most int) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= most
}

func between(least, most int) rule {
	return typed(i18n.T("целое число от %d до %d", "a whole number from %d to %d").With(least, most),
		func(n int) (int, bool) { return n, least <= n && n <= most })
}

func oneOf(choices ...string) rule {
	return typed(i18n.T("одно из значений: %s", "one of: %s").With(strings.Join(choices, ", ")), func(given string) (string, bool) {
		for _, choice := range choices {
			if strings.EqualFold(choice, strings.TrimSpace(given)) {
				return choice, true
			}
		}
		return "", false
	})
}
