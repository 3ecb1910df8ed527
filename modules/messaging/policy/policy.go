// Package policy reads IAM resource policies and evaluates them as IAM does: an
// explicit Deny wins, and then an Allow. It does no I/O and reads no clock.
// [Parse] checks a document, and [Policy.Evaluate] decides a [Request].
//
// It departs from IAM in one way. An Allow counts only for a principal whose
// account or ARN it names, so "*" opens nothing.
package policy

import (
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"
)

// Policy is a parsed document. The nil Policy has no statements.
type Policy struct{ statements []statement }

// Request is what a policy is asked about.
type Request struct {
	Account, Principal string // twelve digits, and an ARN
	Action             string // such as sqs:SendMessage
	Resource           string // an ARN

	// SourceARN is set when a topic delivers. Account and Principal are then those of its owner.
	SourceARN string

	Address netip.Addr // zero if there is none
	Secure  bool
	// Time is zero to ask about any time, at which every condition on it may hold.
	Time time.Time
}

// Decision is a policy's answer. If neither is set, it has nothing to say.
type Decision struct {
	Allowed bool
	// DeniedBy names the statement that denies, and says if it could not be read.
	DeniedBy string
}

type statement struct {
	label              string
	deny               bool
	principals         names
	actions, resources names
	conditions         []condition
}

// names is an element such as Action, or its negation such as NotAction. The zero names matches everything.
type names struct {
	values  []string
	negated bool
}

// Evaluate decides a request.
func (p *Policy) Evaluate(r *Request) (decision Decision) {
	action := strings.ToLower(r.Action)
	for _, s := range p.all() {
		switch {
		case !s.actions.match(action) || !s.resources.match(r.Resource):
		case s.deny && s.binds(r) && s.holds(r):
			return Decision{DeniedBy: s.label}
		case !s.deny && s.names(r.Account, r.Principal) && s.holds(r):
			decision.Allowed = true
		}
	}
	return decision
}

// Names reports whether an Allow names the principal or its account, for whichever action.
func (p *Policy) Names(account, principal string) bool {
	return slices.ContainsFunc(p.all(), func(s statement) bool { return !s.deny && s.names(account, principal) })
}

// Guests lists the principals outside the owner's account that may be allowed the action.
func (p *Policy) Guests(owner, action string) (guests []string) {
	for _, s := range p.all() {
		if s.deny || s.principals.negated || !s.actions.match(strings.ToLower(action)) {
			continue
		}
		for _, principal := range s.principals.values {
			if account := accountOf(principal); account != "" && account != owner {
				guests = append(guests, principal)
			}
		}
	}
	return guests
}

func (p *Policy) all() []statement {
	if p == nil {
		return nil
	}
	return p.statements
}

func (s *statement) names(account, principal string) bool {
	return !s.principals.negated && (s.lists(principal) || s.lists(rootOf(account)))
}

func (s *statement) lists(principal string) bool {
	return slices.Contains(s.principals.values, principal)
}

// binds reports whether a Deny is meant for the principal.
func (s *statement) binds(r *Request) bool {
	if r.SourceARN != "" && s.lists(topicService) {
		return !s.principals.negated
	}
	account, principal := r.Account, r.Principal
	if !s.principals.negated {
		return s.principals.values == nil || s.lists("*") || s.names(account, principal)
	}
	// IAM has NotPrincipal list a user's account beside the user, which spares no other user of it.
	listsUsers := slices.ContainsFunc(s.principals.values, func(listed string) bool {
		return accountOf(listed) == account && listed != rootOf(account)
	})
	return !s.lists("*") && !s.lists(principal) && (listsUsers || !s.lists(rootOf(account)))
}

func (s *statement) holds(r *Request) bool {
	return !slices.ContainsFunc(s.conditions, func(c condition) bool { return !c.holds(r) })
}

func (n names) match(text string) bool {
	return n.values == nil || slices.ContainsFunc(n.values, func(pattern string) bool { return like(pattern, text) }) != n.negated
}

// literally leaves [path.Match] no special characters but * and ?, which are IAM's.
var literally = strings.NewReplacer("/", "\x00", `\`, "\x01", "[", "\x02")

func like(pattern, text string) bool {
	matched, _ := path.Match(literally.Replace(pattern), literally.Replace(text)) // no such pattern is malformed
	return matched
}

func rootOf(account string) string { return fmt.Sprintf("arn:aws:iam::%s:root", account) }

func accountOf(arn string) string {
	if parts := strings.SplitN(arn, ":", 6); len(parts) == 6 && parts[0] == "arn" {
		return parts[4]
	}
	return ""
}
