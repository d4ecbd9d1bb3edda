package harness

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// Output is what a command printed, and its exit status.
type Output struct {
	Stdout, Stderr string
	ExitCode       int
}

// Command prepares pulumi, keelson, aws, kubectl, helm or a system command in the stack's closed
// environment. It is killed when the test ends.
func (s *Stack) Command(name string, args ...string) *exec.Cmd {
	s.t.Helper()
	// Most tests never run the command line, and are spared its build.
	if stackFile, _ := os.ReadFile(s.project.StackFile()); name == "keelson" || strings.Contains(string(stackFile), "tokenCommand") {
		require.NoError(s.t, s.box.sandbox.BuildCLI())
	}
	cmd := s.project.Command(s.t.Context(), name, args...)
	// A killed command's children may hold its output open.
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// start starts a command and returns a function that waits for it.
func (s *Stack) start(cmd *exec.Cmd) func() Output {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(s.t, cmd.Start())
	return func() Output {
		s.t.Helper()
		var exit *exec.ExitError
		if err := cmd.Wait(); !errors.As(err, &exit) {
			require.NoError(s.t, err)
		}
		return Output{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
	}
}

// Try runs a command that may fail.
func (s *Stack) Try(name string, args ...string) Output {
	s.t.Helper()
	return s.start(s.Command(name, args...))()
}

// Run runs a command and returns its standard output.
func (s *Stack) Run(name string, args ...string) string {
	s.t.Helper()
	return s.succeeded(s.Try(name, args...), name+" "+strings.Join(args, " "))
}

func (s *Stack) succeeded(output Output, what string) string {
	s.t.Helper()
	if output.ExitCode != 0 {
		s.t.Fatalf("%s: exit status %d\n%s\n%s", what, output.ExitCode, output.Stdout, output.Stderr)
	}
	return output.Stdout
}

func (s *Stack) runJSON(result any, name string, args ...string) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(s.Run(name, args...)), result))
}

// Kubeconfig writes the stack's exported kubeconfig to a file and returns its path.
func (s *Stack) Kubeconfig() string {
	s.t.Helper()
	path := filepath.Join(filepath.Dir(s.Dir), "kubeconfig")
	require.NoError(s.t, os.WriteFile(path, []byte(s.Outputs().String("kubeconfig")), 0o600))
	return path
}

// TryKubectl runs kubectl with the exported kubeconfig.
func (s *Stack) TryKubectl(args ...string) Output {
	s.t.Helper()
	return s.Try("kubectl", append([]string{"--kubeconfig", s.Kubeconfig()}, args...)...)
}

// Kubectl is TryKubectl for a command that must succeed.
func (s *Stack) Kubectl(args ...string) string {
	s.t.Helper()
	return s.succeeded(s.TryKubectl(args...), "kubectl "+strings.Join(args, " "))
}
