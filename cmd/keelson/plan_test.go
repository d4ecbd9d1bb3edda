package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
)

func runPlan(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, diagnostics bytes.Buffer
	status = run(t.Context(), append([]string{"plan"}, args...), nil, &out, &diagnostics)
	return status, out.String(), diagnostics.String()
}

func stackFileToPlan(t *testing.T, settings string) string {
	path := filepath.Join(t.TempDir(), "Pulumi.trial.yaml")
	require.NoError(t, os.WriteFile(path, []byte("config:\n  aws:region: eu-west-1\n  "+settings+"\n"), 0o644))
	return path
}

const (
	planCluster = "keelson:cluster: {version: \"1.37\"}\n  "
	planGroup   = "keelson:nodeGroups: {core: {instanceTypes: [m7i.large], size: {min: 2, max: 3}"
)

func TestPlanEveryShippedFile(t *testing.T) {
	files, err := filepath.Glob("../../examples/Pulumi.*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, path := range append(files, "../../Pulumi.dev.yaml", "../../Pulumi.prod.yaml") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			status, first, stderr := runPlan(t, path, "--format", "json")
			require.Zero(t, status, stderr)
			_, second, _ := runPlan(t, path, "--format", "json")
			assert.Equal(t, first, second, "the same on every run")
			assert.NotContains(t, first, "[unknown]")

			var document struct{ Resources []plan.Resource }
			require.NoError(t, json.Unmarshal([]byte(first), &document))
			listed := map[string]bool{"": true}
			for _, r := range document.Resources {
				assert.False(t, listed[r.URN], "twice: %s", r.URN)
				assert.True(t, listed[r.Parent], "%s comes before its parent", r.URN)
				listed[r.URN] = true
			}
			for _, r := range document.Resources {
				for _, urn := range r.DependsOn {
					assert.True(t, listed[urn], "%s depends on %s", r.URN, urn)
				}
			}
		})
	}
}

func TestPlanFormats(t *testing.T) {
	path := stackFileToPlan(t, planCluster+planGroup+"}}")

	_, text, _ := runPlan(t, path)
	assert.Contains(t, text, "pulumi:pulumi:Stack  keelson-trial\n  keelson:index:Platform  keelson\n")
	assert.Contains(t, text, "aws:eks/cluster:Cluster  keelson  (1.37, protected)\n")

	_, document, _ := runPlan(t, path, "--format", "json")
	var shape map[string][]map[string]any
	require.NoError(t, json.Unmarshal([]byte(document), &shape))
	for _, r := range shape["resources"] {
		for _, field := range []string{"urn", "type", "name", "parent", "inputs", "dependsOn", "protect"} {
			require.NotNil(t, r[field], "%s of %s", field, r["urn"])
		}
		if r["type"] == "aws:eks/nodeGroup:NodeGroup" {
			assert.Contains(t, r["dependsOn"], "urn:pulumi:trial::keelson::keelson:index:Platform$keelson:cluster:Cluster$aws:eks/cluster:Cluster::keelson")
		}
	}

	_, diagram, _ := runPlan(t, path, "--format", "mermaid")
	id := func(label string) string {
		before, _, found := strings.Cut(diagram, `["`+label+`"]`)
		require.True(t, found, "no %s in:\n%s", label, diagram)
		return before[strings.LastIndex(before, " ")+1:]
	}
	assert.True(t, strings.HasPrefix(diagram, "flowchart LR\n"))
	assert.Contains(t, diagram, "  "+id("Network")+" --> "+id("Cluster")+"\n")
	assert.NotContains(t, diagram, "  "+id("Cluster")+" --> "+id("nodes Group<br>core")+"\n", "the way through the add-ons says so")
}

