package settings

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sluice/modules/leads/textparse"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

const (
	maxPhrases      = 500
	maxPhraseLength = 200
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
