package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const plainlyWritten = `config:
  aws:region: eu-west-1
  aws:skipMetadataApiCheck: true
  keelson:cluster: {name: shop, version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:charts: {metrics-server: {enabled: false}, cluster-autoscaler: {enabled: false}}
  keelson:tags: {team: "42"}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 4}}
    batch:
      capacity: spot
      instanceTypes: [c6a.large, c6i.large]
      size: {min: 2, max: 4}
      labels: {tier: "2", batch: "true", "7": seven}
      taints: [{key: dedicated, value: batch, effect: NoSchedule}]
      policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}
`

// awkwardlyWritten says the same, but for its tags, which the test puts in Pulumi.yaml.
const awkwardlyWritten = `config:
  aws:region: eu-west-1
  aws:skipMetadataApiCheck: true
  keelson:cluster: {Name: shop, version: 1.36, protect: no}
  network: '{"zones": "2", "egress": "NAT_SINGLE"}'
  keelson:charts: {metrics-server: &off {enabled: "false"}, cluster-autoscaler: *off}
  keelson:identities:
  keelson:addons: {}
  other:key: value
  keelson:node_groups:
    core: &core {instance_types: m7g.large, size: {min: "2", max: 4.0}}
    batch:
      <<: *core
      capacity: SPOT
      instance_types: [c6a.large, c6i.large]
      labels: {tier: 2, batch: true, 7: seven}
      taints: {key: dedicated, value: batch, effect: NO_SCHEDULE}
      policy: {Version: 2012-10-17, Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}
`

const faultilyWritten = `keelson:mirror: {images: registry.example.com}
config:
  aws:region: eu-west-1
  aws:skipMetadataApiCheck: true
  keelson:cluster: {version: 1.30, logs: {retentionDays: 45}}
  keelson:tag: {a: b}
  keelson:nodeGroups:
    core:
      instanceTypes: [m7g.large]
      size: {min: 2, max: 010}
      lables: {a: b}
      capacity:
      tags: {code: 007, since: 2026-01-02, release: 1.10}
`

func TestPulumiAndCheckReadFilesAlike(t *testing.T) {
	t.Parallel()
	s := harness.New(t).Stack("reading", plainlyWritten)
	salt := regexp.MustCompile(`(?m)^encryptionsalt: .*\n`).FindString(s.File())
	write := func(text string) { s.WriteFile("Pulumi.reading.yaml", text+salt) }
	previewedInputs := func() map[string]map[string]any {
		inputs := map[string]map[string]any{}
		for _, step := range s.Preview().Steps {
			inputs[step.URN] = step.Inputs
		}
		return inputs
	}

	write(plainlyWritten)
	plainInputs, plainPlan := previewedInputs(), plannedInputs(t, s)
	require.Contains(t, fmt.Sprint(plainInputs), "capacityType:SPOT")

	project, err := os.ReadFile(filepath.Join(s.Dir, "Pulumi.yaml"))
	require.NoError(t, err)
	s.WriteFile("Pulumi.yaml", string(project)+"config:\n  keelson:tags: {value: {team: 42}}\n")
	write("\uFEFF" + strings.ReplaceAll(awkwardlyWritten, "\n", "\r\n"))
	assert.Equal(t, plainInputs, previewedInputs(), "what the program builds")
	assert.Equal(t, plainPlan, plannedInputs(t, s), "what the command line plans")

	write(faultilyWritten)
	checked := s.Try("keelson", "check")
	refused := s.TryPreview()
	assert.Equal(t, 1, checked.ExitCode)
	assert.NotZero(t, refused.ExitCode)
	finding := regexp.MustCompile(`Pulumi\.reading\.yaml:[0-9]+: .*\]`)
	require.Len(t, finding.FindAllString(checked.Stdout, -1), 10, checked.Stdout)
	assert.Contains(t, checked.Stdout, "Kubernetes 1.30")
	assert.ElementsMatch(t, finding.FindAllString(checked.Stdout, -1), finding.FindAllString(refused.Errors()+"\n"+refused.Warnings(), -1))

	// Only the program can check a secret, and it must not show it. Pulumi itself hides only the exact text.
	write(plainlyWritten)
	s.Run("pulumi", "config", "set", "--secret", "--path", "keelson:nodeGroups.core.instanceTypes[0]", "Hunter2.lrage")
	assert.Contains(t, s.Run("keelson", "check"), "encrypted values were not checked: nodeGroups.core.instanceTypes[0].")
	refused = s.TryPreview()
	assert.Contains(t, refused.Errors(), "[secret] is not an instance type")
	assert.NotContains(t, strings.ToLower(refused.Stdout+refused.Stderr+refused.Errors()), "hunter2")
}

func plannedInputs(t *testing.T, s *harness.Stack) map[string]map[string]any {
	t.Helper()
	var plan struct {
		Resources []struct {
			URN    string
			Inputs map[string]any
		}
	}
	require.NoError(t, json.Unmarshal([]byte(s.Run("keelson", "plan", "Pulumi.reading.yaml", "--format", "json")), &plan))
	inputs := map[string]map[string]any{}
	for _, resource := range plan.Resources {
		inputs[resource.URN] = resource.Inputs
	}
	require.NotEmpty(t, inputs)
	return inputs
}
