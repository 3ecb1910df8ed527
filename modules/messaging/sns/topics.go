package sns

import (
	"context"

	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/topic"
)

// onTopic is embedded by the input of an action that takes a topic's ARN.
type onTopic struct {
	TopicARN string `json:"TopicArn"`
}

func (in *onTopic) arn() (string, string) { return "TopicArn", in.TopicARN }

// attribute is an entry of a map in an answer.
type attribute struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

type attributesOutput struct {
	Attributes []attribute `xml:"Attributes>entry"`
}

func outputOf(values map[string]string) *attributesOutput {
	output := &attributesOutput{}
	for _, pair := range aws.SortedPairs(values) {
		output.Attributes = append(output.Attributes, attribute{pair.Name, pair.Value})
	}
	return output
}

// oneAttribute is embedded by the input of an action that sets one.
type oneAttribute struct{ AttributeName, AttributeValue string }

func (a *oneAttribute) values() map[string]string {
	return map[string]string{a.AttributeName: a.AttributeValue}
}

type createTopic struct {
	Name                 string
	Attributes           aws.Pairs[string] `json:"Attributes.entry"`
	Tags                 aws.Pairs[string] `json:"Tags.member"`
	DataProtectionPolicy string
}

type topicARN struct {
	TopicARN string `xml:"TopicArn"`
}

func (in *createTopic) run(ctx context.Context, c *call) (any, error) {
	if in.DataProtectionPolicy != "" {
		return nil, topic.Invalid("DataProtectionPolicy Reason: Sluice does not apply data protection policies")
	}
	ref, err := c.Topics.Create(ctx, c.Caller, topic.Definition{Name: in.Name, Region: c.region, Attributes: in.Attributes.Map(), Tags: in.Tags.Map()})
	return &topicARN{ref.ARN()}, err
}

type deleteTopic struct{ onTopic }

func (in *deleteTopic) run(ctx context.Context, c *call) (any, error) {
	return nil, ignoreAbsent(c.Topics.Delete(ctx, c.Caller, c.topic))
}

type listTopics struct{ NextToken string }

type topicsOutput struct {
	Topics    members[topicARN]
	NextToken string `xml:",omitempty"`
}

// members is a list in an answer, which has its element even when it is empty.
type members[T any] struct {
	Items []T `xml:"member"`
}

func (in *listTopics) run(ctx context.Context, c *call) (any, error) {
	refs, next, err := c.Topics.List(ctx, c.Caller, c.region, in.NextToken)
	output := &topicsOutput{NextToken: next}
	for _, ref := range refs {
		output.Topics.Items = append(output.Topics.Items, topicARN{ref.ARN()})
	}
	return output, err
}

type getTopicAttributes struct{ onTopic }

func (in *getTopicAttributes) run(ctx context.Context, c *call) (any, error) {
	summary, err := c.Topics.Summary(ctx, c.Caller, c.topic)
	return outputOf(summary.Attributes), err
}

type setTopicAttributes struct {
	onTopic
	oneAttribute
}

func (in *setTopicAttributes) run(ctx context.Context, c *call) (any, error) {
	return nil, c.Topics.SetAttributes(ctx, c.Caller, c.topic, in.values())
}
