package telemetry

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/textproto"
	"strings"
)

// The headers that travel with a message.
const (
	HeaderCorrelationID = "X-Correlation-Id"
	HeaderCausationID   = "X-Causation-Id"
	HeaderOperationID   = "X-Operation-Id"
	HeaderSchemaVersion = "X-Schema-Version"
	HeaderTraceparent   = "traceparent"
	HeaderTracestate    = "tracestate"
)

// LineageHeaders lists them all.
var LineageHeaders = [...]string{
	HeaderCorrelationID, HeaderCausationID, HeaderOperationID, HeaderSchemaVersion, HeaderTraceparent, HeaderTracestate,
}

// lineageKeys are [LineageHeaders] as net/http spells them.
var lineageKeys = func() (keys [len(LineageHeaders)]string) {
	for i, name := range &LineageHeaders {
		keys[i] = textproto.CanonicalMIMEHeaderKey(name)
	}
	return keys
}()

const maxLineageValue = 512

// Lineage says where a message or a post came from: a JSON object of
// [LineageHeaders], or "" for none. It is stored as it is, and parsed only on demand.
type Lineage string

// NewLineage holds the given values.
func NewLineage(values map[string]string) Lineage {
	if len(values) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(values) //nolint:errchkjson // a map of strings always encodes
	return Lineage(encoded)
}

// Values returns the headers by name, in a map that the caller may change.
func (l Lineage) Values() map[string]string {
	values := map[string]string{}
	if l != "" {
		_ = json.Unmarshal([]byte(l), &values) // only Sluice writes it
	}
	return values
}

// requestLineage refuses a bad id, but only drops bad trace context, as W3C asks: proxies add it.
func requestLineage(header http.Header) (Lineage, error) {
	var values map[string]string
	for i, key := range &lineageKeys {
		name, value := LineageHeaders[i], strings.Join(header[key], ",")
		if value == "" {
			continue
		}
		usable := len(value) <= maxLineageValue && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
		switch {
		case name == HeaderTraceparent && (!usable || !validTraceparent(value)):
			continue
		case name == HeaderTracestate && (!usable || values[HeaderTraceparent] == ""):
			continue
		case !usable:
			return "", fmt.Errorf("the %s header must be at most %d printable ASCII characters", name, maxLineageValue)
		case values == nil:
			values = map[string]string{}
		}
		values[name] = value
	}
	return NewLineage(values), nil
}
