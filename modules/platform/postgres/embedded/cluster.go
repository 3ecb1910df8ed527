package embedded

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/modules/platform/filelock"
)

const (
	clusterDir  = "postgres"
	versionFile = "PG_VERSION"
	pidFile     = "postmaster.pid"

	// LogFile is PostgreSQL's log in the data folder. It appears when a finished cluster first starts.
	LogFile = "postgres.log"

	// maxLogSize is the size past which a start sets the log aside.
	maxLogSize = 16 << 20

	// startTimeout allows for replaying max_wal_size of WAL on a slow disk.
	startTimeout = 10 * time.Minute
	stopTimeout  = 2 * time.Minute
)

// cluster starts and stops the postmaster. Its callers hold the control lock.
type cluster struct {
	config Config
	dir    string
	socket socket
	disk   disk
	logger *slog.Logger
}

func newCluster(config Config) (*cluster, error) {
	var err error
	if config.DataDir, err = filepath.Abs(config.DataDir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder (SLUICE_DATA_DIR): %w", err)
	}
	c := &cluster{
		config: config,
		dir:    filepath.Join(config.DataDir, clusterDir),
		logger: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
	}
	c.disk.dir, c.disk.givenMargin = c.dir, config.DiskMargin
	c.socket, err = newSocket(c.dir)
	return c, err
}

// path names a file in the data folder.
func (c *cluster) path(name string) string { return filepath.Join(c.config.DataDir, name) }

// major is the PostgreSQL version that made the cluster.
func (c *cluster) major() (int, error) { return readNumber(filepath.Join(c.dir, versionFile)) }

// alive reports whether any of the cluster's processes runs. The pid file
// cannot say: its number may be a zombie's, or reused. The socket speaks for a
// postmaster that was started by hand and so holds no lock.
func (c *cluster) alive(ctx context.Context) bool {
	return filelock.Held(c.dir) || c.socket.listening(ctx)
}

func (c *cluster) ensureRunning(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	if !Exists(c.config.DataDir) {
		if err := c.create(ctx); err != nil {
			return err
		}
	}
	// A postmaster found alive may be recovering, or on its way out; in that
	// case this loop sees it go and starts the next.
	var exited <-chan error
	for {
		if exited == nil && !c.alive(ctx) {
			err := c.disk.spendReserves()
			if err == nil {
				exited, err = c.start(ctx)
			}
			if err != nil {
				return err
			}
		}
		pingErr := c.ping(ctx)
		if pingErr == nil {
			return nil
		}
		if err := c.disk.spendReserves(); err != nil {
			return err
		}
		select {
		case err := <-exited:
			if now, unknown := c.disk.space(); unknown == nil && now.total > 0 && now.free < maxReserves {
				err = fmt.Errorf("%w, with only %d MiB free on its disk: free %d MiB, and remove nothing in %s", err, now.free>>20, maxReserves>>20, c.dir)
			}
			return fmt.Errorf("postgres stopped while starting (%w); %s ends: %s", err, c.path(LogFile), c.logTail())
		case <-ctx.Done():
			return fmt.Errorf("%w while waiting for a connection: %w", ctx.Err(), pingErr)
		case <-time.After(pollInterval):
		}
	}
}

func (c *cluster) ping(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, connectionURL(c.socket.dir, superuser, superuser))
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

// installation finds the programs that can run the cluster.
func (c *cluster) installation(ctx context.Context) (installation, error) {
	major, err := c.major()
	if err != nil {
		return installation{}, err
	}
	return findInstallation(ctx, c.config.BinDir, major)
}

// start launches the postmaster and returns a channel that reports its exit.
func (c *cluster) start(ctx context.Context) (<-chan error, error) {
	binaries, err := c.installation(ctx)
	if err != nil {
		return nil, err
	}
	_ = os.WriteFile(c.path(programFile), []byte(describeProgram(binaries.program("postgres"))), 0o600) // left empty, it says nothing
	dir, err := filelock.AcquireDir(ctx, c.dir)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	launcher, err := newLauncher(binaries, dir)
	if err != nil {
		return nil, err
	}
	// The lock proves these stale, whatever process has their pid now.
	for _, name := range []string{pidFile, socketFile + ".lock"} {
		if err := os.Remove(filepath.Join(c.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	log, err := c.openLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := launcher.command(context.WithoutCancel(ctx), "postgres", c.arguments(runtime.GOOS)...)
	cmd.Stdout, cmd.Stderr = log, log
	if c.config.EndsWithParent {
		dieWithParent(cmd)
	}
	started, exited := make(chan error), make(chan error, 1)
	go func() {
		runtime.LockOSThread() // dieWithParent watches this thread
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			exited <- cmp.Or(cmd.Wait(), errors.New("exit status 0"))
		}
	}()
	return exited, <-started
}

// arguments are the settings that postgresql.conf must not change.
func (c *cluster) arguments(system string) []string {
	arguments := []string{
		"-c", "listen_addresses=",
		"-c", "port=" + port,
		"-c", "unix_socket_directories=.",
		"-c", "synchronous_commit=on",
		// Statements, details and the text of an ERROR can quote messages and posts. The client still gets its errors.
		"-c", "log_min_messages=log",
		"-c", "log_min_error_statement=panic",
		"-c", "log_error_verbosity=terse",
		"-c", "sluice.folder=" + c.dir, // only so that ps shows whose postmaster this is
	}
	for _, setting := range append(c.disk.logSettings(), c.config.Settings...) {
		arguments = append(arguments, "-c", setting)
	}
	if c.config.Disposable {
		return append(arguments, "-c", "fsync=off")
	}
	if system == "darwin" { // where every other method leaves a commit in the drive's cache
		arguments = append(arguments, "-c", "wal_sync_method=fsync_writethrough")
	}
	return append(arguments, "-c", "fsync=on")
}

// stop asks for a fast shutdown, which ends sessions and writes a checkpoint.
func (c *cluster) stop(ctx context.Context) error {
	signalled := false
	for c.alive(ctx) {
		// Only a postmaster that listens is known to own the pid in the file.
		if !signalled && c.socket.listening(ctx) {
			pid, err := readNumber(filepath.Join(c.dir, pidFile))
			signalled = err == nil && pid > 1 && syscall.Kill(pid, syscall.SIGINT) == nil
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return fmt.Errorf("embedded PostgreSQL in %s has not stopped: %w", c.dir, err)
		}
	}
	return nil
}

func (c *cluster) openLog() (*os.File, error) {
	path := c.path(LogFile)
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		if err := os.Rename(path, path+".old"); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func (c *cluster) logTail() string {
	file, err := os.Open(c.path(LogFile))
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	_, _ = file.Seek(-4096, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(file)
	return lastLines(tail)
}

// lastLines puts the end of a program's output on one line.
func lastLines(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-4):], " | ")
}

// readNumber reads the integer on a file's first line.
func readNumber(path string) (int, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	line, _, _ := bytes.Cut(content, []byte("\n"))
	number, err := strconv.Atoi(string(line))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return number, nil
}
