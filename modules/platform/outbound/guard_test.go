package outbound

import (
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Nothing here is dialled: Check is a pure function.
func TestGuardCheck(t *testing.T) {
	guard := NewGuard([]netip.Prefix{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd00:1::/32")})
	for address := range strings.FieldsSeq(`127.0.0.1 127.8.8.8 0.0.0.0 10.2.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
		224.0.0.1 255.255.255.255 ::1 :: fe80::1 fe80::1%eth0 fd00:2::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::`) {
		assert.ErrorIs(t, guard.Check(netip.MustParseAddr(address)), ErrAddressRefused, address)
	}
	for address := range strings.FieldsSeq(`93.184.215.14 2606:2800:21f::1 10.1.2.3 ::ffff:10.1.2.3 fd00:1::1`) {
		assert.NoError(t, guard.Check(netip.MustParseAddr(address)), address)
	}
	assert.ErrorIs(t, guard.Check(netip.Addr{}), ErrAddressRefused)
}

func TestGuardedClient(t *testing.T) {
	t.Parallel()
	m := newMock(t, func(int32, http.ResponseWriter, *http.Request) {})
	for _, url := range []string{m.URL, strings.Replace(m.URL, "127.0.0.1", "localhost", 1)} {
		_, err := call(t.Context(), New(Config{Guard: NewGuard(nil)}), url, nil)
		require.ErrorIs(t, err, ErrAddressRefused)
		assert.ErrorContains(t, err, "SLUICE_OUTBOUND_ALLOW")
	}
	assert.Zero(t, m.hits.Load())

	status, err := call(t.Context(), New(Config{Guard: NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})}), m.URL, nil)
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, status)
}

func TestRedirectsAreGuardedToo(t *testing.T) {
	t.Parallel()
	target := newMock(t, func(int32, http.ResponseWriter, *http.Request) {})
	front := newMock(t, func(_ int32, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target.URL, http.StatusFound)
	})

	// Both mocks share an address, so the allowance is withdrawn between the hops.
	guard := NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	client := New(Config{Guard: guard})
	var hops atomic.Int32
	client.CheckRedirect = func(*http.Request, []*http.Request) error {
		hops.Add(1)
		guard.allowed = nil
		return nil
	}
	_, err := call(t.Context(), client, front.URL, nil)
	require.ErrorIs(t, err, ErrAddressRefused)
	assert.EqualValues(t, 1, hops.Load())

	status, err := call(t.Context(), New(Config{NoRedirects: true}), front.URL, nil)
	require.NoError(t, err)
	assert.Equal(t, http.StatusFound, status)
	assert.Zero(t, target.hits.Load())
}
