package filter

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

type kind int

const (
	kindNull kind = iota
	kindText
	kindNumber
	kindBool
)

// value is a JSON scalar that can be a map's key.
type value struct {
	kind   kind
	text   string
	number float64 // 1 for true
}

func scalar(item any) (value, bool) {
	switch item := item.(type) {
	case nil:
		return value{}, true
	case string:
		return value{kind: kindText, text: item}, true
	case float64:
		return numberValue(item), true
	case bool:
		if item {
			return value{kind: kindBool, number: 1}, true
		}
		return value{kind: kindBool}, true
	}
	return value{}, false
}

// numberValue keeps five decimals, as AWS does.
func numberValue(number float64) value {
	if math.Abs(number) <= 1e9 {
		number = math.Round(number*1e5) / 1e5
	}
	return value{kind: kindNumber, number: number}
}

// Fields are a message's values by their dotted paths. An array gives its field several.
type Fields map[string][]value

// AddAttribute adds a message attribute. A binary one exists, and equals nothing.
func (f Fields) AddAttribute(name, dataType, text string) {
	var items []any
	switch base, _, _ := strings.Cut(dataType, "."); {
	case dataType == "String.Array":
		var parsed any
		if json.Unmarshal([]byte(text), &parsed) == nil {
			if items, _ = parsed.([]any); items == nil { // AWS takes a lone value too
				items = []any{parsed}
			}
		}
	case base == "String":
		items = []any{text}
	case base == "Number":
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			items = []any{number}
		}
	}
	f[name] = nil
	for _, item := range items {
		if v, ok := scalar(item); ok {
			f[name] = append(f[name], v)
		}
	}
}

// BodyFields returns the fields of a body that the index's policies ask about. It reports false unless the body is a JSON object.
func (x *Index) BodyFields(body string) (Fields, bool) {
	var document map[string]any
	if json.Unmarshal([]byte(body), &document) != nil || document == nil {
		return nil, false
	}
	fields := Fields{}
	x.collect(fields, "", document)
	return fields, true
}

func (x *Index) collect(fields Fields, path string, item any) {
	switch item := item.(type) {
	case map[string]any:
		if path != "" {
			path += "."
		}
		for key, member := range item {
			if x.wanted[path+key] {
				x.collect(fields, path+key, member)
			}
		}
	case []any:
		for _, member := range item {
			x.collect(fields, path, member)
		}
	default:
		v, _ := scalar(item)
		fields[path] = append(fields[path], v)
	}
}
