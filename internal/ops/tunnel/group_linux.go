package tunnel

import "syscall"

// ownProcessGroup also has the kernel end the process if this one is killed outright.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
