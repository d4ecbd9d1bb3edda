package tunnel

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// Exit statuses, as a shell gives them.
const (
	statusNoTunnel      = 1
	statusCannotExecute = 126
	statusNotFound      = 127
	statusSignalBase    = 128
)

// runCommand passes signals on to the command until it ends. It then calls finish, which no signal cuts short.
func runCommand(command *exec.Cmd, finish func(status int)) (int, error) {
	signals := make(chan os.Signal, len(passedSignals))
	for _, passed := range passedSignals {
		// Under nohup the command must inherit the ignoring, which a handler here would undo.
		if passed != syscall.SIGHUP || !signal.Ignored(passed) {
			signal.Notify(signals, passed)
		}
	}
	defer signal.Stop(signals)

	pass := prepareSignals(command)
	if err := command.Start(); err != nil {
		status := statusCannotExecute
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			status = statusNotFound
		}
		return status, fmt.Errorf("start the command: %w", err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = command.Wait() // The exit status says all that there is to say.
	}()
	for {
		select {
		case received := <-signals:
			pass(received)
		case <-ended:
			status := command.ProcessState.ExitCode()
			if state, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && state.Signaled() {
				status = statusSignalBase + int(state.Signal())
			}
			finish(status)
			return status, nil
		}
	}
}
