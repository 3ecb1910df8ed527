//go:build !linux

package embedded

import "os/exec"

// dieWithParent does nothing: only Linux can signal a child on its parent's death.
func dieWithParent(*exec.Cmd) {}
