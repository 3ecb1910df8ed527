package api

import (
	"context"
	"net/http"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/httpapi"
)

// BoardList is the user's boards, and the size of every column.
type BoardList struct {
	Items []kanban.Board `json:"items"`
	kanban.Counts
	Alerts map[string]int64 `json:"alerts" doc:"Alerts by column. Deleting a board deletes its own."`
}

type boardAnswer = httpapi.JSON[kanban.Board]

func (h handlers) addBoardRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{ID: "listBoards", Method: http.MethodGet, Path: "/boards", Summary: "List boards, and count each column's cards"}, h.listBoards)
	httpapi.Handle(g, httpapi.Route{ID: "createBoard", Method: http.MethodPost, Path: "/boards", Summary: "Create a board"}, h.createBoard)
	httpapi.HandleBased(g, httpapi.Route{ID: "updateBoard", Method: http.MethodPatch, Path: "/boards/{id}", Summary: "Change a board"}, h.updateBoard,
		httpapi.OfID[httpapi.Change[kanban.BoardChange]](h.currentBoard))
	httpapi.HandleBased(g, httpapi.Route{ID: "deleteBoard", Method: http.MethodDelete, Path: "/boards/{id}", Summary: "Delete a board; its cards go to the inbox"},
		httpapi.Delete(h.service.DeleteBoard), httpapi.OfID[httpapi.ByID](h.currentBoard))
}

func (h handlers) listBoards(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[BoardList], error) {
	boards, err := h.service.Boards(ctx, httpapi.Scope(ctx))
	if err != nil {
		return nil, err
	}
	counts, err := h.service.Counts(ctx, httpapi.Scope(ctx))
	if err != nil {
		return nil, err
	}
	for _, board := range boards {
		counts.Cards[board.ID] += 0 // an empty board is listed too
	}
	alerts, err := h.config.Alerts(ctx, httpapi.Scope(ctx))
	return httpapi.Answer(BoardList{Items: boards, Counts: counts, Alerts: alerts}), err
}

func (h handlers) createBoard(ctx context.Context, in *struct{ Body kanban.BoardChange }) (*boardAnswer, error) {
	return httpapi.Result(h.service.CreateBoard(ctx, httpapi.Scope(ctx), in.Body))
}

func (h handlers) updateBoard(ctx context.Context, in *httpapi.Change[kanban.BoardChange]) (*boardAnswer, error) {
	return httpapi.Result(h.service.UpdateBoard(ctx, httpapi.Scope(ctx), in.ID, in.Body))
}

// boardState has the number of a board's alerts too, since they are deleted with it.
type boardState struct {
	kanban.Board
	Alerts int64 `json:"alerts"`
}

func (h handlers) currentBoard(ctx context.Context, id string) (state boardState, _ error) {
	boards, err := h.service.Boards(ctx, httpapi.Scope(ctx))
	if err != nil {
		return state, err
	}
	if state.Board, err = boards.Get(id); err != nil {
		return state, err
	}
	alerts, err := h.config.Alerts(ctx, httpapi.Scope(ctx))
	state.Alerts = alerts[id]
	return state, err
}
