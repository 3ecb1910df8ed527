package outbound

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Linux ignores a connect to a listener whose backlog is full, as a dead host would.
func TestANearbyAddressGetsTheShortConnectTimeout(t *testing.T) {
	t.Parallel()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	require.NoError(t, err)
	defer syscall.Close(socket)
	require.NoError(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	require.NoError(t, syscall.Listen(socket, 0))
	bound, err := syscall.Getsockname(socket)
	require.NoError(t, err)
	address := fmt.Sprintf("127.0.0.1:%d", bound.(*syscall.SockaddrInet4).Port)

	for range 10 {
		conn, err := Config{}.withDefaults().dial(t.Context(), "tcp", address)
		if err != nil {
			require.ErrorContains(t, err, "no answer in 200ms")
			return
		}
		defer conn.Close()
	}
	t.Fatal("the backlog never filled")
}
