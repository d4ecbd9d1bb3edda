package cluster

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
)

func remoteNetworks(hybrid config.HybridNodes) eks.ClusterRemoteNetworkConfigPtrInput {
	if len(hybrid.NodeCIDRs) == 0 {
		return nil
	}
	networks := eks.ClusterRemoteNetworkConfigArgs{
		RemoteNodeNetworks: eks.ClusterRemoteNetworkConfigRemoteNodeNetworksArgs{Cidrs: input.Set(hybrid.NodeCIDRs)},
	}
	if len(hybrid.PodCIDRs) > 0 {
		networks.RemotePodNetworks = eks.ClusterRemoteNetworkConfigRemotePodNetworksArgs{Cidrs: input.Set(hybrid.PodCIDRs)}
	}
	return networks
}

// admitRemoteDNS lets pods on hybrid nodes reach CoreDNS. It may run on any kind of compute,
// and only the group that EKS makes is on them all.
func (c *Cluster) admitRemoteDNS(ctx *pulumi.Context, name string, args *Args) error {
	const port = pulumi.Int(53)
	for _, cidr := range args.HybridNodes.CIDRs() {
		for _, protocol := range []string{"tcp", "udp"} {
			if _, err := vpc.NewSecurityGroupIngressRule(ctx, name+"/dns/"+cidr+"/"+protocol, &vpc.SecurityGroupIngressRuleArgs{
				SecurityGroupId: c.SecurityGroupID, CidrIpv4: pulumi.String(cidr), IpProtocol: pulumi.String(protocol), FromPort: port, ToPort: port,
				Tags: args.Scope.TagInputs(),
			}, pulumi.Parent(c)); err != nil {
				return err
			}
		}
	}
	return nil
}
