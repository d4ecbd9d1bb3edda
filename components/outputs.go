package components

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/facts"
)

// Export makes the platform's values the stack's outputs. Those of things that the stack lacks are left out.
func (p *Platform) Export(ctx *pulumi.Context) {
	groupNames, profileNames, identityRoles := pulumi.StringMap{}, pulumi.StringMap{}, pulumi.StringMap{}
	for key, group := range p.NodeGroups {
		groupNames[key] = group.Name
	}
	for key, profile := range p.FargateProfiles {
		profileNames[key] = profile.Name
	}
	for key, identity := range p.Identities {
		identityRoles[key] = identity.RoleARN
	}
	outputs := pulumi.Map{
		"region":                 pulumi.String(p.Scope.Account.Region),
		"clusterName":            p.Cluster.Name,
		"clusterArn":             p.Cluster.ARN,
		"clusterEndpoint":        p.Cluster.Endpoint,
		"clusterVersion":         p.Cluster.Version,
		"clusterSecurityGroupId": p.Cluster.SecurityGroupID,
		"oidcIssuer":             p.Cluster.OIDCIssuer,
		"oidcProviderArn":        p.OIDCProviderARN,
		"kubeconfig":             p.Kubeconfig,
		"keyArn":                 p.KeyARN,
		"clusterRoleArn":         p.builder.clusterRoleARN,
		"fargateRoleArn":         p.builder.fargateRoleARN,
		"hybridNodeRoleArn":      p.builder.hybridRoleARN,
		"nodeRoleArns":           p.builder.nodeRoleARNs,
		"identityRoleArns":       identityRoles,
		"vpcId":                  p.Network.VPCID,
		"privateSubnetIds":       p.Network.SubnetIDs(p.Network.PrivateSubnets),
		"publicSubnetIds":        p.Network.SubnetIDs(p.Network.PublicSubnets),
		"nodeGroupNames":         groupNames,
		"fargateProfileNames":    profileNames,
	}
	if len(p.Network.LocalZoneSubnets) > 0 {
		byTier := map[bool]pulumi.StringMap{false: {}, true: {}}
		for _, subnet := range p.Network.LocalZoneSubnets {
			byTier[subnet.Public][subnet.Zone] = p.Network.SubnetIDs([]facts.Subnet{subnet})[0]
		}
		outputs["localZonePrivateSubnetIds"], outputs["localZonePublicSubnetIds"] = byTier[false], byTier[true]
	}
	if p.Admin != nil {
		outputs["adminRoleArn"], outputs["assumeAdminPolicyArn"] = p.Admin.ARN, p.Admin.AssumePolicyARN
	}
	if p.Viewer != nil {
		outputs["viewerRoleArn"], outputs["assumeViewerPolicyArn"] = p.Viewer.ARN, p.Viewer.AssumePolicyARN
	}
	if karpenter := p.Karpenter(); karpenter != nil {
		outputs["karpenterNodeRoleArn"], outputs["karpenterInstanceProfile"] = karpenter.NodeRoleARN, karpenter.InstanceProfile
	}
	for name, value := range outputs {
		if value != nil {
			ctx.Export(name, value)
		}
	}
}
