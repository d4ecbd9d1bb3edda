// Package child keeps processes from outliving the one that started them.
package child

import (
	"os/exec"
	"syscall"
)

// EndWithParent has the kernel kill the command if this process dies without stopping it.
func EndWithParent(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
