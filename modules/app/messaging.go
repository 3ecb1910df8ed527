package app

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"sluice/modules/leads/textparse"
	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/console"
	"sluice/modules/messaging/monitor"
	"sluice/modules/messaging/push"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/sns"
	"sluice/modules/messaging/sqs"
	"sluice/modules/messaging/sts"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/httpserver"
)

// joinMessaging joins the modules of queues and topics.
func (a *App) joinMessaging(ctx context.Context) {
	db := a.Database.DB
	a.Schemas = schemas.New(db)
	a.onStop(func() error { a.Schemas.Close(); return nil })
	a.Queues = queue.New(queue.Config{
		DB: db, Keyring: a.keyring, Jobs: a.jobs, Operations: a.operations, Schemas: a.Schemas, Accounts: a.Identity, Guard: a.guard,
		Logger: a.logger, MaxPolls: a.port.MaxConnections() / 2, SlowPoll: a.slowPoll, Reserve: httpserver.Reserve,
	})
	a.onStop(func() error { a.Queues.Close(); return nil })
	a.Topics = topic.New(topic.Config{DB: db, Queues: a.Queues, Operations: a.operations, Usage: a.Billing})
	a.onStop(func() error { a.Topics.Close(); return nil })

	a.Monitor = monitor.New(monitor.Config{DB: db, Queues: a.Queues, Jobs: a.jobs, Keyring: a.keyring, Sender: a.sender, Logger: a.logger})
	a.Billing.OnSQLSends = func(tenantID uuid.UUID, queueID, count int64) {
		a.Monitor.Count(tenantID, queueID, queue.Counts{Sent: count})
	}
	a.onStopWithin(func(ctx context.Context) error {
		if err := a.Monitor.Flush(ctx); err != nil { // no reason to fail the shutdown
			a.logger.WarnContext(ctx, "the last seconds of the queues' history were not written", "error", err)
		}
		return nil
	})
	a.background(ctx, a.Monitor.Run)

	a.Push = push.New(push.Config{Queues: a.Queues, Jobs: a.jobs, Keyring: a.keyring, Guard: a.guard, Meter: a.Billing, Logger: a.logger})
	a.onStop(func() error { a.Push.Close(); return nil })
}

// newWire returns the handler of AWS's protocols.
func (a *App) newWire() http.Handler {
	config := aws.Config{
		Keys: a.Identity, Operations: a.operations, PublicURL: a.config.PublicURL, TrustedProxies: a.config.TrustedProxies, Logger: a.logger, Metrics: a.metrics,
	}
	return aws.NewHandler(config, sqs.New(sqs.Config{Queues: a.Queues, Usage: a.Billing}), sns.New(sns.Config{Topics: a.Topics, Usage: a.Billing}), sts.New())
}

func (a *App) consoleConfig() console.Config {
	return console.Config{
		Queues: a.Queues, Topics: a.Topics, Push: a.Push, Monitor: a.Monitor, Meter: a.Billing, Schemas: a.Schemas, Cleaner: a.cleaner, Labels: a.metrics.Labels,
		MaskContacts: func(texts ...*string) { textparse.MaskContacts(nil, texts...) },
	}
}
