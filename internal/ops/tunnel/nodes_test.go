package tunnel

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/stretchr/testify/assert"

	"github.com/keelson/keelson/internal/names"
)

func TestPreferredNodes(t *testing.T) {
	ours, old, young := []types.Tag{{Key: new(names.TagCluster), Value: new("shop")}}, time.Unix(1, 0), time.Unix(2, 0)
	want := []types.Instance{
		{Tags: ours, LaunchTime: &young},
		{Tags: ours, LaunchTime: &old},
		{Tags: ours, LaunchTime: &young, InstanceLifecycle: types.InstanceLifecycleTypeSpot},
		{LaunchTime: &young},
	}
	nodes := slices.Clone(want)
	slices.Reverse(nodes)
	slices.SortFunc(nodes, preferred)
	assert.Equal(t, want, nodes)
}
