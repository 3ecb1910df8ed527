package topic

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"sluice/modules/messaging/queue"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/lineage"
)

const (
	maxMessageBytes  = 256 << 10
	maxSubjectLength = 100
	// envelopeBytes is about what an envelope adds.
	envelopeBytes = 512
)

// Message is one to publish. A nil field was not given.
type Message struct {
	Body    string
	Subject *string
	// Structure is "json" if Body is an object with a text for each protocol.
	Structure                string
	Attributes               []queue.Attribute
	GroupID, DeduplicationID *string
	TraceHeader              string
	Lineage                  lineage.Lineage
}

// Size is the message's size as SNS counts it.
func (m *Message) Size() int { return queue.Outgoing{Body: m.Body, Attributes: m.Attributes}.Size() }

// Published acknowledges a committed message. Only a FIFO topic gives it a number.
type Published struct {
	MessageID      string
	SequenceNumber string
	// Queues is how many got it: none if no subscription matched, or if it was a duplicate.
	Queues int
}

// notification is a message that has passed every check, with the text that queues get.
type notification struct {
	Message
	id  uuid.UUID
	seq string
	// head is the envelope up to where it names its subscription. It is made on first use.
	head string
}

func newNotification(t *topic, m Message) (*notification, error) {
	switch {
	case m.Body == "":
		return nil, Invalid("Empty message")
	case m.Size() > maxMessageBytes:
		return nil, Invalid("Message too long")
	case !utf8.ValidString(m.Body):
		return nil, Invalid("Message Reason: It must be UTF-8 text")
	case m.Subject != nil && (*m.Subject == "" || utf8.RuneCountInString(*m.Subject) > maxSubjectLength ||
		!utf8.ValidString(*m.Subject) || strings.ContainsFunc(*m.Subject, unicode.IsControl)):
		return nil, Invalid("Subject")
	}
	for i := range m.Attributes { // one at a time, since only a raw delivery is held to SQS's ten
		if err := queue.CheckAttributes(m.Attributes[i : i+1]); err != nil {
			return nil, fault.New(fault.Invalid, CodeParameterValueInvalid, "%s", fault.From(err).Message)
		}
	}
	n := &notification{Message: m, id: uuid.New()}
	return n, cmp.Or(n.pickText(), n.address(t))
}

func (n *notification) pickText() error {
	if n.Structure == "" {
		return nil
	} else if n.Structure != "json" {
		return Invalid("MessageStructure Reason: It must be json")
	}
	var byProtocol map[string]any
	if json.Unmarshal([]byte(n.Body), &byProtocol) != nil {
		return Invalid("Message Structure - JSON message body failed to parse")
	}
	fallback, _ := byProtocol["default"].(string)
	if fallback == "" {
		return Invalid("Message Structure - No default entry in JSON message body")
	}
	own, _ := byProtocol["sqs"].(string)
	n.Body = cmp.Or(own, fallback)
	return nil
}

// address checks the group, and settles the deduplication id.
func (n *notification) address(t *topic) error {
	_, badGroup := queue.OptionalID("MessageGroupId", n.GroupID)
	_, badID := queue.OptionalID("MessageDeduplicationId", n.DeduplicationID)
	switch {
	case !t.FIFO() && n.DeduplicationID != nil:
		return Invalid("MessageDeduplicationId Reason: The request includes MessageDeduplicationId parameter that is not valid for this topic type")
	case badGroup != nil || badID != nil || !t.FIFO():
		return cmp.Or(badGroup, badID)
	case n.GroupID == nil:
		return Invalid("The MessageGroupId parameter is required for FIFO topics")
	case n.DeduplicationID != nil:
	case t.attributes[attrContentDedup] == "":
		return Invalid("The topic should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly")
	default:
		sum := sha256.Sum256([]byte(n.Body))
		n.DeduplicationID = new(hex.EncodeToString(sum[:]))
	}
	return nil
}

// outgoing is what a subscriber's queue gets. As on AWS, a FIFO topic's group does not reach a standard queue.
func (n *notification) outgoing(t *topic, to *subscriber, fifo bool, baseURL string) queue.Outgoing {
	out := queue.Outgoing{Body: n.Body, Attributes: n.Attributes, TraceHeader: n.TraceHeader, Lineage: n.Lineage}
	if fifo == t.FIFO() {
		out.GroupID, out.DeduplicationID = n.GroupID, n.DeduplicationID
	}
	if !to.raw {
		if n.head == "" {
			n.head = n.envelopeHead(t, baseURL)
		}
		out.Body, out.Attributes = n.head+to.id.String()+`"}`, nil
	}
	return out
}

type envelopeAttribute struct{ Type, Value string }

// unsigned is that word in base64. No certificate could pass for Amazon's, yet typed readers need a signature and a URL to be there.
const unsigned = "dW5zaWduZWQ="

func (n *notification) envelopeHead(t *topic, baseURL string) string {
	baseURL = strings.ToValidUTF8(baseURL, "")
	envelope := struct {
		Type              string
		MessageID         string  `json:"MessageId"`
		SequenceNumber    string  `json:",omitzero"`
		TopicARN          string  `json:"TopicArn"`
		Subject           *string `json:",omitzero"`
		Message           string
		Timestamp         string
		SignatureVersion  *string                      `json:",omitzero"`
		Signature         *string                      `json:",omitzero"`
		SigningCertURL    *string                      `json:",omitzero"`
		MessageAttributes map[string]envelopeAttribute `json:",omitempty"`
		UnsubscribeURL    string
	}{
		Type: "Notification", MessageID: n.id.String(), SequenceNumber: n.seq, TopicARN: t.row.Arn, Subject: n.Subject, Message: n.Body,
		Timestamp: time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), MessageAttributes: map[string]envelopeAttribute{},
		UnsubscribeURL: baseURL + "/?Action=Unsubscribe&SubscriptionArn=" + t.row.Arn + ":",
	}
	if !t.FIFO() {
		envelope.SignatureVersion, envelope.Signature, envelope.SigningCertURL = new(cmp.Or(t.attributes["SignatureVersion"], "1")), new(unsigned), new(baseURL+"/unsigned.pem")
	}
	for _, a := range n.Attributes {
		envelope.MessageAttributes[a.Name] = envelopeAttribute{a.DataType, a.StringValue + base64.StdEncoding.EncodeToString(a.BinaryValue)}
	}
	encoded, _ := json.Marshal(envelope, json.Deterministic(true)) // every text has been checked
	return queue.EscapeJSON(strings.TrimSuffix(string(encoded), `"}`))
}