// Each of these names something that a new, empty account would not have.
func TestPlanSuitsWhatAFileRefersTo(t *testing.T) {
	const subnets = "[subnet-0000000000000000a, subnet-0000000000000000b]"
	for name, settings := range map[string]string{
		"a running group held back": planCluster + planGroup + `, version: "1.36"}}`,
		"an entry made elsewhere":   planCluster + planGroup + `, kind: self-managed, instanceProfile: nodes, accessEntry: false}}`,
		"another account's ID":      planCluster + planGroup + `, roleArn: "arn:aws:iam::444455556666:role/team/nodes"}}`,
		"things in its own VPC":     planCluster + planGroup + `, subnetIds: ` + subnets + `, securityGroups: {tags: {role: "*"}}}}`,
		"late zones":                planCluster + planGroup + ", zones: [eu-west-1f]}}\n  keelson:network: {existing: {vpcId: vpc-0000000000000000a, subnetIds: " + subnets + "}}",
		"encrypted references": planCluster + planGroup + ", roleArn: {secure: a}, image: {id: {secure: b}}}}\n  " +
			"keelson:network: {existing: {vpcId: {secure: c}, subnetIds: [{secure: d}, {secure: e}]}}\n  " +
			"keelson:access: {admins: [{secure: f}], permissionsBoundary: {secure: g}, entries: " +
			"{a: {principalArn: {secure: h}, groups: [a]}, b: {principalArn: {secure: i}, groups: [b]}}}",
		"a public control plane subnet": "keelson:cluster: {version: \"1.37\", subnetIds: [subnet-0000000000000000a, subnet-0000000000000000c]}\n  " + planGroup +
			"}}\n  keelson:network: {existing: {subnetIds: " + subnets + ", publicSubnetIds: [subnet-0000000000000000c]}}",
		"seven zones":             planCluster + planGroup + "}}\n  keelson:network: {zones: 7}",
		"a pin on an old cluster": "keelson:cluster: {existing: true}\n  " + planGroup + `, placement: public, image: {release: 1.35.4-20260512}}}`,
		"a range like the VPC's": "keelson:cluster: {version: \"1.37\", serviceCidr: 10.0.0.0/16}\n  " + planGroup +
			"}}\n  keelson:network: {existing: {vpcId: vpc-0000000000000000a, subnetTags: {scope: \"*\"}}}",
	} {
		status, _, stderr := runPlan(t, stackFileToPlan(t, settings))
		assert.Zero(t, status, "%s: %s", name, stderr)
	}
}

func TestPlanHidesSecrets(t *testing.T) {
	path := stackFileToPlan(t, planCluster+planGroup+"}}\n  "+
		"keelson:charts: {metrics-server: {values: {beside: hunter2, token: {secure: v1:c2VhbGVk}}}}")
	for _, format := range []string{"text", "json", "mermaid"} {
		status, stdout, stderr := runPlan(t, path, "--format", format)
		require.Zero(t, status, stderr)
		assert.NotContains(t, stdout+stderr, "hunter2")
		assert.NotContains(t, stdout+stderr, "c2VhbGVk")
	}
}

func TestPlanFailures(t *testing.T) {
	refused := stackFileToPlan(t, planCluster+planGroup+", capacity: free}}")
	status, stdout, stderr := runPlan(t, refused)
	assert.Equal(t, statusFailed, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "Pulumi.trial.yaml:4: error: nodeGroups.core.capacity")

	status, stdout, _ = runPlan(t, refused, "--format", "json")
	assert.Equal(t, statusFailed, status)
	assert.Regexp(t, `(?s)"resources": \[\],.*"path": "nodeGroups.core.capacity"`, stdout)

	status, _, stderr = runPlan(t, stackFileToPlan(t, planGroup+"}}\nenvironment: [shared]"))
	assert.Equal(t, statusFailed, status)
	assert.Contains(t, stderr, "cluster.version: this is encrypted or comes from an environment")

	status, _, _ = runPlan(t, "no-such-file.yaml")
	assert.Equal(t, statusUsage, status)
	status, _, _ = runPlan(t)
	assert.Equal(t, statusUsage, status)
}
