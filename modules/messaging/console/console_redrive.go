package console

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
)

const listedRedrives = 10

var errNoRedrive = fault.New(fault.NotFound, queue.CodeResourceNotFound, "No redrive is running for this queue.")

// NewRedrive asks for a dead-letter queue's messages to be moved.
type NewRedrive struct {
	Destination string `json:"destination,omitempty" doc:"A queue's name, in the same region. Without it, each message goes back to where it came from."`
	Rate        *int   `json:"rate,omitempty" doc:"Messages a second."`
}

// Redrive is the state of a move out of a dead-letter queue.
type Redrive struct {
	Status         string `json:"status" enum:"RUNNING,COMPLETED,CANCELLED,FAILED"`
	DestinationARN string `json:"destinationArn"`
	Moved          int64  `json:"moved"`
	ToMove         int64  `json:"toMove"`
	FailureReason  string `json:"failureReason"`
	StartedAt      int64  `json:"startedAt"`
}

func (h handlers) addRedriveRoutes(g *httpapi.Group) {
	const path = "/queues/{name}/redrives"
	httpapi.Handle(g, httpapi.Route{ID: "listRedrives", Method: http.MethodGet, Path: path, Summary: "List a queue's latest redrives, newest first"}, h.listRedrives)
	httpapi.Handle(g, httpapi.Route{ID: "startRedrive", Method: http.MethodPost, Path: path, Summary: "Start moving a dead-letter queue's messages"}, h.startRedrive)
	httpapi.Handle(g, httpapi.Route{ID: "cancelRedrive", Method: http.MethodPost, Path: path + "/cancel", Summary: "Stop the running redrive"}, h.cancelRedrive)
}

func (h handlers) moves(ctx context.Context, act queue.Action, ref queue.Ref) (queue.Identity, []queue.MoveTask, error) {
	source, err := h.Queues.Resolve(ctx, identity.CallerFrom(ctx), act, ref)
	if err != nil {
		return source, nil, err
	}
	tasks, err := h.Queues.Moves(ctx, identity.CallerFrom(ctx), source.Region, source.ARN(), new(listedRedrives))
	return source, tasks, err
}

func (h handlers) listRedrives(ctx context.Context, in *QueuePath) (*httpapi.JSON[httpapi.List[Redrive]], error) {
	_, tasks, err := h.moves(ctx, queue.ActionListMoves, in.ref())
	return httpapi.ListOf(tasks, func(task queue.MoveTask) Redrive {
		return Redrive{
			Status: task.Status, DestinationARN: task.DestinationARN, Moved: task.Moved, ToMove: task.ToMove,
			FailureReason: task.FailureReason, StartedAt: task.StartedAt.UnixMilli(),
		}
	}), err
}

func (h handlers) startRedrive(ctx context.Context, in *queueInput[NewRedrive]) (*httpapi.JSON[httpapi.Done], error) {
	caller, request := identity.CallerFrom(ctx), queue.MoveRequest{Rate: in.Body.Rate}
	source, err := h.Queues.Resolve(ctx, caller, queue.ActionStartMove, in.ref())
	if err != nil {
		return nil, err
	}
	if request.SourceARN = source.ARN(); in.Body.Destination != "" {
		destination, err := h.Queues.Resolve(ctx, caller, queue.ActionMoveTo, queue.Ref{Region: source.Region, Name: in.Body.Destination})
		if err != nil {
			return nil, err
		}
		request.DestinationARN = destination.ARN()
	}
	_, err = h.Queues.StartMove(ctx, caller, source.Region, request)
	return httpapi.OK(err)
}

func (h handlers) cancelRedrive(ctx context.Context, in *QueuePath) (*httpapi.JSON[httpapi.Done], error) {
	source, tasks, err := h.moves(ctx, queue.ActionCancelMove, in.ref())
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 || tasks[0].Handle == "" {
		return nil, errNoRedrive
	}
	_, err = h.Queues.CancelMove(ctx, identity.CallerFrom(ctx), source.Region, tasks[0].Handle)
	return httpapi.OK(err)
}
