// Package textparse reads the fields of a card out of a job post. It is pure: text
// and settings in, fields out.
package textparse

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Options are the tenant's settings that steer the parser.
type Options struct {
	HireMarkers, ResumeMarkers, LevelTerms []string
	ChannelHandle                          string
}

// DefaultHireMarkers returns the phrases that mark a vacancy.
func DefaultHireMarkers() []string {
	return []string{"вакансия", "в команду", "в штат", "оклад", "зарплата", "hiring"}
}

// DefaultResumeMarkers returns the phrases that mark a résumé.
func DefaultResumeMarkers() []string {
	return []string{"#резюме", "ищу работу", "#cv", "open to work"}
}

// DefaultLevelTerms returns the words that name a level.
func DefaultLevelTerms() []string {
	return []string{"junior", "middle", "senior", "lead", "сеньор"}
}

// Budget is an amount or a range of pay.
type Budget struct {
	From, To                      *float64
	Currency, Period, Tax, Phrase string
}

// Contact is a way to reach a post's author.
type Contact struct{ Type, Value string }

// Post is what a text says about a job.
type Post struct {
	Title, Summary string
	Stack, Levels  []string
	Budget         *Budget
	Contacts       []Contact
	IsVacancy      bool
}

var (
	amountPattern = regexp.MustCompile(`(от |до )?(\d+(?: \d{3})*) ?(к|k)? ?(₽|руб|\$)`)
	handlePattern = regexp.MustCompile(`\B@\w{4,32}`)
	stackNames    = map[string]string{"go": "Go", "golang": "Go", "python": "Python", "java": "Java", "postgresql": "PostgreSQL", "react": "React"}
)

// Parse reads a post.
func Parse(text string, o Options) Post {
	title, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	post := Post{Title: Cut(title, 140), Summary: Cut("О задаче: "+squeeze(text), 2000), Stack: []string{}, Levels: []string{}, IsVacancy: IsVacancy(text, o)}
	for _, word := range strings.FieldsFunc(Fold(text), func(r rune) bool { return !isAlnum(r) }) {
		if name := stackNames[word]; name != "" && !slices.Contains(post.Stack, name) {
			post.Stack = append(post.Stack, name)
		}
		if level := CanonicalLevel(word); slices.Contains(o.LevelTerms, word) && !slices.Contains(post.Levels, level) {
			post.Levels = append(post.Levels, level)
		}
	}
	if amounts := Amounts(text); len(amounts) > 0 {
		post.Budget = &amounts[0]
	}
	post.Contacts = Contacts(text, o)
	post.Contacts = post.Contacts[:min(6, len(post.Contacts))]
	return post
}

// FindResume returns the marker that shows text to be a résumé.
func FindResume(text string, o Options) (marker string, found bool) {
	return FindPhrase(text, o.ResumeMarkers)
}

// IsVacancy tells a vacancy from an order.
func IsVacancy(text string, o Options) bool {
	_, found := FindPhrase(text, o.HireMarkers)
	return found
}

// CanonicalStack returns a tool's usual name.
func CanonicalStack(name string) string {
	name = strings.TrimSpace(name)
	if known := stackNames[Fold(name)]; known != "" {
		return known
	}
	return name
}

// CanonicalLevel returns a level's usual name.
func CanonicalLevel(term string) string {
	if term = Fold(strings.TrimSpace(term)); term == "сеньор" {
		return "senior"
	}
	return term
}

// Amounts returns every sum of money in text.
func Amounts(text string) []Budget {
	var all []Budget
	for _, m := range amountPattern.FindAllStringSubmatch(Fold(text), -1) {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(m[2], " ", ""), 64)
		if m[3] != "" {
			value *= 1000
		}
		budget := Budget{Currency: "RUB", Phrase: m[0]}
		if m[4] == "$" {
			budget.Currency = "USD"
		}
		if m[1] != "до " {
			budget.From = &value
		}
		if m[1] != "от " {
			budget.To = &value
		}
		all = append(all, budget)
	}
	return all
}

// Contacts returns every contact in text.
func Contacts(text string, o Options) []Contact {
	all := []Contact{}
	for _, handle := range handlePattern.FindAllString(text, -1) {
		if contact := (Contact{"tg", handle}); !slices.Contains(all, contact) && !strings.EqualFold(handle[1:], strings.TrimPrefix(o.ChannelHandle, "@")) {
			all = append(all, contact)
		}
	}
	return all
}
