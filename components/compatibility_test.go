package components_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/golden"
	"github.com/keelson/keelson/internal/plan"
	"github.com/keelson/keelson/internal/plan/plantest"
)

// inPlace lists, by type, the inputs whose change neither replaces the resource nor rolls a node. All others
// but `tags` are pinned, so a new type or input is pinned until it is known to be harmless.
var inPlace = map[string][]string{
	typeAddon:                          {"addonVersion", "configurationValues", "preserve", "resolveConflictsOnCreate", "resolveConflictsOnUpdate"},
	typeAutoScalingGroup:               {"minSize", "maxSize", "desiredCapacity", "instanceRefresh", "suspendedProcesses", "defaultInstanceWarmup"},
	typeCluster:                        {"enabledClusterLogTypes", "upgradePolicy", "zonalShiftConfig"},
	typeEntry:                          {"kubernetesGroups", "userName"},
	typeNodeGroup:                      {"scalingConfig", "updateConfig", "forceUpdateVersion", "nodeRepairConfig", "labels"},
	typeRole:                           {"assumeRolePolicy", "permissionsBoundary"},
	typeSubnet:                         {"privateDnsHostnameTypeOnLaunch", "enableResourceNameDnsARecordOnLaunch"},
	"aws:cloudwatch/logGroup:LogGroup": {"retentionInDays"},
	"aws:iam/policy:Policy":            {"policy"},
	"aws:iam/rolePolicy:RolePolicy":    {"policy"},
	"aws:kms/key:Key":                  {"policy", "description", "deletionWindowInDays"},
	"aws:sqs/queuePolicy:QueuePolicy":  {"policy"},
	"pulumi:providers:kubernetes":      {"kubeconfig", "version"},
}

// pinnedInputs are those whose change would replace the resource or roll nodes.
func pinnedInputs(resource plan.Resource) []string {
	if resource.Type == typeRelease {
		// Helm upgrades a release in place, but Karpenter replaces the nodes of a pool whose objects change.
		if resource.Input("values.objects.NodePool") != nil {
			return []string{"name", "namespace", "values"}
		}
		return []string{"name", "namespace"}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(resource.Inputs)), func(input string) bool {
		return input == "tags" || slices.Contains(inPlace[resource.Type], input)
	})
}

// A line that changes or goes in a golden file would replace a user's resource or roll their nodes.
func TestNewCodeReplacesNothing(t *testing.T) {
	examples, err := filepath.Glob("../examples/Pulumi.*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, examples)
	for _, file := range append(examples, devStack, prodStack) {
		name := strings.Split(filepath.Base(file), ".")[1]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var lines []string
			for _, resource := range plantest.RunFile(t, file).Resources {
				// The stack's and the project's names lead every URN.
				line := strings.SplitN(resource.URN, "::", 3)[2]
				for _, input := range pinnedInputs(resource) {
					line += " " + input + "=" + brief(asJSON(t, resource.Revealed[input]))
				}
				lines = append(lines, line+"\n")
			}
			slices.Sort(lines)
			golden.Equal(t, filepath.Join("pins", name+".txt"), strings.Join(lines, ""))
		})
	}
}

// brief keeps the golden files readable. `keelson plan` shows the value behind a digest.
func brief(value string) string {
	const longest = 48
	if len(value) <= longest {
		return value
	}
	return fmt.Sprintf("sha256:%.6x", sha256.Sum256([]byte(value)))
}
