package httpserver

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"
)

// reloadInterval is how often handshakes look at the files again.
const reloadInterval = time.Second

// TLSFiles names PEM files, which are read again when they change.
type TLSFiles struct {
	Cert string
	Key  string

	// ClientCA, when set, makes every route but the health checks demand a client
	// certificate that it signed.
	ClientCA string
}

// Enabled reports whether the port speaks TLS.
func (f TLSFiles) Enabled() bool { return f.Cert != "" }

// certificates serves the last set of files that made sense together.
type certificates struct {
	files  TLSFiles
	logger *slog.Logger

	mu       sync.Mutex
	checked  time.Time
	contents [][]byte
	current  *tls.Config
}

func newCertificates(files TLSFiles, logger *slog.Logger) (*certificates, error) {
	c := &certificates{files: files, logger: logger}
	return c, c.load()
}

func (c *certificates) serverConfig() *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: c.forHandshake}
}

func (c *certificates) forHandshake(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.checked) >= reloadInterval {
		// A renewal writes one file after another, so a bad set is usually brief.
		if err := c.load(); err != nil {
			c.logger.WarnContext(hello.Context(), "keeping the previous TLS certificates", "error", err)
		}
	}
	return c.current, nil
}

func (c *certificates) load() error {
	c.checked = time.Now()
	var contents [][]byte
	for _, file := range []struct{ setting, path string }{
		{"SLUICE_TLS_CERT", c.files.Cert}, {"SLUICE_TLS_KEY", c.files.Key}, {"SLUICE_TLS_CLIENT_CA", c.files.ClientCA},
	} {
		content, err := os.ReadFile(file.path)
		if err != nil && file.path != "" {
			return fmt.Errorf("%s: %w", file.setting, err)
		}
		contents = append(contents, content)
	}
	if slices.EqualFunc(contents, c.contents, bytes.Equal) {
		return nil
	}

	pair, err := tls.X509KeyPair(contents[0], contents[1])
	if err != nil {
		return fmt.Errorf("SLUICE_TLS_CERT and SLUICE_TLS_KEY: %w", err)
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}}
	if c.files.ClientCA != "" {
		// Asked for and not required, so that health checks can connect without one.
		config.ClientAuth = tls.VerifyClientCertIfGiven
		config.ClientCAs = x509.NewCertPool()
		if !config.ClientCAs.AppendCertsFromPEM(contents[2]) {
			return fmt.Errorf("SLUICE_TLS_CLIENT_CA: %s holds no PEM certificate", c.files.ClientCA)
		}
	}
	c.contents, c.current = contents, config
	return nil
}
