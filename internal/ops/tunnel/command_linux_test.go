package tunnel

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const scriptVariable = "TUNNEL_TEST_SCRIPT"

// TestMain lets the test binary play keelson, since signals need a process of their own.
func TestMain(m *testing.M) {
	script := os.Getenv(scriptVariable)
	if script == "" {
		os.Exit(m.Run())
	}
	command := exec.Command("sh", "-c", script)
	command.Stdin, command.Stdout = os.Stdin, os.Stdout
	status, _ := runCommand(command, func(int) {})
	os.Exit(status)
}

func openTerminal(t *testing.T) (keyboard, terminal *os.File) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals here:", err)
	}
	require.NoError(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = keyboard.Close(), terminal.Close() })
	return keyboard, terminal
}

func TestTheCommandGetsOneInterruptAndGivesTheStatus(t *testing.T) {
	for _, atTerminal := range []bool{true, false} {
		t.Run(fmt.Sprint("terminal=", atTerminal), func(t *testing.T) {
			keelson := exec.CommandContext(t.Context(), os.Args[0])
			keelson.Env = append(os.Environ(),
				scriptVariable+`=trap 'echo interrupted' INT; read word; echo "read $word"; while :; do sleep 0.02 & wait; done`)
			keelson.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: atTerminal}
			keelson.Stdin = strings.NewReader("hello\n")
			interrupt := func() error { return syscall.Kill(-keelson.Process.Pid, syscall.SIGINT) }
			if atTerminal {
				keyboard, terminal := openTerminal(t)
				_, err := keyboard.WriteString("hello\n")
				require.NoError(t, err)
				keelson.Stdin = terminal
				interrupt = func() error { _, err := keyboard.WriteString("\x03"); return err }
			}
			output, err := keelson.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, keelson.Start())

			lines := bufio.NewScanner(output)
			require.True(t, lines.Scan())
			assert.Equal(t, "read hello", lines.Text())
			// With keelson held still, a second interrupt from it could not merge with the first.
			require.NoError(t, keelson.Process.Signal(syscall.SIGSTOP))
			require.NoError(t, interrupt())
			time.Sleep(200 * time.Millisecond)
			require.NoError(t, keelson.Process.Signal(syscall.SIGCONT))
			require.True(t, lines.Scan())
			assert.Equal(t, "interrupted", lines.Text())

			time.Sleep(200 * time.Millisecond)
			require.NoError(t, keelson.Process.Signal(syscall.SIGTERM))
			assert.False(t, lines.Scan(), "the command went on to print %q", lines.Text())
			_ = keelson.Wait()
			assert.Equal(t, statusSignalBase+int(syscall.SIGTERM), keelson.ProcessState.ExitCode())
		})
	}
}
