package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
)

const (
	// eventWriteTimeout drops a reader that has stopped. It is shorter than the time that a shutdown waits.
	eventWriteTimeout = 10 * time.Second
	// eventStreamLife makes the client reconnect, which spreads streams over the nodes again.
	eventStreamLife = 15 * time.Minute
	// reauthInterval is how long events go out on one check of the login.
	reauthInterval = time.Second
)

var errRightsChanged = errors.New("the caller's roles have changed")

// Event is a server-sent event. Without a name it only keeps the connection alive.
type Event struct {
	Name string
	Data any
	// ID, if set, comes back as lastID when the client reconnects.
	ID string
}

type eventsInput struct {
	LastID string `header:"Last-Event-ID" doc:"Resumes after this event."`
	All    bool   `query:"all" doc:"Adds <kind>_changed for queues, topics, schemas, keys, users and the rest of what the web app shows."`
}

// Events adds a route of server-sent events. watch sends them until its context
// ends or send fails; an error before the first one is an ordinary answer.
// The stream also carries the tenant's announced changes.
// Nothing is queued for a slow reader: send waits for it, and then fails.
func Events(g *Group, route Route, watch func(ctx context.Context, lastID string, send func(Event) error) error) {
	Handle(g, route, func(_ context.Context, in *eventsInput) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(request huma.Context) {
			c := humagin.Unwrap(request)
			ctx, cancel := context.WithTimeout(request.Context(), eventStreamLife)
			defer cancel()
			checked := time.Now()
			write := func(event Event) error {
				if time.Since(checked) > reauthInterval {
					if err := g.reauthenticate(c); err != nil {
						return err
					}
					checked = time.Now()
				}
				return writeEvent(c, event)
			}
			err := withChanges(ctx, in.All, write, func(ctx context.Context, send func(Event) error) error { return watch(ctx, in.LastID, send) })
			switch {
			case err == nil:
			case !c.Writer.Written():
				g.refuse(request, err)
			case ctx.Err() == nil:
				g.logger.InfoContext(ctx, "event stream ended", "error", err)
			}
		}}, nil
	})
}

// reauthenticate fails once the request's login is revoked, or has other roles.
func (g *Group) reauthenticate(c *gin.Context) error {
	was := CallerFrom(c.Request.Context())
	for _, guard := range g.guards {
		passed, err := guard(c)
		if err != nil {
			return err
		}
		if now := CallerFrom(passed); now.TenantScope().ID() != was.TenantScope().ID() || now.Rights() != was.Rights() {
			return errRightsChanged
		}
	}
	return nil
}

func writeEvent(c *gin.Context, event Event) error {
	text := ": alive\n"
	if event.Name != "" {
		data, err := json.Marshal(event.Data)
		if err != nil {
			return err
		}
		text = "event: " + event.Name + "\ndata: " + string(data) + "\n"
	}
	if event.ID != "" {
		text += "id: " + event.ID + "\n"
	}

	if !c.Writer.Written() {
		c.Header("Content-Type", "text/event-stream; charset=utf-8")
		c.Header("X-Accel-Buffering", "no") // or nginx would hold events back
	}
	controller := http.NewResponseController(c.Writer)
	_ = controller.SetWriteDeadline(time.Now().Add(eventWriteTimeout)) // the write reports a closed connection
	if _, err := c.Writer.WriteString(text + "\n"); err != nil {
		return err
	}
	if err := controller.Flush(); err != nil {
		return err
	}
	return controller.SetWriteDeadline(time.Time{})
}
