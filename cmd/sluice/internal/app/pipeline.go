package app

import (
	"context"

	"sluice/modules/kanban"
	kanbanapi "sluice/modules/kanban/api"
	"sluice/modules/pipeline"
	pipelineapi "sluice/modules/pipeline/api"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/ingress"
	"sluice/modules/rates"
	ratesapi "sluice/modules/rates/api"
	"sluice/modules/settings"
	settingsapi "sluice/modules/settings/api"
	"sluice/modules/textparse"
)

// joinPipeline joins the modules that turn posts into cards.
func (a *App) joinPipeline() {
	a.cleaner = ingress.New(a.metrics)
	a.rates = func(context.Context) (rates.Table, error) { return rates.Bundled(), nil }
	a.Settings = settings.New(settings.Config{
		HireMarkers: textparse.DefaultHireMarkers(), ResumeMarkers: textparse.DefaultResumeMarkers(), LevelTerms: textparse.DefaultLevelTerms(),
		Currencies: rates.Bundled().Currencies(),
	})
	a.Kanban = kanban.New()
	a.Pipeline = pipeline.New(pipeline.Config{
		DB: a.Database.DB, Jobs: a.jobs, Kanban: a.Kanban, Settings: a.Settings, Rates: a.rates, Cleaner: a.cleaner, Logger: a.logger,
		PumpInterval: a.config.PumpInterval,
	})
}

// pipelineSections are those modules' parts of a tenant's export.
func (a *App) pipelineSections() []httpapi.Section {
	sections := []httpapi.Section{settingsapi.Section(a.Database.DB, a.Settings)}
	sections = append(sections, kanbanapi.Sections(a.Kanban)...)
	return append(sections, pipelineapi.Sections(a.Pipeline)...)
}

func (a *App) addPipelineRoutes(routes httpapi.TenantRoutes) {
	member := routes.Member.Repairing(a.cleaner)
	settingsapi.Register(member, a.Database.DB, a.Settings)
	ratesapi.Register(member, a.rates)
	kanbanapi.Register(member, a.Kanban)
	pipelineapi.Register(member, a.Pipeline, a.config.Demo)
}
