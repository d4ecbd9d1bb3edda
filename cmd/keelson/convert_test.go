package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pipeInto runs a command line with text on its standard input.
func pipeInto(t *testing.T, input string, args ...string) (status int, stdout, stderr string) {
	var out, report strings.Builder
	status = run(t.Context(), args, strings.NewReader(input), &out, &report)
	return status, out.String(), report.String()
}

func TestConvertCommand(t *testing.T) {
	const cluster = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop, region: eu-west-1}\nmanagedNodeGroups: [{name: core}]\n"

	status, stackFile, report := pipeInto(t, cluster, "convert", "-")
	require.Equal(t, 0, status, report)
	assert.Contains(t, report, "describes a new cluster")
	path := filepath.Join(t.TempDir(), "Pulumi.shop.yaml")
	require.NoError(t, os.WriteFile(path, []byte(stackFile), 0o600))
	status, findings, _ := pipeInto(t, "", "check", path)
	assert.Equal(t, 0, status, findings)

	status, partial, report := pipeInto(t, cluster+"outpost: {controlPlaneInstanceType: m5.large}\n", "convert", "-")
	assert.Equal(t, statusFailed, status)
	assert.Contains(t, partial, "keelson:nodeGroups")
	assert.Contains(t, report, "Not supported (1):\n  line 5: outpost:")

	status, document, report := pipeInto(t, cluster, "convert", "-", "--format", "json")
	var result struct{ StackFile string }
	require.NoError(t, json.Unmarshal([]byte(document), &result))
	assert.Equal(t, []any{0, stackFile, ""}, []any{status, result.StackFile, report})

	for _, file := range []string{path, filepath.Dir(path), path + ".missing"} {
		status, stdout, stderr := pipeInto(t, "", "convert", file)
		assert.Equal(t, statusUsage, status)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, file)
	}
}
