// Package embedded runs a private PostgreSQL from the binaries installed on
// the machine.
//
// The cluster lives in <data folder>/postgres and listens only on a Unix
// socket inside that folder, whose mode of 0700 keeps other users out. Any
// number of processes may use it at once: the first to call [Open] starts it
// and the last to call [Server.Close] stops it.
//
// They agree through advisory locks, which the kernel releases when a process
// dies, so kill -9 leaves nothing to clean up:
//
//	serve.lock     held by the one "sluice serve" (see [Claim])
//	control.lock   held while starting or stopping the postmaster
//	users.lock     shared by everyone who has the cluster open
//	postgres/      held by the postmaster and, by inheritance, its children
package embedded

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"sluice/modules/platform/filelock"
)

const (
	superuser = "postgres"
	// owner names both Sluice's ordinary role and the database that it owns.
	owner = "sluice"

	serveLock   = "serve.lock"
	controlLock = "control.lock"
	usersLock   = "users.lock"

	// claimTimeout covers the moment that a killed server takes to die.
	claimTimeout      = time.Second
	pollInterval      = 20 * time.Millisecond
	superviseInterval = 250 * time.Millisecond
	restartBackoff    = 5 * time.Second
)

// Config says where the cluster lives and how it runs.
type Config struct {
	// DataDir is Sluice's data folder. It is created if missing.
	DataDir string

	// BinDir is the folder that holds initdb and postgres. When empty, PATH
	// and the usual places of Debian, Red Hat, Homebrew and conda are searched.
	BinDir string

	// Disposable turns fsync off, for data that will be thrown away.
	Disposable bool
	// EndsWithParent, on Linux, ends the postmaster when this process dies.
	EndsWithParent bool
	// DiskMargin is the free bytes below which [Server.DiskFull]. It defaults to a quarter of the disk, up to 512 MiB.
	DiskMargin int64
	// Settings, each name=value, overrule postgresql.conf.
	Settings []string
	// Logger defaults to discarding. PostgreSQL's own log is always
	// <data folder>/postgres.log.
	Logger *slog.Logger
}

// Server is one process's use of a running cluster.
type Server struct {
	cluster  *cluster
	usage    *os.File
	deleting chan struct{} // held by the batch whose turn it is

	closeOnce sync.Once
	closeErr  error
}

// Open returns once the cluster accepts connections. It creates the cluster if
// there is none, and adopts a postmaster that is already running.
func Open(ctx context.Context, config Config) (*Server, error) {
	cluster, err := newCluster(config)
	if err != nil {
		return nil, err
	}
	server := &Server{cluster: cluster, deleting: make(chan struct{}, 1)}
	if err := server.join(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("embedded PostgreSQL: %w", err), server.Close())
	}
	return server, nil
}

func (s *Server) join(ctx context.Context) error {
	control, err := filelock.Acquire(ctx, s.cluster.path(controlLock), filelock.Exclusive)
	if err != nil {
		return err
	}
	defer control.Close()

	if s.usage, err = filelock.Acquire(ctx, s.cluster.path(usersLock), filelock.Shared); err != nil {
		return err
	}
	return s.cluster.ensureRunning(ctx)
}

// URL connects to Sluice's database as its owner, an ordinary role.
func (s *Server) URL() string { return s.URLFor(owner, owner) }

// SuperuserURL connects to the maintenance database as the superuser.
func (s *Server) SuperuserURL() string { return s.URLFor(superuser, superuser) }

// URLFor connects to any database of the cluster as any role.
func (s *Server) URLFor(role, database string) string {
	return connectionURL(s.cluster.socket.dir, role, database)
}

func connectionURL(socketDir, role, database string) string {
	// The port and sslmode are spelled out so that PG* variables cannot change them.
	return fmt.Sprintf("postgres:///%s?host=%s&port=%s&user=%s&sslmode=disable",
		url.PathEscape(database), escapeParameter(socketDir), port, escapeParameter(role))
}

// Supervise restarts the postmaster whenever it dies or its programs are replaced, and makes
// room on a disk that is short of it, until ctx ends. It must have returned before Close is called.
func (s *Server) Supervise(ctx context.Context) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	helpers.Go(func() { s.whileShort(ctx, superviseInterval, 1, s.cluster.disk.recycleLog) })
	helpers.Go(func() { s.whileShort(ctx, time.Second, 3, (&compactor{disk: &s.cluster.disk}).run) })
	if !s.cluster.config.Disposable {
		helpers.Go(func() { s.offerUpgrade(ctx) })
		helpers.Go(func() { s.keepReserves(ctx) })
	}
	for sleep(ctx, superviseInterval) == nil {
		if err := s.restartIfNeeded(ctx); err != nil && ctx.Err() == nil {
			s.cluster.logger.ErrorContext(ctx, "embedded PostgreSQL did not restart", "error", err)
			_ = sleep(ctx, restartBackoff)
		}
	}
}

func (s *Server) restartIfNeeded(ctx context.Context) error {
	if err := errors.Join(s.cluster.socket.ensureLink(), s.stopIfOutdated(ctx)); err != nil {
		return err
	}
	if s.cluster.alive(ctx) {
		return nil
	}
	s.cluster.logger.WarnContext(ctx, "embedded PostgreSQL has stopped; starting it")
	control, err := filelock.Acquire(ctx, s.cluster.path(controlLock), filelock.Exclusive)
	if err != nil {
		return err
	}
	defer control.Close()

	// Never create a cluster here: an empty one would hide that the data is gone.
	if _, err := s.cluster.major(); err != nil {
		return err
	}
	return s.cluster.ensureRunning(ctx)
}

// Close stops the postmaster, unless another process still uses it. It is safe
// to call twice.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		if s.usage != nil {
			s.closeErr = s.leave()
		}
		s.closeErr = errors.Join(s.closeErr, s.cluster.socket.close())
	})
	return s.closeErr
}

func (s *Server) leave() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()

	// With the control lock held, nobody can join between the count and the stop.
	control, err := filelock.Acquire(ctx, s.cluster.path(controlLock), filelock.Exclusive)
	_ = s.usage.Close()
	if err != nil {
		return fmt.Errorf("stop embedded PostgreSQL: %w", err)
	}
	defer control.Close()

	// A child between fork and exec briefly keeps the lock that was just closed.
	brief, cancelBrief := context.WithTimeout(ctx, 3*pollInterval)
	defer cancelBrief()
	last, err := filelock.Acquire(brief, s.cluster.path(usersLock), filelock.Exclusive)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("stop embedded PostgreSQL: %w", err)
	}
	defer last.Close()
	return s.cluster.stop(ctx)
}

// ErrClaimed means that another server runs on the data folder.
var ErrClaimed = errors.New("another sluice serve is already running on this data folder")

// Claim reserves the data folder for one server until the result is closed or
// the process dies.
func Claim(ctx context.Context, dataDir string) (io.Closer, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder (SLUICE_DATA_DIR): %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	lock, err := filelock.Acquire(ctx, filepath.Join(dataDir, serveLock), filelock.Exclusive)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s is in use: %w; stop it, or choose another SLUICE_DATA_DIR", dataDir, ErrClaimed)
	}
	if err != nil {
		return nil, err
	}
	return lock, nil
}

// Exists reports whether the data folder already holds a cluster.
func Exists(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, clusterDir, versionFile))
	return err == nil
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
