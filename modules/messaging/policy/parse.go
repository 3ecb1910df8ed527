package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	currentVersion = "2012-10-17"
	topicService   = "sns.amazonaws.com"
)

var (
	accountID    = regexp.MustCompile(`^\d{12}$`)
	principalARN = regexp.MustCompile(`^arn:aws[a-z-]*:(iam|sts)::(\d{12}|aws|cloudfront):[^*]+$`)
)

// Parse reads a document. actions are all that the resource's service has, such as sqs:SendMessage.
//
// With an error it still returns the safest reading, for a document that is already
// stored: a faulty Allow is left out, and a faulty part of a Deny matches everything.
func Parse(text string, actions []string) (*Policy, error) {
	var document map[string]any
	if err := json.Unmarshal([]byte(text), &document); err != nil || document == nil {
		p := &Policy{}
		if strings.Contains(text, `"Deny"`) {
			p.statements = []statement{{deny: true, label: "a Deny that cannot be read (replace the policy)"}}
		}
		return p, errors.New("it must be a JSON object in which no member is repeated")
	}
	fault := onlyMembers(document, "Version", "Id", "Statement")
	if version, given := document["Version"]; given && version != currentVersion && version != "2008-10-17" {
		fault = errors.New("its Version must be " + currentVersion + " or 2008-10-17")
	}
	if document["Statement"] == nil {
		return &Policy{}, errors.New("it is not a policy, since it has no Statement")
	}

	p := &Policy{}
	for i, item := range listOf(document["Statement"]) {
		members, _ := item.(map[string]any)
		r := reader{members: members, actions: actions, variables: document["Version"] == currentVersion}
		s := r.statement()
		if s.label = "statement " + strconv.Itoa(i+1); members["Sid"] != nil {
			s.label = fmt.Sprintf("statement %.100q", fmt.Sprint(members["Sid"]))
		}
		if r.fault != nil {
			fault = cmp.Or(fault, fmt.Errorf("%s: %w", s.label, r.fault))
			s.label += fmt.Sprintf(" (replace the policy: %v)", r.fault)
		}
		if s.deny || r.fault == nil {
			p.statements = append(p.statements, s)
		}
	}
	return p, fault
}

// reader reads one statement, and keeps its first fault.
type reader struct {
	members   map[string]any
	actions   []string
	variables bool // the document's version gives ${…} a meaning
	fault     error
}

func (r *reader) fail(err error) { r.fault = cmp.Or(r.fault, err) }

func (r *reader) statement() statement {
	r.fail(onlyMembers(r.members, "Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"))
	effect, _ := r.members["Effect"].(string)
	if effect != "Allow" && effect != "Deny" {
		r.fail(errors.New("its Effect must be Allow or Deny"))
	}
	s := statement{
		deny:       strings.EqualFold(effect, "Deny"),
		principals: r.element("Principal", true, principals),
		actions:    r.element("Action", true, r.actionPatterns),
		resources:  r.element("Resource", false, r.texts),
	}
	if given, ok := r.members["Condition"]; ok {
		s.conditions = r.conditions(given)
	}
	return s
}

// element reads whichever of a member and its negation is there.
func (r *reader) element(name string, required bool, read func(any) ([]string, error)) names {
	plain, hasPlain := r.members[name]
	negation, negated := r.members["Not"+name]
	switch {
	case hasPlain && negated, required && !hasPlain && !negated:
		r.fail(fmt.Errorf("it must have either %s or Not%[1]s", name))
		return names{}
	case negated:
		plain, name = negation, "Not"+name
	case !hasPlain:
		return names{}
	}
	values, err := read(plain)
	if err != nil {
		r.fail(fmt.Errorf("its %s %w", name, err))
		return names{}
	}
	return names{values: values, negated: negated}
}

// principals writes an account as the ARN of its root. Federated users, and services but SNS, never call Sluice, so they match no caller.
func principals(given any) ([]string, error) {
	if given == "*" {
		return []string{"*"}, nil
	}
	kinds, _ := given.(map[string]any)
	if len(kinds) == 0 || onlyMembers(kinds, "AWS", "Service", "Federated", "CanonicalUser") != nil {
		return nil, errors.New(`must be "*", or an object with AWS, Service, Federated or CanonicalUser`)
	}
	all := []string{}
	for kind, listed := range kinds {
		values, err := scalars(listed)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			switch {
			case kind == "Service" && value == topicService:
				all = append(all, value)
			case kind != "AWS":
			case accountID.MatchString(value):
				all = append(all, rootOf(value))
			case value == "*" || principalARN.MatchString(value):
				all = append(all, value)
			default:
				return nil, fmt.Errorf("%.100q is neither an account id nor an ARN without wildcards", value)
			}
		}
	}
	return all, nil
}

// actionPatterns refuses one that fits none of the service's actions, since a misspelt Deny would deny nothing.
func (r *reader) actionPatterns(given any) ([]string, error) {
	patterns, err := scalars(given)
	for i, written := range patterns {
		patterns[i] = strings.ToLower(written)
		service, _, qualified := strings.Cut(patterns[i], ":")
		foreign := qualified && !strings.HasPrefix(r.actions[0], service+":")
		if !foreign && !slices.ContainsFunc(r.actions, func(action string) bool { return like(patterns[i], strings.ToLower(action)) }) {
			return nil, fmt.Errorf("%.100q is no action, such as %s", written, r.actions[0])
		}
	}
	return patterns, err
}

func (r *reader) texts(given any) ([]string, error) {
	values, err := scalars(given)
	if r.variables && slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, "${") }) {
		return nil, errors.New("has a policy variable, which Sluice cannot evaluate")
	}
	return values, err
}

// scalars reads a value or a list of them.
func scalars(given any) (values []string, err error) {
	for _, item := range listOf(given) {
		switch item := item.(type) {
		case string:
			values = append(values, item)
		case bool:
			values = append(values, strconv.FormatBool(item))
		case float64:
			values = append(values, strconv.FormatFloat(item, 'f', -1, 64))
		default:
			return nil, errors.New("must be a string or a list of strings")
		}
	}
	if len(values) == 0 {
		return nil, errors.New("must not be empty")
	}
	return values, nil
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func onlyMembers(object map[string]any, known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("it has the unknown member %.100q", name)
		}
	}
	return nil
}
