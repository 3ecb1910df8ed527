package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"sluice/modules/platform/filelock"
)

const (
	// programFile says which program the running postmaster was started from, whichever process did that.
	programFile = "postgres.program"
	// upgradeSettling lets a package manager replace the rest of the files.
	upgradeSettling = time.Second

	stagingDir = "restoring"
)

// describeProgram tells one copy of a program from another at the same path. It is "" for none.
func describeProgram(path string) string {
	info, err := os.Stat(path) //nolint:gosec // the operator says where PostgreSQL is
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%s\n%d %d %d", path, info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime().UnixNano())
}

// Outdated reports whether PostgreSQL's package has been replaced or removed under the running
// postmaster, whose new sessions then load libraries that do not fit it.
func (s *Server) Outdated() bool {
	started, _ := os.ReadFile(s.cluster.path(programFile)) // absent if it was started by hand
	path, _, whole := strings.Cut(string(started), "\n")
	return whole && describeProgram(path) != string(started)
}

// stopIfOutdated stops the postmaster once there is a program to start in its place.
func (s *Server) stopIfOutdated(ctx context.Context) error {
	if !s.Outdated() || !s.cluster.alive(ctx) {
		return nil
	}
	if err := sleep(ctx, upgradeSettling); err != nil {
		return err
	}
	if _, err := s.cluster.installation(ctx); err != nil {
		return fmt.Errorf("its programs have been removed: %w", err)
	}
	s.cluster.logger.WarnContext(ctx, "PostgreSQL's programs have been replaced; restarting it")
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	return s.cluster.stop(ctx)
}

// offerUpgrade says so if a newer major version is installed.
func (s *Server) offerUpgrade(ctx context.Context) {
	current, err := s.cluster.major()
	if newest, _ := NewestMajor(ctx, s.cluster.config.BinDir); err == nil && newest > current { // 0 for none
		s.cluster.logger.InfoContext(ctx, `a newer PostgreSQL is installed: to move to it, stop Sluice and run "sluice migrate postgres"`, "current", current, "newest", newest)
	}
}

// Major is the version of PostgreSQL that made the data folder's cluster.
func Major(dataDir string) (int, error) {
	return readNumber(filepath.Join(dataDir, clusterDir, versionFile))
}

// Build makes a cluster aside, has fill load it, and only then makes it the data folder's. A cluster that was
// there is kept, in the folder that Build returns. The caller holds the [Claim].
func Build(ctx context.Context, config Config, fill func(*Server) error) (previous string, err error) {
	target, err := newCluster(config)
	if err != nil {
		return "", err
	}
	config.DataDir, config.EndsWithParent = target.path(stagingDir), true
	defer func() { err = errors.Join(err, os.RemoveAll(config.DataDir), target.socket.close()) }()
	if err := os.RemoveAll(config.DataDir); err != nil {
		return "", err
	}
	staged, err := Open(ctx, config)
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(staged), staged.Close()); err != nil {
		return "", err
	}
	return target.replace(ctx, staged.cluster.dir)
}

func (c *cluster) replace(ctx context.Context, with string) (previous string, err error) {
	control, err := filelock.Acquire(ctx, c.path(controlLock), filelock.Exclusive)
	if err != nil {
		return "", err
	}
	defer control.Close()
	switch major, absent := c.major(); {
	case c.alive(ctx):
		return "", fmt.Errorf("%s is in use by another command: end it, and try again", c.dir)
	case absent == nil:
		previous = fmt.Sprintf("%s.%d", c.dir, major)
		err = os.Rename(c.dir, previous)
	default:
		err = os.Remove(c.dir) // if it is there and empty
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := os.Rename(with, c.dir); err != nil {
		return "", err
	}
	return previous, syncPath(c.config.DataDir)
}
