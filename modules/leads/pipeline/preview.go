package pipeline

import (
	"context"
	"time"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/settings"
	"sluice/modules/platform/postgres"
)

// Preview is what would become of a post. Its own outcome is that of the first of Cards.
type Preview struct {
	Verdict string `json:"verdict" enum:"card,reject" doc:"card if any of the post's offers would become one."`
	PreviewOutcome
	Cards   []kanban.Card    `json:"cards" doc:"The cards that it would give. If there are none: the parsed fields of each offer."`
	Rejects []PreviewOutcome `json:"rejects" doc:"The offers that would be refused."`
}

// PreviewOutcome is what would become of one offer.
type PreviewOutcome struct {
	Stage      string      `json:"stage" doc:"Empty for a card, like the next three."`
	StageLabel string      `json:"stageLabel"`
	Reason     string      `json:"reason"`
	Keyword    string      `json:"kw"`
	Card       kanban.Card `json:"card" doc:"The parsed fields, even for a reject. It has no id."`
}

// Preview takes a post through the pump's own stages, with changes laid over the settings, and
// stores nothing. The local parser stands in for the AI, whose calls are slow and may cost money.
func (s *Service) Preview(ctx context.Context, scope *postgres.Scope, text, author string, changes settings.Changes) (Preview, error) {
	now := time.Now()
	row := db.TenantQueueItem{Id: "preview", Text: s.cleanText(text, MaxTextLength), Author: s.cleanText(author, maxNameLength), MsgAt: now, ChannelHue: defaultHue}
	if row.Text == "" {
		return Preview{}, ErrEmptyText
	}
	p, err := s.newPass(ctx, scope, changes)
	if err != nil {
		return Preview{}, err
	}
	items := p.read(newItem(row, now), true)
	if err := p.judge(ctx, items, true); err != nil {
		return Preview{}, err
	}

	preview := Preview{Verdict: outcomeCard, Rejects: []PreviewOutcome{}}
	var refused []kanban.Card
	for _, it := range items {
		if outcome := p.previewOf(ctx, it); outcome.Stage == "" {
			preview.Cards = append(preview.Cards, outcome.Card)
		} else {
			preview.Rejects, refused = append(preview.Rejects, outcome), append(refused, outcome.Card)
		}
	}
	if len(preview.Cards) == 0 {
		preview.Verdict, preview.PreviewOutcome, preview.Cards = "reject", preview.Rejects[0], refused
	}
	err = s.config.Kanban.Rate(ctx, scope, preview.Cards)
	preview.Card = preview.Cards[0]
	return preview, err
}

func (p *pass) previewOf(ctx context.Context, it *item) (outcome PreviewOutcome) {
	if why := it.refusal; why != nil {
		outcome = PreviewOutcome{Stage: why.stage, StageLabel: stageLabels[why.stage].In(ctx), Reason: why.reason.In(ctx), Keyword: why.keyword}
		it.refusal = nil
		p.run([]*item{it}, p.makeCard)
	}
	if it.card != nil {
		outcome.Card = it.card.Card
	}
	outcome.Card.ID, outcome.Card.FullText = "", ""
	outcome.Card.Complete()
	return outcome
}
