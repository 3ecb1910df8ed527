package aws

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// maxParameters is several times what the fullest batch needs.
const maxParameters = 5000

// form is a Query request's parameters, or those under one member. The Query
// protocol flattens a tree into dotted names, such as MessageAttribute.1.Value.DataType;
// going down a level takes a segment off each path.
type form []parameter

type parameter struct {
	name  string // as sent, for errors
	path  string // what is left of the name at this level
	value string
}

// formDecoder is a list or map that fills itself from its numbered items.
type formDecoder interface {
	decodeItems(items []form) error
}

func parseForm(sources ...string) (form, error) {
	var f form
	for _, source := range sources {
		for field := range strings.SplitSeq(source, "&") {
			if field == "" {
				continue
			}
			if len(f) == maxParameters {
				return nil, invalidParameter("A request may have at most %d parameters.", maxParameters)
			}
			rawName, rawValue, _ := strings.Cut(field, "=")
			name, nameErr := url.QueryUnescape(rawName)
			value, valueErr := url.QueryUnescape(rawValue)
			if err := cmp.Or(nameErr, valueErr); err != nil {
				return nil, malformed("The form is not correctly encoded: %v.", err)
			}
			f = append(f, parameter{name: name, path: name, value: value})
		}
	}
	return f, nil
}

// under returns the parameters of one member.
func (f form) under(member string) form {
	var found form
	for _, p := range f {
		if rest, ok := strings.CutPrefix(p.path, member); ok && (rest == "" || rest[0] == '.') {
			p.path = strings.TrimPrefix(rest, ".")
			found = append(found, p)
		}
	}
	return found
}

// value returns the member's own value: the first, if it was repeated.
func (f form) value() (string, bool) {
	for _, p := range f {
		if p.path == "" {
			return p.value, true
		}
	}
	return "", false
}

// items splits a list by its numbers. They only order the items, so a gap or a
// huge one costs nothing. A lone item may go without, as in Attribute.Name.
func (f form) items() []form {
	if len(f) == 1 && f[0].path == "" && f[0].value == "" { // how the SDKs spell an empty list
		return nil
	}
	type numbered struct {
		parameter

		number uint64
	}
	all := make([]numbered, len(f))
	for i, p := range f {
		all[i].parameter = p
		head, rest, _ := strings.Cut(p.path, ".")
		if number, err := strconv.ParseUint(head, 10, 64); number > 0 || err == nil {
			all[i].number, all[i].path = number, rest
		}
	}
	slices.SortStableFunc(all, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })

	var items []form
	for i, p := range all {
		if i == 0 || p.number != all[i-1].number {
			items = append(items, nil)
		}
		items[len(items)-1] = append(items[len(items)-1], p.parameter)
	}
	return items
}

// decode fills the value that target points to. Unknown parameters are ignored.
func (f form) decode(target any) error {
	value, given := f.value()
	switch target := target.(type) {
	case formDecoder:
		return target.decodeItems(f.items())
	case *string:
		*target = value
	case **string:
		if given {
			*target = &value
		}
	case **int:
		if given {
			number, err := parseClamped(value)
			if err != nil {
				return invalidParameter("Value %.80q for parameter %s is invalid: it must be an integer.", value, f[0].name)
			}
			*target = &number
		}
	case *[]byte:
		var err error
		if *target, err = base64.StdEncoding.DecodeString(value); err != nil {
			return invalidParameter("The value for parameter %s is invalid: it must be base64.", f[0].name)
		}
	default:
		return f.decodeStruct(reflect.ValueOf(target).Elem())
	}
	return nil
}

// decodeStruct finds each field under its JSON name, and under those in its
// query tag. Lists are singular there, but some clients use the plural.
func (f form) decodeStruct(target reflect.Value) error {
	for field, value := range target.Fields() {
		if field.Anonymous {
			if err := f.decodeStruct(value); err != nil {
				return err
			}
			continue
		}
		jsonName, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		member := f.under(cmp.Or(jsonName, field.Name))
		for name := range strings.FieldsSeq(field.Tag.Get("query")) {
			member = append(member, f.under(name)...)
		}
		if len(member) == 0 {
			continue
		}
		if err := member.decode(value.Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}
