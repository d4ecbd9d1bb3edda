package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

func TestAutoMode(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	s := box.StackFile("auto", "examples/Pulumi.auto-mode.yaml")
	s.Set("keelson:cluster.protect", false)
	s.Set("keelson:network", harness.YAML("{zones: 2, egress: nat-single}"))
	s.Up()
	s.RequireNoChanges("--refresh")
	i := newInspector(t, box, s)
	original := i.controlPlane(t)

	t.Run("alone it needs no add-on", func(t *testing.T) {
		assert.True(t, *original.ComputeConfig.Enabled)
		assert.True(t, *original.StorageConfig.BlockStorage.Enabled)
		assert.True(t, *original.KubernetesNetworkConfig.ElasticLoadBalancing.Enabled)
		assert.ElementsMatch(t, []string{"general-purpose", "system"}, original.ComputeConfig.NodePools)
		assert.Empty(t, i.addonNames(t))
		assert.Contains(t, i.running(t, "kube-system", "metrics-server", 2)[0].Spec.NodeName, "auto-")
		managed, _ := i.rights(t, *original.ComputeConfig.NodeRoleArn)
		assert.ElementsMatch(t, []string{"AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly"}, managed)
	})

	s.Set("keelson:nodeGroups.core", harness.YAML("{instanceTypes: [m7g.large], size: {min: 1, max: 2}}"))
	t.Run("removing the section is refused", func(t *testing.T) {
		s := s.For(t)
		s.Unset("keelson:autoMode")
		refused := s.TryPreview()
		require.NotZero(t, refused.ExitCode)
		assert.Contains(t, refused.Errors(), "enabled: false")
	})
	t.Run("enabled: false keeps the cluster", func(t *testing.T) {
		s := s.For(t)
		s.Set("keelson:autoMode.enabled", false)
		assert.Equal(t, "update", stepEnding(t, s.Up(), "aws:eks/cluster:Cluster", "").Op)
		now := i.controlPlane(t)
		assert.Equal(t, original.CreatedAt, now.CreatedAt)
		assert.False(t, *now.ComputeConfig.Enabled)
		assert.ElementsMatch(t, []string{"vpc-cni", "kube-proxy", "coredns", "eks-pod-identity-agent"}, i.addonNames(t))
		i.running(t, "kube-system", "coredns", 2)
		s.RequireNoChanges()
		s.RequireNoChanges("--refresh")
	})
	s.Destroy()
	box.RequireNothingLeft()
}
