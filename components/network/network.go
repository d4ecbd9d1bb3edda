// Package network makes a cluster's VPC, or prepares one that exists.
package network

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/layout"
)

// Args describes a network.
type Args struct {
	Scope  scope.Scope
	Config config.Network
	Facts  facts.Network
	// IPv6 makes a new VPC's subnets hand out IPv6 addresses. It needs Config.DualStack.
	IPv6 bool
	// HybridNodes' gateway, if it has one, is attached to a new VPC, whose private subnets route its ranges there.
	HybridNodes config.HybridNodes
	// PublicNodes makes a new VPC's public subnets hand out public addresses, as EKS requires for nodes there.
	PublicNodes bool
	// PrivateSubnetTags are more tags for a new VPC's private subnets.
	PrivateSubnetTags map[string]string
}

// Network is a VPC with its subnets.
type Network struct {
	pulumi.ResourceState

	VPCID pulumi.StringOutput
	// CIDRs are the VPC's IPv4 ranges.
	CIDRs []string
	// IPv6CIDR is nil unless the stack gave the VPC an IPv6 range.
	IPv6CIDR pulumi.StringInput
	// PrivateSubnets and PublicSubnets can be passed to SubnetIDs and WayOut.
	PrivateSubnets []facts.Subnet
	PublicSubnets  []facts.Subnet
	// LocalZoneSubnets are a new VPC's in Local Zones, which are in neither list above.
	LocalZoneSubnets []facts.Subnet

	made      map[facts.Subnet]*madeSubnet
	endpoints []pulumi.Resource
}

// madeSubnet is a subnet of a new VPC.
type madeSubnet struct {
	id     pulumi.StringOutput
	routes []pulumi.Resource
}

// New registers a new VPC, or the tags and endpoints that the config adds to one that exists.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Network, error) {
	network := &Network{made: map[facts.Subnet]*madeSubnet{}}
	if err := ctx.RegisterComponentResource("keelson:network:Network", name, network, opts...); err != nil {
		return nil, err
	}
	for _, subnet := range args.Facts.Subnets {
		switch {
		case subnet.ID == "" && layout.IsLocalZone(subnet.Zone):
			network.LocalZoneSubnets = append(network.LocalZoneSubnets, subnet)
		case subnet.Public:
			network.PublicSubnets = append(network.PublicSubnets, subnet)
		default:
			network.PrivateSubnets = append(network.PrivateSubnets, subnet)
		}
	}
	b := &builder{ctx: ctx, name: name, args: args, network: network}
	build := b.newVPC
	if args.Facts.VPCID != "" {
		build = b.existingVPC
	}
	if err := build(); err != nil {
		return nil, err
	}
	if err := b.endpoints(); err != nil {
		return nil, err
	}
	return network, ctx.RegisterResourceOutputs(network, pulumi.Map{})
}

// builder holds what the steps of New share.
type builder struct {
	ctx     *pulumi.Context
	name    string
	args    *Args
	network *Network
	// privateRouteTables are those that gateway endpoints join.
	privateRouteTables pulumi.StringArray
	// remote is how the VPC reaches the hybrid nodes' gateway, or nil.
	remote *remoteLink
}

// SubnetIDs gives the subnets' IDs, in an order that does not depend on the one given.
func (n *Network) SubnetIDs(subnets []facts.Subnet) pulumi.StringArray {
	ids := pulumi.StringArray{}
	for _, subnet := range slices.SortedFunc(slices.Values(subnets), compareSubnets) {
		ids = append(ids, n.subnetID(subnet))
	}
	return ids
}

// WayOut is what must exist before anything in the subnets can reach AWS: their routes and the VPC endpoints.
func (n *Network) WayOut(subnets []facts.Subnet) []pulumi.Resource {
	resources := slices.Clone(n.endpoints)
	for _, subnet := range subnets {
		if made := n.made[subnet]; made != nil {
			resources = append(resources, made.routes...)
		}
	}
	return resources
}

func (n *Network) subnetID(subnet facts.Subnet) pulumi.StringInput {
	if subnet.ID != "" {
		return pulumi.String(subnet.ID)
	}
	if made := n.made[subnet]; made != nil {
		return made.id
	}
	return pulumi.String(subnet.Zone).ToStringOutput().ApplyT(func(zone string) (string, error) {
		return "", fmt.Errorf("the network has no %s subnet in %s", tier(subnet), zone)
	}).(pulumi.StringOutput)
}

func compareSubnets(a, b facts.Subnet) int {
	return cmp.Or(cmp.Compare(a.Zone, b.Zone), cmp.Compare(tier(a), tier(b)), cmp.Compare(a.ID, b.ID))
}

func tier(subnet facts.Subnet) string {
	if subnet.Public {
		return "public"
	}
	return "private"
}

// roleTags mark a subnet for load balancers that face the internet, or for those that do not. A Local Zone's gets
// none: the controller refuses to make any load balancer once it discovers subnets of both kinds of zone.
func roleTags(subnet facts.Subnet) map[string]string {
	switch {
	case layout.IsLocalZone(subnet.Zone):
		return nil
	case subnet.Public:
		return map[string]string{"kubernetes.io/role/elb": "1"}
	}
	return map[string]string{"kubernetes.io/role/internal-elb": "1"}
}
