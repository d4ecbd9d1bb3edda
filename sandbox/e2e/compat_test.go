package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
	"github.com/keelson/keelson/sandbox/local"
)

// TestUpgradeFromEarlierCommit deploys the commit that SANDBOX_BASE names, or else the newest release,
// and runs the checkout's code over its state with the same stack files.
func TestUpgradeFromEarlierCommit(t *testing.T) {
	t.Parallel()
	base := os.Getenv("SANDBOX_BASE")
	if base == "" {
		tag, err := exec.Command("git", "describe", "--tags", "--match", "v*", "--abbrev=0").Output()
		if err != nil {
			t.Skip("no release is tagged yet: name a commit with SANDBOX_BASE")
		}
		base = strings.TrimSpace(string(tag))
	}
	earlier := t.TempDir()
	archive := filepath.Join(t.TempDir(), "earlier.tar")
	onHost(t, "../..", nil, "git", "archive", "--output", archive, base)
	onHost(t, earlier, nil, "tar", "-xf", archive)

	for _, name := range []string{"dev", "prod"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(filepath.Join(earlier, "Pulumi."+name+".yaml"))
			require.NoError(t, err)
			box := harness.New(t)
			require.NoError(t, local.CreatePrincipals(t.Context(), box.Account, content))
			s := box.EmptyProject(name)
			s.UseSource(earlier)
			s.Init(string(content))
			s.Up()

			s.UseCheckout()
			preview := s.Preview("--diff")
			for _, step := range preview.Changes() {
				t.Log(step, step.Diffs)
				assert.Contains(t, []string{"create", "update"}, step.Op, "%s would lose %s", base, step)
			}
			// An update may still roll nodes, which only applying it shows.
			if len(preview.Changes()) > 0 && !t.Failed() {
				s.Up()
				assert.Empty(t, s.Cluster().Rolls())
			}
		})
	}
}

// onHost runs a command outside the sandbox, with this process's environment and the given additions.
func onHost(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", cmd, stdout, &stderr)
	return strings.TrimSpace(string(stdout))
}
