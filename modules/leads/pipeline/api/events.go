package api

import (
	"context"
	"fmt"
	"math"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/httpapi"
)

// eventID spells a position.
const eventID = "%d.%d"

func (h handlers) addEventRoute(g *httpapi.Group) {
	httpapi.Events(g, httpapi.Route{
		ID: "watchEvents", Method: http.MethodGet, Path: "/events", Summary: "Stream server-sent events: what happens to cards, boards, the pipeline and the settings",
	}, h.watch)
}

func (h handlers) watch(ctx context.Context, lastID string, send func(httpapi.Event) error) error {
	after := &pipeline.Position{Change: math.MaxInt64}
	if read, _ := fmt.Sscanf(lastID, eventID, &after.Card, &after.Change); read == 0 {
		after = nil
	}
	return h.service.Watch(ctx, httpapi.Scope(ctx), after, func(event pipeline.Event) error {
		if card, is := event.Data.(kanban.Card); is {
			event.Data = identity.Shown(ctx, card)
		}
		return send(httpapi.Event{Name: event.Name, Data: event.Data, ID: fmt.Sprintf(eventID, event.Position.Card, event.Position.Change)})
	})
}
