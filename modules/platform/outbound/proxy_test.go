package outbound

import (
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listen serves each connection to a new loopback port.
func listen(t *testing.T, serve func(net.Conn)) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

func splice(client io.ReadWriteCloser, address string) {
	defer client.Close()
	if server, err := net.Dial("tcp", address); err == nil { //nolint:noctx // it ends with the client
		defer server.Close()
		go func() { _, _ = io.Copy(server, client); server.Close() }()
		_, _ = io.Copy(client, server)
	}
}

// proxies returns an HTTP and a SOCKS5 proxy, which report where they are asked to go.
func proxies(t *testing.T, asked chan<- string) []*url.URL {
	t.Helper()
	web := newMock(t, func(_ int32, w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Header.Get("Proxy-Authorization") != "Basic YW5uOnB3" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		asked <- r.Host
		if conn, _, err := http.NewResponseController(w).Hijack(); assert.NoError(t, err) {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
			splice(conn, r.Host)
		}
	})
	socks := listen(t, func(conn net.Conn) {
		greeting, request := make([]byte, 3), make([]byte, 10)
		_, _ = io.ReadFull(conn, greeting)
		_, _ = conn.Write([]byte{5, 0})
		if _, err := io.ReadFull(conn, request); assert.NoError(t, err) && assert.EqualValues(t, 1, request[3], "an address, and no name") {
			target := netip.AddrPortFrom(netip.AddrFrom4([4]byte(request[4:8])), binary.BigEndian.Uint16(request[8:])).String()
			asked <- target
			_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
			splice(conn, target)
		}
	})
	return []*url.URL{{Scheme: "http", User: url.UserPassword("ann", "pw"), Host: web.Listener.Addr().String()}, {Scheme: "socks5h", Host: socks}}
}

// farGuard takes loopback for the internet.
func farGuard(through *url.URL) *Guard {
	guard := NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	guard.Proxy, guard.isDirect = through, func(netip.Addr) bool { return false }
	return guard
}

func TestAProxyIsToldOnlyCheckedAddresses(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 10)
	hidden := newMock(t, statusInPath)
	site := newMock(t, func(_ int32, w http.ResponseWriter, r *http.Request) {
		assert.Contains(t, r.Host, "localhost:")
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, hidden.URL+"/200", http.StatusFound)
		}
	})
	byName := strings.Replace(site.URL, "127.0.0.1", "localhost", 1)

	for _, through := range proxies(t, asked) {
		guard := farGuard(through)
		client := New(Config{Guard: guard})
		status, err := call(t.Context(), client, byName, nil)
		require.NoError(t, err)
		assert.Equal(t, http.StatusOK, status)
		require.Len(t, asked, 1)
		assert.Equal(t, site.Listener.Addr().String(), <-asked)

		// The site's connection is open, and the redirect needs one of its own.
		guard.allowed = nil
		_, err = call(t.Context(), client, byName+"/moved", nil)
		require.ErrorIs(t, err, ErrAddressRefused)
		assert.Empty(t, asked)
	}
	assert.EqualValues(t, 4, site.hits.Load())
	assert.Zero(t, hidden.hits.Load())
}

func TestAnAllowedPrivateAddressIsReachedWithoutTheProxy(t *testing.T) {
	t.Parallel()
	site, refusing := newMock(t, statusInPath), newMock(t, func(_ int32, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	guard := farGuard(&url.URL{Scheme: "http", User: url.UserPassword("ann", "hunter2"), Host: refusing.Listener.Addr().String()})
	_, err := call(t.Context(), New(Config{Guard: guard, Attempts: 1}), site.URL+"/200", nil)
	require.ErrorContains(t, err, "through the proxy: CONNECT "+site.Listener.Addr().String()+" was answered 403")
	assert.NotContains(t, err.Error(), "hunter2")

	guard.isDirect = isNearby
	_, err = call(t.Context(), New(Config{Guard: guard}), site.URL+"/200", nil)
	require.NoError(t, err)
	assert.EqualValues(t, 1, refusing.hits.Load())
}

// forgotten is a connection that a NAT has dropped: what is sent on it vanishes.
type forgotten struct {
	net.Conn

	dropped func() bool
}

func (c forgotten) Read(buffer []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(buffer); err != nil || !c.dropped() {
			return n, err
		}
	}
}

func TestADeadHTTP2ConnectionIsGivenUp(t *testing.T) {
	t.Parallel()
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { assert.Equal(t, 2, r.ProtoMajor) }))
	site.EnableHTTP2 = true
	site.StartTLS()
	t.Cleanup(site.Close)
	var opened, dropped atomic.Int32
	front := "https://" + listen(t, func(conn net.Conn) {
		nth := opened.Add(1)
		splice(forgotten{conn, func() bool { return nth <= dropped.Load() }}, site.Listener.Addr().String())
	})
	client := New(Config{RequestTimeout: time.Second})
	defer client.CloseIdleConnections()
	client.Transport.(*transport).base.TLSClientConfig = &tls.Config{RootCAs: site.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}

	for range 2 {
		_, err := call(t.Context(), client, front, nil)
		require.NoError(t, err)
		dropped.Store(opened.Load())
	}
}
