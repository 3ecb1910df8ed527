package queue

import (
	"time"

	"sluice/modules/platform/lineage"
)

// Definition describes a queue to create.
type Definition struct {
	Name       string
	Region     string // DefaultRegion if empty
	Attributes map[string]string
	Tags       map[string]string
}

// Identity tells a queue from an earlier or later one of its name.
type Identity struct {
	Ref
	ID int64
}

// Counts are messages that something happened to.
type Counts struct{ Sent, Received, Deleted, DeadLettered int64 }

// Page selects part of a listing.
type Page struct {
	MaxResults *int   // without it, up to 1000 names and no token
	NextToken  string // from the page before
}

// Listing is one page of queue names, in order.
type Listing struct {
	Names     []string
	NextToken string
}

// Attribute is a named, typed value that travels beside a message's body.
type Attribute struct {
	Name        string
	DataType    string // String, Number or Binary, with an optional .label
	StringValue string
	BinaryValue []byte
}

// Outgoing is a message to send. A nil field was not given.
type Outgoing struct {
	Body             string
	Attributes       []Attribute
	SystemAttributes []Attribute // only AWSTraceHeader is allowed
	TraceHeader      string      // used when SystemAttributes has none; it has no digest
	DelaySeconds     *int
	GroupID          *string
	DeduplicationID  *string
	Lineage          lineage.Lineage
}

// Sent acknowledges a committed message. A field that does not apply is empty.
type Sent struct {
	MessageID             string
	SequenceNumber        string
	MD5OfBody             string
	MD5OfAttributes       string
	MD5OfSystemAttributes string
	// Duplicate says that a FIFO queue stored nothing, and the id is the earlier message's.
	Duplicate bool
}

// SendResult is the outcome of one entry of a batch.
type SendResult struct {
	Sent

	Err error
}

// ReceiveOptions are the parameters of a receive. A nil field takes its default or the queue's value.
type ReceiveOptions struct {
	MaxMessages       *int
	VisibilityTimeout *int
	WaitSeconds       *int
	AttemptID         *string
}

// Message is one delivery of a message. A field that does not apply is empty.
type Message struct {
	ID               string
	ReceiptHandle    string
	Body             string
	MD5OfBody        string
	Attributes       []Attribute // in byte order of name
	SenderID         string
	SentAt           time.Time
	FirstReceivedAt  time.Time
	ReceiveCount     int
	GroupID          string
	DeduplicationID  string
	SequenceNumber   string
	DeadLetterSource string // an ARN
	TraceHeader      string
	Lineage          lineage.Lineage
}

// VisibilityChange hides a delivered message for Timeout seconds from now.
type VisibilityChange struct {
	ReceiptHandle string
	Timeout       *int
}

// MoveRequest asks for the messages of a dead-letter queue to be moved.
type MoveRequest struct {
	SourceARN      string
	DestinationARN string // empty sends each message back to where it came from
	Rate           *int   // messages a second
}

// MoveTask is the state of a move. A field that does not apply is zero.
type MoveTask struct {
	Handle         string // only while it runs
	Status         string
	SourceARN      string
	DestinationARN string
	Rate           int
	Moved, ToMove  int64
	FailureReason  string
	StartedAt      time.Time
}
