// Package app wires Sluice's modules together, and is the only package that knows them all.
//
// [Start] is the one constructor of a server, for "sluice serve" and the end-to-end tests alike. It opens
// the port, then the database, joins the modules (modules.go) and creates the first tenant; [App.Stop] undoes
// that in reverse. The other commands call [OpenDatabase], and then one method of the [Database].
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"sluice/modules/accounts/billing"
	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/leads/alerts"
	"sluice/modules/leads/classify"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/rates"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account"
	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/monitor"
	"sluice/modules/messaging/push"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/config"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres/embedded"
	"sluice/modules/platform/secrets"
	"sluice/modules/platform/telemetry"
)

// Together these fit the 30 seconds that Kubernetes allows before it kills.
const (
	drainTimeout = 15 * time.Second
	stepTimeout  = 5 * time.Second
)

// Options are what a server takes from its caller.
type Options struct {
	Config *config.Config
	Logger *slog.Logger

	// OnTerminal says that the two below write to a terminal. Only then are they given a secret's text.
	OnTerminal bool
	// OnFirstRun, if set, is called by the one node that creates the default tenant.
	OnFirstRun func(FirstRun)
	// OnDemo, if set, is called by the one node that creates the demo tenant.
	OnDemo func(credentials Secret)

	// Dev is nil for a real server.
	Dev *Dev
	// SlowPoll is for tests; see [queue.Config].
	SlowPoll time.Duration
}

// App is a running server.
type App struct {
	// URL reaches this node from this machine.
	URL string

	Database *Database
	Identity *identity.Service
	Billing  *billing.Meter
	Limits   *limits.Service
	Schemas  *schemas.Registry
	Queues   *queue.Service
	Topics   *topic.Service
	Push     *push.Service
	Monitor  *monitor.Service
	Settings *settings.Service
	Kanban   *kanban.Service
	Pipeline *pipeline.Service
	Sources  *sources.Service
	Telegram *account.Service
	Alerts   *alerts.Service
	Learner  *classify.Learner
	LLM      *classify.LLM

	config     *config.Config
	dev        *Dev
	logger     *slog.Logger
	slowPoll   time.Duration
	metrics    *telemetry.Metrics
	tracer     *telemetry.Tracer
	port       *httpserver.Server
	keyring    *secrets.Keyring
	jobs       *jobs.Runner
	operations *operation.Store
	cleaner    *ingress.Cleaner
	guard      *outbound.Guard
	sender     *notify.Sender
	rates      rates.Source

	// stops undo the start, and run in reverse.
	stops    []func(context.Context) error
	stopOnce sync.Once
	stopErr  error
}

// Start migrates the database and returns a server that is ready. ctx bounds
// the start only: the server runs until [App.Stop].
func Start(ctx context.Context, options Options) (*App, error) {
	a := &App{config: options.Config, dev: options.Dev, logger: options.Logger, slowPoll: options.SlowPoll, metrics: telemetry.NewMetrics(options.Config.Env, Version())}
	if err := a.start(ctx, options); err != nil {
		return nil, errors.Join(err, a.stop())
	}
	a.logger.InfoContext(ctx, "sluice is ready", "url", a.URL, "version", Version())
	return a, nil
}

func (a *App) start(ctx context.Context, options Options) (err error) {
	if a.tracer, err = telemetry.NewTracer(ctx, a.config.Env, Version(), a.logger); err != nil {
		return err
	}
	a.onStopWithin(func(ctx context.Context) error {
		if err := a.tracer.Shutdown(ctx); err != nil { // no reason to fail the shutdown
			a.logger.WarnContext(ctx, "the last traces were not exported", "error", err)
		}
		return nil
	})
	if a.dev != nil {
		err = a.prepareDevFolder(ctx)
	} else if a.config.Embedded() && isDevFolder(a.config.DataDir) {
		err = fmt.Errorf("SLUICE_DATA_DIR: %s holds %w", a.config.DataDir, errDevData)
	}
	if err != nil {
		return err
	}
	if err := a.listen(ctx); err != nil {
		return err
	}
	if err := a.openDatabase(ctx); err != nil {
		return err
	}
	routes, err := a.startModules(ctx)
	if err != nil {
		return err
	}
	if err := a.firstRun(ctx, options); err != nil {
		return err
	}
	if a.config.Demo {
		if err := a.seedDemo(ctx, options); err != nil {
			return err
		}
	}
	a.port.Mount(routes)
	return nil
}

