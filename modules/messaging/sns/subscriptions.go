package sns

import (
	"cmp"
	"context"
	"maps"

	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic"
)

const (
	subscriptionARN = "SubscriptionArn"
	protocol        = "sqs"
)

// onSubscription is embedded by the input of an action that takes a subscription's ARN.
type onSubscription struct {
	SubscriptionARN string `json:"SubscriptionArn"`
}

func (in *onSubscription) arn() (string, string) { return subscriptionARN, in.SubscriptionARN }

type subscribe struct {
	onTopic
	Protocol, Endpoint string
	Attributes         aws.Pairs[string] `json:"Attributes.entry"`
}

type subscribeOutput struct {
	SubscriptionARN string `xml:"SubscriptionArn"`
}

func (in *subscribe) run(ctx context.Context, c *call) (any, error) {
	if in.Protocol != protocol {
		return nil, topic.Invalid("Protocol Reason: Sluice does not support the protocol %.40q, only %s. For HTTP, subscribe a queue that has the tag %s", in.Protocol, protocol, queue.TagPush)
	}
	made, err := c.Topics.Subscribe(ctx, c.Caller, c.topic, queue.ParseARN(in.Endpoint), in.Attributes.Map())
	return &subscribeOutput{made.ARN()}, err
}

type unsubscribe struct{ onSubscription }

func (in *unsubscribe) run(ctx context.Context, c *call) (any, error) {
	return nil, ignoreAbsent(c.Topics.Unsubscribe(ctx, c.Caller, c.topic, c.subscription))
}

type listSubscriptions struct{ NextToken string }

type listSubscriptionsByTopic struct {
	onTopic
	listSubscriptions
}

type listedSubscription struct {
	SubscriptionARN           string `xml:"SubscriptionArn"`
	Owner, Protocol, Endpoint string
	TopicARN                  string `xml:"TopicArn"`
}

type subscriptionsOutput struct {
	Subscriptions members[listedSubscription]
	NextToken     string `xml:",omitempty"`
}

func (in *listSubscriptions) run(ctx context.Context, c *call) (any, error) {
	page, next, err := c.Topics.ListSubscriptions(ctx, c.Caller, cmp.Or(c.topic, topic.Ref{Region: c.region}), in.NextToken)
	output := &subscriptionsOutput{NextToken: next}
	for _, s := range page {
		output.Subscriptions.Items = append(output.Subscriptions.Items, listedSubscription{s.ARN(), s.Topic.Account, protocol, s.Queue.ARN(), s.Topic.ARN()})
	}
	return output, err
}

type getSubscriptionAttributes struct{ onSubscription }

func (in *getSubscriptionAttributes) run(ctx context.Context, c *call) (any, error) {
	s, err := c.Topics.Subscription(ctx, c.Caller, c.topic, c.subscription)
	shown := map[string]string{
		subscriptionARN: s.ARN(), "TopicArn": s.Topic.ARN(), "Owner": s.Topic.Account, "SubscriptionPrincipal": s.Principal,
		"Protocol": protocol, "Endpoint": s.Queue.ARN(), "PendingConfirmation": "false", "ConfirmationWasAuthenticated": "true",
	}
	if maps.Copy(shown, topic.WithDefaults(s.Settings)); shown[topic.AttrFilter] == "" {
		delete(shown, topic.AttrFilterScope)
	}
	if s.Problem.EN != "" {
		shown["DeliveryProblem"] = s.Problem.EN
	}
	return outputOf(shown), err
}

type setSubscriptionAttributes struct {
	onSubscription
	oneAttribute
}

func (in *setSubscriptionAttributes) run(ctx context.Context, c *call) (any, error) {
	return nil, c.Topics.SetSubscriptionAttributes(ctx, c.Caller, c.topic, c.subscription, in.values())
}
