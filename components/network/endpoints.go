package network

import (
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/firewall"
	"github.com/keelson/keelson/facts"
)

func (b *builder) endpoints() error {
	var https firewall.Group
	if slices.ContainsFunc(b.args.Facts.Endpoints, func(endpoint facts.Endpoint) bool { return !endpoint.Gateway }) {
		var err error
		if https, err = firewall.New(b.ctx, b.name+"/endpoints", firewall.Args{
			Scope: b.args.Scope, VPCID: b.network.VPCID, Purpose: "endpoints", Description: "VPC endpoints",
			Port: 443, Sources: b.network.CIDRs,
		}, b.network); err != nil {
			return err
		}
		b.network.endpoints = https.Rules
	}
	for _, endpoint := range b.args.Facts.Endpoints {
		inputs := &ec2.VpcEndpointArgs{
			VpcId:       b.network.VPCID,
			ServiceName: pulumi.String(endpoint.Service),
			Tags:        b.args.Scope.NamedTagInputs(endpoint.Name),
		}
		if endpoint.Gateway {
			inputs.VpcEndpointType = pulumi.String("Gateway")
			inputs.RouteTableIds = b.privateRouteTables
		} else {
			inputs.VpcEndpointType = pulumi.String("Interface")
			inputs.PrivateDnsEnabled = pulumi.Bool(true)
			inputs.SubnetIds = b.network.SubnetIDs(onePerZone(b.network.PrivateSubnets, endpoint.Zones))
			inputs.SecurityGroupIds = pulumi.StringArray{https.ID}
		}
		// Only one endpoint in a VPC can hold a service's DNS name or route.
		resource, err := ec2.NewVpcEndpoint(b.ctx, b.name+"/"+endpoint.Name, inputs,
			pulumi.Parent(b.network), pulumi.DeleteBeforeReplace(true))
		if err != nil {
			return err
		}
		b.network.endpoints = append(b.network.endpoints, resource)
	}
	return nil
}

// onePerZone narrows subnets to what an interface endpoint accepts. No zones means all of them.
func onePerZone(subnets []facts.Subnet, zones []string) []facts.Subnet {
	served := slices.DeleteFunc(slices.SortedFunc(slices.Values(subnets), compareSubnets), func(subnet facts.Subnet) bool {
		return len(zones) > 0 && !slices.Contains(zones, subnet.Zone)
	})
	return slices.CompactFunc(served, func(a, b facts.Subnet) bool { return a.Zone == b.Zone })
}
