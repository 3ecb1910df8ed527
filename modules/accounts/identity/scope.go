package identity

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sluice/modules/platform/i18n"
)

const (
	maxScopeQueues   = 100
	maxPatternLength = 80
)

// queuePattern admits nothing that [path.Match] would read as more than itself, but *.
var queuePattern = regexp.MustCompile(`^[\w*-]+(\.fifo)?$`)

// The actions that a [Scope] may allow.
const (
	ActionSend    = "send"
	ActionReceive = "receive"
	ActionManage  = "manage"
)

// Scope narrows an access key to some actions on some queues. The nil Scope narrows nothing.
type Scope struct {
	// Queues are names in any region, in which * stands for any run of characters.
	Queues  []string `json:"queues"`
	Actions []string `json:"actions"`
}

// Matches reports whether the queue is among the scope's.
func (s *Scope) Matches(queue string) bool {
	return s == nil || slices.ContainsFunc(s.Queues, func(pattern string) bool {
		matched, _ := path.Match(pattern, queue) // a pattern is checked when its key is made
		return matched
	})
}

// LikePatterns returns the scope's names as patterns for SQL's LIKE.
func (s *Scope) LikePatterns() []string {
	if s == nil {
		return []string{"%"}
	}
	return strings.Fields(strings.NewReplacer("*", "%", "_", `\_`).Replace(strings.Join(s.Queues, " ")))
}

// Allows reports whether the action is among the scope's.
func (s *Scope) Allows(action string) bool { return s == nil || slices.Contains(s.Actions, action) }

// checked returns the scope to store, with each action once and in order.
func (s *Scope) checked() (*Scope, error) {
	if s == nil {
		return nil, nil
	}
	if len(s.Queues) == 0 || len(s.Queues) > maxScopeQueues {
		return nil, invalidInput(i18n.T("scope.queues: нужно от 1 до %d имён или шаблонов.", "scope.queues must hold 1 to %d names or patterns.").With(maxScopeQueues))
	}
	for _, pattern := range s.Queues {
		if len(pattern) > maxPatternLength || !queuePattern.MatchString(pattern) {
			return nil, invalidInput(i18n.T("scope.queues: %.100q не подходит; нужно до %d латинских букв, цифр и знаков - _ *, а в конце можно .fifo.",
				"scope.queues: %.100q must be up to %d ASCII letters, digits and - _ *, and may end in .fifo.").With(pattern, maxPatternLength))
		}
	}
	actions := []string{ActionSend, ActionReceive, ActionManage}
	for _, action := range s.Actions {
		if !slices.Contains(actions, action) {
			return nil, invalidInput(i18n.T("scope.actions: %.40q — это не send, receive и не manage.", "scope.actions: %.40q is not send, receive or manage.").With(action))
		}
	}
	if len(s.Actions) == 0 {
		return nil, invalidInput(i18n.T("scope.actions: нужно одно или несколько из send, receive и manage.", "scope.actions must hold one or more of send, receive and manage."))
	}
	return &Scope{Queues: s.Queues, Actions: slices.DeleteFunc(actions, func(action string) bool { return !s.Allows(action) })}, nil
}
