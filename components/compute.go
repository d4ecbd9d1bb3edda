package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/access"
	"github.com/keelson/keelson/components/fargate"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/nodes"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/nodespec"
)

func (b *builder) nodeGroups() error {
	platform := b.platform
	platform.NodeGroups = map[string]*nodes.Group{}
	b.nodeRoleARNs, b.nodeEntries = pulumi.StringMap{}, map[string]*access.Entry{}
	for _, key := range slices.Sorted(maps.Keys(b.stack.NodeGroups)) {
		args := &nodes.GroupArgs{
			Scope: platform.Scope, Cluster: platform.Cluster, Network: platform.Network, KeyARN: platform.KeyARN,
			Key: key, Config: b.stack.NodeGroups[key], Facts: b.facts.NodeGroups[key],
			IPv6: b.ipv6(), SecretUserData: b.stack.IsSecret("nodeGroups"), After: slices.Clone(b.beforeNodes),
		}
		giveRole := b.newNodeRole
		if args.Facts.RoleARN != "" {
			giveRole = b.suppliedNodeRole
		}
		if err := giveRole(args); err != nil {
			return err
		}
		group, err := nodes.NewGroup(b.ctx, b.name+"/"+key, args, b.parent())
		if err != nil {
			return err
		}
		b.add(group)
		b.compute = append(b.compute, group.Capacity)
		platform.NodeGroups[key], b.nodeRoleARNs[key] = group, args.RoleARN
	}
	return nil
}

// newNodeRole gives a group a role of its own. The kind is part of its name, since EKS owns a managed
// group's access entry and we own a self-managed group's: one role cannot pass from one to the other.
func (b *builder) newNodeRole(args *nodes.GroupArgs) error {
	name := b.name + "/" + string(args.Config.Kind) + "/" + args.Key
	tagged := args.Scope.WithTags(nodespec.Of(b.stack, args.Key, args.Facts).Tagging().ResourceTags())
	policies, err := b.userPolicies("nodeGroups", args.Config.PolicyARNs, args.Config.Policy)
	if err != nil {
		return err
	}
	role, err := iam.NewNodeRole(b.ctx, name, &iam.NodeRoleArgs{
		Scope: tagged, Purpose: args.Key + "-node", Policies: policies, CNI: b.cniUsesNodeRole(), IPv6: b.ipv6(),
	}, b.parent())
	if err != nil {
		return err
	}
	b.add(role)
	args.RoleARN, args.After = role.ARN, append(args.After, role)
	if args.Config.Kind == config.Managed {
		return nil
	}
	entry, err := access.NewEntry(b.ctx, name, &access.EntryArgs{
		Scope: tagged, Cluster: args.Cluster, PrincipalARN: role.ARN, Type: nodespec.EntryType(args.Config.OS),
	}, b.parent())
	b.add(entry)
	args.After = append(args.After, entry)
	return err
}

// cniUsesNodeRole is true on an existing cluster whose CNI is not ours. That CNI often has no role of its own,
// and then a node without its rights never turns ready.
func (b *builder) cniUsesNodeRole() bool {
	return b.stack.Cluster.Existing && !config.On(b.stack.Addons[catalog.VPCCNI].Enabled)
}

func (b *builder) suppliedNodeRole(args *nodes.GroupArgs) (err error) {
	arn := args.Facts.RoleARN
	args.RoleARN = pulumi.String(arn)
	if !config.On(args.Config.AccessEntry) {
		return nil
	}
	if b.nodeEntries[arn] == nil {
		if b.nodeEntries[arn], err = b.entryFor(arn, &access.EntryArgs{Type: nodespec.EntryType(args.Config.OS)}); err != nil {
			return err
		}
	}
	args.After = append(args.After, b.nodeEntries[arn])
	return nil
}

func (b *builder) hasHybridNodes() bool {
	return len(b.stack.HybridNodes.NodeCIDRs) > 0
}

// hybridNodes makes the role that machines outside AWS get through Systems Manager, and lets it in.
func (b *builder) hybridNodes() error {
	if !b.hasHybridNodes() {
		return nil
	}
	name, platform := b.name+"/hybrid", b.platform
	role, err := iam.NewHybridNodeRole(b.ctx, name, platform.Scope, b.parent())
	if err != nil {
		return err
	}
	entry, err := access.NewEntry(b.ctx, name, &access.EntryArgs{
		Scope: platform.Scope, Cluster: platform.Cluster, PrincipalARN: role.ARN, Type: config.EntryHybridLinux,
	}, b.parent())
	b.add(role, entry)
	b.hybridRoleARN = role.ARN
	return err
}

func (b *builder) fargateProfiles() error {
	platform := b.platform
	platform.FargateProfiles = map[string]*fargate.Profile{}
	if len(b.stack.FargateProfiles) == 0 {
		return nil
	}
	role, err := iam.NewFargateRole(b.ctx, b.name+"/fargate", platform.Scope, b.parent())
	if err != nil {
		return err
	}
	b.add(role)
	b.fargateRoleARN = role.ARN
	for _, key := range slices.Sorted(maps.Keys(b.stack.FargateProfiles)) {
		profile, err := fargate.NewProfile(b.ctx, b.name+"/"+key, &fargate.ProfileArgs{
			Scope: platform.Scope, Cluster: platform.Cluster, Network: platform.Network,
			Config: b.stack.FargateProfiles[key], Subnets: b.facts.FargateSubnets[key],
			RoleARN: role.ARN, After: []pulumi.Resource{role},
		}, b.parent())
		if err != nil {
			return err
		}
		b.add(profile)
		b.compute = append(b.compute, profile)
		platform.FargateProfiles[key] = profile
	}
	return nil
}
