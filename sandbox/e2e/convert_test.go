package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const eksctlFile = `apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: moved, region: eu-west-1, version: "1.27"}
availabilityZones: [eu-west-1a, eu-west-1b]
vpc: {nat: {gateway: Single}}
iam:
  withOIDC: true
  serviceAccounts:
    - metadata: {name: cert-manager, namespace: cert-manager, labels: {team: edge}}
      wellKnownPolicies: {certManager: true}
managedNodeGroups:
  - name: Core
    instanceType: m6i.large
    minSize: 2
    maxSize: 5
    desiredCapacity: 3
    labels: {tier: "1"}
    iam: {withAddonPolicies: {autoScaler: true, ebs: true}}
nodeGroups:
  - name: edge
    amiFamily: AmazonLinux2
    desiredCapacity: 1
    taints: {edge: "true:NoSchedule"}
    preBootstrapCommands: [echo ready]
    ssh: {allow: true, publicKeyPath: ops.pub}
`

// One stack follows a team's first weeks: convert, bring up, review two pull requests.
func TestConvertedClusterAndItsPullRequests(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	s := box.EmptyProject("moved")
	s.UseCheckout()
	s.WriteFile("cluster.yaml", eksctlFile)
	s.WriteFile("ops.pub", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea ops\n")
	s.Init(s.Run("keelson", "convert", "cluster.yaml"))

	box.Account.ResetCalls()
	s.Up()
	assertCallsAreDocumented(t, box, "preview", "up")
	nodes := map[string]int{}
	for _, node := range s.Nodes() {
		labels := node.Metadata.Labels
		nodes[fmt.Sprintf("%s %s %v", labels["keelson/node-group"], labels["tier"], node.Spec.Taints)]++
	}
	assert.Equal(t, map[string]int{"core 1 []": 3, "edge  [{edge true NoSchedule}]": 1}, nodes)
	assert.Contains(t, s.Outputs().Map("identityRoleArns"), "cert-manager")
	assert.Equal(t, "edge", s.Kubectl("get", "serviceaccount", "cert-manager", "-n", "cert-manager", "-o", "jsonpath={.metadata.labels.team}"))
	assert.Regexp(t, `^moved-edge-[0-9a-f]{8}\s*$`, s.Run("aws", "ec2", "describe-key-pairs", "--query", "KeyPairs[].KeyName", "--output", "text"))
	s.RequireNoChanges()

	// As in the workflow, previews run as a role that may not assume the admin role.
	reviewer, err := box.Account.NewRole(t.Context(), "reviewer")
	require.NoError(t, err)
	comment := func(t *testing.T) harness.Output {
		s := s.For(t)
		preview := s.Command("pulumi", "preview", "--json")
		preview.Env = append(preview.Env, box.Account.EnvFor(reviewer)...)
		box.Account.ResetCalls()
		document, err := preview.Output()
		assertCallsAreDocumented(t, box, "preview")
		s.WriteFile("preview.json", string(document))
		report := s.Try("keelson", "report", "preview.json")
		t.Log(report.Stdout)
		assert.Equal(t, err != nil, report.ExitCode == 1, "the report fails when the preview does: %v, %s", err, report.Stderr)
		return report
	}
	converted := s.File()

	t.Run("a replacement is told in plain words, with no secret", func(t *testing.T) {
		const secret = "correct-horse-battery"
		s := s.For(t)
		s.Set("keelson:nodeGroups.core.instanceTypes", []string{"m7i.large"})
		s.Set("keelson:nodeGroups.edge.preBootstrap", "echo changed")
		s.Unset("keelson:identities")
		s.Run("pulumi", "config", "set", "--secret", "--path", "keelson:charts.metrics-server.values.podAnnotations.token", secret)

		report := comment(t)
		assert.Equal(t, 0, report.ExitCode)
		assert.Regexp(t, `(?s)#### Findings.*\[node-replacement\].*#### Replacements and deletions\s+- replaces node group core, 3 nodes`+
			`.*- deletes IAM role .*cert-manager.*- rolls node group edge, 1 node.*- updates chart .*metrics-server`, report.Stdout)
		assert.NotContains(t, report.Stdout, secret)
	})

	t.Run("a refusal gives every finding with its line", func(t *testing.T) {
		s := s.For(t)
		s.WriteFile("Pulumi.moved.yaml", converted)
		s.Set("keelson:cluster.version", "1.35")
		s.Set("keelson:nodeGroups.core.labels", map[string]string{"node-role.kubernetes.io/worker": "yes"})

		report := comment(t)
		assert.Equal(t, 1, report.ExitCode)
		assert.Contains(t, report.Stdout, "### Preview of `moved`: refused")
		assert.Regexp(t, `(?s)Pulumi.moved.yaml:\d+: error: nodeGroups.core.labels.*\[reserved-label\]\n  Fix: `, report.Stdout)
		assert.Regexp(t, `Pulumi.moved.yaml:\d+: error: cluster.version: `, report.Stdout)
		assert.NotContains(t, report.Stdout, "Replacements and deletions")
	})
}
