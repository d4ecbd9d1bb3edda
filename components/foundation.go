package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ssm"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/kms"
	"github.com/keelson/keelson/components/network"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
)

func (b *builder) network() (err error) {
	args := &network.Args{
		Scope: b.platform.Scope, Config: b.stack.Network, Facts: b.facts.Network, IPv6: b.ipv6(), HybridNodes: b.stack.HybridNodes,
	}
	for _, group := range b.stack.NodeGroups {
		args.PublicNodes = args.PublicNodes || group.Placement == config.Public
	}
	if config.On(b.stack.Karpenter.Enabled) {
		args.PrivateSubnetTags = map[string]string{"karpenter.sh/discovery": b.stack.Cluster.Name}
	}
	b.platform.Network, err = network.New(b.ctx, b.name, args, b.parent())
	b.add(b.platform.Network)
	return err
}

func (b *builder) ipv6() bool {
	return b.stack.Cluster.IPFamily == config.IPv6
}

func (b *builder) key() error {
	settings := b.stack.Cluster
	if settings.Encryption.KeyARN != "" {
		b.platform.KeyARN = pulumi.String(settings.Encryption.KeyARN)
		return nil
	}
	if settings.Existing {
		return nil
	}
	key, err := kms.NewKey(b.ctx, b.name, &kms.KeyArgs{
		Scope: b.platform.Scope, DeletionWindowDays: settings.Encryption.DeletionWindowDays, Protect: config.On(settings.Protect),
	}, b.parent())
	if err != nil {
		return err
	}
	b.add(key)
	b.platform.KeyARN = key.ARN
	return nil
}

func (b *builder) cluster() (err error) {
	platform := b.platform
	if existing := b.facts.ExistingCluster; existing != nil {
		platform.Cluster, err = cluster.NewExisting(b.ctx, b.name, &cluster.ExistingArgs{Scope: platform.Scope, Facts: *existing}, b.parent())
		return err
	}
	args := &cluster.Args{
		Scope: platform.Scope, Config: b.stack.Cluster, AuthenticationMode: b.stack.Access.AuthenticationMode,
		Network: platform.Network, Subnets: b.facts.ControlPlaneSubnets, KeyARN: platform.KeyARN,
		HybridNodes: b.stack.HybridNodes, Tags: map[string]string{names.TagKey: b.facts.KeyNote},
	}
	if err := b.clusterRole(args); err != nil {
		return err
	}
	if err := b.autoMode(args); err != nil {
		return err
	}
	platform.Cluster, err = cluster.New(b.ctx, b.name, args, b.parent())
	b.add(platform.Cluster)
	return err
}

func (b *builder) clusterRole(args *cluster.Args) error {
	b.clusterRoleARN = pulumi.String(b.stack.Cluster.RoleARN)
	if b.stack.Cluster.RoleARN == "" {
		role, err := iam.NewClusterRole(b.ctx, b.name+"/cluster", &iam.ClusterRoleArgs{
			Scope: b.platform.Scope, KeyARN: b.platform.KeyARN, AutoMode: b.hasAutoModeRoles(), Windows: b.stack.HasWindows(),
		}, b.parent())
		if err != nil {
			return err
		}
		b.add(role)
		b.clusterRoleARN, args.After = role.ARN, append(args.After, role)
	}
	args.RoleARN = b.clusterRoleARN
	return nil
}

// hasAutoModeRoles is true with `enabled: false` too: EKS needs the rights to remove what Auto Mode made,
// and the cluster takes no other node role when it is switched on again.
func (b *builder) hasAutoModeRoles() bool {
	return b.stack.AutoMode.Enabled != nil
}

func (b *builder) autoMode(args *cluster.Args) error {
	if !b.hasAutoModeRoles() {
		return nil
	}
	role, err := iam.NewAutoModeNodeRole(b.ctx, b.name+"/auto-mode", b.platform.Scope, b.parent())
	if err != nil {
		return err
	}
	b.add(role)
	args.After = append(args.After, role)
	args.AutoMode = cluster.AutoMode{
		Enabled: *b.stack.AutoMode.Enabled, Live: b.facts.AutoModeOn, NodePools: b.stack.AutoMode.NodePools, NodeRoleARN: role.ARN,
	}
	if args.AutoMode.Enabled {
		// Auto Mode launches nodes into the control plane's subnets as soon as a pod needs one.
		b.compute = append(b.compute, b.platform.Network.WayOut(b.facts.ControlPlaneSubnets)...)
	}
	return nil
}

// records stores the choices that the provider cannot read back from what they were made for.
func (b *builder) records() error {
	b.recorded = map[string]pulumi.Resource{}
	for _, key := range slices.Sorted(maps.Keys(b.facts.Records)) {
		record := b.facts.Records[key]
		parameter, err := ssm.NewParameter(b.ctx, b.name+"/"+key, &ssm.ParameterArgs{
			Name: pulumi.String(record.Name), Type: pulumi.String("String"), InsecureValue: pulumi.String(record.Value),
			Tags: b.platform.Scope.TagInputs(),
		}, b.parent())
		if err != nil {
			return err
		}
		b.add(parameter)
		b.recorded[key] = parameter
	}
	return nil
}
