package console

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/platform/httpapi"
)

// QueueAttribute is a typed value that travels beside a message's body.
type QueueAttribute struct {
	Name        string `json:"name"`
	DataType    string `json:"dataType" doc:"String, Number or Binary, with an optional .label."`
	StringValue string `json:"stringValue,omitempty"`
	BinaryValue []byte `json:"binaryValue,omitempty"`
}

// NewQueueMessage is a message to send.
type NewQueueMessage struct {
	Body            string           `json:"body"`
	DelaySeconds    *int             `json:"delaySeconds,omitempty"`
	GroupID         *string          `json:"groupId,omitempty"`
	DeduplicationID *string          `json:"deduplicationId,omitempty"`
	Attributes      []QueueAttribute `json:"attributes,omitempty"`
}

// QueuedMessage acknowledges a committed message.
type QueuedMessage struct {
	ID        string `json:"id"`
	Duplicate bool   `json:"duplicate" doc:"A FIFO queue took it for a repeat of the message with this id, and stored nothing."`
}

// QueueMessage is a message as it lies in its queue.
type QueueMessage struct {
	ID               string           `json:"id"`
	Body             string           `json:"body"`
	Attributes       []QueueAttribute `json:"attributes"`
	State            string           `json:"state" enum:"visible,inFlight,delayed"`
	SentAt           int64            `json:"sentAt"`
	VisibleAt        int64            `json:"visibleAt"`
	ReceiveCount     int              `json:"receiveCount"`
	GroupID          string           `json:"groupId"`
	DeduplicationID  string           `json:"deduplicationId"`
	DeadLetterSource string           `json:"deadLetterSource" doc:"The ARN of the queue that gave up on it."`
}

// QueueMessagePage is a page of messages.
type QueueMessagePage struct {
	Items []QueueMessage `json:"items"`
	Next  string         `json:"next" doc:"Give it as after for the next page. Empty on the last."`
}

func (h handlers) addMessageRoutes(g *httpapi.Group) {
	const path = "/queues/{name}/messages"
	httpapi.Handle(g, httpapi.Route{
		ID: "sendMessage", Method: http.MethodPost, Path: path, Summary: "Send a message", MaxBodyBytes: maxSendBytes,
		Repeat: httpapi.RepeatByService,
	}, h.sendMessage)
	httpapi.Handle(g, httpapi.Route{
		ID: "browseMessages", Method: http.MethodGet, Path: path, Summary: "Look at messages without receiving them",
	}, h.browse)
}

func (h handlers) sendMessage(ctx context.Context, in *queueInput[NewQueueMessage]) (*httpapi.JSON[QueuedMessage], error) {
	message := queue.Outgoing{Body: in.Body.Body, DelaySeconds: in.Body.DelaySeconds, GroupID: in.Body.GroupID, DeduplicationID: in.Body.DeduplicationID}
	for _, attribute := range in.Body.Attributes {
		message.Attributes = append(message.Attributes, queue.Attribute(attribute))
	}
	sent, err := h.sendMetered(ctx, in.ref(), message)
	return httpapi.Answer(QueuedMessage{ID: sent.MessageID, Duplicate: sent.Duplicate}), err
}

func (h handlers) browse(ctx context.Context, in *struct {
	QueuePath

	After string `query:"after"`
},
) (*httpapi.JSON[QueueMessagePage], error) {
	traits, err := h.Queues.Traits(ctx, identity.CallerFrom(ctx), queue.ActionBrowse, in.ref())
	if err != nil {
		return nil, err
	}
	messages, next, err := h.Queues.Browse(ctx, identity.CallerFrom(ctx), in.ref(), in.After)
	for i := range messages {
		body, err := h.shown(ctx, traits, messages[i].Message, format.Mask)
		if err != nil {
			return nil, err
		}
		if string(body) != messages[i].Body { // the id may be the body's digest, against which guesses could be tried
			messages[i].Body, messages[i].DeduplicationID = string(body), ""
		}
	}
	return httpapi.Answer(QueueMessagePage{Items: httpapi.ListOf(messages, viewMessage).Body.Items, Next: next}), err
}

func viewMessage(m queue.Browsed) QueueMessage {
	view := QueueMessage{
		ID: m.ID, Body: m.Body, Attributes: make([]QueueAttribute, len(m.Attributes)), SentAt: m.SentAt.UnixMilli(), VisibleAt: m.VisibleAt.UnixMilli(),
		ReceiveCount: m.ReceiveCount, GroupID: m.GroupID, DeduplicationID: m.DeduplicationID, DeadLetterSource: m.DeadLetterSource,
	}
	for i, attribute := range m.Attributes {
		view.Attributes[i] = QueueAttribute(attribute)
	}
	switch {
	case m.Visible:
		view.State = "visible"
	case m.ReceiveCount > 0:
		view.State = "inFlight"
	default:
		view.State = "delayed"
	}
	return view
}
