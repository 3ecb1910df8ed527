package sqs

import (
	"context"

	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/telemetry"
)

// outgoing holds the members that a single send shares with an entry of a batch.
type outgoing struct {
	MessageBody             string
	DelaySeconds            *int
	MessageAttributes       aws.Pairs[attributeValue] `query:"MessageAttribute"`
	MessageSystemAttributes aws.Pairs[attributeValue] `query:"MessageSystemAttribute"`
	GroupID                 *string                   `json:"MessageGroupId"`
	DeduplicationID         *string                   `json:"MessageDeduplicationId"`
}

func (o *outgoing) message(c *call) queue.Outgoing {
	return queue.Outgoing{
		Body:             o.MessageBody,
		Attributes:       attributesFromWire(o.MessageAttributes),
		SystemAttributes: attributesFromWire(o.MessageSystemAttributes),
		TraceHeader:      c.Request.Header.Get("X-Amzn-Trace-Id"),
		Lineage:          telemetry.IDsFrom(c.Request.Context()).Lineage,
		DelaySeconds:     o.DelaySeconds,
		GroupID:          o.GroupID,
		DeduplicationID:  o.DeduplicationID,
	}
}

// sent is [queue.Sent] under its names on the wire.
type sent struct {
	MessageID             string `json:"MessageId" xml:"MessageId"`
	SequenceNumber        string `json:",omitzero" xml:",omitempty"`
	MD5OfBody             string `json:"MD5OfMessageBody" xml:"MD5OfMessageBody"`
	MD5OfAttributes       string `json:"MD5OfMessageAttributes,omitzero" xml:"MD5OfMessageAttributes,omitempty"`
	MD5OfSystemAttributes string `json:"MD5OfMessageSystemAttributes,omitzero" xml:"MD5OfMessageSystemAttributes,omitempty"`
	Duplicate             bool   `json:"-" xml:"-"`
}

type sendMessage struct {
	onQueue
	outgoing
}

func (in *sendMessage) run(ctx context.Context, c *call) (any, error) {
	message := in.message(c)
	result, err := c.Queues.Send(ctx, c.Caller, c.queue, message)
	if err != nil {
		return nil, err
	}
	c.count(message.Body, message.Attributes)
	return (*sent)(&result), nil
}

type sendMessageBatch struct {
	onQueue

	Entries aws.Entries[sendEntry] `query:"SendMessageBatchRequestEntry"`
}

type sendEntry struct {
	aws.EntryID
	outgoing
}

type sendBatchOutput struct {
	Successful []sentEntry   `xml:"SendMessageBatchResultEntry"`
	Failed     []failedEntry `json:",omitempty" xml:"BatchResultErrorEntry"`
}

type sentEntry struct {
	aws.EntryID
	sent
}

func (in *sendMessageBatch) run(ctx context.Context, c *call) (any, error) {
	if err := in.Entries.Check(c.Action.Name); err != nil {
		return nil, err
	}
	messages := make([]queue.Outgoing, len(in.Entries))
	for i := range in.Entries {
		messages[i] = in.Entries[i].message(c)
	}
	results, err := c.Queues.SendBatch(ctx, c.Caller, c.queue, messages)
	if err != nil {
		return nil, err
	}
	output := &sendBatchOutput{Successful: make([]sentEntry, 0, len(results))}
	for i, result := range results {
		if id := in.Entries[i].EntryID; result.Err != nil {
			output.Failed = append(output.Failed, c.failedEntry(ctx, id, result.Err))
		} else {
			output.Successful = append(output.Successful, sentEntry{id, sent(result.Sent)})
			c.count(messages[i].Body, messages[i].Attributes)
		}
	}
	return output, nil
}
