package app

import (
	"context"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account"
	accountapi "sluice/modules/leads/sources/account/api"
	sourcesapi "sluice/modules/leads/sources/api"
	"sluice/modules/leads/sources/discovery"
	discoveryapi "sluice/modules/leads/sources/discovery/api"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// joinSources joins the module that brings posts in, and takes cards out to tagged queues.
func (a *App) joinSources() {
	a.Sources = sources.New(sources.Config{
		Jobs: a.jobs, Pipeline: a.Pipeline, Queues: pipelineQueues{a.Queues}, Settings: a.Settings, Keyring: a.keyring, Cleaner: a.cleaner, Logger: a.logger,
		TelegramWebURL: a.config.TelegramWebURL, TelegramAPIURL: a.config.TelegramAPIURL, TelegramProxy: a.config.TelegramProxy,
		Guard: a.guard,
	})
	a.Telegram = account.New(account.Config{
		Jobs: a.jobs, Sources: a.Sources, Pipeline: a.Pipeline, Settings: a.Settings, Keyring: a.keyring, Cleaner: a.cleaner,
		Network: a.Database.telegramNetwork(), APIID: a.config.TelegramAPIID, APIHash: a.config.TelegramAPIHash,
	})
	a.Database.signOutErased(a.Identity, func(context.Context) (*secrets.Keyring, error) { return a.keyring, nil })
}

func (d *Database) telegramNetwork() account.Network {
	return account.Network{DCs: d.Config.TelegramDCs, Key: d.Config.TelegramDCKey, Proxy: d.Config.TelegramProxy}
}

// signOutErased has the erasure of a tenant end its logins at Telegram.
func (d *Database) signOutErased(tenants *identity.Service, keyring func(context.Context) (*secrets.Keyring, error)) {
	tenants.OnErase = account.Eraser{Network: d.telegramNetwork(), Keyring: keyring, Logger: d.logger}.Prepare
}

func (a *App) discovery() *discovery.Service {
	return &discovery.Service{Sources: a.Sources, Kanban: a.Kanban}
}

// sourceSections are those modules' parts of a tenant's export.
func (a *App) sourceSections() []httpapi.Section {
	return append(sourcesapi.Sections(a.Sources), accountapi.Section(a.Telegram), discoveryapi.Section(a.discovery()))
}

func (a *App) addSourceRoutes(routes httpapi.TenantRoutes) {
	member := routes.Member.Announcing("sources")
	sourcesapi.Register(member, a.Sources, a.cleaner)
	accountapi.Register(routes.Admin.WithCleaner(a.cleaner).Announcing("sources"), a.Telegram)
	discoveryapi.Register(member.WithCleaner(a.cleaner), a.discovery())
}

// Import queues a file's posts from outside a server. A server pumps them, now or once it is started.
func (d *Database) Import(ctx context.Context, scope *postgres.Scope, file sources.File) (sources.ImportReport, error) {
	runner, err := jobs.New(d.DB, d.logger)
	if err != nil {
		return sources.ImportReport{}, err
	}
	cleaner, stored := ingress.New(nil), settings.New(nil)
	limiter := d.newLimits(d.directory, runner)
	defer limiter.Close()
	intake := pipeline.New(pipeline.Config{DB: d.DB, Jobs: runner, Kanban: kanban.New(), Settings: stored, Cleaner: cleaner, Limits: limiter, Logger: d.logger})
	return sources.NewImporter(intake, stored, cleaner).Import(ctx, scope, file)
}
