package push

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"sluice/modules/messaging/queue"
	"sluice/modules/platform/lineage"
)

// headerOf holds all of a message but its body. An attribute's name keeps its letter case, where the protocol does.
func headerOf(queueARN string, m *queue.Message) http.Header {
	header := http.Header{
		"Content-Type": {"text/plain; charset=utf-8"}, "X-Message-Id": {m.ID}, "X-Queue-Arn": {queueARN},
		"X-Receive-Count": {strconv.Itoa(m.ReceiveCount)}, "X-Sent-Timestamp": {strconv.FormatInt(m.SentAt.UnixMilli(), 10)},
	}
	if json.Valid([]byte(m.Body)) {
		header.Set("Content-Type", "application/json")
	}
	optional := map[string]string{"X-Message-Group-Id": m.GroupID, "X-Amzn-Trace-Id": escape(m.TraceHeader)}
	values := m.Lineage.Values()
	for _, name := range &lineage.Headers {
		optional[name] = values[name]
	}
	for name, value := range optional {
		if value != "" {
			header.Set(name, value)
		}
	}
	for _, a := range m.Attributes {
		header["X-Message-Attribute-"+escape(a.Name)] = []string{escape(a.StringValue) + base64.StdEncoding.EncodeToString(a.BinaryValue)}
	}
	return header
}

// escape percent-encodes what a header cannot carry: all but printable ASCII, a space at either end, and the percent sign itself.
func escape(text string) string {
	var escaped strings.Builder
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '%' || c == ' ' && (i == 0 || i == len(text)-1) {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
