package app

import (
	"context"

	"sluice/modules/leads/alerts"
	alertsapi "sluice/modules/leads/alerts/api"
	"sluice/modules/leads/classify"
	classifyapi "sluice/modules/leads/classify/api"
	"sluice/modules/leads/kanban"
	kanbanapi "sluice/modules/leads/kanban/api"
	"sluice/modules/leads/pipeline"
	pipelineapi "sluice/modules/leads/pipeline/api"
	"sluice/modules/leads/rates"
	ratesapi "sluice/modules/leads/rates/api"
	"sluice/modules/leads/settings"
	settingsapi "sluice/modules/leads/settings/api"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
)

// joinPipeline joins the modules that turn posts into cards.
func (a *App) joinPipeline(ctx context.Context) {
	a.cleaner = ingress.New(a.metrics)
	exchange := rates.New(a.Database.DB, a.logger)
	a.rates = exchange.Current
	if url := a.config.RatesURL; url != "" {
		a.background(ctx, func(ctx context.Context) { exchange.KeepFresh(ctx, url, a.config.OutboundConnectTimeout) })
	}
	a.Settings = settings.New(rates.Bundled().Currencies())
	a.Kanban = kanban.New()
	a.Learner, a.LLM = classify.NewLearner(kanban.StandingTexts), classify.NewLLM(a.keyring, a.guard)
	a.Pipeline = pipeline.New(pipeline.Config{
		DB: a.Database.DB, Jobs: a.jobs, Kanban: a.Kanban, Settings: a.Settings, Rates: a.rates, Cleaner: a.cleaner, Logger: a.logger,
		Tracer: a.tracer, Metrics: a.metrics, PumpInterval: a.config.PumpInterval, Learner: a.Learner, LLM: a.LLM, Limits: a.Limits,
	})
	a.Identity.OnResume.Add(a.Pipeline.PostponeExpiryTx)
	a.Alerts = alerts.New(alerts.Config{Jobs: a.jobs, Kanban: a.Kanban, Keyring: a.keyring, Sender: a.sender, Limits: a.Limits})
	a.Pipeline.OnCards.Add(a.Alerts.Enqueue)
}

// pipelineSections are those modules' parts of a tenant's export.
func (a *App) pipelineSections() []httpapi.Section {
	sections := []httpapi.Section{settingsapi.Section(a.Settings), alertsapi.Section(a.Alerts)}
	sections = append(sections, kanbanapi.Sections(a.Kanban)...)
	sections = append(sections, classifyapi.Sections(a.Learner, a.LLM)...)
	return append(sections, pipelineapi.Sections(a.Pipeline)...)
}

func (a *App) addPipelineRoutes(routes httpapi.TenantRoutes) {
	member := routes.Member.WithCleaner(a.cleaner)
	settingsapi.Register(member, a.Settings)
	alertsapi.Register(routes.Admin.WithCleaner(a.cleaner), a.Alerts)
	ratesapi.Register(member, a.rates)
	kanbanapi.Register(member, kanbanapi.Config{Service: a.Kanban, Alerts: a.Alerts.CountByColumn, Users: a.Identity.Users})
	classifyapi.Register(member.Announcing("models"), routes.Admin.WithCleaner(a.cleaner).Announcing("models"), classifyapi.Config{Learner: a.Learner, LLM: a.LLM, BoardIDs: a.boardIDs})
	pipelineapi.Register(member, a.Pipeline, a.config.Demo)
}

func (a *App) boardIDs(ctx context.Context, scope *postgres.Scope) (ids []string, err error) {
	boards, err := a.Kanban.Boards(ctx, scope)
	for _, board := range boards {
		ids = append(ids, board.ID)
	}
	return ids, err
}
