package httpserver

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
)

// ServeProfiles serves Go's profiles under /debug/pprof/ on a port of their own,
// until stop is called. They need no login, so addr must be loopback.
func ServeProfiles(ctx context.Context, addr string) (stop func() error, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("SLUICE_PPROF_ADDR: %w", err)
	}
	// Not pprof.Cmdline: a flag can hold a secret.
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)

	server := &http.Server{Handler: mux, ReadHeaderTimeout: readHeaderTimeout}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = server.Serve(listener) // profiles are not worth stopping the server for
	}()
	return func() error {
		err := server.Close()
		<-done
		return err
	}, nil
}
