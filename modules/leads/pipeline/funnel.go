package pipeline

import (
	"context"

	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	outcomeCard = "card"
	funnelHours = 24
)

// Funnel says where the last day's posts went. Deleting cards or rejects does not change it.
type Funnel struct {
	Total  int64         `json:"total" doc:"Outcomes in this hour and the 24 before it. A returned post counts once, with its last."`
	Cards  int64         `json:"cards"`
	Stages []FunnelStage `json:"stages" doc:"Every stage, in the order that a post meets them."`
}

// FunnelStage counts the posts that a stage refused.
type FunnelStage struct {
	Stage string `json:"stage"`
	Label string `json:"stageLabel"`
	Count int64  `json:"count"`
}

// Funnel counts the last day's outcomes.
func (s *Service) Funnel(ctx context.Context, scope *postgres.Scope) (funnel Funnel, err error) {
	counts := map[string]int64{}
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err := db.New(conn).OutcomeSum(ctx, funnelHours)
		for _, row := range rows {
			counts[row.Outcome] = row.Count
			funnel.Total += row.Count
		}
		return err
	})
	funnel.Cards = counts[outcomeCard]
	for _, stage := range stageOrder {
		funnel.Stages = append(funnel.Stages, FunnelStage{Stage: stage, Label: stageLabels[stage].In(ctx), Count: counts[stage]})
	}
	return funnel, err
}
