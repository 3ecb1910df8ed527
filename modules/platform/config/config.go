// Package config reads Sluice's settings. Each comes from the first of these
// that gives it: a flag, the environment, a .env file, its default. A secret
// may also be in the file named by <NAME>_FILE.
//
// One table, in settings.go, gives a command its [Flags] and tells [Load] how to fill a [Config].
// To add a setting, add a field and a row. masterkey.go keeps a generated key in the data folder.
package config

import (
	"crypto/rsa"
	"errors"
	"log/slog"
	"net/netip"
	"net/url"
	"time"

	"sluice/modules/platform/telemetry"
)

// DefaultAddr is where Sluice listens unless told otherwise.
const DefaultAddr = "127.0.0.1:9324"

// Config is every setting, parsed and checked.
type Config struct {
	// DatabaseURL is empty when Sluice runs its own PostgreSQL.
	DatabaseURL string
	// DirectDatabaseURL serves listeners and migrations when DatabaseURL is a
	// transaction pooler. Empty means DatabaseURL.
	DirectDatabaseURL string
	// PoolSize caps the node's pooled connections. 0 leaves it to the pool.
	PoolSize int
	// PostgresBin is the folder of initdb and postgres. Empty means search.
	PostgresBin string
	// DiskMarginMB is what the embedded database keeps free. 0 leaves it to the size of the disk.
	DiskMarginMB int
	// DataDir holds the embedded database and the generated master key. It is
	// absolute, and may not exist yet.
	DataDir string
	// MasterKey is nil unless the operator set it; see [Config.LoadMasterKey].
	MasterKey []byte
	// PreviousMasterKey is set only during a rotation.
	PreviousMasterKey []byte

	// Addr is the host:port to listen on.
	Addr string
	// PublicURL has no trailing slash. Empty means the request's host.
	PublicURL string
	// TrustedProxies are believed when they send X-Forwarded-For.
	TrustedProxies []netip.Prefix
	// MaxConnections caps the clients' connections and HTTP/2 streams together.
	MaxConnections int
	// BufferMB caps, in MiB, the large requests and answers on their way.
	BufferMB int
	// TLSCert, TLSKey and TLSClientCA are paths of PEM files.
	TLSCert, TLSKey, TLSClientCA string

	// AdminToken opens /admin, which is off without it.
	AdminToken string
	// AdminPassword counts only on the first run. Empty means random.
	AdminPassword string
	// Demo creates the tenant "demo".
	Demo bool
	// PumpInterval paces the background pump. 0 turns it off.
	PumpInterval time.Duration
	// RatesURL serves the Bank of Russia's daily XML. Empty means that none are fetched.
	RatesURL string

	// JWKSURL, JWTIssuer and JWTAudience verify outside JWTs by signature.
	JWKSURL, JWTIssuer, JWTAudience string
	// JWTTrustEmail takes such a JWT's address as verified when it has no email_verified.
	JWTTrustEmail bool
	// TokenValidators vouch for outside JWTs, and are asked in order.
	TokenValidators []string
	// SignupMaxMB and SignupMaxRate are the limits of a tenant that an outside login creates. 0 is none.
	SignupMaxMB, SignupMaxRate int
	// OutboundAllow lists the private networks that tenants' URLs may reach.
	OutboundAllow []netip.Prefix
	// OutboundProxy, if set, carries the calls to tenants' URLs.
	OutboundProxy *url.URL
	// OutboundConnectTimeout is for loopback and private addresses. 0 leaves it to the client.
	OutboundConnectTimeout time.Duration
	// TelegramWebURL serves channels' pages, and TelegramAPIURL bots. Neither has a trailing slash.
	TelegramWebURL, TelegramAPIURL string
	// TelegramAPIID and TelegramAPIHash let users sign in to their own accounts without a pair of their own.
	TelegramAPIID   int
	TelegramAPIHash string
	// TelegramDCs and TelegramDCKey, if set, take the place of Telegram's data centres and of their public key.
	TelegramDCs   map[int]netip.AddrPort
	TelegramDCKey *rsa.PublicKey
	// TelegramProxy, if set, carries every call to Telegram.
	TelegramProxy *url.URL

	// Env is the env label of every metric.
	Env       string
	LogFormat telemetry.LogFormat
	LogLevel  slog.Level
	// PprofAddr is a loopback address for Go's profiles. Empty means off.
	PprofAddr string
}

// Embedded reports whether Sluice runs its own PostgreSQL.
func (c *Config) Embedded() bool { return c.DatabaseURL == "" }

// checkTogether finds settings that are each valid but make no sense as a set.
func (c *Config) checkTogether() error {
	switch {
	case c.DirectDatabaseURL != "" && c.Embedded():
		return errors.New("SLUICE_DIRECT_DATABASE_URL: needs DATABASE_URL")
	case c.TLSCert != "" && c.TLSKey == "":
		return errors.New("SLUICE_TLS_CERT: needs SLUICE_TLS_KEY")
	case c.TLSKey != "" && c.TLSCert == "":
		return errors.New("SLUICE_TLS_KEY: needs SLUICE_TLS_CERT")
	case c.TLSClientCA != "" && c.TLSCert == "":
		return errors.New("SLUICE_TLS_CLIENT_CA: needs SLUICE_TLS_CERT and SLUICE_TLS_KEY")
	case (c.TelegramAPIID == 0) != (c.TelegramAPIHash == ""):
		return errors.New("SLUICE_TELEGRAM_API_ID and SLUICE_TELEGRAM_API_HASH: give both or neither")
	case c.JWKSURL != "" && (c.JWTIssuer == "" || c.JWTAudience == ""):
		return errors.New("SLUICE_JWKS_URL: needs SLUICE_JWT_ISSUER and SLUICE_JWT_AUDIENCE, or tokens meant for other services would count")
	}
	return nil
}
