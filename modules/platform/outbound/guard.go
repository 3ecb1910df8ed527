package outbound

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"code.dny.dev/ssrf"
)

// ErrAddressRefused means that a [Guard] stopped the call.
var ErrAddressRefused = errors.New("not a public address; the operator can allow it with SLUICE_OUTBOUND_ALLOW")

// Guard keeps tenants' URLs from reaching loopback, private, link-local and other
// special addresses. It judges the address being dialled, so neither a name that
// changes its answer nor a redirect gets round it.
type Guard struct {
	// Proxy, if set, takes the place of HTTPS_PROXY and HTTP_PROXY for the clients of this guard.
	Proxy *url.URL
	// ConnectTimeout, if set, is the default of those clients' own.
	ConnectTimeout time.Duration

	allowed []netip.Prefix
	public  *ssrf.Guardian
	// isDirect picks the addresses that no proxy is asked for: there they would mean other machines.
	isDirect func(netip.Addr) bool
}

// NewGuard returns a guard that also lets the given networks through.
func NewGuard(allowed []netip.Prefix) *Guard {
	return &Guard{allowed: allowed, public: ssrf.New(ssrf.WithAnyPort()), isDirect: isNearby}
}

// Check returns an [ErrAddressRefused] for an address that may not be reached.
func (g *Guard) Check(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	isAllowed := slices.ContainsFunc(g.allowed, func(network netip.Prefix) bool { return network.Contains(address) })
	if isAllowed || address.IsValid() && g.public.SafeAddr(address) == nil {
		return nil
	}
	return fmt.Errorf("%s is %w", address, ErrAddressRefused)
}
