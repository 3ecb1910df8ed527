package embedded

import (
	"os/exec"
	"syscall"
)

// dieWithParent makes the postmaster quit when the thread that starts it ends.
func dieWithParent(cmd *exec.Cmd) { cmd.SysProcAttr.Pdeathsig = syscall.SIGQUIT }
