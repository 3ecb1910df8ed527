package config

import (
	"math"
	"strings"
)

// setting describes one flag and its environment variable.
type setting struct {
	name     string
	aliases  []string // other names of the variable
	fallback string
	usage    string
	secret   bool // may come from <name>_FILE, and is never echoed
	boolean  bool
	// emptyIsOff lets a value that is set but empty override the fallback.
	emptyIsOff bool

	// parse stores a value that is not empty.
	parse func(value string) error
}

// flag is the name on the command line: SLUICE_DATA_DIR is --data-dir.
func (s setting) flag() string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(s.name, "SLUICE_"), "_", "-"))
}

// settings lists every setting, bound to its field of c.
func settings(c *Config) []setting {
	return []setting{
		{
			name: "DATABASE_URL", secret: true, parse: into(&c.DatabaseURL, parseDatabaseURL),
			usage: "`URL` of PostgreSQL 15 or newer; without it Sluice runs its own",
		},
		{
			name: "SLUICE_DIRECT_DATABASE_URL", secret: true, parse: into(&c.DirectDatabaseURL, parseDatabaseURL),
			usage: "`URL` for listeners and migrations, when DATABASE_URL is a transaction pooler",
		},
		{
			name: "SLUICE_DB_POOL_SIZE", parse: into(&c.PoolSize, numberFrom(minPoolSize, maxPoolSize)),
			usage: "most pooled `connections` of this node",
		},
		{
			name: "SLUICE_DATA_DIR", parse: into(&c.DataDir, parseFolder),
			usage: "`folder` of the embedded database and the generated master key (default: the user's data folder)",
		},
		{
			name: "SLUICE_POSTGRES_BIN", parse: into(&c.PostgresBin, parseFolder),
			usage: "`folder` of initdb and postgres (default: searched for)",
		},
		{
			name: "SLUICE_DISK_MARGIN_MB", parse: into(&c.DiskMarginMB, numberFrom(16, 1<<30)),
			usage: "free `MiB` below which the embedded database refuses new data (default: a quarter of the disk, up to 512)",
		},
		{
			name: "SLUICE_MASTER_KEY", secret: true, parse: into(&c.MasterKey, parseMasterKey),
			usage: "32 bytes in `base64` that encrypt stored secrets (default: generated for the embedded database)",
		},
		{
			name: "SLUICE_PREVIOUS_MASTER_KEY", secret: true, parse: into(&c.PreviousMasterKey, parseMasterKey),
			usage: "the old key in `base64`: a database that still uses it is moved to SLUICE_MASTER_KEY",
		},
		{
			name: "SLUICE_ADDR", fallback: DefaultAddr, parse: into(&c.Addr, parseAddr),
			usage: "`host:port` to listen on",
		},
		{
			name: "SLUICE_PUBLIC_URL", parse: into(&c.PublicURL, parseBaseURL),
			usage: "base `URL` of queue URLs (default: the request's host)",
		},
		{
			name: "SLUICE_TRUSTED_PROXIES", parse: into(&c.TrustedProxies, listOf(parseNetwork)),
			usage: "comma-separated `CIDRs` of proxies whose X-Forwarded-For is believed",
		},
		{
			name: "SLUICE_MAX_CONNECTIONS", fallback: "20000", parse: into(&c.MaxConnections, numberFrom(16, 10_000_000)),
			usage: "most `connections` and HTTP/2 streams of clients; one tenant's long polls may hold half",
		},
		{
			name: "SLUICE_BUFFER_MB", fallback: "128", parse: into(&c.BufferMB, numberFrom(16, 1<<20)),
			usage: "`MiB` of large requests and answers that may be on their way at once",
		},
		{
			name: "SLUICE_TLS_CERT", parse: into(&c.TLSCert, parseText),
			usage: "PEM `file` of the server's certificate; turns TLS on",
		},
		{
			name: "SLUICE_TLS_KEY", parse: into(&c.TLSKey, parseText),
			usage: "PEM `file` of the certificate's key",
		},
		{
			name: "SLUICE_TLS_CLIENT_CA", parse: into(&c.TLSClientCA, parseText),
			usage: "PEM `file` of the authorities that sign clients; turns mutual TLS on",
		},
		{
			name: "SLUICE_ADMIN_TOKEN", secret: true, parse: into(&c.AdminToken, parseToken),
			usage: "the operator's bearer `token`; without it /admin is off",
		},
		{
			name: "SLUICE_ADMIN_PASSWORD", secret: true, parse: into(&c.AdminPassword, parseText),
			usage: "first `password` of the user admin (default: random)",
		},
		{
			name: "SLUICE_DEMO", aliases: []string{"DEAL_DEMO", "SHARED_SQS_SEED_DEMO"}, boolean: true, parse: into(&c.Demo, parseSwitch),
			usage: "create the tenant demo, with sample queues and random credentials",
		},
		{
			name: "SLUICE_PUMP_INTERVAL", fallback: "2s", parse: into(&c.PumpInterval, parseInterval),
			usage: "`interval` of the pipeline's background pump; 0 turns it off",
		},
		{
			name: "SLUICE_RATES_URL", emptyIsOff: true, parse: into(&c.RatesURL, parseHTTPURL),
			usage: "`URL` of the Bank of Russia's daily rates; an empty one turns fetching off",
		},
		{
			name: "SLUICE_JWKS_URL", parse: into(&c.JWKSURL, parseHTTPURL),
			usage: "`URL` of the keys that sign outside JWTs",
		},
		{
			name: "SLUICE_JWT_ISSUER", parse: into(&c.JWTIssuer, parseText),
			usage: "the `issuer` that outside JWTs must name",
		},
		{
			name: "SLUICE_JWT_TRUST_EMAIL", boolean: true, parse: into(&c.JWTTrustEmail, parseSwitch),
			usage: "the issuer verifies every e-mail address, so its JWTs need no email_verified",
		},
		{
			name: "SLUICE_JWT_AUDIENCE", parse: into(&c.JWTAudience, parseText),
			usage: "the `audience` that outside JWTs must name",
		},
		{
			name: "SLUICE_TOKEN_VALIDATORS", parse: into(&c.TokenValidators, listOf(parseHTTPURL)),
			usage: "comma-separated `URLs` that vouch for outside JWTs",
		},
		{
			name: "SLUICE_SIGNUP_MAX_MB", fallback: "1024", parse: into(&c.SignupMaxMB, numberFrom(0, 1<<30)),
			usage: "`MiB` that a tenant created by an outside login may store; 0 is no limit",
		},
		{
			name: "SLUICE_SIGNUP_MAX_RATE", fallback: "500", parse: into(&c.SignupMaxRate, numberFrom(0, 1_000_000)),
			usage: "`requests` a second that such a tenant may make; 0 is no limit",
		},
		{
			name: "SLUICE_OUTBOUND_ALLOW", parse: into(&c.OutboundAllow, listOf(parseNetwork)),
			usage: "comma-separated private `CIDRs` that tenants' URLs may reach",
		},
		{
			name: "SLUICE_OUTBOUND_PROXY", secret: true, parse: into(&c.OutboundProxy, parseProxyURL),
			usage: "`URL` of an HTTP or SOCKS5 proxy for tenants' URLs (default: HTTPS_PROXY and HTTP_PROXY)",
		},
		{
			name: "SLUICE_OUTBOUND_CONNECT_TIMEOUT", parse: into(&c.OutboundConnectTimeout, parseTimeout),
			usage: "`time` allowed for connecting to a loopback or private address (default: 200ms)",
		},
		{
			name: "SLUICE_TELEGRAM_WEB_URL", fallback: "https://t.me", parse: into(&c.TelegramWebURL, parseBaseURL),
			usage: "base `URL` of Telegram's public channel pages",
		},
		{
			name: "SLUICE_TELEGRAM_API_URL", fallback: "https://api.telegram.org", parse: into(&c.TelegramAPIURL, parseBaseURL),
			usage: "base `URL` of Telegram's Bot API",
		},
		{
			name: "SLUICE_TELEGRAM_API_ID", parse: into(&c.TelegramAPIID, numberFrom(1, math.MaxInt32)),
			usage: "the api_id `number` with which users sign in to Telegram, unless they bring their own",
		},
		{
			name: "SLUICE_TELEGRAM_API_HASH", secret: true, parse: into(&c.TelegramAPIHash, parseAPIHash),
			usage: "that api_id's `hash`",
		},
		{
			name: "SLUICE_TELEGRAM_DCS", parse: into(&c.TelegramDCs, parseDataCentres),
			usage: "comma-separated `number=ip:port` of the data centres that take Telegram's place, for tests",
		},
		{
			name: "SLUICE_TELEGRAM_DC_KEY", parse: into(&c.TelegramDCKey, readRSAKey),
			usage: "PEM `file` with those data centres' RSA public key",
		},
		{
			name: "SLUICE_TELEGRAM_PROXY", secret: true, parse: into(&c.TelegramProxy, parseProxyURL),
			usage: "`URL` of an HTTP or SOCKS5 proxy for Telegram",
		},
		{
			name: "SLUICE_ENV", fallback: "production", parse: into(&c.Env, parseToken),
			usage: "the env `label` of every metric",
		},
		{
			name: "SLUICE_LOG_FORMAT", parse: into(&c.LogFormat, parseLogFormat),
			usage: "log `format`, json or tint (default: tint on a terminal, else json)",
		},
		{
			name: "SLUICE_LOG_LEVEL", fallback: "info", parse: into(&c.LogLevel, parseLogLevel),
			usage: "least `level` logged: debug (a line for each request), info, warn or error",
		},
		{
			name: "SLUICE_PPROF_ADDR", parse: into(&c.PprofAddr, parseLoopbackAddr),
			usage: "loopback `host:port` that serves Go's profiles (default: off)",
		},
	}
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(value string) (err error) {
		*field, err = parse(value)
		return err
	}
}
