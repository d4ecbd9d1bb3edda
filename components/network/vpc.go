package network

import (
	"fmt"
	"net/netip"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/layout"
)

func (b *builder) newVPC() error {
	cidr, err := netip.ParsePrefix(b.args.Config.CIDR)
	if err != nil {
		return fmt.Errorf("read the VPC's range: %w", err)
	}
	vpc, err := ec2.NewVpc(b.ctx, b.name, &ec2.VpcArgs{
		CidrBlock:                    pulumi.String(cidr.String()),
		AssignGeneratedIpv6CidrBlock: pulumi.Bool(config.On(b.args.Config.DualStack)),
		// The private endpoint resolves only with both.
		EnableDnsSupport:   pulumi.Bool(true),
		EnableDnsHostnames: pulumi.Bool(true),
		Tags:               b.args.Scope.NamedTagInputs("vpc"),
	}, pulumi.Parent(b.network))
	if err != nil {
		return err
	}
	b.network.VPCID = vpc.ID().ToStringOutput()
	b.network.CIDRs = []string{cidr.String()}
	if config.On(b.args.Config.DualStack) {
		b.network.IPv6CIDR = vpc.Ipv6CidrBlock
	}
	for _, subnet := range b.args.Facts.Subnets {
		if err := b.subnet(cidr, subnet); err != nil {
			return err
		}
	}
	if err := b.attachGateway(); err != nil {
		return err
	}
	return b.routes()
}

func (b *builder) subnet(vpc netip.Prefix, subnet facts.Subnet) error {
	slots, local := layout.Borrowed(b.args.Facts.LocalZoneSlots), layout.IsLocalZone(subnet.Zone)
	cidr, err := slots.IPv4(vpc, subnet.Zone, subnet.Public)
	if err != nil {
		return err
	}
	tagged := b.args.Scope.WithTags(roleTags(subnet))
	if !subnet.Public && !local {
		tagged = tagged.WithTags(b.args.PrivateSubnetTags)
	}
	inputs := &ec2.SubnetArgs{
		VpcId:               b.network.VPCID,
		AvailabilityZone:    pulumi.String(subnet.Zone),
		CidrBlock:           pulumi.String(cidr.String()),
		MapPublicIpOnLaunch: pulumi.Bool(subnet.Public && b.args.PublicNodes),
		Tags:                tagged.NamedTagInputs(tier(subnet) + "-" + subnet.Zone),
	}
	// The type is always sent, since the provider keeps the live one when none is.
	inputs.PrivateDnsHostnameTypeOnLaunch = input.OptionalString(string(b.args.Config.HostnameType))
	inputs.EnableResourceNameDnsARecordOnLaunch = pulumi.Bool(b.args.Config.HostnameType == config.HostnameResource)
	// The VPC's IPv6 range belongs to the region, and cannot be used in a Local Zone.
	if b.network.IPv6CIDR != nil && !local {
		inputs.AssignIpv6AddressOnCreation = pulumi.Bool(b.args.IPv6)
		inputs.Ipv6CidrBlock = b.network.IPv6CIDR.ToStringOutput().ApplyT(func(text string) (string, error) {
			vpc, err := netip.ParsePrefix(text)
			if err != nil {
				return "", fmt.Errorf("read the VPC's IPv6 range: %w", err)
			}
			cidr, err := slots.IPv6(vpc, subnet.Zone, subnet.Public)
			return cidr.String(), err
		}).(pulumi.StringOutput)
	}
	resource, err := ec2.NewSubnet(b.ctx, b.subnetName(subnet), inputs, pulumi.Parent(b.network))
	if err != nil {
		return err
	}
	b.network.made[subnet] = &madeSubnet{id: resource.ID().ToStringOutput()}
	return nil
}

func (b *builder) subnetName(subnet facts.Subnet) string {
	return b.name + "/" + tier(subnet) + "/" + subnet.Zone
}
