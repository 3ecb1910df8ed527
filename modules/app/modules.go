package app

import (
	"context"
	"net/http"

	"sluice/modules/accounts/audit"
	auditapi "sluice/modules/accounts/audit/api"
	"sluice/modules/accounts/billing"
	billingapi "sluice/modules/accounts/billing/api"
	"sluice/modules/accounts/identity"
	identityapi "sluice/modules/accounts/identity/api"
	"sluice/modules/accounts/identity/outside"
	"sluice/modules/accounts/limits"
	limitsapi "sluice/modules/accounts/limits/api"
	"sluice/modules/messaging/console"
	schemasapi "sluice/modules/messaging/schemas/api"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/outbound"
	"sluice/web"
)

// joinModules joins the modules, from the bottom layer up. They stop in reverse.
func (a *App) joinModules(ctx context.Context) (err error) {
	db := a.Database.DB

	a.Identity = identity.New(db, a.keyring, a.logger)
	a.Identity.SignupLimits = identity.Limits{MaxBytes: int64(a.config.SignupMaxMB) << 20, MaxRate: a.config.SignupMaxRate}
	a.Identity.Start()
	a.onStop(func() error { a.Identity.Stop(); return nil })

	a.Billing = billing.New(db, a.logger, a.tracer)
	a.onStopWithin(a.Billing.Stop)

	if a.jobs, err = jobs.New(db, a.logger); err != nil {
		return err
	}
	a.Limits = a.Database.newLimits(a.Identity, a.jobs)
	a.onStop(func() error { a.Limits.Close(); return nil })
	a.operations = operation.NewStore(db, a.keyring, a.jobs)
	a.guard = outbound.NewGuard(a.config.OutboundAllow)
	a.guard.Proxy, a.guard.ConnectTimeout = a.config.OutboundProxy, a.config.OutboundConnectTimeout
	a.sender = notify.NewSender(notify.Config{TelegramURL: a.config.TelegramAPIURL, TelegramProxy: a.config.TelegramProxy, Guard: a.guard})
	a.onStop(func() error { a.sender.Close(); return nil })
	a.joinMessaging(ctx)
	a.Billing.Start()
	a.joinPipeline(ctx)
	a.joinSources()
	return nil
}

func (d *Database) newLimits(tenants *identity.Service, runner *jobs.Runner) *limits.Service {
	config := limits.Config{DB: d.DB, Tenants: tenants, Jobs: runner, DiskFull: d.diskFull, Logger: d.logger}
	if d.embedded != nil {
		config.Delete = d.embedded.Delete
	}
	return limits.New(config)
}

func (a *App) startModules(ctx context.Context) (routes httpserver.Routes, err error) {
	if err := a.joinModules(ctx); err != nil {
		return routes, err
	}
	// The modules have registered their jobs by now.
	if err := a.jobs.Start(ctx); err != nil {
		return routes, err
	}
	a.onStopWithin(a.jobs.Stop)
	a.background(ctx, a.Limits.WatchDisk)
	a.Limits.FollowOtherNodes()

	api, err := a.newAPI()
	return httpserver.Routes{API: api, Web: web.Handler(), SQS: a.newWire(), Problem: a.newReadiness().problem}, err
}

// newAPI mounts the modules' routes under /api and /admin.
func (a *App) newAPI() (http.Handler, error) {
	engine := httpserver.NewEngine(schemasapi.Prefix)
	api, err := httpapi.New(engine, httpapi.Config{
		AdminToken: a.config.AdminToken, PublicURL: a.config.PublicURL, TrustedProxies: a.config.TrustedProxies,
		Version: Version(), Operations: a.operations, Logger: a.logger,
	})
	if err != nil {
		return nil, err
	}
	verifier := outside.New(outside.Config{
		JWKSURL: a.config.JWKSURL, Issuer: a.config.JWTIssuer, Audience: a.config.JWTAudience, TrustEmail: a.config.JWTTrustEmail,
		Validators: a.config.TokenValidators, ConnectTimeout: a.config.OutboundConnectTimeout,
	}, a.logger)
	a.onStop(func() error { verifier.Close(); return nil })

	auditLog := audit.New(a.Database.DB)
	routes := identityapi.Register(api, a.Identity, verifier, a.Limits, a.newTransfer(auditLog))
	auditapi.Register(routes, api.Operator, auditLog, a.cleaner)
	billingapi.Register(routes, api.Operator, a.Billing)
	limitsapi.Register(routes.Operator, a.Limits, a.Billing)
	console.Register(routes, a.consoleConfig())
	schemasapi.Register(routes.Member.WithCleaner(a.cleaner), a.Schemas)
	a.addPipelineRoutes(routes)
	a.addSourceRoutes(routes)
	return engine, nil
}

func (a *App) endLongPolls() {
	if a.Queues != nil { // a start can fail before there are any
		a.Push.Drain()
		a.Queues.EndPolls()
		a.Pipeline.EndWatches()
	}
}
