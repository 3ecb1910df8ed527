// Package format reads Avro and JSON Schema. It checks bodies against a schema,
// compares versions, transcodes Avro and masks personal data. It is pure: it
// opens no file and no URL, whatever a schema says.
//
// [Parse] returns a [Schema], which validates and transcodes; [Mode.Check] compares
// two, and [Mask] hides what they mark.
//
// Both languages let a few lines stand for an enormous amount of work, so every
// body is first walked under a budget, and only then given to a library.
package format

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Type is a schema's language, as Confluent's API names it.
type Type string

// The languages.
const (
	Avro Type = "AVRO"
	JSON Type = "JSON"
)

// The limits count a schema together with those that it refers to.
const (
	MaxSchemaBytes   = 1 << 20
	maxSchemaObjects = 10_000
)

// ErrTooLarge says that a schema is past [MaxSchemaBytes].
var ErrTooLarge = fmt.Errorf("it is too large: the limit is %d bytes", MaxSchemaBytes)

// Reference is another schema, under the name by which this one uses it.
type Reference struct{ Name, Text string }

// Schema is a parsed schema. It is safe for concurrent use.
type Schema struct {
	// Text is the schema without white space.
	Text string
	Type Type
	// Size counts the bytes of the text and of the references, and the elements of the patterns.
	Size int

	shape   *shape
	hasPII  bool
	names   map[string]bool // of the fields, split at dots as a path is
	checker checker
}

// checker is what each language does in its own way.
type checker interface {
	// validate gets the body both as text and decoded, and the trail of its [walk].
	validate(body []byte, value any, trail int) error
	// read says why data written with another schema of the same language might not be readable.
	read(writer checker) error
}

// Parse reads a schema. A reference comes after those that it uses itself.
func Parse(language Type, text string, references ...Reference) (*Schema, error) {
	return parseWithin(limits{patternSize: maxPatternSize, listSteps: maxListSteps}, language, text, references)
}

// Load is [Parse] for a schema that is stored already, which a limit on its cost must not lock out.
func Load(language Type, text string, references ...Reference) (*Schema, error) {
	return parseWithin(limits{math.MaxInt, math.MaxInt}, language, text, references)
}

type limits struct{ patternSize, listSteps int }

func parseWithin(most limits, language Type, text string, references []Reference) (*Schema, error) {
	if language != Avro && language != JSON {
		return nil, fmt.Errorf("the type %.20q is not supported, only %s and %s are", language, Avro, JSON)
	}
	s := &Schema{Type: language, names: map[string]bool{}}
	objects := 0
	for _, part := range append([]Reference{{Text: text}}, references...) {
		if s.Size += len(part.Text); s.Size > MaxSchemaBytes {
			return nil, ErrTooLarge
		}
		count, err := inspect([]byte(part.Text))
		if err != nil {
			return nil, err
		}
		if objects += count; objects > maxSchemaObjects {
			return nil, fmt.Errorf("it is too large: the limit is %d JSON objects and booleans", maxSchemaObjects)
		}
	}
	compact := jsontext.Value(text)
	err := compact.Compact()
	if err != nil {
		return nil, err
	}
	s.Text = string(compact)

	if language == Avro {
		s.checker, s.shape, err = parseAvro(s.Text, references)
	} else {
		s.checker, s.shape, err = parseJSONSchema(most, s.Text, references)
	}
	if err != nil {
		return nil, errors.New(clip(err.Error()))
	}
	if compiled, ok := s.checker.(*jsonSchema); ok {
		s.Size += compiled.patterns.size
	}
	s.shape.each(func(part *shape) {
		s.hasPII = s.hasPII || part.pii
		for name := range part.fields {
			for step := range strings.SplitSeq(name, ".") {
				s.names[step] = true
			}
		}
	})
	return s, nil
}

// Fingerprint is the same for every spelling of a valid schema.
func Fingerprint(language Type, text string) [sha256.Size]byte {
	if language == Avro {
		text = string(canonicalAvro(text))
	}
	return TextFingerprint(language, text)
}

// TextFingerprint is the same for texts that differ only in white space and the order of keys.
func TextFingerprint(language Type, text string) [sha256.Size]byte {
	ordered := jsontext.Value(text)
	_ = ordered.Format(jsontext.ReorderRawObjects(true)) // Parse has checked the text
	return sha256.Sum256(append([]byte(language), ordered...))
}

// Validate says how a JSON body does not fit. The error names the field, and quotes no value and no map's key.
func (s *Schema) Validate(body []byte) error {
	value, err := decode(body)
	if err != nil {
		return s.hideKeys(err)
	}
	w := newWalk(len(body))
	if !w.visit(s.shape, &value) {
		return errTooCostly
	}
	return s.hideKeys(s.checker.validate(body, value, w.trail))
}
