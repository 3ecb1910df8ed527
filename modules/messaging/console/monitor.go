package console

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/monitor"
	"sluice/modules/messaging/push"
	"sluice/modules/platform/httpapi"
)

// AlarmTrial says how a trial message fared.
type AlarmTrial struct {
	OK    bool   `json:"ok"`
	Error string `json:"error" doc:"Why the receiver did not take it."`
}

type alarmPath struct {
	QueuePath
	ID string `path:"id" pattern:"^[a-z0-9_-]{1,64}$"`
}

type historyInput struct {
	QueuePath
	Hours int `query:"hours" default:"24" doc:"1 to 336. Up to 24 the points are minutes, and beyond that hours."`
}

func (h handlers) addMonitorRoutes(queues *httpapi.Group) {
	const one = "/queues/{name}"
	route := func(id, method, path, summary string) httpapi.Route {
		return httpapi.Route{ID: id, Method: method, Path: one + path, Summary: summary}
	}
	httpapi.Handle(queues, route("getQueueHistory", http.MethodGet, "/history", "Get a queue's traffic and depth over time"),
		func(ctx context.Context, in *historyInput) (*httpapi.JSON[httpapi.List[monitor.HistoryPoint]], error) {
			points, err := h.Monitor.History(ctx, identity.CallerFrom(ctx), in.ref(), in.Hours)
			return httpapi.Answer(httpapi.List[monitor.HistoryPoint]{Items: points}), err
		})

	httpapi.Handle(queues, route("listAlarms", http.MethodGet, "/alarms", "List a queue's alarms"),
		func(ctx context.Context, in *QueuePath) (*httpapi.JSON[httpapi.List[monitor.Alarm]], error) {
			alarms, err := h.Monitor.Alarms(ctx, identity.CallerFrom(ctx), in.ref())
			return httpapi.Answer(httpapi.List[monitor.Alarm]{Items: alarms}), err
		})
	add := route("addAlarm", http.MethodPost, "/alarms", "Tell Telegram or a webhook when the queue is deep, old or has dead letters")
	add.Status = http.StatusCreated
	httpapi.Handle(queues, add, func(ctx context.Context, in *queueInput[monitor.NewAlarm]) (*httpapi.JSON[monitor.Alarm], error) {
		return httpapi.Result(h.Monitor.AddAlarm(ctx, identity.CallerFrom(ctx), in.ref(), in.Body))
	})
	httpapi.Handle(queues, route("deleteAlarm", http.MethodDelete, "/alarms/{id}", "Delete an alarm"),
		func(ctx context.Context, in *alarmPath) (*httpapi.JSON[httpapi.Done], error) {
			return httpapi.OK(h.Monitor.DeleteAlarm(ctx, identity.CallerFrom(ctx), in.ref(), in.ID))
		})
	trial := route("testAlarm", http.MethodPost, "/alarms/{id}/test", "Send a trial message now")
	trial.Repeat = httpapi.RepeatUnderLease
	httpapi.Handle(queues, trial, func(ctx context.Context, in *alarmPath) (*httpapi.JSON[AlarmTrial], error) {
		failure, err := h.Monitor.TestAlarm(ctx, identity.CallerFrom(ctx), in.ref(), in.ID)
		return httpapi.Answer(AlarmTrial{OK: failure == "", Error: failure}), err
	})

	httpapi.Handle(queues, route("getPush", http.MethodGet, "/push", "See how a queue's pushes go, and their signing secret"),
		func(ctx context.Context, in *QueuePath) (*httpapi.JSON[push.PushStatus], error) {
			return httpapi.Result(h.Push.Status(ctx, identity.CallerFrom(ctx), in.ref()))
		})
	httpapi.Handle(queues, route("newPushSecret", http.MethodPost, "/push/secret", "Replace the signing secret of a queue's pushes"),
		func(ctx context.Context, in *QueuePath) (*httpapi.JSON[push.PushStatus], error) {
			return httpapi.Result(h.Push.NewSecret(ctx, identity.CallerFrom(ctx), in.ref()))
		})
}
