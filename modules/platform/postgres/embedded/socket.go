package embedded

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	// port only names the socket file; nothing listens on TCP.
	port       = "5432"
	socketFile = ".s.PGSQL." + port

	// maxSocketPath fits sockaddr_un on both Linux (107) and macOS (103).
	maxSocketPath = 103
)

// socket is the way to the postmaster's Unix socket. The postmaster binds it by
// a relative name, so only clients feel the limit on its path; they get around
// it through a symbolic link in a private temporary folder.
type socket struct {
	dir    string // what clients give as the host
	target string // the cluster's folder
}

func newSocket(target string) (socket, error) {
	// A comma would make the host a list of hosts.
	if len(filepath.Join(target, socketFile)) <= maxSocketPath && !strings.Contains(target, ",") {
		return socket{dir: target, target: target}, nil
	}
	// Not TMPDIR, which can be as long as the path being avoided.
	parent, err := os.MkdirTemp("/tmp", "sluice-socket-")
	if err != nil {
		return socket{}, fmt.Errorf("shorten the path to PostgreSQL's socket: %w", err)
	}
	s := socket{dir: filepath.Join(parent, "link"), target: target}
	return s, os.Symlink(target, s.dir)
}

// ensureLink restores a link that a cleaner of /tmp has removed.
func (s socket) ensureLink() error {
	if s.dir == s.target {
		return nil
	}
	if _, err := os.Lstat(s.dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.dir), 0o700); err != nil {
		return err
	}
	return os.Symlink(s.target, s.dir)
}

func (s socket) listening(ctx context.Context) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(s.dir, socketFile))
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

func (s socket) close() error {
	if s.dir == s.target {
		return nil
	}
	return os.RemoveAll(filepath.Dir(s.dir))
}

// escapeParameter spells a space as %20, since libpq takes a plus literally.
func escapeParameter(value string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(value))
}
