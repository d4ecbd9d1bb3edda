package e2e

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const stackToRaise = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: shop, version: "1.34", support: extended, protect: false, endpoint: {allowFrom: [10.8.0.0/16]}}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:nodeGroups:
    core: {instanceTypes: [m5.large], size: {min: 2, max: 4}}
    own: {kind: self-managed, os: bottlerocket, instanceTypes: [m5.large], size: {min: 1, max: 2}}
  keelson:charts:
    metrics-server: {enabled: false}
`

func TestOneUpRaisesTheVersionInASafeOrder(t *testing.T) {
	t.Parallel()
	box, ctx := harness.New(t), t.Context()
	clusters := eks.NewFromConfig(box.AWS())
	s := box.Stack("raise", stackToRaise)
	s.Up()

	s.Set("keelson:cluster.version", "1.36")
	skipped := s.TryPreview()
	assert.Contains(t, findingsOf(skipped), "error version-skipped cluster.version")
	assert.Contains(t, skipped.Errors(), `set it to "1.35"`)

	s.Set("keelson:cluster.version", "1.35")
	result := s.Up()
	assert.Contains(t, result.Warnings(), "a change of version rolls the group's 2 running nodes.")
	for _, step := range result.Changes() {
		assert.Equal(t, "update", step.Op, step.String())
	}
	controlPlane := stepEnding(t, result, "aws:eks/cluster:Cluster", "keelson")
	proxy, dns := stepEnding(t, result, awsAddonType, "kube-proxy"), stepEnding(t, result, awsAddonType, "coredns")
	autoscaler := stepEnding(t, result, helmReleaseType, "cluster-autoscaler")
	for _, nodes := range []harness.Step{
		stepEnding(t, result, "aws:eks/nodeGroup:NodeGroup", "core"), stepEnding(t, result, "aws:autoscaling/group:Group", "own"),
	} {
		assertOneByOne(t, controlPlane, nodes, dns, autoscaler)
	}
	assertOneByOne(t, controlPlane, proxy, autoscaler)

	nodes := s.Nodes()
	require.Len(t, nodes, 3)
	for _, node := range nodes {
		assert.True(t, strings.HasPrefix(node.Status.NodeInfo.KubeletVersion, "v1.35."), node.Status.NodeInfo.KubeletVersion)
	}
	addon := made(clusters.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: aws.String("shop"), AddonName: aws.String("kube-proxy")}))(t).Addon
	assert.True(t, strings.HasPrefix(*addon.AddonVersion, "v1.35."), *addon.AddonVersion)
	image := s.ReleaseValues("kube-system", "cluster-autoscaler")["image"].(map[string]any)
	assert.Contains(t, image["tag"], "v1.35.")

	t.Run("a group that was held back blocks the next step", func(t *testing.T) {
		s := s.For(t)
		s.Set("keelson:cluster.version", "1.36")
		s.Set("keelson:nodeGroups.core.version", "1.35")
		for _, step := range s.Up().Changes() {
			assert.NotEqual(t, "aws:eks/nodeGroup:NodeGroup", step.Type, step.String())
		}
		// What an interrupted replacement leaves: a second group with the same tags.
		name := s.Outputs().Map("nodeGroupNames")["core"]
		live := made(clusters.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: aws.String("shop"), NodegroupName: &name}))(t).Nodegroup
		made(clusters.CreateNodegroup(ctx, &eks.CreateNodegroupInput{
			ClusterName: live.ClusterName, NodegroupName: aws.String(name + "0"), NodeRole: live.NodeRole, Subnets: live.Subnets, Tags: live.Tags,
			InstanceTypes: []string{"c5.large"},
			ScalingConfig: &ekstypes.NodegroupScalingConfig{MinSize: aws.Int32(0), MaxSize: aws.Int32(1), DesiredSize: aws.Int32(0)},
		}))(t)

		s.Set("keelson:cluster.version", "1.37")
		s.Unset("keelson:nodeGroups.core.version")
		s.Set("keelson:fargateProfiles.jobs", harness.YAML(`{selectors: [{namespace: jobs}]}`))
		requireRefusal(t, box, s,
			"error live-node-skew cluster.version",
			"warning fargate-kubelet cluster.version",
			"warning replacement-unfinished nodeGroups.core",
			"warning node-roll nodeGroups.core",
			"warning node-roll nodeGroups.own",
		)
	})
}
