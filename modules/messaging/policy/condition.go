package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// condition is one key under one operator.
type condition struct {
	key      string // in lower case
	tests    []test // one for each value; any may pass
	negated  bool
	ifAbsent bool // whether it holds for a request without the key
}

// test compares a request's value with one of the policy's.
type test func(actual string) bool

type operator struct {
	compile func(wanted string) (test, error)
	negated bool
}

var operators = map[string]operator{
	"StringEquals":              {compile: byText(equal)},
	"StringNotEquals":           {compile: byText(equal), negated: true},
	"StringEqualsIgnoreCase":    {compile: byText(strings.EqualFold)},
	"StringNotEqualsIgnoreCase": {compile: byText(strings.EqualFold), negated: true},
	"StringLike":                {compile: byText(like)},
	"StringNotLike":             {compile: byText(like), negated: true},
	"BinaryEquals":              {compile: byText(equal)},

	"ArnEquals":    {compile: byText(arnLike)},
	"ArnLike":      {compile: byText(arnLike)},
	"ArnNotEquals": {compile: byText(arnLike), negated: true},
	"ArnNotLike":   {compile: byText(arnLike), negated: true},

	"NumericEquals":            {compile: byOrder(number, 0)},
	"NumericNotEquals":         {compile: byOrder(number, 0), negated: true},
	"NumericLessThan":          {compile: byOrder(number, -1)},
	"NumericLessThanEquals":    {compile: byOrder(number, -1, 0)},
	"NumericGreaterThan":       {compile: byOrder(number, 1)},
	"NumericGreaterThanEquals": {compile: byOrder(number, 1, 0)},

	"DateEquals":            {compile: byOrder(date, 0)},
	"DateNotEquals":         {compile: byOrder(date, 0), negated: true},
	"DateLessThan":          {compile: byOrder(date, -1)},
	"DateLessThanEquals":    {compile: byOrder(date, -1, 0)},
	"DateGreaterThan":       {compile: byOrder(date, 1)},
	"DateGreaterThanEquals": {compile: byOrder(date, 1, 0)},

	"IpAddress":    {compile: byNetwork},
	"NotIpAddress": {compile: byNetwork, negated: true},

	"Bool": {compile: byTruth},
	"Null": {compile: byTruth},
}

// value returns a key of the request, or "". aws:SourceArn and aws:SourceAccount name a
// resource that acts for a caller, so as on AWS they are absent from a direct call.
func (r *Request) value(key string) string {
	switch key {
	case "aws:principalarn":
		return r.Principal
	case "aws:principalaccount":
		return r.Account
	case "aws:sourcearn":
		return r.SourceARN
	case "aws:sourceaccount", "aws:sourceowner":
		return accountOf(r.SourceARN)
	case "aws:securetransport":
		return strconv.FormatBool(r.Secure)
	case "aws:sourceip":
		if r.Address.IsValid() {
			return r.Address.String()
		}
	case "aws:currenttime":
		return r.Time.UTC().Format(time.RFC3339)
	case "aws:epochtime":
		return strconv.FormatInt(r.Time.Unix(), 10)
	}
	return ""
}

func (c condition) holds(r *Request) bool {
	if r.Time.IsZero() && (c.key == "aws:currenttime" || c.key == "aws:epochtime") {
		return true
	}
	actual := r.value(c.key)
	if actual == "" {
		return c.ifAbsent
	}
	return slices.ContainsFunc(c.tests, func(passes test) bool { return passes(actual) }) != c.negated
}

func (r *reader) conditions(given any) (conditions []condition) {
	blocks, ok := given.(map[string]any)
	if !ok {
		r.fail(errors.New("its Condition must be an object"))
	}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		keys, _ := blocks[name].(map[string]any)
		if len(keys) == 0 {
			r.fail(fmt.Errorf("its condition %.100q must be an object of keys and values", name))
		}
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if c, err := r.condition(name, key, keys[key]); err != nil {
				r.fail(fmt.Errorf("its condition %.100q %w", name, err))
			} else {
				conditions = append(conditions, c)
			}
		}
	}
	return conditions
}

func (r *reader) condition(name, key string, given any) (condition, error) {
	name, forAll := strings.CutPrefix(name, "ForAllValues:")
	name, forAny := strings.CutPrefix(name, "ForAnyValue:")
	name, ifExists := strings.CutSuffix(name, "IfExists")
	op, known := operators[name]
	if !known || forAll && forAny || name == "Null" && ifExists {
		return condition{}, errors.New("is an operator that Sluice cannot evaluate")
	}
	values, err := r.texts(given)
	if err != nil {
		return condition{}, err
	}

	c := condition{key: strings.ToLower(key), negated: op.negated, ifAbsent: ifExists || forAll || op.negated && !forAny}
	for _, value := range values {
		passes, err := op.compile(value)
		if err != nil {
			return condition{}, fmt.Errorf("cannot compare with %.100q", value)
		}
		if name == "Null" { // it asks whether the key is absent
			absent := passes("true")
			c.ifAbsent, passes = c.ifAbsent || absent, func(string) bool { return !absent }
		}
		c.tests = append(c.tests, passes)
	}
	return c, nil
}

func equal(a, b string) bool { return a == b }

// arnLike compares the six parts one by one, so that a wildcard stays within its own.
func arnLike(pattern, arn string) bool {
	return pattern == "*" || slices.EqualFunc(strings.SplitN(pattern, ":", 6), strings.SplitN(arn, ":", 6), like)
}

func byText(matches func(wanted, actual string) bool) func(string) (test, error) {
	return func(wanted string) (test, error) {
		return func(actual string) bool { return matches(wanted, actual) }, nil
	}
}

// byOrder passes if comparing the request's value with the policy's gives one of the results.
func byOrder(parse func(string) (float64, error), results ...int) func(string) (test, error) {
	return func(text string) (test, error) {
		wanted, err := parse(text)
		return func(text string) bool {
			actual, err := parse(text)
			return err == nil && slices.Contains(results, cmp.Compare(actual, wanted))
		}, err
	}
}

func number(text string) (float64, error) { return strconv.ParseFloat(text, 64) }

// date reads ISO 8601, or seconds since the epoch.
func date(text string) (float64, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return float64(at.Unix()), nil
		}
	}
	return number(text)
}

func byNetwork(text string) (test, error) {
	network, err := netip.ParsePrefix(text)
	if single, notOne := netip.ParseAddr(text); notOne == nil {
		network, err = single.Prefix(single.BitLen())
	}
	return func(actual string) bool {
		address, err := netip.ParseAddr(actual)
		return err == nil && network.Contains(address)
	}, err
}

func byTruth(wanted string) (test, error) {
	if wanted = strings.ToLower(wanted); wanted != "true" && wanted != "false" {
		return nil, strconv.ErrSyntax
	}
	return byText(equal)(wanted)
}
