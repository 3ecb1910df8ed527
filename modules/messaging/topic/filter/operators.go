package filter

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// textOperators compile the operators that take a string and match only strings.
var textOperators = map[string]func(wanted string) (func(string) bool, error){
	"prefix":             by(strings.HasPrefix),
	"suffix":             by(strings.HasSuffix),
	"equals-ignore-case": by(strings.EqualFold),
	"wildcard":           wildcard,
}

func by(matches func(text, wanted string) bool) func(string) (func(string) bool, error) {
	return func(wanted string) (func(string) bool, error) {
		return func(text string) bool { return matches(text, wanted) }, nil
	}
}

// add takes one item of a field's list.
func (c *clause) add(item any) error {
	c.operands++
	if exact, ok := scalar(item); ok {
		c.exact = append(c.exact, exact)
		return nil
	}
	name, operand, err := operatorOf(item)
	if err != nil {
		return err
	}
	var test func(value) bool
	switch name {
	case "exists":
		wanted, ok := operand.(bool)
		if c.present, c.absent = c.present || wanted, c.absent || !wanted; !ok {
			return errors.New("exists match pattern must be either true or false")
		}
		return nil
	case "anything-but":
		test, err = c.anythingBut(operand)
	case "numeric":
		test, err = numeric(operand)
	case "cidr":
		test, err = cidr(operand)
	default:
		test, err = onText(name, operand)
	}
	c.tests = append(c.tests, test)
	return err
}

func operatorOf(item any) (name string, operand any, _ error) {
	object, ok := item.(map[string]any)
	switch {
	case !ok:
		return "", nil, errors.New("a match value must be a string, a number, true, false, null or an operator")
	case len(object) != 1:
		return "", nil, errors.New("only one key is allowed in a match expression")
	}
	name = slices.Collect(maps.Keys(object))[0]
	return name, object[name], nil
}

func onText(name string, operand any) (func(value) bool, error) {
	compile, known := textOperators[name]
	wanted, ok := operand.(string)
	switch {
	case !known:
		return nil, fmt.Errorf("unrecognized match type %.100q", name)
	case !ok:
		return nil, fmt.Errorf("%s match pattern must be a string", name)
	}
	matches, err := compile(wanted)
	return func(v value) bool { return v.kind == kindText && matches(v.text) }, err
}

// anythingBut negates values, or a text operator with one operand or several.
func (c *clause) anythingBut(operand any) (func(value) bool, error) {
	var (
		name     string
		excluded clause
		err      error
	)
	if _, isOperator := operand.(map[string]any); isOperator {
		if name, operand, err = operatorOf(operand); err != nil {
			return nil, err
		} else if textOperators[name] == nil {
			return nil, fmt.Errorf("unsupported anything-but pattern %.100q", name)
		}
	}
	items, isList := operand.([]any)
	if !isList {
		items = []any{operand}
	} else if len(items) == 0 {
		return nil, errors.New("anything-but must not be empty")
	}
	values := map[value]bool{}
	for _, item := range items {
		exact, ok := scalar(item)
		switch {
		case name != "":
			err = excluded.add(map[string]any{name: item})
		case !ok:
			err = errors.New("a list in anything-but must hold strings or numbers")
		default:
			values[exact] = true
		}
		if err != nil {
			return nil, err
		}
	}
	c.operands += excluded.operands
	return func(v value) bool { return !values[v] && !excluded.accepts(v) }, nil
}

// comparisons give the results of comparing a number with the operand that pass.
var comparisons = map[string][]int{"=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {1, 0}}

// numeric takes one comparison, or a lower bound and then an upper one.
func numeric(operand any) (func(value) bool, error) {
	terms, _ := operand.([]any)
	if len(terms) != 2 && len(terms) != 4 {
		return nil, errors.New(`numeric takes an operator and a number, or a range such as [">", 0, "<=", 5]`)
	}
	var (
		passing [][]int
		bounds  []float64
	)
	for i := 0; i < len(terms); i += 2 {
		operator, _ := terms[i].(string)
		bound, ok := terms[i+1].(float64)
		switch {
		case comparisons[operator] == nil:
			return nil, fmt.Errorf("unrecognized numeric range operator %.100q", fmt.Sprint(terms[i]))
		case !ok:
			return nil, fmt.Errorf("the value of %s must be numeric", operator)
		}
		passing, bounds = append(passing, comparisons[operator]), append(bounds, numberValue(bound).number)
	}
	if len(bounds) == 2 && (passing[0][0] != 1 || passing[1][0] != -1 || bounds[0] >= bounds[1]) {
		return nil, errors.New("a numeric range gives its bottom and then its top, and the bottom must be less than the top")
	}
	return func(v value) bool {
		for i, bound := range bounds {
			if v.kind != kindNumber || !slices.Contains(passing[i], cmp.Compare(v.number, bound)) {
				return false
			}
		}
		return true
	}, nil
}

func cidr(operand any) (func(value) bool, error) {
	text, _ := operand.(string)
	network, err := netip.ParsePrefix(text)
	if err != nil {
		return nil, errors.New("malformed CIDR: it must be a string such as 10.0.0.0/24")
	}
	return func(v value) bool {
		address, err := netip.ParseAddr(v.text)
		return err == nil && network.Contains(address)
	}, nil
}

// wildcard reads * as any run of characters. A backslash makes a star, or itself, literal.
func wildcard(pattern string) (func(string) bool, error) {
	parts := [][]byte{nil}
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '*':
			parts = append(parts, nil)
			continue
		case '\\':
			if i++; i == len(pattern) || pattern[i] != '*' && pattern[i] != '\\' {
				return nil, errors.New("in a wildcard, a backslash may only stand before a star or a backslash")
			}
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], pattern[i])
	}
	literals := make([]string, len(parts))
	for i, part := range parts {
		literals[i] = string(part)
	}
	last := len(literals) - 1
	return func(text string) bool {
		rest, found := strings.CutPrefix(text, literals[0])
		if last == 0 {
			return found && rest == ""
		}
		for i := 1; found && i < last; i++ {
			_, rest, found = strings.Cut(rest, literals[i])
		}
		return found && strings.HasSuffix(rest, literals[last])
	}, nil
}

func (c *clause) accepts(v value) bool {
	return slices.Contains(c.exact, v) || slices.ContainsFunc(c.tests, func(passes func(value) bool) bool { return passes(v) })
}

func (c *clause) holds(fields Fields) bool {
	values, present := fields[c.path]
	if !present {
		return c.absent
	}
	return c.present || slices.ContainsFunc(values, c.accepts)
}
