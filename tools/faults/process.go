package main

import (
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
	"syscall"
)

// process is a program that the lab started.
type process struct {
	*os.Process

	exited chan struct{}
	err    error // set before exited closes
}

// launch starts a program that logs to name.log, and ends with the scenario at the latest.
func (l *lab) launch(name string, cmd *exec.Cmd) *process {
	log := must(os.OpenFile(l.path(name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	check(cmd.Start())
	p := &process{Process: cmd.Process, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	l.cleanup(p.kill)
	return p
}

func (p *process) wait() error {
	<-p.exited
	return p.err
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// kill sends SIGKILL to the process and its children. It is stopped first, so that it starts no more.
func (p *process) kill() {
	if p.Signal(syscall.SIGSTOP) == nil {
		for _, child := range children(p.Pid) {
			_ = syscall.Kill(child, syscall.SIGKILL) // fails only if it has exited
		}
		_ = p.Kill()
	}
	<-p.exited
}

func children(parent int) (pids []int) {
	entries, _ := os.ReadDir("/proc") // whatever could be read
	for _, entry := range entries {
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // not every entry is a process
		fields := strings.Fields(string(stat)[strings.LastIndexByte(string(stat), ')')+1:])
		if pid, err := strconv.Atoi(entry.Name()); err == nil && len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// command prepares a program that inherits no settings, and dies if this one does.
func (l *lab) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...) //nolint:noctx,gosec // the developer names the program, and the cleanups end it
	cmd.Dir, cmd.Env = l.dir, []string{"PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// unprivileged is command for the programs that refuse to run as root.
func (l *lab) unprivileged(path string, args ...string) *exec.Cmd {
	cmd := l.command(path, args...)
	cmd.SysProcAttr.Credential = account()
	return cmd
}

// account is nobody under root, and otherwise nil.
func account() *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody := must(user.Lookup("nobody"))
	return &syscall.Credential{Uid: uint32(must(strconv.Atoi(nobody.Uid))), Gid: uint32(must(strconv.Atoi(nobody.Gid)))}
}
