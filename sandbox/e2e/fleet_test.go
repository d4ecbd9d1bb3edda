package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

// withoutCharts ends the stack files of tests that are about AWS alone.
const withoutCharts = `
  keelson:charts:
    cluster-autoscaler: {enabled: false}
    metrics-server: {enabled: false}
`

// A fleet reads one cluster's node groups, by their keys in the stack file.
type fleet struct {
	box     *harness.Box
	cluster string

	ec2     *ec2.Client
	eks     *eks.Client
	scaling *autoscaling.Client
}

func newFleet(box *harness.Box, cluster string) fleet {
	return fleet{box, cluster, ec2.NewFromConfig(box.AWS()), eks.NewFromConfig(box.AWS()), autoscaling.NewFromConfig(box.AWS())}
}

func (f fleet) controls(t *testing.T) *cloud.Cluster {
	t.Helper()
	cluster, err := f.box.Account.Cluster(f.cluster)
	require.NoError(t, err)
	return cluster
}

func (f fleet) scalingGroup(t *testing.T, key string) scalingtypes.AutoScalingGroup {
	t.Helper()
	found, err := f.scaling.DescribeAutoScalingGroups(t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{Filters: []scalingtypes.Filter{
		{Name: new("tag:keelson/cluster"), Values: []string{f.cluster}}, {Name: new("tag:keelson/node-group"), Values: []string{key}},
	}})
	require.NoError(t, err)
	require.Len(t, found.AutoScalingGroups, 1, "Auto Scaling groups of %s", key)
	return found.AutoScalingGroups[0]
}

func (f fleet) scalingTags(t *testing.T, key string) map[string]string {
	t.Helper()
	tags := map[string]string{}
	for _, tag := range f.scalingGroup(t, key).Tags {
		tags[*tag.Key] = *tag.Value
	}
	return tags
}

// template returns what the group launches.
func (f fleet) template(t *testing.T, key string) *ec2types.ResponseLaunchTemplateData {
	t.Helper()
	used := f.scalingGroup(t, key).MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification
	found, err := f.ec2.DescribeLaunchTemplateVersions(t.Context(), &ec2.DescribeLaunchTemplateVersionsInput{
		LaunchTemplateId: used.LaunchTemplateId, Versions: []string{*used.Version},
	})
	require.NoError(t, err)
	return found.LaunchTemplateVersions[0].LaunchTemplateData
}

// nodes returns the group's nodes, and fails if any of the cluster's instances could not join.
func (f fleet) nodes(t *testing.T, key string) []cloud.Node {
	t.Helper()
	require.Empty(t, f.controls(t).JoinFailures())
	nodes, err := f.controls(t).Nodes(t.Context())
	require.NoError(t, err)
	return slices.DeleteFunc(nodes, func(node cloud.Node) bool { return node.Metadata.Labels["keelson/node-group"] != key })
}

// awsChanges returns a run's changes to real resources as sorted "OPERATION KIND" words, such as "create NodeGroup".
// It fails unless the name of each holds one of the given words.
func awsChanges(t *testing.T, result harness.Result, about ...string) []string {
	t.Helper()
	var changes []string
	for _, step := range result.Changes() {
		if !strings.HasPrefix(step.Type, "aws:") {
			continue
		}
		require.True(t, slices.ContainsFunc(about, func(word string) bool { return strings.Contains(step.Name, word) }),
			"%s %v has nothing to do with %v", step, step.Diffs, about)
		changes = append(changes, step.Op+" "+step.Type[strings.LastIndex(step.Type, ":")+1:])
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}
