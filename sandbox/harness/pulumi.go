package harness

import (
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// operationLimit is far more than any run takes, and less than the provider would wait for a stuck resource.
const operationLimit = 10 * time.Minute

// An Operation is a run of preview, up, refresh or destroy that is under way.
type Operation struct {
	stack  *Stack
	cmd    *exec.Cmd
	wait   func() Output
	name   string
	events string
	began  time.Time
}

// Start begins an operation. All but preview skip their own preview, which would double their cost;
// the flag --skip-preview=false brings it back.
func (s *Stack) Start(operation string, flags ...string) *Operation {
	s.t.Helper()
	events, err := os.CreateTemp(s.Getenv("TMPDIR"), "events")
	require.NoError(s.t, err)
	require.NoError(s.t, events.Close())

	args := []string{operation, "--non-interactive", "--color=never", "--event-log", events.Name()}
	if operation != "preview" {
		args = append(args, "--yes", "--skip-preview")
	}
	cmd := s.Command("pulumi", append(args, flags...)...)
	cmd.Env = append(cmd.Env, "PULUMI_DEBUG_COMMANDS=true") // for --event-log
	return &Operation{
		stack: s, cmd: cmd, wait: s.start(cmd), events: events.Name(), began: time.Now(),
		name: strings.Join(append([]string{"pulumi", operation}, flags...), " "),
	}
}

// Kill ends the Pulumi command at once, as a lost CI runner would.
func (o *Operation) Kill() {
	_ = o.cmd.Process.Kill() // it may have ended by itself
}

// Wait returns the operation's result, whether or not it succeeded.
func (o *Operation) Wait() Result {
	t := o.stack.t
	t.Helper()
	stuck := time.AfterFunc(operationLimit, o.Kill)
	result := Result{Output: o.wait(), Duration: time.Since(o.began)}
	if !stuck.Stop() {
		t.Fatalf("%s did not end within %s:\n%s", o.name, operationLimit, result.Stdout)
	}
	require.NoError(t, result.readEvents(o.events))
	t.Logf("%s: %d changes, exit status %d, %s", o.name, len(result.Changes()), result.ExitCode, result.Duration.Round(100*time.Millisecond))
	return result
}

func (s *Stack) must(operation string, flags []string) Result {
	s.t.Helper()
	running := s.Start(operation, flags...)
	result := running.Wait()
	s.succeeded(result.Output, running.name)
	return result
}

// Preview runs pulumi preview.
func (s *Stack) Preview(flags ...string) Result {
	s.t.Helper()
	return s.must("preview", flags)
}

// Up runs pulumi up.
func (s *Stack) Up(flags ...string) Result {
	s.t.Helper()
	return s.must("up", flags)
}

// Refresh runs pulumi refresh.
func (s *Stack) Refresh(flags ...string) Result {
	s.t.Helper()
	return s.must("refresh", flags)
}

// Destroy runs pulumi destroy.
func (s *Stack) Destroy(flags ...string) Result {
	s.t.Helper()
	return s.must("destroy", flags)
}

// TryPreview runs a preview that may fail.
func (s *Stack) TryPreview(flags ...string) Result {
	s.t.Helper()
	return s.Start("preview", flags...).Wait()
}

// TryUp runs an up that may fail.
func (s *Stack) TryUp(flags ...string) Result {
	s.t.Helper()
	return s.Start("up", flags...).Wait()
}

// TryDestroy runs a destroy that may fail.
func (s *Stack) TryDestroy(flags ...string) Result {
	s.t.Helper()
	return s.Start("destroy", flags...).Wait()
}

// RequireNoChanges fails unless a preview is empty.
func (s *Stack) RequireNoChanges(flags ...string) {
	s.t.Helper()
	if result := s.Preview(append([]string{"--diff"}, flags...)...); len(result.Changes()) > 0 {
		s.t.Fatalf("the preview is not empty:\n%s", result.Stdout)
	}
}
