package outbound

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/proxy"
)

// proxyKey holds, in a guarded call's context, the proxy that its dial is to use.
type proxyKey struct{}

func (g *Guard) withProxy(ctx context.Context, request *http.Request) (_ context.Context, err error) {
	through := g.Proxy
	if through == nil {
		through, err = http.ProxyFromEnvironment(request)
	}
	if through != nil {
		ctx = context.WithValue(ctx, proxyKey{}, through)
	}
	return ctx, err
}

// dialGuarded never tells a proxy the name: it could look that up anew, and get an address that the guard has not seen.
func (c Config) dialGuarded(ctx context.Context, network, address string) (conn net.Conn, err error) {
	through, proxied := ctx.Value(proxyKey{}).(*url.URL)
	host, port, err := net.SplitHostPort(address)
	if !proxied || err != nil {
		return c.dial(ctx, network, address)
	}
	ctx, cancel := context.WithTimeout(ctx, c.InternetConnectTimeout)
	defer cancel()
	targets, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	// The resolver's order suits this machine's network, and not the proxy's.
	slices.SortStableFunc(targets, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() })
	for _, target := range targets {
		target = target.Unmap()
		checked, failure := net.JoinHostPort(target.String(), port), c.Guard.Check(target)
		switch {
		case failure != nil:
		case c.Guard.isDirect(target):
			conn, failure = c.dial(ctx, network, checked)
		default:
			conn, failure = Tunnel(ctx, through, checked)
		}
		if failure == nil {
			return conn, nil
		}
		err = cmp.Or(err, failure)
	}
	return nil, err
}

// Tunnel connects through an HTTP or SOCKS5 proxy to an address whose protocol has the client speak first.
func Tunnel(ctx context.Context, through *url.URL, address string) (conn net.Conn, err error) {
	if strings.HasPrefix(through.Scheme, "http") {
		conn, err = connect(ctx, through, address)
	} else {
		var socks proxy.Dialer
		if socks, err = proxy.FromURL(through, proxy.Direct); err == nil {
			conn, err = socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
		}
	}
	if err != nil {
		// Not wrapped: a proxy's unknown name must not be taken for the destination's.
		return nil, fmt.Errorf("through the proxy: %s", err.Error())
	}
	return conn, nil
}

func connect(ctx context.Context, through *url.URL, address string) (net.Conn, error) {
	dial := new(net.Dialer).DialContext
	if through.Scheme == "https" {
		dial = new(tls.Dialer).DialContext
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(through.Hostname(), cmp.Or(through.Port(), through.Scheme)))
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })

	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user := through.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	var response *http.Response
	if err = request.Write(conn); err == nil {
		response, err = http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // its body is the tunnel
	}
	switch {
	case !stop():
		err = ctx.Err()
	case err == nil && response.StatusCode/100 != 2:
		err = fmt.Errorf("CONNECT %s was answered %d %s", address, response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err != nil {
		conn.Close()
	}
	return conn, err
}
