package embedded

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"strconv"
	"syscall"
)

// inheritedDir is the cluster's folder as a Linux child sees it: the first of
// its extra files.
const inheritedDir = "/proc/self/fd/3"

// launcher runs PostgreSQL's programs on one cluster folder.
type launcher struct {
	installation

	// dir is the locked folder. Every child inherits it, and the lock with it,
	// so the lock is free exactly when none of the cluster's processes is left.
	dir *os.File

	// account is who the programs run as when Sluice is root, which they refuse.
	account *syscall.Credential
}

func newLauncher(binaries installation, dir *os.File) (*launcher, error) {
	l := &launcher{installation: binaries, dir: dir}
	info, err := dir.Stat()
	if err != nil {
		return nil, err
	}
	// The folder's mode is all that guards the socket; a restored copy may have lost it.
	if err := dir.Chmod(0o700); err != nil {
		return nil, err
	}
	if os.Geteuid() != 0 {
		return l, nil
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid != 0 {
		l.account = &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
		return l, nil
	}
	if l.account, err = unprivilegedAccount(); err != nil {
		return nil, err
	}
	return l, l.handOver()
}

// handOver gives a folder that root made or copied to the account. The top goes
// last, so that an interrupted hand-over is taken up again.
func (l *launcher) handOver() error {
	uid, gid := int(l.account.Uid), int(l.account.Gid)
	root, err := os.OpenRoot(l.dir.Name())
	if err != nil {
		return err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		return root.Lchown(path, uid, gid)
	})
	if err != nil {
		return err
	}
	return l.dir.Chown(uid, gid)
}

func unprivilegedAccount() (*syscall.Credential, error) {
	for _, name := range []string{"postgres", "_postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		if uidErr == nil && gidErr == nil && uid != 0 {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New(`PostgreSQL refuses to run as root, and there is no user "postgres" or "nobody" to run it as`)
}

// dataPath is the folder's name for the child. After dropping root the child
// may not be able to walk there (think of /root), so on Linux it enters through
// the descriptor it inherits, and no parent folder has to be opened up.
func (l *launcher) dataPath() string {
	if l.account != nil && runtime.GOOS == "linux" {
		return inheritedDir
	}
	return l.dir.Name()
}

func (l *launcher) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, l.program(program), args...)
	cmd.Dir = "/"
	cmd.ExtraFiles = []*os.File{l.dir}
	// A session of its own keeps the terminal's Ctrl-C from stopping PostgreSQL
	// before Sluice has drained.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: l.account}
	// Neither Sluice's secrets nor the caller's PG* variables are passed on.
	cmd.Env = []string{"LC_ALL=C", "PGDATA=" + l.dataPath()}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "LOCALE_ARCHIVE"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd
}
