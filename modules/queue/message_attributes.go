package queue

import (
	"crypto/md5" //nolint:gosec // the checksum that SQS prescribes
	"encoding/binary"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strings"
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

func (a Attribute) baseType() string {
	base, _, _ := strings.Cut(a.DataType, ".")
	return base
}

// Size is what the attribute adds to a message's size.
func (a Attribute) Size() int {
	return len(a.Name) + len(a.DataType) + len(a.StringValue) + len(a.BinaryValue)
}

func checkAttributes(attributes []Attribute) error {
	if len(attributes) > maxAttributes {
		return invalidParameter("A message can have at most %d attributes, and this one has %d.", maxAttributes, len(attributes))
	}
	for i, attribute := range attributes {
		if slices.ContainsFunc(attributes[:i], func(other Attribute) bool { return other.Name == attribute.Name }) {
			return invalidParameter("The message attribute %s is given twice.", excerpt(attribute.Name))
		}
		if reason := attribute.flaw(); reason != "" {
			return invalidParameter("The message attribute %s is invalid: %s.", excerpt(attribute.Name), reason)
		}
	}
	return nil
}

// flaw says what is wrong with the attribute, if anything is.
func (a Attribute) flaw() string {
	if len(a.Name) > maxAttributeNameSize {
		return "its name is longer than 256 characters"
	}
	for part := range strings.SplitSeq(a.Name, ".") {
		if !isWord(part) {
			return "a name is made of letters, digits, hyphens and underscores, with single dots between them"
		}
	}
	if first, _, dotted := strings.Cut(a.Name, "."); dotted && (strings.EqualFold(first, "AWS") || strings.EqualFold(first, "Amazon")) {
		return "the prefixes AWS. and Amazon. are reserved"
	}

	base := a.baseType()
	switch {
	case base != "String" && base != "Number" && base != "Binary", a.DataType == base+".":
		return "its type must be String, Number or Binary, with an optional .label"
	case utf8.RuneCountInString(a.DataType) > maxAttributeNameSize || !validText(a.DataType):
		return "its type is too long, or holds a character that is not allowed"
	case base == "Binary" && (len(a.BinaryValue) == 0 || a.StringValue != ""):
		return "its type needs a BinaryValue that is not empty, and no StringValue"
	case base != "Binary" && (a.StringValue == "" || len(a.BinaryValue) > 0):
		return "its type needs a StringValue that is not empty, and no BinaryValue"
	case !validText(a.StringValue):
		return "its value holds a character that is not allowed"
	case base == "Number" && !decimal.MatchString(a.StringValue):
		return "its value is not a number"
	}
	return ""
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
		return message.SystemAttributes[0].StringValue, checkAttributes(message.SystemAttributes)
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
