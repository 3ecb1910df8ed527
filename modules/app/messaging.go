package app

import (
	"context"
	"errors"
	"net/http"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/textparse"
	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/console"
	"sluice/modules/messaging/manifest"
	"sluice/modules/messaging/monitor"
	"sluice/modules/messaging/push"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/sns"
	"sluice/modules/messaging/sqs"
	"sluice/modules/messaging/sts"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/telemetry"
)

// joinMessaging joins the modules of queues and topics.
func (a *App) joinMessaging(ctx context.Context) {
	db, maxPolls := a.Database.DB, 0
	if a.port != nil {
		maxPolls = a.port.MaxConnections() / 2
	}
	a.Schemas = schemas.New(db)
	a.onStop(func() error { a.Schemas.Close(); return nil })
	a.Queues = queue.New(queue.Config{
		DB: db, Keyring: a.keyring, Jobs: a.jobs, Operations: a.operations, Schemas: a.Schemas, Accounts: a.Identity, Limits: a.Limits, Guard: a.guard,
		Logger: a.logger, MaxPolls: maxPolls, NoCooldown: a.dev != nil, SlowPoll: a.slowPoll, Reserve: httpserver.Reserve,
	})
	a.onStop(func() error { a.Queues.Close(); return nil })
	a.Identity.OnResume.Add(a.Queues.PostponeExpiryTx)
	a.Topics = topic.New(topic.Config{DB: db, Queues: a.Queues, Operations: a.operations, Usage: a.Billing})
	a.onStop(func() error { a.Topics.Close(); return nil })

	a.Monitor = monitor.New(monitor.Config{DB: db, Queues: a.Queues, Jobs: a.jobs, Keyring: a.keyring, Sender: a.sender, Logger: a.logger})
	a.Billing.OnSQLSends = func(tenantID uuid.UUID, queueID, count int64) {
		a.Monitor.Count(tenantID, queueID, queue.Counts{Sent: count})
		a.Limits.SentInSQL(tenantID)
	}
	a.onStopWithin(func(ctx context.Context) error {
		if err := a.Monitor.Flush(ctx); err != nil { // no reason to fail the shutdown
			a.logger.WarnContext(ctx, "the last seconds of the queues' history were not written", "error", err)
		}
		return nil
	})
	a.background(ctx, a.Monitor.Run)

	a.Push = push.New(push.Config{Queues: a.Queues, Jobs: a.jobs, Keyring: a.keyring, Guard: a.guard, Meter: a.Billing, Limits: a.Limits, Logger: a.logger})
	a.onStop(func() error { a.Push.Close(); return nil })
}

// newWire returns the handler of AWS's protocols.
func (a *App) newWire() http.Handler {
	config := aws.Config{
		Keys: a.Identity, Operations: a.operations, PublicURL: a.config.PublicURL, TrustedProxies: a.config.TrustedProxies, Logger: a.logger, Metrics: a.metrics,
		OneRegion: a.dev.oneRegion(), Limits: a.Limits, DatabaseTime: a.Database.Now,
	}
	return aws.NewHandler(config, sqs.New(sqs.Config{Queues: a.Queues, Usage: a.Billing, Limits: a.Limits}), sns.New(sns.Config{Topics: a.Topics, Usage: a.Billing}), sts.New())
}

func (a *App) consoleConfig() console.Config {
	return console.Config{
		Queues: a.Queues, Topics: a.Topics, Push: a.Push, Monitor: a.Monitor, Meter: a.Billing, Schemas: a.Schemas, Cleaner: a.cleaner, Labels: a.metrics.Labels,
		MaskContacts: func(texts ...*string) { textparse.MaskContacts(nil, texts...) },
	}
}

func (a *App) target(tenant *identity.Tenant) manifest.Target {
	return manifest.Target{Queues: a.Queues, Topics: a.Topics, Caller: identity.Operator(tenant)}
}

// WithQueues gives a command a tenant's queues and topics. It joins all of a server's modules, since
// they hook into each other, and leaves the jobs that they schedule to a server.
func (d *Database) WithQueues(ctx context.Context, tenant *identity.Tenant, fn func(manifest.Target) error) (err error) {
	settings := *d.Config
	settings.RatesURL = ""
	a := &App{Database: d, config: &settings, logger: d.logger, metrics: telemetry.NewMetrics(settings.Env, Version())}
	defer func() { err = errors.Join(err, a.stop()) }()
	if a.keyring, err = d.unlock(ctx); err != nil {
		return err
	}
	if _, err := d.directory.MigrateTenants(ctx); err != nil {
		return err
	}
	if err := a.joinModules(ctx); err != nil {
		return err
	}
	return fn(a.target(tenant))
}
