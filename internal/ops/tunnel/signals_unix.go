//go:build unix

package tunnel

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

var passedSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}

// prepareSignals arranges for the command to get each signal exactly once: Pulumi stops cleanly on one interrupt,
// and abandons the steps under way on a second.
func prepareSignals(command *exec.Cmd) (pass func(os.Signal)) {
	if _, err := foregroundGroup(); err != nil {
		// With no terminal, the command gets its own group, out of reach of a runner that signals all of ours.
		command.SysProcAttr = ownProcessGroup()
		return func(received os.Signal) {
			if number, ok := received.(syscall.Signal); ok {
				_ = syscall.Kill(-command.Process.Pid, number)
			}
		}
	}
	// To read the terminal, the command must share our group, and so gets Ctrl-C and Ctrl-\ from the terminal itself.
	return func(received os.Signal) {
		foreground, err := foregroundGroup()
		typed := (received == syscall.SIGINT || received == syscall.SIGQUIT) && err == nil && foreground == syscall.Getpgrp()
		if !typed {
			_ = command.Process.Signal(received)
		}
	}
}

func foregroundGroup() (int, error) {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return 0, err
	}
	defer func() { _ = terminal.Close() }()
	return unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
}
