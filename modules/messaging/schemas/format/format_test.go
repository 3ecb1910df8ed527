package format

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const order = `{"type":"record","name":"Order","namespace":"shop","fields":[
	{"name":"id","type":"long"},
	{"name":"email","type":["null","string"],"default":null,"pii":true},
	{"name":"state","type":{"type":"enum","name":"State","symbols":["NEW","PAID"]},"default":"NEW"},
	{"name":"lines","default":[],"type":{"type":"array","items":{"type":"record","name":"Line","fields":[
		{"name":"count","type":"int"},{"name":"phone","type":{"type":"long","pii":true},"default":0}]}}},
	{"name":"gift","type":["null","Line"],"default":null}]}`

const person = `{"type":"object","required":["name"],"additionalProperties":false,"properties":{
	"name":{"type":"string","pattern":"^[A-Z]"},"age":{"type":"integer","minimum":0},"email":{"type":"string","format":"email","pii":true},
	"home/town":{"pii":true},"home":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/address"}]},"kin":{"type":"array","items":{"$ref":"#"}}},
	"$defs":{"address":{"type":"object","required":["zip"],"properties":{"zip":{"type":"string"},"street":{"type":"string","pii":true}}}}}`

func parse(tb testing.TB, language Type, text string, references ...Reference) *Schema {
	tb.Helper()
	s, err := Parse(language, text, references...)
	require.NoError(tb, err, text)
	return s
}

func record(fields ...string) string {
	return `{"type":"record","name":"R","fields":[` + strings.Join(fields, ",") + `]}`
}

func unchanged(text string) string { return text }

// doubling nests records that each hold the one before twice.
func doubling(levels int, extra string) string {
	schema := `{"type":"record","name":"R0","fields":[{"name":"a","type":"int","default":1}]}`
	if extra == "" {
		schema = `{"type":"record","name":"R0","fields":[]}`
	}
	for i := 1; i <= levels; i++ {
		schema = fmt.Sprintf(`{"type":"record","name":"R%d","fields":[{"name":"a","type":%s%s},{"name":"b","type":"R%d"%[3]s}]}`, i, schema, extra, i-1)
	}
	return schema
}

