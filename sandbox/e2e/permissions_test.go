package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

// assertCallsAreDocumented checks the account's calls since ResetCalls against policies in docs/permissions, such as
// "preview" and "up". Use it straight after a pulumi command, before the test makes calls of its own.
func assertCallsAreDocumented(t *testing.T, box *harness.Box, policies ...string) {
	t.Helper()
	// The provider tries this on each AMI that it looks up, and ignores a refusal.
	allowed := map[string]bool{"ec2:GetInstanceUefiData": true}
	for _, name := range policies {
		text, err := os.ReadFile(filepath.Join(box.Root, "docs", "permissions", name+".json"))
		require.NoError(t, err)
		var policy struct{ Statement []struct{ Action []string } }
		require.NoError(t, json.Unmarshal(text, &policy))
		for _, statement := range policy.Statement {
			for _, action := range statement.Action {
				allowed[action] = true
			}
		}
	}

	calls, missing := box.Account.Calls(), map[string]bool{}
	require.NotEmpty(t, calls)
	for _, call := range calls {
		// A preview's token command tries to assume the admin role, and the preview passes where it cannot.
		if action := call.Service + ":" + call.Action; !allowed[action] && (action != "sts:AssumeRole" || slices.Contains(policies, "up")) {
			missing[action] = true
		}
	}
	assert.Empty(t, missing, "actions that %v do not allow", policies)
}
