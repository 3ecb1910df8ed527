package api

import (
	"context"
	"net/http"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
	"sluice/modules/queue"
)

const listedRedrives = 10

var errNoRedrive = fault.New(fault.NotFound, queue.CodeResourceNotFound, "No redrive is running for this queue.")

// NewRedrive asks for a dead-letter queue's messages to be moved.
type NewRedrive struct {
	Destination string `json:"destination,omitempty" doc:"A queue's name. Without it, each message goes back to where it came from."`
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

func (h handlers) arn(ctx context.Context, name string) (string, error) {
	const attribute = "QueueArn"
	attributes, err := h.Queues.Attributes(ctx, tenantOf(ctx), name, []string{attribute})
	return attributes[attribute], err
}

func (h handlers) moves(ctx context.Context, name string) ([]queue.MoveTask, error) {
	source, err := h.arn(ctx, name)
	if err != nil {
		return nil, err
	}
	return h.Queues.Moves(ctx, tenantOf(ctx), source, new(listedRedrives))
}

func (h handlers) listRedrives(ctx context.Context, in *byName) (*httpapi.JSON[httpapi.List[Redrive]], error) {
	tasks, err := h.moves(ctx, in.Name)
	return httpapi.ListOf(tasks, func(task queue.MoveTask) Redrive {
		return Redrive{
			Status: task.Status, DestinationARN: task.DestinationARN, Moved: task.Moved, ToMove: task.ToMove,
			FailureReason: task.FailureReason, StartedAt: task.StartedAt.UnixMilli(),
		}
	}), err
}

func (h handlers) startRedrive(ctx context.Context, in *queueInput[NewRedrive]) (_ *httpapi.JSON[httpapi.Done], err error) {
	request := queue.MoveRequest{Rate: in.Body.Rate}
	if request.SourceARN, err = h.arn(ctx, in.Name); err != nil {
		return nil, err
	}
	if in.Body.Destination != "" {
		if err := h.checkDestination(ctx, in.Body.Destination); err != nil {
			return nil, err
		}
		if request.DestinationARN, err = h.arn(ctx, in.Body.Destination); err != nil {
			return nil, err
		}
	}
	_, err = h.Queues.StartMove(ctx, tenantOf(ctx), request)
	return httpapi.OK(err)
}

func (h handlers) cancelRedrive(ctx context.Context, in *byName) (*httpapi.JSON[httpapi.Done], error) {
	tasks, err := h.moves(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 || tasks[0].Handle == "" {
		return nil, errNoRedrive
	}
	_, err = h.Queues.CancelMove(ctx, tenantOf(ctx), tasks[0].Handle)
	return httpapi.OK(err)
}
