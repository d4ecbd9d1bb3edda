package e2e

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

const guestStack = `
config:
  aws:region: eu-west-1
  keelson:cluster: {name: legacy, existing: true}
  keelson:nodeGroups:
    managed: {instanceTypes: [m7g.large], size: {min: 1, max: 3}, labels: {trial: "yes"}}
    own: {kind: self-managed, instanceTypes: [m6i.large], size: {min: 2, max: 3}, labels: {trial: "yes"}}
  keelson:charts:
    metrics-server: {enabled: true}
`

func TestGroupsJoinAnExistingCluster(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	f := newFleet(box, "legacy")
	f.createForeignCluster(t)
	snapshot := func() ([]cloud.Resource, *ekstypes.Cluster) {
		resources, err := box.Account.Inventory(t.Context())
		require.NoError(t, err)
		described, err := f.eks.DescribeCluster(t.Context(), &eks.DescribeClusterInput{Name: &f.cluster})
		require.NoError(t, err)
		return resources, described.Cluster
	}
	resourcesBefore, clusterBefore := snapshot()

	s := box.Stack("guest", guestStack)
	s.Up()
	for key, count := range map[string]int{"managed": 1, "own": 2} {
		nodes := f.nodes(t, key)
		require.Len(t, nodes, count, key)
		assert.Equal(t, "yes", nodes[0].Metadata.Labels["trial"])
		assert.Contains(t, nodes[0].Status.NodeInfo.KubeletVersion, "v1.35.", "the version is the cluster's")
	}
	addons, err := f.eks.ListAddons(t.Context(), &eks.ListAddonsInput{ClusterName: &f.cluster})
	require.NoError(t, err)
	assert.Empty(t, addons.Addons, "only what is listed is installed")
	assert.Equal(t, "metrics-server\n", s.Run("helm", "list", "--all-namespaces", "--short", "--kubeconfig", f.controls(t).Kubeconfig()))
	s.RequireNoChanges()

	s.Destroy()
	resourcesAfter, clusterAfter := snapshot()
	assert.Equal(t, resourcesBefore, resourcesAfter)
	assert.Equal(t, clusterBefore, clusterAfter)
	assert.ErrorIs(t, f.controls(t).Get(t.Context(), "/apis/apps/v1/namespaces/kube-system/deployments/metrics-server", nil), cloud.ErrNotFound)
}

// createForeignCluster makes a cluster as another tool would: with the built-in CNI, and an unusual service range.
func (f fleet) createForeignCluster(t *testing.T) {
	network, err := f.box.Account.NewNetwork(t.Context(), 2)
	require.NoError(t, err)
	role, err := f.box.Account.NewServiceRole(t.Context(), f.cluster, "eks.amazonaws.com", "AmazonEKSClusterPolicy")
	require.NoError(t, err)
	_, err = f.eks.CreateCluster(t.Context(), &eks.CreateClusterInput{
		Name: &f.cluster, Version: new("1.35"), RoleArn: &role,
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{
			SubnetIds: append(network.PrivateSubnets, network.PublicSubnets...), EndpointPrivateAccess: new(true),
		},
		KubernetesNetworkConfig: &ekstypes.KubernetesNetworkConfigRequest{ServiceIpv4Cidr: new("172.29.0.0/16")},
		AccessConfig:            &ekstypes.CreateAccessConfigRequest{AuthenticationMode: ekstypes.AuthenticationModeApiAndConfigMap},
	})
	require.NoError(t, err)
	waiter := eks.NewClusterActiveWaiter(f.eks, func(o *eks.ClusterActiveWaiterOptions) { o.MinDelay, o.MaxDelay = time.Second, time.Second })
	require.NoError(t, waiter.Wait(t.Context(), &eks.DescribeClusterInput{Name: &f.cluster}, 5*time.Minute))
}
