package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/config"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/embedded"
)

// firstRunTimeout is how long a first run may take once the database answers.
const firstRunTimeout = 5 * time.Second

// ErrNotMigrated means that the database has none of Sluice's tables.
var ErrNotMigrated = fault.New(fault.NotFound, "not_migrated", `the database is empty: run "sluice serve" first`)

// Presence says what to do when the data folder has no embedded database yet.
type Presence int

const (
	// CreateIfMissing makes one.
	CreateIfMissing Presence = iota
	// MustExist fails, since the folder is more likely mistyped than new.
	MustExist
)

// Database is an open database, and the embedded server behind it if there is one.
type Database struct {
	*postgres.DB

	Config *config.Config
	// DirectURL reaches the database past any pooler.
	DirectURL string

	directory *identity.Service // has no keyring, so it cannot read or make access keys
	embedded  *embedded.Server
	logger    *slog.Logger
}

// OpenDatabase connects to DATABASE_URL or, without it, to the embedded server,
// which it starts if nobody has. It migrates nothing. metrics may be nil.
func OpenDatabase(ctx context.Context, settings *config.Config, presence Presence, logger *slog.Logger, metrics prometheus.Registerer) (*Database, error) {
	return openDatabase(ctx, settings, presence, logger, metrics, embedded.Config{})
}

func openDatabase(ctx context.Context, settings *config.Config, presence Presence, logger *slog.Logger, metrics prometheus.Registerer, cluster embedded.Config) (*Database, error) {
	d := &Database{Config: settings, logger: logger}
	url, source := settings.DatabaseURL, "DATABASE_URL"
	var err error
	if settings.Embedded() {
		if err := checkNotLost(settings); err != nil {
			return nil, err
		}
		if presence == MustExist && !awaitEmbedded(ctx, settings) {
			return nil, fmt.Errorf(`%s holds no database yet: run "sluice serve" first, or set SLUICE_DATA_DIR or DATABASE_URL as the server has it`, settings.DataDir)
		}
		cluster.DataDir, cluster.BinDir, cluster.Logger = settings.DataDir, settings.PostgresBin, logger
		cluster.DiskMargin = int64(settings.DiskMarginMB) << 20
		if d.embedded, err = embedded.Open(ctx, cluster); err != nil {
			return nil, err
		}
		url, source = d.embedded.URL(), "embedded PostgreSQL"
	}
	d.DirectURL = cmp.Or(settings.DirectDatabaseURL, url)
	d.DB, err = postgres.Open(ctx, postgres.Config{
		URL: url, DirectURL: d.DirectURL, PoolSize: settings.PoolSize, Logger: logger, Metrics: metrics,
	})
	switch {
	case errors.Is(err, postgres.ErrPooler) && settings.DirectDatabaseURL == "":
		err = fmt.Errorf("%w: keep it, and set SLUICE_DIRECT_DATABASE_URL to PostgreSQL itself", err)
	case errors.Is(err, postgres.ErrPooler):
		source, err = "SLUICE_DIRECT_DATABASE_URL", fmt.Errorf("%w: set it to PostgreSQL itself", err)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", source, err), d.Close())
	}
	d.directory = identity.New(d.DB, nil, logger)
	d.signOutErased(d.directory, d.loadKeyring)
	return d, nil
}

// Migrate brings every schema up to date, and returns how many tenants needed it.
func (d *Database) Migrate(ctx context.Context) (int, error) {
	if err := d.MigrateShared(ctx); err != nil {
		return 0, err
	}
	return d.directory.MigrateTenants(ctx)
}

// FindTenant finds a tenant by id or name. It waits a little for the default and
// demo tenants while a server is running, which may be about to create them.
func (d *Database) FindTenant(ctx context.Context, idOrName string) (tenant *identity.Tenant, err error) {
	absent := func() bool { return postgres.IsSchemaGone(err) || fault.Is(err, fault.NotFound) }
	eventually(ctx, firstRunTimeout, func() bool {
		tenant, err = d.directory.FindTenant(ctx, idOrName)
		expected := idOrName == DefaultTenant || idOrName == demoName
		return !absent() || !expected || announcedEndpoint(d.Config) == ""
	})
	if postgres.IsSchemaGone(err) {
		return nil, ErrNotMigrated
	}
	return tenant, err
}

// awaitEmbedded reports whether the embedded database exists, or a server is
// creating it. It allows a moment for one that was launched with this command.
func awaitEmbedded(ctx context.Context, settings *config.Config) bool {
	return eventually(ctx, time.Second, func() bool {
		return embedded.Exists(settings.DataDir) || announcedEndpoint(settings) != ""
	})
}

// Close closes the pool, and stops the embedded server unless another process uses it.
func (d *Database) Close() error {
	if d.DB != nil {
		d.directory.Stop()
		d.DB.Close()
	}
	if d.embedded == nil {
		return nil
	}
	return d.embedded.Close()
}

// eventually polls until done reports true, or the time runs out.
func eventually(ctx context.Context, timeout time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(50 * time.Millisecond):
		}
	}
	return true
}
