// Package sns holds the actions of Amazon SNS that lead to queues. The wire is in package aws, and the
// rules of topics are in package topic.
//
// Each action is an input struct whose run method calls the topic service and returns an output struct.
// SNS speaks only the Query protocol, so a json tag here is a member's path in the form.
package sns

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/fault"
)

// Config holds the service's collaborators.
type Config struct {
	Topics *topic.Service
	Usage  topic.Usage
}

// input is the decoded request of one action.
type input interface {
	// run returns a pointer to the action's output, or nil if it has none.
	run(ctx context.Context, c *call) (any, error)
}

var actions = []aws.Action{
	{Name: "CreateTopic", NewInput: aws.NewInput[createTopic]},
	{Name: "DeleteTopic", NewInput: aws.NewInput[deleteTopic]},
	{Name: "ListTopics", NewInput: aws.NewInput[listTopics], Effect: aws.ChangesNothing},
	{Name: "GetTopicAttributes", NewInput: aws.NewInput[getTopicAttributes], Effect: aws.ChangesNothing},
	{Name: "SetTopicAttributes", NewInput: aws.NewInput[setTopicAttributes]},

	{Name: "Subscribe", NewInput: aws.NewInput[subscribe]},
	{Name: "Unsubscribe", NewInput: aws.NewInput[unsubscribe]},
	{Name: "ListSubscriptions", NewInput: aws.NewInput[listSubscriptions], Effect: aws.ChangesNothing},
	{Name: "ListSubscriptionsByTopic", NewInput: aws.NewInput[listSubscriptionsByTopic], Effect: aws.ChangesNothing},
	{Name: "GetSubscriptionAttributes", NewInput: aws.NewInput[getSubscriptionAttributes], Effect: aws.ChangesNothing},
	{Name: "SetSubscriptionAttributes", NewInput: aws.NewInput[setSubscriptionAttributes]},

	{Name: "Publish", NewInput: aws.NewInput[publish], Effect: aws.AddsMessages},
	{Name: "PublishBatch", NewInput: aws.NewInput[publishBatch], Effect: aws.AddsMessages},

	{Name: "TagResource", NewInput: aws.NewInput[tagResource]},
	{Name: "UntagResource", NewInput: aws.NewInput[untagResource]},
	{Name: "ListTagsForResource", NewInput: aws.NewInput[listTags], Effect: aws.ChangesNothing},
}

const codeNoResource = "ResourceNotFound"

var errorShapes = func() map[string]aws.ErrorShape {
	invalid := aws.PlainShape(topic.CodeInvalidParameter, http.StatusBadRequest)
	shapes := map[string]aws.ErrorShape{queue.CodeInvalidParameterValue: invalid, queue.CodeMissingParameter: invalid}
	for status, codes := range map[int][]string{
		http.StatusBadRequest: {
			topic.CodeInvalidParameter, topic.CodeParameterValueInvalid, queue.CodeBatchRequestTooLong,
			"EmptyBatchRequest", "TooManyEntriesInBatchRequest", "InvalidBatchEntryId", "BatchEntryIdsNotDistinct",
		},
		http.StatusForbidden: {topic.CodeTopicLimit, topic.CodeSubscriptionLimit, topic.CodeFilterLimit},
		http.StatusNotFound:  {topic.CodeNotFound, codeNoResource},
	} {
		for _, code := range codes {
			shapes[code] = aws.PlainShape(code, status)
		}
	}
	return shapes
}()

// New returns the service for an [aws.Handler].
func New(config Config) *aws.Service {
	serve := func(ctx context.Context, signed aws.Call) {
		c := &call{Call: signed, Config: &config, region: queue.RegionOf(signed.SignedRegion)}
		err := c.admit()
		if err == nil {
			err = c.Do(ctx, c)
		}
		c.Usage.Record(c.Caller.Tenant.ID, c.Action.Name, c.Messages, c.Bytes)
		c.Finish(ctx, err)
	}
	return &aws.Service{Name: "sns", Namespace: "http://sns.amazonaws.com/doc/2010-03-31/", Actions: actions, Errors: errorShapes, Serve: serve}
}

// call is one request on its way through the service.
type call struct {
	aws.Call
	*Config

	input  input
	region string
	// What an [arnInput] names.
	topic        topic.Ref
	subscription string
}

// arnInput is the input of an action that is about one topic or subscription.
type arnInput interface {
	arn() (parameter, value string)
}

// admit decodes a request, and reads the ARN that it is about.
func (c *call) admit() error {
	decoded, err := c.Decode()
	c.input, _ = decoded.(input)
	target, ok := decoded.(arnInput)
	if err != nil || !ok {
		return err
	}
	parameter, arn := target.arn()
	switch c.topic, c.subscription, err = topic.ParseARN(parameter, arn); {
	case err != nil:
		return err
	case parameter == subscriptionARN && c.subscription == "":
		return topic.Invalid("SubscriptionId")
	case parameter != subscriptionARN && c.subscription != "":
		return topic.Invalid("%s Reason: This is a subscription's ARN, and not a topic's", parameter)
	case c.topic.Region != c.region:
		return topic.Invalid("%s Reason: It is in the region %s, and the request is for %s", parameter, c.topic.Region, c.region)
	}
	return nil
}

// Run and the next two implement [aws.Work].
func (c *call) Run(ctx context.Context) (any, error) { return c.input.run(ctx, c) }

func (c *call) IsExactlyOnce(ctx context.Context) (bool, error) {
	return c.Topics.IsExactlyOnce(ctx, c.Caller, c.topic)
}

func (c *call) Describe() (*identity.Tenant, any, []string) {
	return c.Caller.Tenant, c.input, []string{c.region}
}

// ignoreAbsent is for a deletion, which on AWS succeeds if there is nothing to delete.
func ignoreAbsent(err error) error {
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}
