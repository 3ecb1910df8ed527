package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"sluice/cmd/sluice/harness"
)

type settings struct {
	binary      string
	newer       string
	seed        uint64
	port        int
	resumeLimit time.Duration
}

// lab is one scenario's folder and processes. Only the scenario's own goroutine uses it.
type lab struct {
	*harness.Run
	settings

	ctx     context.Context
	machine *harness.Machine
	random  *rand.Rand

	database *cluster
	nodes    []*node
}

func newLab(run *harness.Run, settings settings) *lab {
	note("seed %d", settings.seed)
	check(os.Chmod(run.Dir, 0o755)) //nolint:gosec // under root, PostgreSQL runs as another user
	return &lab{
		Run: run, settings: settings, ctx: run.Context(), random: seeded(settings.seed, 0),
		machine: harness.NewMachine(run, settings.binary, run.Dir, harness.Settings{
			"SLUICE_MASTER_KEY": harness.NewMasterKey(), "SLUICE_ADMIN_TOKEN": harness.NewMasterKey(), "SLUICE_ADMIN_PASSWORD": harness.NewMasterKey(),
			"SLUICE_PUMP_INTERVAL": "200ms",
		}),
	}
}

func fail(format string, args ...any) { check(fmt.Errorf(format, args...)) }

func check(err error) { harness.Check(err) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

// launch starts a program that dies if this one does, as the user if that is not nil.
func (l *lab) launch(cmd *exec.Cmd, as *syscall.Credential) *harness.Process {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, Credential: as}
	return l.machine.Launch(cmd)
}

// unprivileged is the user for programs that refuse to run as root: nobody under root, and otherwise nil.
func unprivileged() *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody := must(user.Lookup("nobody"))
	return &syscall.Credential{Uid: uint32(must(strconv.Atoi(nobody.Uid))), Gid: uint32(must(strconv.Atoi(nobody.Gid)))}
}

func seeded(seed, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, stream)) //nolint:gosec // the same choices on every run
}

func (l *lab) path(name string) string { return filepath.Join(l.Dir, name) }

// freeAddr counts up from a port below the ephemeral ones, so that no connection takes a killed server's.
func (l *lab) freeAddr() string {
	for ; l.port < 1<<16; l.port++ {
		addr := net.JoinHostPort("127.0.0.1", strconv.Itoa(l.port))
		if listener, err := new(net.ListenConfig).Listen(l.ctx, "tcp", addr); err == nil {
			l.port++
			check(listener.Close())
			return addr
		}
	}
	panic("no port is free")
}

func (l *lab) sleep(duration time.Duration) {
	pause(l.ctx, duration)
	check(l.ctx.Err())
}

func (l *lab) sleepBetween(least, most time.Duration) {
	l.sleep(least + time.Duration(l.random.Int64N(int64(most-least))))
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

func (l *lab) await(what string, done func() bool) { harness.Await(l, what, done) }

func note(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }
