package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/platform/httpapi"
)

// MoveChoice names a step.
type MoveChoice struct {
	MoveID string `json:"moveId" doc:"From a step's answer, or from a card's moves."`
}

func (h handlers) addMoveRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{ID: "moveCards", Method: http.MethodPost, Path: "/leads/bulk", Summary: "Move many cards as one step", MaxBodyBytes: 1 << 20}, h.moveCards)
	httpapi.Handle(g, httpapi.Route{ID: "undoStep", Method: http.MethodPost, Path: "/leads/undo", Summary: "Undo a step, for the cards that have not moved since"}, h.undoStep)
	httpapi.Handle(g, httpapi.Route{ID: "undoMove", Method: http.MethodPost, Path: "/leads/{id}/undo", Summary: "Undo a card's last move, if the caller made it"}, h.undoMove)
}

func (h handlers) moveCards(ctx context.Context, in *struct{ Body kanban.Bulk }) (*httpapi.JSON[kanban.Moved], error) {
	return httpapi.Result(h.service.MoveMany(ctx, httpapi.Scope(ctx), identity.CallerFrom(ctx).Name, in.Body))
}

func (h handlers) undoStep(ctx context.Context, in *struct{ Body MoveChoice }) (*httpapi.JSON[kanban.Moved], error) {
	return httpapi.Result(h.service.UndoMove(ctx, httpapi.Scope(ctx), in.Body.MoveID))
}

func (h handlers) undoMove(ctx context.Context, in *httpapi.ByID) (*cardAnswer, error) {
	card, err := h.service.Undo(ctx, httpapi.Scope(ctx), in.ID, identity.CallerFrom(ctx).Name)
	return h.answerCard(ctx, card, err)
}
