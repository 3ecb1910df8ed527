package console

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/telemetry"
)

// Topic is a topic as its tenant sees it.
type Topic struct {
	Name          string            `json:"name"`
	Region        string            `json:"region"`
	ARN           string            `json:"arn"`
	Attributes    map[string]string `json:"attributes" doc:"Those that have been set, by their SNS names."`
	Tags          map[string]string `json:"tags"`
	Subscriptions int64             `json:"subscriptions"`
	CreatedAt     int64             `json:"createdAt"`
}

// Subscription has a queue get a topic's messages.
type Subscription struct {
	ID         string            `json:"id"`
	ARN        string            `json:"arn"`
	QueueARN   string            `json:"queueArn"`
	Attributes map[string]string `json:"attributes" doc:"By their SNS names: RawMessageDelivery, FilterPolicy, FilterPolicyScope, RedrivePolicy."`
	Problem    string            `json:"problem" doc:"Why the queue is left out of publishes, if it is."`
}

// NewSubscription names the queue to subscribe.
type NewSubscription struct {
	QueueARN   string            `json:"queueArn"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// NewTopicMessage is a message to publish.
type NewTopicMessage struct {
	Body            string           `json:"body"`
	Subject         *string          `json:"subject,omitempty"`
	GroupID         *string          `json:"groupId,omitempty"`
	DeduplicationID *string          `json:"deduplicationId,omitempty"`
	Attributes      []QueueAttribute `json:"attributes,omitempty"`
}

// TopicMessage acknowledges a committed publish.
type TopicMessage struct {
	ID     string `json:"id"`
	Queues int    `json:"queues" doc:"How many got it: none if no subscription matched, or if it was a duplicate."`
}

// TopicPath is embedded by the input of every route about one topic.
type TopicPath struct {
	Name   string `path:"name"`
	Region string `query:"region" doc:"Needed only when several regions have the name."`
}

func (p *TopicPath) ref() topic.Ref { return topic.Ref{Region: p.Region, Name: p.Name} }

type topicInput[T any] struct {
	TopicPath
	Body T
}

type subscriptionPath struct {
	TopicPath
	ID string `path:"id"`
}

type subscriptionChange struct {
	TopicPath
	ID   string `path:"id"`
	Body QueueChange
}

type topicTagPath struct {
	TopicPath
	Key string `path:"key"`
}

type done = httpapi.JSON[httpapi.Done]

// maxFilterBodyBytes fits the largest filter policy, quoted.
const maxFilterBodyBytes = 1 << 20

func (h handlers) addTopicRoutes(g *httpapi.Group) {
	const one, subscriptions = "/topics/{name}", "/topics/{name}/subscriptions"
	httpapi.StreamList(g, httpapi.Route{ID: "listTopics", Method: http.MethodGet, Path: "/topics", Summary: "List topics"}, h.listTopics)
	httpapi.HandleBased(g, httpapi.Route{ID: "createTopic", Method: http.MethodPost, Path: "/topics", Summary: "Create a topic", Status: http.StatusCreated}, h.createTopic,
		func(ctx context.Context, in *httpapi.JSON[NewQueue]) (Topic, error) {
			return httpapi.BodyOf(h.getTopic(ctx, &TopicPath{Name: in.Body.Name, Region: queue.RegionOf(in.Body.Region)}))
		})
	httpapi.Handle(g, httpapi.Route{ID: "getTopic", Method: http.MethodGet, Path: one, Summary: "Describe a topic"}, h.getTopic)
	changeTopic(h, g, httpapi.Route{ID: "updateTopic", Method: http.MethodPatch, Path: one, Summary: "Change a topic's attributes"},
		func(ctx context.Context, in *topicInput[QueueChange]) (*done, error) {
			return httpapi.OK(h.Topics.SetAttributes(ctx, identity.CallerFrom(ctx), in.ref(), in.Body.Attributes))
		})
	changeTopic(h, g, httpapi.Route{ID: "deleteTopic", Method: http.MethodDelete, Path: one, Summary: "Delete a topic and its subscriptions"},
		func(ctx context.Context, in *TopicPath) (*done, error) {
			return httpapi.OK(h.Topics.Delete(ctx, identity.CallerFrom(ctx), in.ref()))
		})
	changeTopic(h, g, httpapi.Route{ID: "tagTopic", Method: http.MethodPost, Path: one + "/tags", Summary: "Add tags to a topic"},
		func(ctx context.Context, in *topicInput[QueueTags]) (*done, error) {
			return httpapi.OK(h.Topics.Tag(ctx, identity.CallerFrom(ctx), in.ref(), in.Body.Tags))
		})
	changeTopic(h, g, httpapi.Route{ID: "untagTopic", Method: http.MethodDelete, Path: one + "/tags/{key}", Summary: "Remove a topic's tag"},
		func(ctx context.Context, in *topicTagPath) (*done, error) {
			return httpapi.OK(h.Topics.Untag(ctx, identity.CallerFrom(ctx), in.ref(), []string{in.Key}))
		})
	httpapi.Handle(g, httpapi.Route{
		ID: "publishMessage", Method: http.MethodPost, Path: one + "/messages", Summary: "Publish a message", MaxBodyBytes: maxSendBytes, Repeat: httpapi.RepeatByService,
	}, h.publishMessage)

	httpapi.Handle(g, httpapi.Route{ID: "listSubscriptions", Method: http.MethodGet, Path: subscriptions, Summary: "List a topic's subscriptions"}, h.listSubscriptions)
	httpapi.HandleBased(g, httpapi.Route{
		ID: "subscribe", Method: http.MethodPost, Path: subscriptions, Summary: "Subscribe a queue", Status: http.StatusCreated, MaxBodyBytes: maxFilterBodyBytes,
	}, h.subscribe, func(ctx context.Context, in *topicInput[NewSubscription]) (Subscription, error) {
		found, err := h.Topics.SubscriptionOf(ctx, identity.CallerFrom(ctx), in.ref(), queue.ParseARN(in.Body.QueueARN))
		return viewSubscription(ctx, found), err
	})
	httpapi.HandleBased(g, httpapi.Route{
		ID: "updateSubscription", Method: http.MethodPatch, Path: subscriptions + "/{id}", Summary: "Change a subscription's attributes", MaxBodyBytes: maxFilterBodyBytes,
	}, func(ctx context.Context, in *subscriptionChange) (*done, error) {
		return httpapi.OK(h.Topics.SetSubscriptionAttributes(ctx, identity.CallerFrom(ctx), in.ref(), in.ID, in.Body.Attributes))
	}, func(ctx context.Context, in *subscriptionChange) (Subscription, error) {
		found, err := h.Topics.StoredSubscription(ctx, identity.CallerFrom(ctx), in.ref(), in.ID)
		return viewSubscription(ctx, found), err
	})
	httpapi.Handle(g, httpapi.Route{ID: "unsubscribe", Method: http.MethodDelete, Path: subscriptions + "/{id}", Summary: "Remove a subscription"},
		func(ctx context.Context, in *subscriptionPath) (*done, error) {
			return httpapi.OK(h.Topics.Unsubscribe(ctx, identity.CallerFrom(ctx), in.ref(), in.ID))
		})
}

// changeTopic adds a write that may be based on the topic's description.
func changeTopic[In, Out any, P naming[In, topic.Ref]](h handlers, g *httpapi.Group, route httpapi.Route, handler func(context.Context, P) (*Out, error)) {
	httpapi.HandleBased(g, route, func(ctx context.Context, in *In) (*Out, error) { return handler(ctx, in) }, func(ctx context.Context, in *In) (Topic, error) {
		summary, err := h.Topics.Summary(ctx, identity.CallerFrom(ctx), P(in).ref())
		return viewTopic(summary), err
	})
}

func viewTopic(t topic.Summary) Topic {
	return Topic{Name: t.Name, Region: t.Region, ARN: t.ARN(), Attributes: t.Settings, Tags: t.Tags, Subscriptions: t.Subscriptions, CreatedAt: t.CreatedAt.UnixMilli()}
}

func (h handlers) listTopics(ctx context.Context, emit func(Topic) error) error {
	return h.Topics.Summaries(ctx, identity.CallerFrom(ctx), "", topic.Ref{}, func(summary topic.Summary) error { return emit(viewTopic(summary)) })
}

func (h handlers) getTopic(ctx context.Context, in *TopicPath) (*httpapi.JSON[Topic], error) {
	summary, err := h.Topics.Summary(ctx, identity.CallerFrom(ctx), in.ref())
	return httpapi.Answer(viewTopic(summary)), err
}

func (h handlers) createTopic(ctx context.Context, in *httpapi.JSON[NewQueue]) (*httpapi.JSON[Topic], error) {
	ref, err := h.Topics.Create(ctx, identity.CallerFrom(ctx), topic.Definition(in.Body))
	if err != nil {
		return nil, err
	}
	return h.getTopic(ctx, &TopicPath{Name: ref.Name, Region: ref.Region})
}

func (h handlers) publishMessage(ctx context.Context, in *topicInput[NewTopicMessage]) (*httpapi.JSON[TopicMessage], error) {
	message := topic.Message{
		Body: in.Body.Body, Subject: in.Body.Subject, GroupID: in.Body.GroupID, DeduplicationID: in.Body.DeduplicationID, Lineage: telemetry.IDsFrom(ctx).Lineage,
	}
	for _, attribute := range in.Body.Attributes {
		message.Attributes = append(message.Attributes, queue.Attribute(attribute))
	}
	published, err := h.Topics.Publish(ctx, identity.CallerFrom(ctx), in.ref(), httpapi.RequestFrom(ctx).BaseURL, []topic.Message{message})
	if h.meter(ctx, "Publish", err == nil, message.Size()); err != nil {
		return nil, err
	}
	return httpapi.Answer(TopicMessage{ID: published[0].MessageID, Queues: published[0].Queues}), nil
}

func viewSubscription(ctx context.Context, s topic.Subscription) Subscription {
	return Subscription{ID: s.ID.String(), ARN: s.ARN(), QueueARN: s.Queue.ARN(), Attributes: topic.WithDefaults(s.Settings), Problem: s.Problem.In(ctx)}
}

func (h handlers) listSubscriptions(ctx context.Context, in *TopicPath) (*httpapi.JSON[httpapi.List[Subscription]], error) {
	all, err := h.Topics.Subscriptions(ctx, identity.CallerFrom(ctx), in.ref())
	return httpapi.ListOf(all, func(s topic.Subscription) Subscription { return viewSubscription(ctx, s) }), err
}

func (h handlers) subscribe(ctx context.Context, in *topicInput[NewSubscription]) (*httpapi.JSON[Subscription], error) {
	made, err := h.Topics.Subscribe(ctx, identity.CallerFrom(ctx), in.ref(), queue.ParseARN(in.Body.QueueARN), in.Body.Attributes)
	return httpapi.Answer(viewSubscription(ctx, made)), err
}