// listen comes first, so that /healthz answers during a long recovery or migration.
func (a *App) listen(ctx context.Context) (err error) {
	// A second server usually wants the same port too, and the folder is the better explanation.
	if a.config.Embedded() {
		claim, err := embedded.Claim(ctx, a.config.DataDir)
		if err != nil {
			return err
		}
		a.onStop(claim.Close)
	}
	if a.config.PprofAddr != "" {
		stop, err := httpserver.ServeProfiles(ctx, a.config.PprofAddr)
		if err != nil {
			return err
		}
		a.onStop(stop)
	}
	var local *httpserver.LocalOnly
	if a.dev != nil {
		local = &httpserver.LocalOnly{PublicURL: a.config.PublicURL}
	}
	a.port, err = httpserver.Listen(ctx, httpserver.Config{
		LocalOnly: local,
		Addr:      a.config.Addr,
		TLS:       httpserver.TLSFiles{Cert: a.config.TLSCert, Key: a.config.TLSKey, ClientCA: a.config.TLSClientCA},
		Limits:    httpserver.Limits{Connections: a.config.MaxConnections, Bytes: a.config.BufferMB << 20},
		RefuseSQS: aws.Refuse,
		Logger:    a.logger,
		Metrics:   a.metrics,
		Tracer:    a.tracer,
	})
	if err != nil {
		return err
	}
	a.URL = localURL(a.config, a.port.Addr())
	withdraw := announceEndpoint(a.config, a.publicURL())
	a.onStop(func() error { return withdraw(a.keyring != nil) })
	return nil
}

func (a *App) publicURL() string { return cmp.Or(a.config.PublicURL, a.URL) }

func (a *App) openDatabase(ctx context.Context) (err error) {
	var cluster embedded.Config
	if a.dev != nil {
		cluster = embedded.Config{Disposable: a.dev.Keep == "", EndsWithParent: true, Settings: devCluster}
	}
	if a.Database, err = openDatabase(ctx, a.config, CreateIfMissing, a.logger, a.metrics, cluster); err != nil {
		return err
	}
	a.onStop(a.Database.Close)
	if !a.config.Embedded() {
		if err := a.Database.checkNotDev(ctx); err != nil {
			return err
		}
	}
	if server := a.Database.embedded; server != nil {
		a.background(ctx, server.Supervise)
	}
	a.background(ctx, func(ctx context.Context) { a.Database.FollowClock(ctx, a.logger) })

	// The key is checked before the tenants are touched.
	if a.keyring, err = a.Database.unlock(ctx); err != nil {
		return err
	}
	migrated, err := a.Database.directory.MigrateTenants(ctx)
	if err == nil && migrated > 0 {
		a.logger.InfoContext(ctx, "migrated tenants", "count", migrated)
	}
	return err
}

// Failed is closed when the server can no longer serve; [App.Stop] then says why.
func (a *App) Failed() <-chan struct{} { return a.port.Done() }

// Stop shuts down in order: it closes the port, ends long polls, lets requests
// finish, stops River, flushes billing, closes the pool and stops the embedded
// PostgreSQL. It is safe to call twice.
func (a *App) Stop() error {
	a.stopOnce.Do(func() {
		a.logger.Info("sluice is stopping")
		a.stopErr = a.stop()
		a.logger.Info("sluice has stopped")
	})
	return a.stopErr
}

func (a *App) stop() (err error) {
	if a.port != nil {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		err = a.port.Shutdown(ctx, a.endLongPolls)
		cancel()
	}
	for _, stop := range slices.Backward(a.stops) {
		ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
		err = errors.Join(err, stop(ctx))
		cancel()
	}
	return err
}

func (a *App) onStop(stop func() error) {
	a.onStopWithin(func(context.Context) error { return stop() })
}

func (a *App) onStopWithin(stop func(context.Context) error) { a.stops = append(a.stops, stop) }

// background runs work until its turn comes in the shutdown.
func (a *App) background(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	a.onStop(func() error {
		cancel()
		running.Wait()
		return nil
	})
}
