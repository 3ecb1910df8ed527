// Package httpserver is Sluice's one port. It answers the health routes and
// /metrics itself, and hands every other request to the API, the web page or the
// SQS handler, with ids in its context and a panic turned into a 500.
//
// The port opens before the database does, so that /healthz answers during a
// long migration; [Server.Mount] adds the rest when it exists. A request's way is
// in dispatch.go, capacity.go bounds the connections and memory that clients hold,
// and memory.go shares that memory out between tenants.
package httpserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"sluice/modules/platform/telemetry"
)

const (
	// The read time-outs drop stalled clients. The write time-out is each
	// answer's own, since the server's would cut long polls and streamed exports.
	readHeaderTimeout = 10 * time.Second
	readTimeout       = time.Minute

	// idleTimeout outlasts the clients' and load balancers' own, so that they
	// close a connection first and never send on one being closed.
	idleTimeout = 3 * time.Minute

	maxHeaderBytes = 256 << 10

	// An HTTP/2 connection keeps a buffer of its largest frame, and what its handlers have not yet read.
	maxStreams     = 250
	maxFrameBytes  = 16 << 10
	maxUnreadBytes = 256 << 10
)

// Config is what the port needs before anything is mounted.
type Config struct {
	// Addr is host:port; port 0 picks a free one.
	Addr   string
	TLS    TLSFiles
	Limits Limits

	// LocalOnly is set on a server that asks for no credentials.
	LocalOnly *LocalOnly
	// RefuseSQS renders an error in the form that SQS clients understand.
	RefuseSQS Refuser

	Logger  *slog.Logger
	Metrics *telemetry.Metrics
	Tracer  *telemetry.Tracer // may be nil
}

// Routes are the handlers behind the port.
type Routes struct {
	// API serves /api and /admin; see [NewEngine].
	API http.Handler
	// Web serves a browser's GET of /.
	Web http.Handler
	// SQS serves everything else.
	SQS http.Handler

	// Problem tells /ready, in a few words, why the server cannot do its work, or "" if it can.
	Problem func() string
}

// Server is a listening port.
type Server struct {
	config   Config
	listener net.Listener
	capacity *capacity
	http     *http.Server
	metrics  *requestMetrics
	scrape   http.Handler

	routes   Routes        // set before mounted closes
	mounted  chan struct{} // closed by Mount
	draining atomic.Bool

	served   chan struct{} // closed when the accept loop ends
	serveErr error
}

// Listen opens the port and starts answering on it.
func Listen(ctx context.Context, config Config) (*Server, error) {
	s := &Server{
		config:   config,
		capacity: newCapacity(config.Limits.withinFileLimit(), config.Metrics),
		metrics:  newRequestMetrics(config.Metrics),
		scrape:   config.Metrics.Handler(),
		mounted:  make(chan struct{}),
		served:   make(chan struct{}),
	}
	s.http = &http.Server{
		Handler:           config.Tracer.Handler(http.HandlerFunc(s.serveHTTP)),
		ReadHeaderTimeout: readHeaderTimeout,
		ReadTimeout:       readTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnContext:       withConnection,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: maxStreams, MaxReadFrameSize: maxFrameBytes, MaxReceiveBufferPerConnection: maxUnreadBytes, WriteByteTimeout: writeTimeout,
		},
		Protocols: new(http.Protocols),
		ErrorLog:  slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	s.http.Protocols.SetHTTP1(true)
	s.http.Protocols.SetHTTP2(true)
	s.http.Protocols.SetUnencryptedHTTP2(true)

	serve := s.http.Serve
	if config.TLS.Enabled() {
		certificates, err := newCertificates(config.TLS, config.Logger)
		if err != nil {
			return nil, err
		}
		s.http.TLSConfig = certificates.serverConfig()
		serve = func(listener net.Listener) error { return s.http.ServeTLS(listener, "", "") }
	}

	var err error
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", config.Addr); err != nil {
		return nil, fmt.Errorf("SLUICE_ADDR: %w", err)
	}
	go func() {
		defer close(s.served)
		if err := serve(limitedListener{s.listener, s.capacity}); !errors.Is(err, http.ErrServerClosed) {
			s.serveErr = fmt.Errorf("accept connections: %w", err)
		}
	}()
	return s, nil
}

// Addr is the address in use, with the port that was picked.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// MaxConnections is the limit in force, which the limit on open files may have lowered.
func (s *Server) MaxConnections() int { return s.capacity.limit[slots] }

// Mount starts serving the routes, and turns /startup to 200. Call it once.
func (s *Server) Mount(routes Routes) {
	s.routes = routes
	close(s.mounted)
}

// Done is closed when the port no longer accepts connections, whether by
// Shutdown or by a failure, which Shutdown then returns.
func (s *Server) Done() <-chan struct{} { return s.served }

// Shutdown closes the port, calls endWaits to release the requests that are only
// waiting, and lets the others finish. When ctx ends first they are cut off.
func (s *Server) Shutdown(ctx context.Context, endWaits func()) error {
	s.draining.Store(true)
	drained := make(chan error, 1)
	go func() { drained <- s.http.Shutdown(ctx) }()

	// Intake stops first, or a released long poll would come straight back.
	<-s.served
	endWaits()
	if err := <-drained; err != nil {
		s.config.Logger.WarnContext(ctx, "cutting off the requests that did not finish in time")
		_ = s.http.Close() // only reports on the listener, which is closed already
	}
	return s.serveErr
}
