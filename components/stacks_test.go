package components_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/internal/plan"
)

const (
	devStack        = "../Pulumi.dev.yaml"
	prodStack       = "../Pulumi.prod.yaml"
	everythingStack = "../examples/Pulumi.everything.yaml"

	typeAddon             = "aws:eks/addon:Addon"
	typeAttachment        = "aws:iam/rolePolicyAttachment:RolePolicyAttachment"
	typeAutoScalingGroup  = "aws:autoscaling/group:Group"
	typeCluster           = "aws:eks/cluster:Cluster"
	typeEntry             = "aws:eks/accessEntry:AccessEntry"
	typeFargateProfile    = "aws:eks/fargateProfile:FargateProfile"
	typeGuard             = "keelson:index:DestroyGuard"
	typeLaunchTemplate    = "aws:ec2/launchTemplate:LaunchTemplate"
	typeNodeGroup         = "aws:eks/nodeGroup:NodeGroup"
	typePolicyAssociation = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation"
	typeRelease           = "kubernetes:helm.sh/v3:Release"
	typeRole              = "aws:iam/role:Role"
)

// oneGroup is the least compute that works.
const oneGroup = `
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 2, max: 4}}`

// manyRoles has one of each thing that gets a role.
const manyRoles = oneGroup + `
    own: {kind: self-managed, instanceTypes: [m6i.large], size: {min: 1, max: 2}}
  keelson:fargateProfiles:
    jobs: {selectors: [{namespace: jobs}]}
  keelson:identities:
    uploader: {namespace: shop, serviceAccount: uploader, policy: {Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}}
    reporter: {namespace: jobs, serviceAccount: reporter, via: irsa, policy: {Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}}
  keelson:addons:
    aws-ebs-csi-driver: {}
  keelson:charts:
    aws-load-balancer-controller: {}
  keelson:karpenter:
    pools: {general: {limits: {cpu: 10}}}`

// stackWith is the stack file of the cluster "shop", with more sections.
func stackWith(sections string) string {
	return stackWithCluster("", sections)
}

// stackWithCluster also has more keys of the cluster, each after a comma.
func stackWithCluster(keys, sections string) string {
	return `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.36"` + keys + "}" + sections + "\n"
}

func inputsByURN(p *plan.Plan) map[string]map[string]any {
	inputs := map[string]map[string]any{}
	for _, resource := range p.Resources {
		inputs[resource.URN] = resource.Inputs
	}
	return inputs
}

// tagsOf reads tags in both of the shapes that the provider takes.
func tagsOf(resource plan.Resource) map[string]any {
	list, isList := resource.Input("tags").([]any)
	if !isList {
		tags, _ := resource.Input("tags").(map[string]any)
		return tags
	}
	tags := map[string]any{}
	for _, item := range list {
		tag := item.(map[string]any)
		tags[tag["key"].(string)] = tag["value"]
	}
	return tags
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
