package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

var findingLine = regexp.MustCompile(`(?m)Pulumi\.[\w-]+\.yaml:[1-9]\d*: (error|warning): (\S+): .* \[([a-z0-9-]+)\]\n\s+Fix: \S`)

// findingsOf gives each finding that has a line and a fix, as "SEVERITY RULE PATH".
func findingsOf(result harness.Result) []string {
	var findings []string
	for _, match := range findingLine.FindAllStringSubmatch(result.Errors()+"\n"+result.Warnings(), -1) {
		// These come and go with the date.
		if !strings.HasPrefix(match[3], "standard-support") && match[1]+" "+match[3] != "warning image-withdrawn" {
			findings = append(findings, match[1]+" "+match[3]+" "+match[2])
		}
	}
	slices.Sort(findings)
	return slices.Compact(findings)
}

// requireRefusal runs `pulumi up` with no preview. It must give exactly these findings, and change nothing.
func requireRefusal(t *testing.T, box *harness.Box, s *harness.Stack, want ...string) harness.Result {
	t.Helper()
	box.Account.ResetCalls()
	result := s.For(t).TryUp()
	assert.ElementsMatch(t, want, findingsOf(result), "%s\n%s", result.Errors(), result.Warnings())
	require.NotZero(t, result.ExitCode)
	for _, call := range box.Account.Calls() {
		assert.False(t, call.Mutating, "a refused run called %s:%s", call.Service, call.Action)
	}
	for _, step := range result.Changes() {
		assert.Contains(t, step.Type, "pulumi:", "a refused run took the step %s", step)
	}
	assertNoLookupRepeated(t, box)
	return result
}

// requireAcceptance runs a preview, which must pass with exactly these warnings.
func requireAcceptance(t *testing.T, box *harness.Box, s *harness.Stack, want ...string) harness.Result {
	t.Helper()
	box.Account.ResetCalls()
	result := s.For(t).Preview()
	assert.ElementsMatch(t, want, findingsOf(result), result.Warnings())
	assertNoLookupRepeated(t, box)
	return result
}

func assertNoLookupRepeated(t *testing.T, box *harness.Box) {
	t.Helper()
	seen := map[string]bool{}
	for _, call := range box.Account.Calls() {
		request := fmt.Sprint(call.Service, ":", call.Action, " ", call.Params)
		// The provider asks who it is when it starts. And it tells the default version of an add-on from the
		// newest by itself, after the same request.
		if call.Action != "GetCallerIdentity" && call.Action != "DescribeAddonVersions" {
			assert.False(t, seen[request], "repeated: %s", request)
		}
		seen[request] = true
	}
	assert.NotEmpty(t, seen)
}

// offerOneVersion makes EKS offer a single minor, whose standard support ends in so many days.
func offerOneVersion(box *harness.Box, minor string, days int) {
	box.Account.Handle("eks", "DescribeClusterVersions", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"clusterVersions": [{"clusterVersion": %q, "versionStatus": "STANDARD_SUPPORT", "endOfStandardSupportDate": %d}]}`,
			minor, time.Now().AddDate(0, 0, days).Unix())
	}))
}

// made fails the test if a fixture could not be made.
func made[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}
