// Package cluster makes an EKS control plane, or stands for one that exists.
package cluster

import (
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/firewall"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/network"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
)

const componentType = "keelson:cluster:Cluster"

// Args describes a control plane.
type Args struct {
	Scope              scope.Scope
	Config             config.Cluster
	AuthenticationMode config.AuthenticationMode
	Network            *network.Network
	Subnets            []facts.Subnet
	RoleARN            pulumi.StringInput
	KeyARN             pulumi.StringInput
	AutoMode           AutoMode
	// HybridNodes' ranges may reach the API and CoreDNS. EKS is told of them when the cluster is made, and not again.
	HybridNodes config.HybridNodes
	// Tags go on the cluster alone, beside the scope's.
	Tags map[string]string
	// After is what the control plane waits for, such as its role's policies.
	After []pulumi.Resource
}

// Cluster is a control plane. Whatever uses one of its outputs waits for it, also during an upgrade.
type Cluster struct {
	pulumi.ResourceState

	Name     pulumi.StringOutput
	ARN      pulumi.StringOutput
	Endpoint pulumi.StringOutput
	Version  pulumi.StringOutput
	// CertificateAuthority is in base64.
	CertificateAuthority pulumi.StringOutput
	// ServiceCIDR is IPv6 in an IPv6 cluster.
	ServiceCIDR pulumi.StringOutput
	// OIDCIssuer is the https URL of the issuer of service account tokens.
	OIDCIssuer pulumi.StringOutput
	// SecurityGroupID is the group that EKS makes, which all compute is in.
	SecurityGroupID pulumi.StringOutput
}

// New registers a control plane, with its log group and the security group for its API.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Cluster, error) {
	cluster := &Cluster{}
	if err := ctx.RegisterComponentResource(componentType, name, cluster, opts...); err != nil {
		return nil, err
	}
	// Left to itself, EKS would make this group with no expiry and no key.
	logs, err := cloudwatch.NewLogGroup(ctx, name, &cloudwatch.LogGroupArgs{
		Name:            pulumi.String(names.LogGroup(args.Scope.ClusterName)),
		RetentionInDays: pulumi.Int(args.Config.Logs.RetentionDays),
		KmsKeyId:        args.KeyARN.ToStringOutput(),
		Tags:            args.Scope.TagInputs(),
	}, pulumi.Parent(cluster))
	if err != nil {
		return nil, err
	}
	// A group given to the cluster reaches only the control plane's interfaces, so this opens no node.
	api, err := firewall.New(ctx, name+"/api", firewall.Args{
		Scope: args.Scope, VPCID: args.Network.VPCID, Purpose: "api", Description: "Kubernetes API", Port: 443,
		Sources:     slices.Concat(args.Network.CIDRs, args.Config.Endpoint.AllowFrom, args.HybridNodes.CIDRs()),
		VPCIPv6CIDR: args.Network.IPv6CIDR,
	}, cluster)
	if err != nil {
		return nil, err
	}

	inputs, ignored := args.inputs(api.ID)
	resource, err := eks.NewCluster(ctx, name, inputs,
		pulumi.Parent(cluster),
		pulumi.DependsOn(args.After), pulumi.DependsOn([]pulumi.Resource{logs}),
		pulumi.IgnoreChanges(ignored),
		pulumi.Protect(config.On(args.Config.Protect)))
	if err != nil {
		return nil, err
	}
	cluster.Name, cluster.ARN = resource.Name, resource.Arn
	cluster.Endpoint, cluster.Version = resource.Endpoint, resource.Version
	cluster.CertificateAuthority = resource.CertificateAuthority.Data().Elem()
	cluster.OIDCIssuer = resource.Identities.Index(pulumi.Int(0)).Oidcs().Index(pulumi.Int(0)).Issuer().Elem()
	cluster.SecurityGroupID = resource.VpcConfig.ClusterSecurityGroupId().Elem()
	cluster.ServiceCIDR = resource.KubernetesNetworkConfig.ServiceIpv4Cidr().Elem()
	if args.Config.IPFamily == config.IPv6 {
		cluster.ServiceCIDR = resource.KubernetesNetworkConfig.ServiceIpv6Cidr().Elem()
	}
	if err := cluster.admitRemoteDNS(ctx, name, args); err != nil {
		return nil, err
	}
	return cluster, ctx.RegisterResourceOutputs(cluster, pulumi.Map{})
}

// inputs gives the cluster's inputs, and the paths of those whose live value is to be kept.
func (args *Args) inputs(apiGroupID pulumi.StringOutput) (*eks.ClusterArgs, []string) {
	settings := args.Config
	addresses := &eks.ClusterKubernetesNetworkConfigArgs{
		IpFamily:        pulumi.String(settings.IPFamily),
		ServiceIpv4Cidr: input.OptionalString(settings.ServiceCIDR),
	}
	inputs := &eks.ClusterArgs{
		Name:    pulumi.String(args.Scope.ClusterName),
		Version: pulumi.String(settings.Version),
		RoleArn: args.RoleARN,
		VpcConfig: eks.ClusterVpcConfigArgs{
			SubnetIds:             args.Network.SubnetIDs(args.Subnets),
			SecurityGroupIds:      pulumi.StringArray{apiGroupID},
			EndpointPrivateAccess: pulumi.Bool(true),
			EndpointPublicAccess:  pulumi.Bool(len(settings.Endpoint.PublicCIDRs) > 0),
			PublicAccessCidrs:     input.Set(settings.Endpoint.PublicCIDRs),
		},
		KubernetesNetworkConfig: addresses,
		// Both bootstrap flags replace the cluster when they change, so they never do.
		BootstrapSelfManagedAddons: pulumi.Bool(false),
		AccessConfig: eks.ClusterAccessConfigArgs{
			AuthenticationMode:                      input.Constant(args.AuthenticationMode),
			BootstrapClusterCreatorAdminPermissions: pulumi.Bool(false),
		},
		EncryptionConfig: eks.ClusterEncryptionConfigArgs{
			Provider:  eks.ClusterEncryptionConfigProviderArgs{KeyArn: args.KeyARN},
			Resources: pulumi.StringArray{pulumi.String("secrets")},
		},
		RemoteNetworkConfig:    remoteNetworks(args.HybridNodes),
		EnabledClusterLogTypes: input.Set(settings.Logs.Types),
		UpgradePolicy:          eks.ClusterUpgradePolicyArgs{SupportType: input.Constant(settings.Support)},
		ZonalShiftConfig:       eks.ClusterZonalShiftConfigArgs{Enabled: pulumi.Bool(settings.ZonalShift)},
		Tags:                   args.Scope.WithTags(args.Tags).TagInputs(),
	}
	// EKS does not report the bootstrap flags, so for a cluster that is imported the provider guesses them.
	// EKS can change the remote networks, but the provider would replace the cluster.
	kept := []string{"accessConfig.bootstrapClusterCreatorAdminPermissions", "bootstrapSelfManagedAddons", "remoteNetworkConfig"}
	return inputs, append(kept, args.AutoMode.apply(inputs, addresses)...)
}
