package network

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/layout"
)

const (
	anywhere     = pulumi.String("0.0.0.0/0")
	anywhereIPv6 = pulumi.String("::/0")
)

// wayOut holds a route table's default routes. Either may be nil.
type wayOut struct {
	ipv4, ipv6 *ec2.RouteArgs
}

// routes gives the public subnets one route table, and each private subnet its own,
// so that a change of egress only points routes elsewhere.
func (b *builder) routes() error {
	var natByZone map[string]pulumi.StringOutput
	var egressOnly *ec2.EgressOnlyInternetGateway
	if b.args.Config.Egress != config.EgressNone {
		err := b.publicRoutes()
		if err != nil {
			return err
		}
		if natByZone, err = b.natGateways(); err != nil {
			return err
		}
		if b.network.IPv6CIDR != nil {
			if egressOnly, err = ec2.NewEgressOnlyInternetGateway(b.ctx, b.name, &ec2.EgressOnlyInternetGatewayArgs{
				VpcId: b.network.VPCID, Tags: b.args.Scope.NamedTagInputs("egress"),
			}, pulumi.Parent(b.network)); err != nil {
				return err
			}
		}
	}
	for _, subnet := range b.subnets(false) {
		var out wayOut
		if nat, found := natByZone[subnet.Zone]; found {
			out.ipv4 = &ec2.RouteArgs{DestinationCidrBlock: anywhere, NatGatewayId: nat}
		}
		if egressOnly != nil && !layout.IsLocalZone(subnet.Zone) {
			out.ipv6 = &ec2.RouteArgs{DestinationIpv6CidrBlock: anywhereIPv6, EgressOnlyGatewayId: egressOnly.ID()}
		}
		tableID, err := b.routeTable(b.subnetName(subnet), "private-"+subnet.Zone, out, subnet)
		if err != nil {
			return err
		}
		// Neither gateway endpoints nor the hybrid nodes' gateway serve a Local Zone.
		if layout.IsLocalZone(subnet.Zone) {
			continue
		}
		b.privateRouteTables = append(b.privateRouteTables, tableID)
		if err := b.remoteRoutes(b.subnetName(subnet), tableID); err != nil {
			return err
		}
	}
	return nil
}

// subnets gives the private or the public subnets, with those of Local Zones.
func (b *builder) subnets(public bool) []facts.Subnet {
	return slices.DeleteFunc(slices.Clone(b.args.Facts.Subnets), func(subnet facts.Subnet) bool { return subnet.Public != public })
}

func (b *builder) publicRoutes() error {
	gateway, err := ec2.NewInternetGateway(b.ctx, b.name, &ec2.InternetGatewayArgs{
		VpcId: b.network.VPCID, Tags: b.args.Scope.NamedTagInputs("internet"),
	}, pulumi.Parent(b.network))
	if err != nil {
		return err
	}
	out := wayOut{ipv4: &ec2.RouteArgs{DestinationCidrBlock: anywhere, GatewayId: gateway.ID()}}
	if b.network.IPv6CIDR != nil {
		out.ipv6 = &ec2.RouteArgs{DestinationIpv6CidrBlock: anywhereIPv6, GatewayId: gateway.ID()}
	}
	_, err = b.routeTable(b.name+"/public", "public", out, b.subnets(true)...)
	return err
}

// natGateways gives the ID of the gateway that each zone uses.
func (b *builder) natGateways() (map[string]pulumi.StringOutput, error) {
	single := b.args.Config.Egress == config.EgressNATSingle
	byZone := map[string]pulumi.StringOutput{}
	for _, subnet := range b.network.PublicSubnets {
		if single && subnet.Zone != b.args.Facts.NATZone {
			continue
		}
		name, tags := b.name+"/nat/"+subnet.Zone, b.args.Scope.NamedTagInputs("nat-"+subnet.Zone)
		address, err := ec2.NewEip(b.ctx, name, &ec2.EipArgs{Domain: pulumi.String("vpc"), Tags: tags}, pulumi.Parent(b.network))
		if err != nil {
			return nil, err
		}
		public := b.network.made[subnet]
		gateway, err := ec2.NewNatGateway(b.ctx, name, &ec2.NatGatewayArgs{
			AllocationId: address.ID(), SubnetId: public.id, Tags: tags,
		}, pulumi.Parent(b.network), pulumi.DependsOn(public.routes))
		if err != nil {
			return nil, err
		}
		byZone[subnet.Zone] = gateway.ID().ToStringOutput()
	}
	for _, subnet := range b.subnets(false) {
		if _, hasOwn := byZone[subnet.Zone]; hasOwn {
			continue
		}
		shared, found := byZone[b.args.Facts.NATZone]
		if !found {
			return nil, fmt.Errorf("place the NAT gateway: the network has no public subnet in %q", b.args.Facts.NATZone)
		}
		byZone[subnet.Zone] = shared
	}
	return byZone, nil
}

// routeTable makes a table for some subnets, and records with each what its way out consists of.
func (b *builder) routeTable(name, purpose string, out wayOut, subnets ...facts.Subnet) (pulumi.StringOutput, error) {
	table, err := ec2.NewRouteTable(b.ctx, name, &ec2.RouteTableArgs{
		VpcId: b.network.VPCID, Tags: b.args.Scope.NamedTagInputs(purpose),
	}, pulumi.Parent(b.network))
	if err != nil {
		return pulumi.StringOutput{}, err
	}
	var routes []pulumi.Resource
	for family, inputs := range map[config.IPFamily]*ec2.RouteArgs{config.IPv4: out.ipv4, config.IPv6: out.ipv6} {
		if inputs == nil {
			continue
		}
		inputs.RouteTableId = table.ID()
		route, err := ec2.NewRoute(b.ctx, name+"/"+string(family), inputs, pulumi.Parent(b.network))
		if err != nil {
			return pulumi.StringOutput{}, err
		}
		routes = append(routes, route)
	}
	for _, subnet := range subnets {
		made := b.network.made[subnet]
		association, err := ec2.NewRouteTableAssociation(b.ctx, b.subnetName(subnet), &ec2.RouteTableAssociationArgs{
			RouteTableId: table.ID(), SubnetId: made.id,
		}, pulumi.Parent(b.network))
		if err != nil {
			return pulumi.StringOutput{}, err
		}
		made.routes = append([]pulumi.Resource{association}, routes...)
	}
	return table.ID().ToStringOutput(), nil
}
