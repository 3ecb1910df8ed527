package httpserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// selfSigned writes a new certificate, which is its own authority, and its key.
func selfSigned(t *testing.T, certPath, keyPath string) tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(certPath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), 0o600))
	require.NoError(t, os.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	pair, err := tls.LoadX509KeyPair(certPath, keyPath)
	require.NoError(t, err)
	return pair
}

func tlsClient(server tls.Certificate, own ...tls.Certificate) *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(server.Leaf)
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig:   &tls.Config{RootCAs: roots, Certificates: own, MinVersion: tls.VersionTLS12},
		ForceAttemptHTTP2: true,
		DisableKeepAlives: true,
	}}
}

func TestMutualTLS(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	files := TLSFiles{Cert: path("server.crt"), Key: path("server.key"), ClientCA: path("client.crt")}
	serverCert := selfSigned(t, files.Cert, files.Key)
	clientCert := selfSigned(t, files.ClientCA, path("client.key"))
	strangerCert := selfSigned(t, path("stranger.crt"), path("stranger.key"))
	server := listen(t, files)
	server.Mount(testRoutes(t))
	base := "https://" + server.Addr()

	for target, want := range map[string]int{
		"/healthz": 200, "/ready": 200, "/startup": 200,
		"/": 403, "/metrics": 403, "/api/queues/q": 403, "/?Action=ListQueues": 403,
	} {
		status, _ := call(t, tlsClient(serverCert), "GET "+base+target, nil)
		assert.Equal(t, want, status, "%s without a certificate", target)
	}
	_, body := call(t, tlsClient(serverCert, clientCert), "POST "+base, nil)
	assert.Contains(t, body, "sqs over HTTP/2.0")
	_, body = call(t, tlsClient(serverCert, strangerCert), "POST "+base, nil)
	assert.NotContains(t, body, "sqs over")

	renewed := selfSigned(t, files.Cert, files.Key)
	require.Eventually(t, func() bool {
		status, _ := call(t, tlsClient(renewed, clientCert), "POST "+base, nil)
		return status == http.StatusOK
	}, 30*time.Second, 100*time.Millisecond, "the renewed certificate is served without a restart")
}

func TestBrokenRenewalKeepsTheOldCertificate(t *testing.T) {
	t.Parallel()
	files := TLSFiles{Cert: filepath.Join(t.TempDir(), "crt"), Key: filepath.Join(t.TempDir(), "key")}
	_, err := newCertificates(files, nil)
	require.ErrorContains(t, err, "SLUICE_TLS_CERT")

	original := selfSigned(t, files.Cert, files.Key)
	certificates, err := newCertificates(files, nil)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(files.Key, []byte("half written"), 0o600))
	require.ErrorContains(t, certificates.load(), "SLUICE_TLS_KEY")
	assert.Equal(t, original.Certificate, certificates.current.Certificates[0].Certificate)
}
