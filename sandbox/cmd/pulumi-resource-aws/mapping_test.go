package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/toolchain"
)

func installedMappings(t *testing.T) map[string]mapping {
	tools, err := toolchain.New(os.Stderr)
	require.NoError(t, err)
	dir, err := tools.Adapter(t.Context())
	require.NoError(t, err)
	mappings, err := readMappings(filepath.Join(dir, mappingFile))
	require.NoError(t, err)
	return mappings
}

func TestEverySDKFieldHasACounterpartInTheBridge(t *testing.T) {
	mappings := installedMappings(t)
	require.Len(t, mappings, len(kinds)+1)

	var unmapped []string
	for token, mapping := range mappings {
		unmapped = append(unmapped, mapping.unmapped(token)...)
		if name := kinds[token].name; name != "" {
			assert.Contains(t, mapping, name, token)
		}
	}
	// Pulumi patches these into the Terraform provider.
	assert.ElementsMatch(t, []string{"aws:eks/cluster:Cluster.defaultAddonsToRemoves"}, unmapped)
}

// unmapped lists the paths of the SDK's fields that have no counterpart.
func (m mapping) unmapped(prefix ...string) []string {
	var paths []string
	for name, field := range m {
		path := append(prefix[:len(prefix):len(prefix)], name)
		if field.Bridge == "" {
			paths = append(paths, strings.Join(path, "."))
		}
		paths = append(paths, field.Fields.unmapped(path...)...)
	}
	return paths
}

func TestMappingTranslatesBothWays(t *testing.T) {
	mappings := installedMappings(t)
	cluster := mappings["aws:eks/cluster:Cluster"]

	authority := object{"data": "Q0E="}
	state := cluster.fromBridge(object{"certificateAuthorities": []any{authority}, "__meta": "{}"})
	assert.Equal(t, object{"certificateAuthority": authority, "certificateAuthorities": []any{authority}, "__meta": "{}"}, state)
	back, err := cluster.state(state)
	require.NoError(t, err)
	assert.Equal(t, object{"certificateAuthorities": []any{authority}, "__meta": "{}"}, back)

	settings, err := mappings[providerToken].inputs(object{"assumeRole": object{"roleArn": "arn"}, "skipMetadataApiCheck": true})
	require.NoError(t, err)
	assert.Equal(t, object{"assumeRoles": []any{object{"roleArn": "arn"}}, "skipMetadataApiCheck": "true"}, settings)

	paths, err := mappings["aws:ec2/securityGroup:SecurityGroup"].paths([]string{"ingress[1].fromPort", `tags["a.b"]`})
	require.NoError(t, err)
	assert.Equal(t, []string{"ingresses[1].fromPort", `tags["a.b"]`}, paths)
}

func TestAnInputThatWouldBeLostIsRefused(t *testing.T) {
	cluster := installedMappings(t)["aws:eks/cluster:Cluster"]
	for path, inputs := range map[string]object{
		"defaultAddonsToRemoves": {"defaultAddonsToRemoves": []any{"coredns"}},
		"vpcConfig: subnets":     {"vpcConfig": object{"subnets": []any{"subnet-1"}}},
	} {
		_, err := cluster.inputs(inputs)
		assert.ErrorContains(t, err, path+": the sandbox cannot pass this input")
	}
}
