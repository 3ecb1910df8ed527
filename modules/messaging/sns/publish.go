package sns

import (
	"cmp"
	"context"

	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/telemetry"
)

// outgoing holds the members that a single publish shares with an entry of a batch.
type outgoing struct {
	Message, MessageStructure string
	Subject                   *string
	MessageAttributes         aws.Pairs[attributeValue] `json:"MessageAttributes.entry"`
	GroupID                   *string                   `json:"MessageGroupId"`
	DeduplicationID           *string                   `json:"MessageDeduplicationId"`
}

type attributeValue struct {
	DataType, StringValue string
	BinaryValue           []byte
}

type published struct {
	MessageID      string `xml:"MessageId"`
	SequenceNumber string `xml:",omitempty"`
}

// publishAll publishes, and counts the messages for the bill.
func (c *call) publishAll(ctx context.Context, all ...outgoing) ([]published, error) {
	messages := make([]topic.Message, len(all))
	for i, o := range all {
		messages[i] = topic.Message{
			Body: o.Message, Subject: o.Subject, Structure: o.MessageStructure, GroupID: o.GroupID, DeduplicationID: o.DeduplicationID,
			TraceHeader: c.Request.Header.Get("X-Amzn-Trace-Id"), Lineage: telemetry.IDsFrom(ctx).Lineage,
		}
		for _, a := range o.MessageAttributes {
			messages[i].Attributes = append(messages[i].Attributes, queue.Attribute{
				Name: a.Name, DataType: a.Value.DataType, StringValue: a.Value.StringValue, BinaryValue: a.Value.BinaryValue,
			})
		}
	}
	results, err := c.Topics.Publish(ctx, c.Caller, c.topic, c.BaseURL(), messages)
	if err != nil {
		return nil, err
	}
	outputs := make([]published, len(results))
	for i, result := range results {
		outputs[i] = published{result.MessageID, result.SequenceNumber}
		c.Messages, c.Bytes = c.Messages+1, c.Bytes+messages[i].Size()
	}
	return outputs, nil
}

type publish struct {
	onTopic
	TargetARN string `json:"TargetArn"` // another name for it
	outgoing
}

func (in *publish) arn() (string, string) { return "TopicArn", cmp.Or(in.TopicARN, in.TargetARN) }

func (in *publish) run(ctx context.Context, c *call) (any, error) {
	outputs, err := c.publishAll(ctx, in.outgoing)
	if err != nil {
		return nil, err
	}
	return &outputs[0], nil
}

type publishBatch struct {
	onTopic
	Entries aws.Entries[publishEntry] `json:"PublishBatchRequestEntries.member"`
}

type publishEntry struct {
	aws.EntryID
	outgoing
}

type publishedEntry struct {
	aws.EntryID
	published
}

// publishBatchOutput has no failed entry: as on AWS, a bad one fails the whole call.
type publishBatchOutput struct {
	Successful members[publishedEntry]
	Failed     struct{}
}

func (in *publishBatch) run(ctx context.Context, c *call) (any, error) {
	if err := in.Entries.Check(c.Action.Name); err != nil {
		return nil, err
	}
	all := make([]outgoing, len(in.Entries))
	for i, entry := range in.Entries {
		all[i] = entry.outgoing
	}
	outputs, err := c.publishAll(ctx, all...)
	batch := &publishBatchOutput{}
	for i, output := range outputs {
		batch.Successful.Items = append(batch.Successful.Items, publishedEntry{in.Entries[i].EntryID, output})
	}
	return batch, err
}
