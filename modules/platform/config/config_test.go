package config

import (
	"context"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/urfave/cli/v3"
)

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	config, err := FromMap(map[string]string{"XDG_DATA_HOME": "/data", "SLUICE_ADDR": ""})
	require.NoError(t, err)
	assert.Equal(t, &Config{DataDir: "/data/sluice", MaxConnections: 20000, BufferMB: 128, SignupMaxMB: 1024, SignupMaxRate: 500, Addr: "127.0.0.1:9324", PumpInterval: 2 * time.Second,
		TelegramWebURL: "https://t.me", TelegramAPIURL: "https://api.telegram.org", Env: "production", LogLevel: slog.LevelInfo}, config)
	assert.True(t, config.Embedded())
}

func TestValuesAreParsed(t *testing.T) {
	t.Parallel()
	config, err := FromMap(map[string]string{
		"SLUICE_PUBLIC_URL":       "https://sqs.example.com/",
		"SLUICE_OUTBOUND_ALLOW":   "10.1.2.3/8, ::1,",
		"SLUICE_TOKEN_VALIDATORS": "https://a.example.com/me,https://b.example.com/me",
		"SLUICE_ADMIN_TOKEN_FILE": writeFile(t, "from-a-file\n"),
		"DEAL_DEMO":               "1",
	})
	require.NoError(t, err)
	assert.Equal(t, "https://sqs.example.com", config.PublicURL)
	assert.Equal(t, []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("::1/128")}, config.OutboundAllow)
	assert.Equal(t, []string{"https://a.example.com/me", "https://b.example.com/me"}, config.TokenValidators)
	assert.Equal(t, "from-a-file", config.AdminToken)
	assert.True(t, config.Demo)
}

func TestBadValueIsNamed(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]string{
		"DATABASE_URL":                    "postgres://app:hunter2@db:port/x",
		"DATABASE_URL_FILE":               writeFile(t, "\n"),
		"SLUICE_DIRECT_DATABASE_URL":      "postgres://app:hunter2@db/x",
		"SLUICE_DB_POOL_SIZE":             "0",
		"SLUICE_DATA_DIR":                 writeFile(t, ""),
		"SLUICE_MASTER_KEY":               "hunter2",
		"SLUICE_MASTER_KEY_FILE":          filepath.Join(t.TempDir(), "missing"),
		"SLUICE_ADDR":                     "127.0.0.1:99999",
		"SLUICE_PUBLIC_URL":               "sqs.example.com",
		"SLUICE_TRUSTED_PROXIES":          "everyone",
		"SLUICE_TLS_CERT":                 "cert.pem",
		"SLUICE_TLS_KEY":                  "key.pem",
		"SLUICE_TLS_CLIENT_CA":            "ca.pem",
		"SLUICE_ADMIN_TOKEN":              "hunter2\n",
		"SHARED_SQS_SEED_DEMO":            "maybe",
		"SLUICE_JWKS_URL":                 "https://id.example.com/jwks",
		"SLUICE_TOKEN_VALIDATORS":         "https://a.example.com,ftp://b.example.com",
		"SLUICE_OUTBOUND_ALLOW":           "10.0.0.0/33",
		"SLUICE_OUTBOUND_PROXY":           "ftp://app:hunter2@proxy",
		"SLUICE_OUTBOUND_CONNECT_TIMEOUT": "0",
		"SLUICE_LOG_FORMAT":               "xml",
		"SLUICE_LOG_LEVEL":                "loud",
		"SLUICE_PPROF_ADDR":               "0.0.0.0:6060",
	} {
		_, err := FromMap(map[string]string{name: value})
		require.Error(t, err, name)
		assert.Regexp(t, "^"+name+": [^\n]+$", err.Error())
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestASecretInABadURLIsNotEchoed(t *testing.T) {
	t.Parallel()
	for name, values := range map[string][]string{
		"SLUICE_JWKS_URL":         {"ftp://app:hunter2@id.example.com"},
		"SLUICE_TOKEN_VALIDATORS": {"id.example.com/me?key=hunter2"},
		"SLUICE_TELEGRAM_PROXY":   {"socks5://app:12/hunter2@proxy:1080", "socks4://app:hunter2@proxy"},
		// These parse, and the rest of the password would be reported as a database that cannot be reached.
		"DATABASE_URL": {"postgres://app:12/hunter2@db/sluice", "postgres://app:/hunter2@db/sluice", "postgres://app:a@b/hunter2@db/sluice"},
	} {
		for _, value := range values {
			_, err := FromMap(map[string]string{name: value})
			if assert.ErrorContains(t, err, name, value) {
				assert.NotContains(t, err.Error(), "hunter2")
			}
		}
	}
	for _, value := range []string{"postgres://app:a%2Fb@db/sluice", "postgres://db:5432/sluice?user=app@server", "postgres://app:a@db/team%40home"} {
		_, err := FromMap(map[string]string{"DATABASE_URL": value})
		assert.NoError(t, err, value)
	}
}

func TestFlagBeatsEnvironmentBeatsDotEnv(t *testing.T) {
	for _, s := range settings(new(Config)) {
		t.Setenv(s.name, "") // restores the variable afterwards
		require.NoError(t, os.Unsetenv(s.name))
	}
	t.Setenv("SLUICE_ADDR", "environment:1")
	t.Setenv("SLUICE_ENV", "environment")
	require.NoError(t, LoadDotEnv(writeFile(t, "SLUICE_ADDR=file:1\nSLUICE_ENV=file\nSLUICE_ADMIN_PASSWORD=pa$WORD${X}\n")))

	var config *Config
	cmd := &cli.Command{Flags: Flags(), Action: func(_ context.Context, cmd *cli.Command) (err error) {
		config, err = Load(cmd)
		return err
	}}
	require.NoError(t, cmd.Run(t.Context(), []string{"sluice", "--addr", "flag:1", "--demo"}))
	assert.Equal(t, "flag:1", config.Addr)
	assert.True(t, config.Demo)
	assert.Equal(t, "environment", config.Env)
	assert.Equal(t, "pa$WORD${X}", config.AdminPassword)
}

func TestBrokenDotEnvIsNotEchoed(t *testing.T) {
	t.Parallel()
	err := LoadDotEnv(writeFile(t, "SLUICE_ADMIN_TOKEN=\"hunter2\n"))
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestRacersShareOneGeneratedMasterKey(t *testing.T) {
	t.Parallel()
	config := &Config{DataDir: filepath.Join(t.TempDir(), "new")}
	keys := make([][]byte, 8)
	var racers sync.WaitGroup
	for i := range keys {
		racers.Go(func() {
			var err error
			keys[i], err = config.EnsureMasterKey()
			assert.NoError(t, err)
		})
	}
	racers.Wait()
	for _, key := range keys {
		assert.Len(t, key, masterKeySize)
		assert.Equal(t, keys[0], key)
	}
	info, err := os.Stat(config.MasterKeyPath())
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestEverySettingIsDocumented(t *testing.T) {
	t.Parallel()
	var want []string
	for _, s := range settings(new(Config)) {
		want = append(want, s.name)
	}
	for path, pattern := range map[string]string{
		"../../../.env.example":               `(?m)^#? ?([A-Z_]+)=`,
		"../../../docs/operating/settings.md": "(?m)^\\| `([A-Z_]+)`",
	} {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		var got []string
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(content, -1) {
			got = append(got, string(match[1]))
		}
		assert.ElementsMatch(t, want, got, path)
	}
}
