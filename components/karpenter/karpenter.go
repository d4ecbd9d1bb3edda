// Package karpenter installs Karpenter with all that it needs in AWS, and its pools of nodes.
package karpenter

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	awsiam "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/access"
	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/components/network"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/names"
)

const (
	discoveryTag = "karpenter.sh/discovery"
	// releaseNamespace holds Helm's records of the definitions and the pools. It does not follow the
	// controller's, as moving a release reinstalls it, which would terminate every node.
	releaseNamespace = catalog.SystemNamespace
)

// Args describes Karpenter.
type Args struct {
	// Controller is its chart. The role's policy and the values that name AWS resources are filled in.
	Controller charts.BuiltInArgs
	Network    *network.Network
	// KeyARN encrypts the nodes' disks. If nil, the account's EBS key does.
	KeyARN pulumi.StringInput
	Pools  map[string]config.KarpenterPool
	// Releases has the image release of each pool without a custom AMI.
	Releases map[string]string

	IPv6             bool
	PrefixDelegation bool
	// ZonalShift is true when the cluster has zonal shift on.
	ZonalShift bool
	// CNIOnNodeRole gives nodes the VPC CNI's rights, for a cluster whose CNI may have no role of its own.
	CNIOnNodeRole bool
	// TagSecurityGroup puts the discovery tag on the cluster's security group, for node classes of your own.
	TagSecurityGroup bool
	// SharedCRDs is true beside Auto Mode, which owns two of Karpenter's resource definitions.
	// Only the missing ones are then installed.
	SharedCRDs bool
}

// Karpenter is the controller and its pools. Depend on it to wait until pods can get nodes from them.
type Karpenter struct {
	pulumi.ResourceState

	NodeRoleARN pulumi.StringOutput
	// InstanceProfile is the name of the nodes' instance profile, for node classes of your own.
	InstanceProfile pulumi.StringOutput
}

// builder holds what the steps of New share.
type builder struct {
	ctx       *pulumi.Context
	name      string
	args      *Args
	karpenter *Karpenter

	queue interruptionQueue
	// made is what the steps so far have made, all of which the next release waits for.
	made []pulumi.Resource
}

// New registers Karpenter. The pools depend on all the rest, so they are removed first,
// while the controller can still drain and terminate their nodes.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Karpenter, error) {
	karpenter := &Karpenter{}
	if err := ctx.RegisterComponentResource("keelson:karpenter:Karpenter", name, karpenter, opts...); err != nil {
		return nil, err
	}
	b := &builder{ctx: ctx, name: name, args: args, karpenter: karpenter, made: slices.Clone(args.Controller.After)}
	for _, step := range []func() error{b.definitions, b.nodeRole, b.interruptions, b.discovery, b.controller, b.records, b.pools} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return karpenter, ctx.RegisterResourceOutputs(karpenter, pulumi.Map{})
}

func (b *builder) parent() pulumi.ResourceOption {
	return pulumi.Parent(b.karpenter)
}

// definitions have a release of their own, as Helm never upgrades those in a chart's crds folder.
func (b *builder) definitions() error {
	if b.args.SharedCRDs {
		return nil
	}
	controller := b.args.Controller
	source := controller.Config
	source.Chart, source.Namespace, source.Values = source.Chart+"-crd", releaseNamespace, nil
	release, err := charts.New(b.ctx, b.name+"/crd", &charts.Args{
		Provider: controller.Provider, Name: catalog.KarpenterCRD, Config: source, Mirror: controller.Mirror, After: controller.After,
		// Deleting a definition deletes every pool and node of that kind, also those that are not ours.
		Defaults: values.At("keep", "additionalAnnotations", "helm.sh/resource-policy"),
	}, b.parent())
	b.made = append(b.made, release)
	return err
}

// nodeRole makes the instance profile too. Karpenter could, but would need to write to IAM,
// which has no VPC endpoint in most regions.
func (b *builder) nodeRole() error {
	s, name := b.args.Controller.Scope, b.name+"/node"
	role, err := iam.NewNodeRole(b.ctx, name, &iam.NodeRoleArgs{
		Scope: s, Purpose: "karpenter-node", CNI: b.args.CNIOnNodeRole, IPv6: b.args.IPv6,
	}, b.parent())
	if err != nil {
		return err
	}
	profile, err := awsiam.NewInstanceProfile(b.ctx, name, &awsiam.InstanceProfileArgs{
		NamePrefix: pulumi.String(names.Prefix(names.LongPrefixLimit, s.ClusterName, "karpenter-node")),
		Role:       role.Name,
		Tags:       s.TagInputs(),
	}, b.parent())
	if err != nil {
		return err
	}
	entry, err := access.NewEntry(b.ctx, name, &access.EntryArgs{
		Scope: s, Cluster: b.args.Controller.Cluster, PrincipalARN: role.ARN, Type: config.EntryEC2Linux,
	}, b.parent())
	b.karpenter.NodeRoleARN, b.karpenter.InstanceProfile = role.ARN, profile.Name
	b.made = append(b.made, role, profile, entry)
	return err
}

func (b *builder) discovery() error {
	if !b.args.TagSecurityGroup {
		return nil
	}
	tag, err := ec2.NewTag(b.ctx, b.name+"/discovery", &ec2.TagArgs{
		ResourceId: b.args.Controller.Cluster.SecurityGroupID,
		Key:        pulumi.String(discoveryTag),
		Value:      pulumi.String(b.args.Controller.Scope.ClusterName),
	}, b.parent(), pulumi.DeleteBeforeReplace(true))
	b.made = append(b.made, tag)
	return err
}

func (b *builder) controller() error {
	chart := b.args.Controller
	chart.After, chart.SkipCRDs, chart.Policy = slices.Clone(b.made), !b.args.SharedCRDs, b.controllerPolicy()
	chart.Defaults = values.Merge(values.Map{
		"settings": values.Map{
			"clusterName":       chart.Scope.ClusterName,
			"clusterEndpoint":   chart.Cluster.Endpoint,
			"interruptionQueue": b.queue.name,
			"isolatedVPC":       chart.Isolated,
			"enableZonalShift":  b.followsZonalShift(),
		},
		// Pods cannot reach instance metadata, where the controller would look for its region.
		"controller": values.Map{"env": []any{values.Map{"name": "AWS_REGION", "value": chart.Scope.Account.Region}}},
		// CoreDNS may be waiting for one of Karpenter's nodes.
		"dnsPolicy": "Default",
		// The chart's own rule leaves a replica pending when the nodes that it may use are in one zone.
		"topologySpreadConstraints": []any{
			values.Map{"maxSkew": 1, "topologyKey": "topology.kubernetes.io/zone", "whenUnsatisfiable": "ScheduleAnyway"},
		},
	}, chart.Defaults)
	release, err := charts.NewBuiltIn(b.ctx, b.name+"/controller", &chart, b.parent())
	b.made = append(b.made, release)
	return err
}

// followsZonalShift is false without egress, as the stack makes no endpoint for that service.
func (b *builder) followsZonalShift() bool {
	return b.args.ZonalShift && !b.args.Controller.Isolated
}

func (b *builder) poolNames() []string {
	return slices.Sorted(maps.Keys(b.args.Pools))
}
