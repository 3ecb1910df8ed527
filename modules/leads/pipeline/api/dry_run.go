package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	settingsapi "sluice/modules/leads/settings/api"
	"sluice/modules/platform/httpapi"
)

// Depth says how far back a dry run looks.
type Depth struct {
	Depth int `query:"depth" default:"10000" minimum:"1" maximum:"100000" doc:"How many of the newest cards, and of the newest rejects, are read."`
}

func (d Depth) sample(ctx context.Context) pipeline.Sample {
	return pipeline.Sample{Depth: d.Depth, Masked: !identity.SeesPII(ctx)}
}

// RulesTrial is a board's rules to try.
type RulesTrial struct {
	ID    string            `json:"id,omitempty" doc:"The board whose present rules they would replace; absent for a new board."`
	Rules kanban.BoardRules `json:"rules"`
}

func (h handlers) addDryRunRoutes(g *httpapi.Group) {
	httpapi.Handle(g, httpapi.Route{
		ID: "trySettings", Method: http.MethodPost, Path: "/settings/dry-run", MaxBodyBytes: settingsapi.MaxBodyBytes, ChecksBody: true,
		Summary: "List the stored posts that changed settings would have gained and lost", Repeat: httpapi.RepeatHarmless, ChangesNothing: true,
	}, h.trySettings)
	httpapi.Handle(g, httpapi.Route{
		ID: "tryBoardRules", Method: http.MethodPost, Path: "/boards/dry-run", Summary: "List the cards that a board's rules would match, gain and lose",
		Repeat: httpapi.RepeatHarmless, ChangesNothing: true,
	}, h.tryRules)
}

func (h handlers) trySettings(ctx context.Context, in *struct {
	Depth
	Body settingsapi.Changes
},
) (*httpapi.JSON[pipeline.SettingsDryRun], error) {
	return httpapi.Result(h.service.TrySettings(ctx, httpapi.Scope(ctx), settings.Changes(in.Body), in.sample(ctx)))
}

func (h handlers) tryRules(ctx context.Context, in *struct {
	Depth
	Body RulesTrial
},
) (*httpapi.JSON[pipeline.BoardDryRun], error) {
	return httpapi.Result(h.service.TryRules(ctx, httpapi.Scope(ctx), in.Body.ID, in.Body.Rules, in.sample(ctx)))
}
