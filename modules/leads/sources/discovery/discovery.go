// Package discovery says what each source is worth, and suggests channels to add.
// Both are worked out from today's cards when they are asked for.
package discovery

import (
	"context"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/sources"
	"sluice/modules/platform/postgres"
)

// Service is the discovery of every tenant.
type Service struct {
	Sources *sources.Service
	Kanban  *kanban.Service
}

// SourceWorth is what a source has brought.
type SourceWorth struct {
	SourceID   string   `json:"sourceId"`
	Posts      int64    `json:"posts"`
	Cards      int64    `json:"cards"`
	Taken      int64    `json:"taken" doc:"Its cards that are in the column taken."`
	Carried    int64    `json:"carried" doc:"Today's cards that it made or repeated."`
	HadFirst   int64    `json:"hadFirst" doc:"Those of them that no other source published sooner."`
	FirstShare *float64 `json:"firstShare" doc:"hadFirst over carried; null if it has carried none."`
}

// Worth returns the worth of each source, oldest first.
func (s *Service) Worth(ctx context.Context, scope *postgres.Scope) ([]SourceWorth, error) {
	all, err := s.Sources.List(ctx, scope)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	counts, err := s.Kanban.CountBySource(ctx, scope)
	worth := make([]SourceWorth, len(all))
	for i, source := range all {
		count := counts[source.ID]
		worth[i] = SourceWorth{SourceID: source.ID, Posts: source.PostsRead, Cards: source.CardsMade, Taken: count.Taken, Carried: count.Carried, HadFirst: count.HadFirst}
		if count.Carried > 0 {
			worth[i].FirstShare = new(float64(count.HadFirst) / float64(count.Carried))
		}
	}
	return worth, err
}
