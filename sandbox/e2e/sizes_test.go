package e2e

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

const scaledGroups = `
config:
  aws:region: us-gov-west-1
  keelson:cluster: {name: sizes, version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:nodeGroups:
    managed: {instanceTypes: [m6i.large], size: {min: 1, desired: 2, max: 6}}
    own: {kind: self-managed, instanceTypes: [m6i.large], size: {min: 1, desired: 2, max: 6}}
    fixed: {instanceTypes: [m6i.large], size: {min: 1, desired: 2, max: 6}, autoscale: false}
` + withoutCharts

// TestTheAutoscalerOwnsTheDesiredSize runs in GovCloud, where a wrong partition in any ARN is refused.
func TestTheAutoscalerOwnsTheDesiredSize(t *testing.T) {
	t.Parallel()
	box := harness.NewIn(t, "us-gov-west-1")
	box.Account.SetControlPlanes(false)
	s, f := box.Stack("sizes", scaledGroups), newFleet(box, "sizes")
	s.Up()
	assert.Contains(t, s.Outputs().String("adminRoleArn"), "arn:aws-us-gov:iam::")
	assert.NotContains(t, f.scalingTags(t, "fixed"), "keelson/autoscale")

	autoscaled := []string{"managed", "own"}
	set := func(path string, value any) {
		for _, key := range autoscaled {
			s.Set("keelson:nodeGroups."+key+"."+path, value)
		}
	}
	scale := func(key string, desired, highest int32) {
		_, err := f.scaling.UpdateAutoScalingGroup(t.Context(), &autoscaling.UpdateAutoScalingGroupInput{
			AutoScalingGroupName: f.scalingGroup(t, key).AutoScalingGroupName, DesiredCapacity: &desired, MaxSize: &highest,
		})
		require.NoError(t, err)
	}
	sizes := func(key string) []int32 {
		group := f.scalingGroup(t, key)
		return []int32{*group.MinSize, *group.DesiredCapacity, *group.MaxSize}
	}
	expect := func(why string, want ...int32) {
		t.Helper()
		for _, key := range autoscaled {
			require.Equal(t, want, sizes(key), "%s: min, desired and max after %s", key, why)
		}
	}

	scale("managed", 5, 6)
	scale("own", 5, 6)
	s.RequireNoChanges()

	set("size.max", 8)
	s.Up()
	expect("raising max", 1, 5, 8)

	set("size", harness.YAML("{min: 6, max: 8}"))
	s.Up()
	expect("raising min", 6, 6, 8)

	// In an emergency someone raises the limit by hand, and the stack file follows later.
	scale("managed", 9, 10)
	scale("own", 9, 10)
	set("size.max", 10)
	s.Set("keelson:nodeGroups.fixed.size.desired", 3)
	s.Up()
	expect("following a change made by hand", 6, 9, 10)
	assert.Equal(t, []int32{1, 3, 6}, sizes("fixed"))

	scale("managed", 7, 10)
	scale("own", 7, 10)
	set("instanceTypes", []string{"m7i.large"})
	box.Account.ResetCalls()
	s.Up()
	expect("changing the instance type", 6, 7, 10)
	calls := slices.DeleteFunc(box.Account.Calls(), func(call cloud.Call) bool { return call.Service != "eks" || !call.Mutating })
	require.Len(t, calls, 2)
	assert.Equal(t, []string{"CreateNodegroup", "DeleteNodegroup"}, []string{calls[0].Action, calls[1].Action})
	assert.Equal(t, "7", calls[0].Params["scalingConfig.desiredSize"])
	for _, key := range autoscaled {
		assert.Equal(t, "m7i.large", *f.scalingGroup(t, key).Instances[0].InstanceType, key)
	}
	s.RequireNoChanges()
}
