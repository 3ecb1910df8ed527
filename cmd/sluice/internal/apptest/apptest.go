// Package apptest starts real servers inside a test, each on a free port and a
// fresh database, and makes tenants and AWS SDK clients for them.
//
//	func TestMain(m *testing.M) { apptest.Main(m) }
//
//	server := apptest.Start(t)
//	client := server.Client(server.NewTenant(t))
package apptest

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"sluice/cmd/sluice/harness"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
	"sluice/modules/platform/config"
	"sluice/modules/platform/postgres/pgtest"
	"sluice/modules/platform/telemetry"
)

// Main runs the package's tests beside a private PostgreSQL, and exits.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is Main for a TestMain that has its own cleaning up to do.
func Run(m *testing.M) int {
	// No client that a test starts may go looking for a cloud's credentials.
	_ = os.Setenv("AWS_EC2_METADATA_DISABLED", "true") // fails only on a malformed name
	return pgtest.Run(m)
}

// Settings override the environment variables that [Start] sets.
type Settings = harness.Settings

// Server is a running node. It stops when its test ends, or on Stop.
type Server struct {
	*app.App

	// AdminToken opens /admin.
	AdminToken string
	// AdminPassword is that of the user "admin" in the tenant "default".
	AdminPassword string
	// DatabaseURL connects to the server's database.
	DatabaseURL string

	settings Settings
	logs     harness.Output
}

// Start returns a ready server on a fresh database.
func Start(tb testing.TB, overrides ...Settings) *Server {
	tb.Helper()
	noTelegram := httptest.NewServer(http.NotFoundHandler()) // for the tests that bring no mock of their own
	tb.Cleanup(noTelegram.Close)
	return start(tb, Settings{
		"DATABASE_URL":          pgtest.NewDatabase(tb),
		"SLUICE_ADDR":           "127.0.0.1:0",
		"SLUICE_DATA_DIR":       tb.TempDir(),
		"SLUICE_MASTER_KEY":     harness.NewMasterKey(),
		"SLUICE_ADMIN_TOKEN":    rand.Text(),
		"SLUICE_ADMIN_PASSWORD": rand.Text(),
		"SLUICE_RATES_URL":      "",
		"SLUICE_ENV":            "test",

		"SLUICE_TELEGRAM_WEB_URL": noTelegram.URL,
		"SLUICE_TELEGRAM_API_URL": noTelegram.URL,
		"SLUICE_TELEGRAM_DCS":     "2=" + noTelegram.Listener.Addr().String(),
	}, overrides)
}

// StartNode starts another server with the same database and settings. After
// Stop, that is a restart.
func (s *Server) StartNode(tb testing.TB, overrides ...Settings) *Server {
	tb.Helper()
	return start(tb, maps.Clone(s.settings), overrides)
}

func start(tb testing.TB, settings Settings, overrides []Settings) *Server {
	tb.Helper()
	for _, override := range overrides {
		maps.Copy(settings, override)
	}
	parsed, err := config.FromMap(settings)
	require.NoError(tb, err)

	s := &Server{AdminToken: parsed.AdminToken, AdminPassword: parsed.AdminPassword, DatabaseURL: parsed.DatabaseURL, settings: settings}
	if os.Getenv(pgtest.PoolerVariable) != "" && parsed.DirectDatabaseURL == "" {
		parsed.DatabaseURL, parsed.DirectDatabaseURL = pgtest.NewPooler(tb, s.DatabaseURL), s.DatabaseURL
	}
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("the server's log:\n%s", s.Logs())
		}
	})
	s.App, err = app.Start(tb.Context(), app.Options{
		Config:   parsed,
		Logger:   telemetry.NewLogger(&s.logs, telemetry.LogJSON, parsed.LogLevel),
		SlowPoll: time.Hour, // so that it cannot hide a lost wake-up
	})
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, s.Stop()) })
	return s
}

// Client returns an AWS SDK client of this node that signs with the key, and does not retry.
func (s *Server) Client(key *identity.Key, options ...func(*sqs.Options)) *sqs.Client {
	return harness.Credentials{AccessKey: key.AccessKey, Secret: key.Secret}.Client(s.URL, options...)
}

// NewTenant creates a tenant and returns its first key, whose Tenant is the new one.
func (s *Server) NewTenant(tb testing.TB) *identity.Key {
	tb.Helper()
	return s.NewTenantWith(tb, identity.NewTenant{})
}

// NewTenantWith is NewTenant from a description, whose name may be left out.
func (s *Server) NewTenantWith(tb testing.TB, spec identity.NewTenant) *identity.Key {
	tb.Helper()
	if spec.Name == "" {
		spec.Name = "test-" + rand.Text()[:8]
	}
	key, err := s.Identity.CreateTenant(tb.Context(), spec)
	require.NoError(tb, err)
	return key
}

// Logs returns the JSON lines that the server has logged so far.
func (s *Server) Logs() string { return s.logs.String() }
