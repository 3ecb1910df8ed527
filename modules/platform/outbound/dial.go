package outbound

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"time"
)

// dial learns where a name leads only in the Control hook, just before each
// connect. So that is where the guard looks, and where a nearby address gets its short time-out.
func (c Config) dial(ctx context.Context, network, address string) (net.Conn, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	startNearbyTimeout := sync.OnceFunc(func() {
		time.AfterFunc(c.ConnectTimeout, func() {
			cancel(fmt.Errorf("connect to %s: no answer in %s (SLUICE_OUTBOUND_CONNECT_TIMEOUT)", address, c.ConnectTimeout))
		})
	})

	dialer := net.Dialer{
		Timeout: max(c.InternetConnectTimeout, c.ConnectTimeout),
		Control: func(_, resolved string, _ syscall.RawConn) error {
			target, err := netip.ParseAddrPort(resolved)
			if err == nil && c.Guard != nil {
				err = c.Guard.Check(target.Addr())
			}
			if err == nil && isNearby(target.Addr()) {
				startNearbyTimeout()
			}
			return err
		},
	}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return conn, err
}

func isNearby(address netip.Addr) bool {
	return address.IsLoopback() || address.IsPrivate() || address.IsLinkLocalUnicast()
}
