package tunnel

import (
	"os"
	"os/exec"
	"syscall"
)

var passedSignals = []os.Signal{os.Interrupt}

// prepareSignals has nothing to pass on: the console gives Ctrl-C to the command itself.
func prepareSignals(*exec.Cmd) (pass func(os.Signal)) {
	return func(os.Signal) {}
}

func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
