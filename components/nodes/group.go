// Package nodes makes managed and self-managed groups of EC2 nodes.
package nodes

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/network"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/nodespec"
)

// GroupArgs describes a node group.
type GroupArgs struct {
	Scope   scope.Scope
	Cluster *cluster.Cluster
	Network *network.Network
	// Key is the group's name in the config, and the value of its keelson/node-group label.
	Key    string
	Config config.NodeGroup
	Facts  facts.NodeGroup
	// RoleARN is the nodes' role. A self-managed group's needs an access entry.
	RoleARN pulumi.StringInput
	// KeyARN encrypts the disks. Nil leaves that to the account's default EBS key.
	KeyARN pulumi.StringInput
	IPv6   bool
	// SecretUserData keeps the user data secret in state.
	SecretUserData bool
	// After is what instances wait for beside their subnets' way out: their role's policies and access entry,
	// and the add-ons that make a node ready.
	After []pulumi.Resource
}

// Group is a node group.
type Group struct {
	pulumi.ResourceState

	// Name is the generated name of the EKS node group, or of a self-managed group's Auto Scaling group.
	Name pulumi.StringOutput
	// Capacity is the resource that runs the nodes. Depend on it to wait for them and not for their tags.
	Capacity pulumi.Resource
}

// NewGroup registers a group with its launch template.
func NewGroup(ctx *pulumi.Context, name string, args *GroupArgs, opts ...pulumi.ResourceOption) (*Group, error) {
	group := &Group{}
	if err := ctx.RegisterComponentResource("keelson:nodes:Group", name, group, opts...); err != nil {
		return nil, err
	}
	spec := nodespec.Group{Cluster: args.Scope.ClusterName, Key: args.Key, StackTags: args.Scope.Tags, Config: args.Config, Facts: args.Facts}
	b := &builder{ctx: ctx, name: name, args: args, spec: spec, group: group, scope: args.Scope.WithTags(spec.Tagging().ResourceTags())}
	build := b.managed
	if spec.SelfManaged() {
		build = b.selfManaged
	}
	if err := build(); err != nil {
		return nil, err
	}
	return group, ctx.RegisterResourceOutputs(group, pulumi.Map{})
}

// builder holds what the steps of NewGroup share.
type builder struct {
	ctx   *pulumi.Context
	name  string
	args  *GroupArgs
	spec  nodespec.Group
	scope scope.Scope
	group *Group
}

// capacityOptions are those of the resource that runs the nodes, given the path of its desired size.
func (b *builder) capacityOptions(desiredSizePath string) []pulumi.ResourceOption {
	options := []pulumi.ResourceOption{
		pulumi.Parent(b.group),
		pulumi.DependsOn(slices.Concat(b.args.After, b.args.Network.WayOut(b.args.Facts.Subnets))),
	}
	// The autoscaler's moves must not show in a preview. But a change of limits sends the size along,
	// and then it must be the live one, not the stale one in state.
	if config.On(b.args.Config.Autoscale) && !b.args.Facts.LimitsChanged {
		options = append(options, pulumi.IgnoreChanges([]string{desiredSizePath}))
	}
	return options
}

// instanceTypes are a priority list on demand, and a set for Spot.
func (b *builder) instanceTypes() []string {
	settings := b.args.Config
	if settings.Capacity == config.Spot && settings.OnDemandBase == 0 && settings.OnDemandPercent == 0 {
		return input.Sorted(settings.InstanceTypes)
	}
	return settings.InstanceTypes
}
