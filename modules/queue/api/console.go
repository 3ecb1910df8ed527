package api

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"

	"sluice/modules/identity"
	"sluice/modules/platform/httpapi"
	"sluice/modules/queue"
)

// Queue is a queue as its tenant sees it.
type Queue struct {
	Name       string            `json:"name"`
	URL        string            `json:"url"`
	ARN        string            `json:"arn"`
	Attributes map[string]string `json:"attributes" doc:"By their SQS names, such as VisibilityTimeout."`
	Tags       map[string]string `json:"tags"`
	Visible    int64             `json:"visible"`
	InFlight   int64             `json:"inFlight"`
	Delayed    int64             `json:"delayed"`
	OldestAge  int64             `json:"oldestAge" doc:"Milliseconds since the oldest message was sent."`
}

// NewQueue describes a queue to create.
type NewQueue struct {
	Name       string            `json:"name"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Tags       map[string]string `json:"tags,omitempty"`
}

// QueueChange holds the attributes to set. An empty value removes a policy.
type QueueChange struct {
	Attributes map[string]string `json:"attributes"`
}

// QueueTags holds the tags to add or overwrite.
type QueueTags struct {
	Tags map[string]string `json:"tags"`
}

type byName struct {
	Name string `path:"name"`
}

type queueInput[T any] struct {
	Name string `path:"name"`
	Body T
}

type queueAnswer = httpapi.JSON[Queue]

// addConsoleRoutes asks for no role, as the same calls over SQS need none.
func (h handlers) addConsoleRoutes(g *httpapi.Group) {
	const one = "/queues/{name}"
	httpapi.Handle(g, httpapi.Route{ID: "listQueues", Method: http.MethodGet, Path: "/queues", Summary: "List queues with their depth"}, h.listQueues)
	httpapi.Handle(g, httpapi.Route{
		ID: "createQueue", Method: http.MethodPost, Path: "/queues", Summary: "Create a queue", Status: http.StatusCreated,
	}, h.createQueue)
	httpapi.Handle(g, httpapi.Route{ID: "getQueue", Method: http.MethodGet, Path: one, Summary: "Describe a queue"}, h.getQueue)
	httpapi.Handle(g, httpapi.Route{ID: "updateQueue", Method: http.MethodPatch, Path: one, Summary: "Change a queue's attributes"}, h.updateQueue)
	httpapi.Handle(g, httpapi.Route{ID: "deleteQueue", Method: http.MethodDelete, Path: one, Summary: "Delete a queue"}, h.deleteQueue)
	httpapi.Handle(g, httpapi.Route{ID: "purgeQueue", Method: http.MethodPost, Path: one + "/purge", Summary: "Delete a queue's messages"}, h.purgeQueue)
	httpapi.Handle(g, httpapi.Route{ID: "tagQueue", Method: http.MethodPost, Path: one + "/tags", Summary: "Add tags to a queue"}, h.tagQueue)
	httpapi.Handle(g, httpapi.Route{ID: "untagQueue", Method: http.MethodDelete, Path: one + "/tags/{key}", Summary: "Remove a queue's tag"}, h.untagQueue)
	h.addMessageRoutes(g)
	h.addRedriveRoutes(g)
}

func tenantOf(ctx context.Context) *identity.Tenant { return identity.CallerFrom(ctx).Tenant }

func viewQueue(ctx context.Context, summary queue.Summary) Queue {
	tags := map[string]string{} // never null
	maps.Copy(tags, summary.Tags)
	return Queue{
		Name: summary.Name, URL: httpapi.RequestFrom(ctx).BaseURL + "/" + tenantOf(ctx).AccountID + "/" + summary.Name, ARN: summary.ARN,
		Attributes: summary.Attributes, Tags: tags,
		Visible: summary.Visible, InFlight: summary.InFlight, Delayed: summary.Delayed, OldestAge: summary.OldestAge.Milliseconds(),
	}
}

func (h handlers) listQueues(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[Queue]], error) {
	summaries, err := h.Queues.Summaries(ctx, tenantOf(ctx))
	return httpapi.ListOf(summaries, func(summary queue.Summary) Queue { return viewQueue(ctx, summary) }), err
}

func (h handlers) getQueue(ctx context.Context, in *byName) (*queueAnswer, error) {
	summary, err := h.Queues.Summary(ctx, tenantOf(ctx), in.Name)
	return httpapi.Answer(viewQueue(ctx, summary)), err
}

func (h handlers) createQueue(ctx context.Context, in *httpapi.JSON[NewQueue]) (*queueAnswer, error) {
	if err := cmp.Or(h.checkRetag(ctx, in.Body.Name, maps.Keys(in.Body.Tags)), h.checkDeadLetters(ctx, in.Body.Attributes)); err != nil {
		return nil, err
	}
	if err := h.Queues.Create(ctx, tenantOf(ctx), queue.Definition{Name: in.Body.Name, Attributes: in.Body.Attributes, Tags: in.Body.Tags}); err != nil {
		return nil, err
	}
	return h.getQueue(ctx, &byName{in.Body.Name})
}

func (h handlers) updateQueue(ctx context.Context, in *queueInput[QueueChange]) (*queueAnswer, error) {
	if err := h.checkDeadLetters(ctx, in.Body.Attributes); err != nil {
		return nil, err
	}
	if err := h.Queues.SetAttributes(ctx, tenantOf(ctx), in.Name, in.Body.Attributes); err != nil {
		return nil, err
	}
	return h.getQueue(ctx, &byName{in.Name})
}

func (h handlers) deleteQueue(ctx context.Context, in *byName) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.Queues.Delete(ctx, tenantOf(ctx), in.Name))
}

func (h handlers) purgeQueue(ctx context.Context, in *byName) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.Queues.Purge(ctx, tenantOf(ctx), in.Name))
}

func (h handlers) tagQueue(ctx context.Context, in *queueInput[QueueTags]) (*httpapi.JSON[httpapi.Done], error) {
	if err := h.checkRetag(ctx, in.Name, maps.Keys(in.Body.Tags)); err != nil {
		return nil, err
	}
	return httpapi.OK(h.Queues.Tag(ctx, tenantOf(ctx), in.Name, in.Body.Tags))
}

func (h handlers) untagQueue(ctx context.Context, in *struct {
	Name string `path:"name"`
	Key  string `path:"key"`
},
) (*httpapi.JSON[httpapi.Done], error) {
	if err := h.checkRetag(ctx, in.Name, slices.Values([]string{in.Key})); err != nil {
		return nil, err
	}
	return httpapi.OK(h.Queues.Untag(ctx, tenantOf(ctx), in.Name, []string{in.Key}))
}