func TestBadSchemasNameTheirCause(t *testing.T) {
	t.Parallel()
	var defs []string
	for i := range 60 {
		defs = append(defs, fmt.Sprintf(`"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1))
	}
	for _, c := range []struct {
		language    Type
		text, cause string
	}{
		{Avro, ``, "ends too soon"},
		{Avro, `{"type":"record"`, "ends too soon"},
		{Avro, `"int" "long"`, "more text"},
		{Avro, `{"type":"int","type":"long"}`, "given twice"},
		{Avro, record(`{"name":"a","type":"nope"}`), "nope"},
		{Avro, record(`{"name":"a","type":"int","default":"x"}`), "default"},
		{Avro, strings.Repeat(`{"type":"array","items":`, 5000) + `"int"` + strings.Repeat("}", 5000), "nested too deep"},
		{Avro, `{"type":"int","doc":"` + strings.Repeat("x", MaxSchemaBytes) + `"}`, "too large"},
		{Avro, doubling(38, `,"default":{}`), "default"},
		{JSON, `{"type":"text"}`, "field 'type'"},
		{JSON, `{"properties":{"a":{"pattern":"("}}}`, "properties.a.pattern"},
		{JSON, `{"minimum":1e999999999}`, "exponent"},
		{JSON, `{"$ref":"#"}`, "loop"},
		{JSON, `{"$ref":"#/nowhere"}`, "nowhere"},
		{JSON, `{"$ref":"#/$defs/d0","$defs":{` + strings.Join(defs, ",") + `,"d60":{}}}`, "subschemas"},
		{JSON, `{"anyOf":[` + strings.Repeat("{},", maxSchemaObjects) + `{}]}`, "too large"},
		{JSON, `{"anyOf":[` + strings.Repeat("true,", 100_000) + `{}]}`, "too large"},
		{JSON, `{"$dynamicAnchor":"a","items":{"$dynamicRef":"#a"}}`, "$dynamicRef"},
		{"PROTOBUF", `syntax = "proto3";`, "not supported"},
	} {
		_, err := Parse(c.language, c.text)
		assert.ErrorContains(t, err, c.cause, "%.100s", c.text)
	}
}

func TestNothingIsFetched(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(file, []byte(`{}`), 0o600))

	for _, address := range []string{server.URL + "/other.json", "file://" + file} {
		for _, form := range []string{`{"$ref":%q}`, `{"$schema":%q}`, `{"$id":"%s.x","properties":{"a":{"$ref":"other.json"}}}`} {
			_, err := Parse(JSON, fmt.Sprintf(form, address))
			assert.ErrorContains(t, err, "reads no URL or file")
		}
	}
	assert.Zero(t, calls.Load())
}

func TestValidate(t *testing.T) {
	t.Parallel()
	orders, people := parse(t, Avro, order), parse(t, JSON, person)
	tuple := parse(t, JSON, `{"items":[{"type":"string"}]}`)
	branching := parse(t, JSON, `{"anyOf":[{"items":{"$ref":"#"},"minItems":2},{"items":{"$ref":"#"},"minItems":3}]}`)
	padded := parse(t, Avro, `{"type":"array","items":`+record(`{"name":"a","type":"string","default":"`+strings.Repeat("x", 500_000)+`"}`)+`}`)
	for _, c := range []struct {
		schema      *Schema
		body, cause string
	}{
		{orders, `{"id":1}`, ""},
		{orders, `{"id":1,"email":"secret","gift":{"count":1}}`, ""},
		{orders, `{"id":1,"email":{"string":"secret"},"gift":{"shop.Line":{"count":1}}}`, ""},
		{orders, `{}`, "field 'id': it is required"},
		{orders, `{"id":"secret"}`, "field 'id': the value is not a valid long"},
		{orders, `{"id":1.5}`, "field 'id'"},
		{orders, `{"id":1,"email":7}`, "field 'email': the value is not a valid null or string"},
		{orders, `{"id":1,"state":"secret"}`, "field 'state': the value is not a valid enum shop.State"},
		{orders, `{"id":1,"lines":[{"count":3000000000}]}`, "field 'lines.count': the value is not a valid int"},
		{orders, `{"id":1,"lines":[{}]}`, "field 'lines.count': it is required"},
		{orders, `{"id":1,"gift":{"count":"secret"}}`, "field 'gift.count'"},
		{orders, `{"id":1,"extra":1}`, "field 'extra': the schema has no such field"},
		{orders, `{"id":1,"id":"secret"}`, "field 'id': the key is given twice"},
		{orders, `secret`, "not valid JSON"},
		{orders, `[]`, "top level"},
		{padded, "[" + strings.Repeat("{},", 100_000) + "{}]", "too costly"},
		{people, `{"name":"A","home":null,"kin":[{"name":"B","age":3.0}]}`, ""},
		{people, `{}`, "field 'name': it is required"},
		{people, `{"name":"secret"}`, "field 'name': the value does not match"},
		{people, `{"name":"A","email":"secret"}`, "field 'email': the value is not a valid email"},
		{people, `{"name":"A","home":{}}`, "field 'home.zip': it is required"},
		{people, `{"name":"A","kin":[{"name":"B","age":-1}]}`, "field 'kin.0.age': the value breaks the schema's minimum"},
		{people, `{"name":"A","age":1e999999999}`, "field 'age': the number"},
		{people, `{"name":"A","extra":1}`, "field 'extra'"},
		{people, strings.Repeat("[", 100_000), "nested too deep"},
		{tuple, `[1]`, "field '0'"},
		{branching, strings.Repeat("[", 60) + strings.Repeat("]", 60), "too costly"},
	} {
		if err := c.schema.Validate([]byte(c.body)); c.cause == "" {
			assert.NoError(t, err, c.body)
		} else if assert.ErrorContains(t, err, c.cause, "%.100s", c.body) {
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}

func TestTranscoding(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, datum, body string }{
		{record(`{"name":"a","type":"long"}`, `{"name":"b","type":"string"}`), "\x36\x06foo", `{"a":27,"b":"foo"}`}, // the specification's example
		{order, "\x02\x02\x02x\x02\x02\x04\x06\x00\x00", `{"id":1,"email":"x","state":"PAID","lines":[{"count":2,"phone":3}],"gift":null}`},
		{`["int","long"]`, "\x02\x02", `{"long":1}`},
		{`"long"`, "\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01", `9223372036854775807`},
		{`"bytes"`, "\x04\x00\xff", `"\u0000\u00ff"`},
		{`["null",{"type":"long","logicalType":"timestamp-millis"}]`, "\x02\x02", `1`},
		{`{"type":"map","values":"boolean"}`, "\x02\x02k\x01\x00", `{"k":true}`},
	} {
		s := parse(t, Avro, c.schema)
		body, err := s.FromAvro([]byte(c.datum), unchanged)
		require.NoError(t, err, c.schema)
		assert.JSONEq(t, c.body, string(body))
		datum, err := s.ToAvro(body)
		require.NoError(t, err, c.schema)
		assert.Equal(t, c.datum, string(datum))
	}
}

func TestBadDatums(t *testing.T) {
	t.Parallel()
	huge := string(binary.AppendVarint(nil, 1<<60))
	nulls := string(binary.AppendVarint(nil, 4000)) + "\x00"
	for _, c := range []struct{ schema, datum, cause string }{
		{order, "\x02\x02" + huge, "field 'email': it claims a length of 1152921504606846976 bytes"},
		{order, "\x02\x02\x01", "field 'email': it claims a length of -1"},
		{order, "\x02\x00\x00" + huge, "field 'lines': it claims a length"},
		{order, "\x02\x08", "field 'email': it picks choice 4"},
		{order, "\x02", "field 'email': the datum ends"},
		{order, "\x02\x00\x00\x00\x00\x00", "1 bytes follow"},
		{`{"type":"array","items":"null"}`, huge, "claims a length"},
		{`{"type":"array","items":{"type":"array","items":"null"}}`, "\xa0\x9c\x01" + strings.Repeat(nulls, 10_000) + "\x00", "claims a length"},
		{doubling(38, ""), "", "too many values"},
		{record(`{"name":"next","type":["null","R"]}`), strings.Repeat("\x02", 100_000) + "\x00", "nested too deep"},
	} {
		_, err := parse(t, Avro, c.schema).FromAvro([]byte(c.datum), unchanged)
		assert.ErrorContains(t, err, c.cause, "%.100s", c.schema)
	}
}

func TestMask(t *testing.T) {
	t.Parallel()
	orders, people := parse(t, Avro, order), parse(t, JSON, person)
	card := Reference{"pay.Card", `{"type":"record","name":"Card","namespace":"pay","fields":[{"name":"pan","aliases":["number"],"type":"string","pii":true}]}`}
	payments := parse(t, Avro, record(`{"name":"cards","type":{"type":"map","values":"pay.Card"}}`), card)
	linked := parse(t, JSON, `{"additionalProperties":{"$ref":"person.json"}}`, Reference{"person.json", person})
	for _, c := range []struct {
		schema       *Schema
		body, masked string
	}{
		{orders, `{"id":9007199254740993,"email":"a@b.c"}`, `{"email":"***","id":9007199254740993}`},
		{orders, `{"id":1, "email":null}`, `{"id":1, "email":null}`},
		{orders, `{"\u0065mail":{"string":"a@b.c"}}`, `{"email":"***"}`},
		{orders, `{"lines":[{"phone":7}],"gift":{"phone":7}}`, `{"gift":{"phone":"***"},"lines":[{"phone":"***"}]}`},
		{orders, `{"gift":{"Line":{"phone":7}}}`, `{"gift":{"Line":{"phone":"***"}}}`},
		{orders, `email=a@b.c`, `"***"`},
		{payments, `{"cards":{"a":{"pan":"4"},"b":{"number":"4"}}}`, `{"cards":{"a":{"pan":"***"},"b":{"number":"***"}}}`},
		{people, `{"home/town":[1],"kin":[{"name":"<B>","home":{"street":"x"}}]}`, `{"home/town":"***","kin":[{"home":{"street":"***"},"name":"<B>"}]}`},
		{linked, `{"a":{"email":"x"}}`, `{"a":{"email":"***"}}`},
		{parse(t, JSON, `{}`), `text`, `text`},
	} {
		assert.Equal(t, c.masked, string(Mask([]byte(c.body), []*Schema{c.schema})))
	}

	blanked := Blank([]byte(`{"id":1,"email":{"string":"a@b.c"},"lines":[{"count":2,"phone":7}]}`), []*Schema{orders})
	assert.JSONEq(t, `{"id":1,"email":{"string":"***"},"lines":[{"count":2,"phone":0}]}`, string(blanked))
	assert.NoError(t, orders.Validate(blanked))
}

func FuzzFromAvro(f *testing.F) {
	s := parse(f, Avro, order)
	f.Add([]byte("\x02\x02\x02x\x02\x02\x04\x06\x00\x00"))
	f.Fuzz(func(t *testing.T, datum []byte) {
		if body, err := s.FromAvro(datum, unchanged); err == nil {
			require.NoError(t, s.Validate(body))
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(order, `{"id":1}`)
	f.Add(person, `{"name":"A"}`)
	f.Fuzz(func(t *testing.T, text, body string) {
		for _, language := range []Type{Avro, JSON} {
			if s, err := Parse(language, text); err == nil {
				assert.Equal(t, Fingerprint(language, s.Text), Fingerprint(language, parse(t, language, s.Text).Text))
				_, _ = s.Validate([]byte(body)), Mask([]byte(body), []*Schema{s})
			}
		}
	})
}

func BenchmarkValidate(b *testing.B) {
	for body, s := range map[string]*Schema{
		`{"id":1,"email":"ann@example.com","state":"PAID","lines":[{"count":2,"phone":3},{"count":1}]}`:  parse(b, Avro, order),
		`{"name":"Ann","age":30,"email":"ann@example.com","home":{"zip":"101000","street":"Tverskaya"}}`: parse(b, JSON, person),
	} {
		b.Run(string(s.Type), func(b *testing.B) {
			for b.Loop() {
				if err := s.Validate([]byte(body)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAKeyThatIsDataIsNotQuoted(t *testing.T) {
	t.Parallel()
	var (
		byKey = parse(t, JSON, `{"properties":{"by":{"additionalProperties":{"required":["n"],"properties":{"n":{"type":"integer"}}}}}}`)
		named = parse(t, JSON, `{"propertyNames":{"maxLength":3}}`)
		none  = parse(t, JSON, `{"propertyNames":false}`)
		maps  = parse(t, Avro, record(`{"name":"by","type":{"type":"map","values":{"type":"record","name":"N","fields":[{"name":"n","type":"int"}]}}}`))
	)
	for _, c := range []struct {
		schema     *Schema
		body, want string
	}{
		{byKey, `{"by":{"zhanna@example.com":{"n":"zhanna"}}}`, "field 'by.*.n'"},
		{byKey, `{"by":{"zhanna":{}}}`, "field 'by.*.n': it is required"},
		{byKey, `{"by":{"79991234567":{"n":1e99999}}}`, "field 'by.*.n': the number"},
		{byKey, `{"by":{"zhanna":{},"zhanna":{}}}`, "field 'by.*': the key is given twice"},
		{named, `{"zhanna":1}`, "maxLength"},
		{none, `{"zhanna":1}`, "the schema"},
		{maps, `{"by":{"zhanna":{"n":"zhanna"}}}`, "n': the value"},
		{maps, `{"by":{"zhanna":{}}}`, "n': it is required"},
		{maps, `{"by":{},"zhanna@example.com":1}`, "field '*': the schema has no such field"},
		{parse(t, JSON, person), `{"name":"A","+79991234567":1}`, "field '*': the schema has no such field"},
		{parse(t, JSON, `{"enum":["a"]}`), `"zhanna"`, "'a'"},
		{parse(t, JSON, `{"const":"a"}`), `"zhanna"`, "'a'"},
	} {
		if err := c.schema.Validate([]byte(c.body)); assert.ErrorContains(t, err, c.want, c.body) {
			assert.NotRegexp(t, "zhanna|example|7999", err.Error())
		}
	}
}
