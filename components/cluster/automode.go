package cluster

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
)

// AutoMode describes EKS Auto Mode. The zero value leaves it off.
type AutoMode struct {
	Enabled bool
	// Live is true while the live cluster has Auto Mode on.
	Live      bool
	NodePools []string
	// NodeRoleARN is the role of the built-in pools' nodes.
	NodeRoleARN pulumi.StringInput
}

// apply sets Auto Mode's three switches, which EKS takes only together, and gives the paths to leave as they are.
func (a AutoMode) apply(inputs *eks.ClusterArgs, addresses *eks.ClusterKubernetesNetworkConfigArgs) []string {
	if !a.Enabled && !a.Live {
		// EKS refuses an update that changes nothing, which adding or dropping three false switches would be.
		return []string{"computeConfig", "storageConfig", "kubernetesNetworkConfig.elasticLoadBalancing"}
	}
	enabled := pulumi.Bool(a.Enabled)
	compute := &eks.ClusterComputeConfigArgs{Enabled: enabled}
	inputs.ComputeConfig = compute
	inputs.StorageConfig = eks.ClusterStorageConfigArgs{BlockStorage: eks.ClusterStorageConfigBlockStorageArgs{Enabled: enabled}}
	addresses.ElasticLoadBalancing = eks.ClusterKubernetesNetworkConfigElasticLoadBalancingArgs{Enabled: enabled}
	if !a.Enabled || len(a.NodePools) == 0 {
		// The provider replaces the cluster when a node role that was set is dropped.
		return []string{"computeConfig.nodeRoleArn"}
	}
	compute.NodePools = input.Set(a.NodePools)
	compute.NodeRoleArn = a.NodeRoleARN.ToStringOutput()
	return nil
}
