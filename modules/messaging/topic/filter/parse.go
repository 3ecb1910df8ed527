// Package filter evaluates SNS filter policies. It does no I/O.
//
// [Parse] turns a policy into alternatives, each a list of clauses that must all hold. An [Index]
// holds many policies, and tries against a message's [Fields] only those that have a chance.
package filter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// AWS's limits.
const (
	maxBytes        = 256 << 10
	maxKeys         = 5
	maxCombinations = 150
)

var errTooComplex = fmt.Errorf("Filter policy is too complex: its values make more than %d combinations", maxCombinations) //nolint:staticcheck // AWS's words

// Policy accepts a message that meets every clause of any one alternative.
type Policy struct{ alternatives [][]*clause }

// clause is what a policy asks of one field. Any one part of it will do.
type clause struct {
	path            string
	exact           []value
	tests           []func(value) bool
	present, absent bool
	// operands is the most comparisons that one value of the field takes.
	operands int
}

// Parse reads a policy. Only one for message bodies may be nested.
func Parse(text string, nested bool) (*Policy, error) {
	var document map[string]any
	switch {
	case len(text) > maxBytes:
		return nil, fmt.Errorf("it is longer than %d bytes", maxBytes)
	case !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return nil, errors.New("it must be a JSON object")
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("%w at byte %d", err, syntax.Offset)
		}
		return nil, fmt.Errorf("failed to parse JSON: %w", err)
	}
	if len(document) > maxKeys {
		return nil, fmt.Errorf("Filter policy can not have more than %d keys", maxKeys) //nolint:staticcheck // as above
	}
	alternatives, _, err := parseObject(document, "", 1, nested)
	return &Policy{alternatives}, err
}

// parseObject also counts combinations as AWS does: a list's values times its depth, multiplied across keys and added across $or.
func parseObject(object map[string]any, prefix string, depth int, nested bool) (alternatives [][]*clause, combinations int, _ error) {
	alternatives, combinations = [][]*clause{nil}, 1
	for _, key := range slices.Sorted(maps.Keys(object)) {
		choices, count, err := parseMember(key, object[key], prefix, depth, nested)
		if err != nil {
			return nil, 0, err
		}
		if combinations *= count; combinations > maxCombinations {
			return nil, 0, errTooComplex
		}
		var product [][]*clause
		for _, left := range alternatives {
			for _, right := range choices {
				product = append(product, slices.Concat(left, right))
			}
		}
		alternatives = product
	}
	return alternatives, combinations, nil
}

func parseMember(key string, member any, prefix string, depth int, nested bool) (alternatives [][]*clause, combinations int, _ error) {
	path := prefix + key
	switch member := member.(type) {
	case map[string]any:
		switch {
		case !nested:
			return nil, 0, fmt.Errorf("Filter policy scope MessageAttributes does not support nested filter policy, at %.100q", path) //nolint:staticcheck // as above
		case len(member) == 0:
			return nil, 0, fmt.Errorf("Empty objects are not allowed, at %.100q", path) //nolint:staticcheck // as above
		case depth >= maxCombinations:
			return nil, 0, errTooComplex
		}
		return parseObject(member, path+".", depth+1, nested)
	case []any:
		if key != "$or" || len(member) < 2 || slices.ContainsFunc(member, isMatcher) {
			c, err := parseClause(path, member)
			return [][]*clause{{c}}, len(member) * depth, err
		}
		for _, choice := range member {
			more, count, err := parseObject(choice.(map[string]any), prefix, depth, nested)
			if err != nil {
				return nil, 0, err
			}
			if alternatives, combinations = append(alternatives, more...), combinations+count; combinations > maxCombinations {
				return nil, 0, errTooComplex
			}
		}
		return alternatives, combinations, nil
	}
	return nil, 0, fmt.Errorf("%.100q must be an object or an array", path)
}

// isMatcher tells a value or an operator from a policy, which a field that happens to be named $or cannot hold.
func isMatcher(item any) bool {
	object, _ := item.(map[string]any)
	for name := range object {
		if _, known := textOperators[name]; known || name == "anything-but" || name == "exists" || name == "numeric" || name == "cidr" {
			return true
		}
	}
	return len(object) == 0
}

func parseClause(path string, items []any) (*clause, error) {
	c := &clause{path: path}
	if len(items) == 0 {
		return nil, fmt.Errorf("Empty arrays are not allowed, at %.100q", path) //nolint:staticcheck // as above
	}
	for _, item := range items {
		if err := c.add(item); err != nil {
			return nil, fmt.Errorf("%w, at %.100q", err, path)
		}
	}
	return c, nil
}
