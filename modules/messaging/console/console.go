package console

import (
	"context"
	"net/http"
	"regexp"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/i18n"
)

// Queue is a queue as its tenant sees it.
type Queue struct {
	Name        string            `json:"name"`
	Region      string            `json:"region"`
	URL         string            `json:"url"`
	ARN         string            `json:"arn"`
	Attributes  map[string]string `json:"attributes" doc:"By their SQS names, such as VisibilityTimeout."`
	Tags        map[string]string `json:"tags"`
	Visible     int64             `json:"visible"`
	InFlight    int64             `json:"inFlight"`
	Delayed     int64             `json:"delayed"`
	OldestAge   int64             `json:"oldestAge" doc:"Milliseconds since the oldest message was sent."`
	RecentSends []int64           `json:"recentSends,omitempty" doc:"Only in the list: messages sent in each of the last 60 minutes, oldest first, if there were any."`
	Denied      bool              `json:"denied" doc:"The queue's policy hides its attributes and depth from the caller. An admin still gets the Policy."`
}

// NewQueue describes a queue to create.
type NewQueue struct {
	Name       string            `json:"name"`
	Region     string            `json:"region,omitempty" pattern:"^[A-Za-z0-9_-]{1,80}$" doc:"us-east-1 by default."`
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

// QueuePath is embedded by the input of every route about one queue.
type QueuePath struct {
	Name   string `path:"name"`
	Region string `query:"region" doc:"Needed only when several regions have the name."`
}

func (p *QueuePath) ref() queue.Ref { return queue.Ref{Region: p.Region, Name: p.Name} }

type queueInput[T any] struct {
	QueuePath

	Body T
}

type queueAnswer = httpapi.JSON[Queue]

func (h handlers) addConsoleRoutes(g *httpapi.Group) {
	const one = "/queues/{name}"
	httpapi.StreamList(g, httpapi.Route{ID: "listQueues", Method: http.MethodGet, Path: "/queues", Summary: "List queues with their depth"}, h.listWithSends)
	httpapi.HandleBased(g, httpapi.Route{
		ID: "createQueue", Method: http.MethodPost, Path: "/queues", Summary: "Create a queue", Status: http.StatusCreated,
	}, h.createQueue, func(ctx context.Context, in *httpapi.JSON[NewQueue]) (Queue, error) {
		return httpapi.BodyOf(h.getQueue(ctx, &QueuePath{Name: in.Body.Name, Region: queue.RegionOf(in.Body.Region)}))
	})
	httpapi.Handle(g, httpapi.Route{ID: "getQueue", Method: http.MethodGet, Path: one, Summary: "Describe a queue"}, h.getQueue)
	changeQueue(h, g, httpapi.Route{ID: "updateQueue", Method: http.MethodPatch, Path: one, Summary: "Change a queue's attributes"}, h.updateQueue)
	changeQueue(h, g, httpapi.Route{ID: "deleteQueue", Method: http.MethodDelete, Path: one, Summary: "Delete a queue"}, h.deleteQueue)
	changeQueue(h, g, httpapi.Route{ID: "purgeQueue", Method: http.MethodPost, Path: one + "/purge", Summary: "Delete a queue's messages"}, h.purgeQueue)
	changeQueue(h, g, httpapi.Route{ID: "tagQueue", Method: http.MethodPost, Path: one + "/tags", Summary: "Add tags to a queue"}, h.tagQueue)
	changeQueue(h, g, httpapi.Route{ID: "untagQueue", Method: http.MethodDelete, Path: one + "/tags/{key}", Summary: "Remove a queue's tag"}, h.untagQueue)
	h.addMessageRoutes(g)
	h.addRedriveRoutes(g)
}

// naming is a pointer to an input that embeds a [QueuePath] or a [TopicPath].
type naming[In, Ref any] interface {
	*In
	ref() Ref
}

// changeQueue adds a write that may be based on the queue's description.
func changeQueue[In, Out any, P naming[In, queue.Ref]](h handlers, g *httpapi.Group, route httpapi.Route, handler func(context.Context, P) (*Out, error)) {
	httpapi.HandleBased(g, route, func(ctx context.Context, in *In) (*Out, error) { return handler(ctx, in) }, func(ctx context.Context, in *In) (Queue, error) {
		return httpapi.BodyOf(h.changed(ctx, P(in).ref()))
	})
}

func tenantOf(ctx context.Context) *identity.Tenant { return identity.CallerFrom(ctx).Tenant }

func queueURL(ctx context.Context, summary queue.Summary) string {
	return httpapi.RequestFrom(ctx).BaseURL + "/" + summary.Account + "/" + summary.Name
}

func viewQueue(ctx context.Context, summary queue.Summary) Queue {
	return Queue{
		Name: summary.Name, Region: summary.Region, URL: queueURL(ctx, summary), ARN: summary.ARN(),
		Attributes: summary.Attributes, Tags: summary.Tags, Denied: summary.Denied,
		Visible: summary.Visible, InFlight: summary.InFlight, Delayed: summary.Delayed, OldestAge: summary.OldestAge.Milliseconds(),
	}
}

func listQueues[View any](h handlers, view func(context.Context, queue.Summary) View) func(context.Context, func(View) error) error {
	return func(ctx context.Context, emit func(View) error) error {
		return h.Queues.Summaries(ctx, identity.CallerFrom(ctx), func(summary queue.Summary) error { return emit(view(ctx, summary)) })
	}
}

func (h handlers) listWithSends(ctx context.Context, emit func(Queue) error) error {
	sends, err := h.Monitor.RecentSends(ctx, tenantOf(ctx).ID)
	if err != nil {
		return err
	}
	return listQueues(h, func(ctx context.Context, summary queue.Summary) Queue {
		view := viewQueue(ctx, summary)
		if !summary.Denied {
			view.RecentSends = sends[summary.ID]
		}
		return view
	})(ctx, emit)
}

func (h handlers) getQueue(ctx context.Context, in *QueuePath) (*queueAnswer, error) {
	summary, err := h.Queues.Summary(ctx, identity.CallerFrom(ctx), in.ref())
	return httpapi.Answer(viewQueue(ctx, summary)), err
}

// changed describes a queue after a change that stands, even if its policy now hides the queue from the caller.
func (h handlers) changed(ctx context.Context, ref queue.Ref) (*queueAnswer, error) {
	summary, err := h.Queues.Summary(ctx, identity.CallerFrom(ctx), ref)
	if summary.Denied {
		err = nil
	}
	return httpapi.Answer(viewQueue(ctx, summary)), err
}

func (h handlers) createQueue(ctx context.Context, in *httpapi.JSON[NewQueue]) (*queueAnswer, error) {
	if err := h.createNamed(ctx, queue.Definition(in.Body)); err != nil {
		return nil, err
	}
	return h.changed(ctx, queue.Ref{Region: queue.RegionOf(in.Body.Region), Name: in.Body.Name})
}

var (
	queueName  = regexp.MustCompile(`^([\w-]{1,80}|[\w-]{1,75}\.fifo)$`)
	errBadName = fault.Translated(fault.Invalid, queue.CodeInvalidParameterValue, i18n.T(
		"Имя очереди: от 1 до 80 латинских букв, цифр, дефисов или подчёркиваний.", "A queue's name is 1 to 80 letters, digits, hyphens or underscores."))
)

// createNamed rewords AWS's sentence for a bad name, which does not say what it is about.
func (h handlers) createNamed(ctx context.Context, d queue.Definition) error {
	err := h.Queues.Create(ctx, identity.CallerFrom(ctx), d)
	if fault.Is(err, fault.Invalid) && !queueName.MatchString(d.Name) {
		return errBadName
	}
	return err
}

func (h handlers) updateQueue(ctx context.Context, in *queueInput[QueueChange]) (*queueAnswer, error) {
	if err := h.Queues.SetAttributes(ctx, identity.CallerFrom(ctx), in.ref(), in.Body.Attributes); err != nil {
		return nil, err
	}
	return h.changed(ctx, in.ref())
}

func (h handlers) deleteQueue(ctx context.Context, in *QueuePath) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.Queues.Delete(ctx, identity.CallerFrom(ctx), in.ref()))
}

func (h handlers) purgeQueue(ctx context.Context, in *QueuePath) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.Queues.Purge(ctx, identity.CallerFrom(ctx), in.ref()))
}

func (h handlers) tagQueue(ctx context.Context, in *queueInput[QueueTags]) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.Queues.Tag(ctx, identity.CallerFrom(ctx), in.ref(), in.Body.Tags))
}

func (h handlers) untagQueue(ctx context.Context, in *struct {
	QueuePath

	Key string `path:"key"`
},
) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.Queues.Untag(ctx, identity.CallerFrom(ctx), in.ref(), []string{in.Key}))
}
