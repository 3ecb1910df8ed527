package queue

import (
	"crypto/md5" //nolint:gosec // the checksum that SQS prescribes
	"encoding/binary"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxAttributes        = 10
	maxAttributeNameSize = 256
	traceHeaderName      = "AWSTraceHeader"
	maxTraceHeaderSize   = 4096

	transportText   = 1
	transportBinary = 2
)

var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// scripts are the letters, marks and digits beyond ASCII that an attribute's name may hold. They are whole
// blocks of Unicode, so that sqs_attributes in SQL can have the same list whatever the database's locale.
var scripts = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0xB5, Hi: 0xB5, Stride: 1},
		{Lo: 0xC0, Hi: 0xD6, Stride: 1},
		{Lo: 0xD8, Hi: 0xF6, Stride: 1},
		{Lo: 0xF8, Hi: 0x1FFF, Stride: 1},
		{Lo: 0x2C00, Hi: 0x2DFF, Stride: 1},
		{Lo: 0x3005, Hi: 0x3007, Stride: 1},
		{Lo: 0x3041, Hi: 0x31FF, Stride: 1},
		{Lo: 0x3400, Hi: 0xD7FF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFDCF, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x10000, Hi: 0x1BFFF, Stride: 1}, {Lo: 0x1E000, Hi: 0x1EBFF, Stride: 1}, {Lo: 0x20000, Hi: 0x3FFFD, Stride: 1}},
}

// validText reports whether text is UTF-8 made of the characters that XML, and so SQS, allows.
func validText(text string) bool {
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
				return false
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || r == 0xFFFE || r == 0xFFFF {
			return false
		}
		i += size
	}
	return true
}

// EscapeJSON escapes the two characters that JSON leaves bare and SQS refuses.
var EscapeJSON = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`).Replace

func (a Attribute) baseType() string {
	base, _, _ := strings.Cut(a.DataType, ".")
	return base
}

// Size is what the attribute adds to a message's size.
func (a Attribute) Size() int {
	return len(a.Name) + len(a.DataType) + len(a.StringValue) + len(a.BinaryValue)
}

// CheckAttributes checks a message's attributes, and their number.
func CheckAttributes(attributes []Attribute) error {
	if len(attributes) > maxAttributes {
		return invalidParameter("A message can have at most %d attributes, and this one has %d.", maxAttributes, len(attributes))
	}
	for i, attribute := range attributes {
		if slices.ContainsFunc(attributes[:i], func(other Attribute) bool { return other.Name == attribute.Name }) {
			return invalidParameter("The message attribute %s is given twice.", excerpt(attribute.Name))
		}
		if err := attribute.check(); err != nil {
			return err
		}
	}
	return nil
}

// check never quotes the value, which may be personal data.
func (a Attribute) check() error {
	flaw := func(reason string) error {
		return invalidParameter("The message attribute %s is invalid: %s.", excerpt(a.Name), reason)
	}
	if utf8.RuneCountInString(a.Name) > maxAttributeNameSize {
		return flaw("its name is longer than 256 characters")
	}
	for part := range strings.SplitSeq(a.Name, ".") {
		if part == "" || strings.ContainsFunc(part, func(r rune) bool { return !isWordRune(r) && !unicode.Is(scripts, r) }) {
			return flaw("a name is made of letters, digits, hyphens and underscores, with single dots between them")
		}
	}
	if first, _, dotted := strings.Cut(strings.ToLower(a.Name), "."); dotted && (first == "aws" || first == "amazon") {
		return flaw("the prefixes AWS. and Amazon. are reserved")
	}

	base := a.baseType()
	switch {
	case base != "String" && base != "Number" && base != "Binary", a.DataType == base+".":
		return invalidParameter("The message attribute '%s' has an invalid message attribute type, "+
			"the set of supported type prefixes is Binary, Number, and String.", a.Name)
	case utf8.RuneCountInString(a.DataType) > maxAttributeNameSize || !validText(a.DataType):
		return flaw("its type is too long, or holds a character that is not allowed")
	case base == "Binary" && len(a.BinaryValue) == 0, base != "Binary" && a.StringValue == "":
		return invalidParameter("Message (user) attribute '%s' must contain a non-empty value of type '%s'.", a.Name, base)
	case a.StringValue != "" && len(a.BinaryValue) > 0:
		return flaw("it has both a StringValue and a BinaryValue")
	case !validText(a.StringValue):
		return flaw("its value holds a character that is not allowed")
	case base == "Number" && !decimal.MatchString(a.StringValue):
		return flaw("its value is not a number")
	}
	return nil
}

// traceHeader returns the one system attribute that a sender may set.
func traceHeader(message Outgoing) (string, error) {
	for _, attribute := range message.SystemAttributes {
		if attribute.Name != traceHeaderName || attribute.DataType != "String" {
			return "", invalidParameter("The only message system attribute is %s, of type String.", traceHeaderName)
		}
		if len(attribute.StringValue) > maxTraceHeaderSize {
			return "", invalidParameter("%s is longer than %d bytes.", traceHeaderName, maxTraceHeaderSize)
		}
	}
	if len(message.SystemAttributes) > 0 {
		return message.SystemAttributes[0].StringValue, CheckAttributes(message.SystemAttributes)
	}
	// Proxies add the HTTP header, so an unusable one must not fail the send.
	if len(message.TraceHeader) > maxTraceHeaderSize || !validText(message.TraceHeader) {
		return "", nil
	}
	return message.TraceHeader, nil
}

// AttributesMD5 returns SQS's digest of message attributes, or "" if there are none.
func AttributesMD5(attributes []Attribute) string { return digest(encodeAttributes(attributes)) }

func digest(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	sum := md5.Sum(data) //nolint:gosec // as above
	return hex.EncodeToString(sum[:])
}

// encodeAttributes lays attributes out as SQS does for their digest. They are stored the same way.
func encodeAttributes(attributes []Attribute) (encoded []byte) {
	if len(attributes) > 1 {
		attributes = slices.SortedFunc(slices.Values(attributes), func(a, b Attribute) int { return strings.Compare(a.Name, b.Name) })
	}
	for _, attribute := range attributes {
		encoded = appendField(appendField(encoded, attribute.Name), attribute.DataType)
		if attribute.baseType() == "Binary" {
			encoded = appendField(append(encoded, transportBinary), attribute.BinaryValue)
		} else {
			encoded = appendField(append(encoded, transportText), attribute.StringValue)
		}
	}
	return encoded
}

func appendField[Text string | []byte](to []byte, field Text) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(len(field))), field...)
}

var errDamagedAttributes = errors.New("the stored attributes are damaged")

func decodeAttributes(encoded []byte) (attributes []Attribute, err error) {
	take := func(size int) (taken []byte) {
		if size < 0 || size > len(encoded) {
			encoded, err = nil, errDamagedAttributes
			return make([]byte, 4)
		}
		taken, encoded = encoded[:size], encoded[size:]
		return taken
	}
	field := func() []byte { return take(int(binary.BigEndian.Uint32(take(4)))) }

	for len(encoded) > 0 {
		attribute := Attribute{Name: string(field()), DataType: string(field())}
		if take(1)[0] == transportBinary {
			attribute.BinaryValue = field()
		} else {
			attribute.StringValue = string(field())
		}
		attributes = append(attributes, attribute)
	}
	return attributes, err
}
