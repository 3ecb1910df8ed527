package aws

import (
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxItems bounds every list and map in a request. Two bytes of JSON make an
// item, so without it a body could decode to many times its size.
const maxItems = 1000

var (
	errTooManyItems = invalidParameter("A list or map may have at most %d items.", maxItems)
	errWrongKind    = errors.New("wrong kind of JSON value")
)

// List is a list in a request.
type List[T any] []T

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (l *List[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*l = nil
	return eachItem(decoder, '[', ']', func() error {
		if len(*l) == maxItems {
			return errTooManyItems
		}
		return json.UnmarshalDecode(decoder, extend((*[]T)(l)))
	})
}

func (l *List[T]) decodeItems(items []form) error {
	if len(items) > maxItems {
		return errTooManyItems
	}
	for _, item := range items {
		if err := item.decode(extend((*[]T)(l))); err != nil {
			return err
		}
	}
	return nil
}

// Pairs is a map that keeps its order: an object in JSON, and repeated elements
// with a Name and a Value in the Query protocol.
type Pairs[V any] []Pair[V]

// Pair is an item of [Pairs].
type Pair[V any] struct {
	Name  string `query:"Key key"` // as tags call it, and SNS's maps
	Value V      `query:"value"`
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (p *Pairs[V]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*p = nil
	return eachItem(decoder, '{', '}', func() error {
		if len(*p) == maxItems {
			return errTooManyItems
		}
		item := extend((*[]Pair[V])(p))
		if err := json.UnmarshalDecode(decoder, &item.Name); err != nil {
			return err
		}
		return json.UnmarshalDecode(decoder, &item.Value)
	})
}

func (p *Pairs[V]) decodeItems(items []form) error {
	return (*List[Pair[V]])(p).decodeItems(items)
}

// MarshalJSONTo implements [json.MarshalerTo].
func (p *Pairs[V]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i := range *p {
		item := &(*p)[i]
		if err := encoder.WriteToken(jsontext.String(item.Name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, &item.Value); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// Map keeps the last value of a repeated name.
func (p *Pairs[V]) Map() map[string]V {
	values := make(map[string]V, len(*p))
	for _, item := range *p {
		values[item.Name] = item.Value
	}
	return values
}

// SortedPairs orders a map by name.
func SortedPairs(values map[string]string) Pairs[string] {
	var sorted Pairs[string]
	for _, name := range slices.Sorted(maps.Keys(values)) {
		sorted = append(sorted, Pair[string]{name, values[name]})
	}
	return sorted
}

// eachItem calls read for every item of an array or object. A null has none.
func eachItem(decoder *jsontext.Decoder, begin, end jsontext.Kind, read func() error) error {
	token, err := decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != begin {
		return errWrongKind
	}
	for decoder.PeekKind() != end {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

// extend appends a zero item and returns its address.
func extend[T any](items *[]T) *T {
	var zero T
	*items = append(*items, zero)
	return &(*items)[len(*items)-1]
}
