package lookup

import (
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
)

// VPC is a live VPC.
type VPC struct {
	ID    string
	Owner string
	// CIDR is the range that it was made with. CIDRs are all of its IPv4 ranges, sorted.
	CIDR             string
	CIDRs            []string
	HasIPv6          bool
	DNSSupport       bool
	DNSHostnames     bool
	MainRouteTableID string
	Tags             map[string]string
}

// VPCIDs returns the VPCs that have all of tags, sorted.
func (c *Client) VPCIDs(tags map[string]string) ([]string, error) {
	wanted := tagged(tags)
	return once(c, "ec2:DescribeVpcs", "the VPCs with "+wanted.String(), func() ([]string, error) {
		result, err := ec2.GetVpcs(c.ctx, &ec2.GetVpcsArgs{Filters: as[ec2.GetVpcsFilter](wanted)}, c.options...)
		if err != nil {
			return nil, err
		}
		return sorted(result.Ids), nil
	})
}

// VPC returns a VPC by ID.
func (c *Client) VPC(id string) (*VPC, error) {
	return find(c, "ec2:DescribeVpcs", "the VPC "+id, func() (*ec2.LookupVpcResult, error) {
		return ec2.LookupVpc(c.ctx, &ec2.LookupVpcArgs{Id: &id}, c.options...)
	}, func(result *ec2.LookupVpcResult) VPC {
		ranges := []string{result.CidrBlock}
		for _, association := range result.CidrBlockAssociations {
			if association.State == "associated" {
				ranges = append(ranges, association.CidrBlock)
			}
		}
		return VPC{
			ID: id, Owner: result.OwnerId, CIDR: result.CidrBlock, CIDRs: slices.Compact(sorted(ranges)),
			HasIPv6: result.Ipv6CidrBlock != "", DNSSupport: result.EnableDnsSupport, DNSHostnames: result.EnableDnsHostnames,
			MainRouteTableID: result.MainRouteTableId, Tags: result.Tags,
		}
	})
}

// Subnet is a live subnet.
type Subnet struct {
	ID            string
	VPCID         string
	CIDR          string
	Zone          Zone
	FreeAddresses int
	// AssignsIPv4 is true when instances get a public IPv4 address. AssignsIPv6 is the like for IPv6.
	AssignsIPv4 bool
	AssignsIPv6 bool
	Tags        map[string]string
}

// SubnetIDs returns the subnets that have all of tags, sorted. An empty vpcID stands for any VPC.
func (c *Client) SubnetIDs(vpcID string, tags map[string]string) ([]string, error) {
	return c.subnetIDs(tagged(tags).inVPC(vpcID))
}

// SubnetAt returns the subnet of a VPC that has exactly this IPv4 range.
func (c *Client) SubnetAt(vpcID, cidr string) (*Subnet, error) {
	ids, err := c.subnetIDs(filters{}.inVPC(vpcID).with("cidr-block", cidr))
	if len(ids) == 0 {
		return nil, err
	}
	return c.Subnet(ids[0])
}

func (c *Client) subnetIDs(wanted filters) ([]string, error) {
	return once(c, "ec2:DescribeSubnets", "the subnets with "+wanted.String(), func() ([]string, error) {
		result, err := ec2.GetSubnets(c.ctx, &ec2.GetSubnetsArgs{Filters: as[ec2.GetSubnetsFilter](wanted)}, c.options...)
		if err != nil {
			return nil, err
		}
		return sorted(result.Ids), nil
	})
}

// Subnet returns a subnet by ID.
func (c *Client) Subnet(id string) (*Subnet, error) {
	return find(c, "ec2:DescribeSubnets", "the subnet "+id, func() (*ec2.LookupSubnetResult, error) {
		return ec2.LookupSubnet(c.ctx, &ec2.LookupSubnetArgs{Id: &id}, c.options...)
	}, func(result *ec2.LookupSubnetResult) Subnet {
		return Subnet{
			ID: id, VPCID: result.VpcId, CIDR: result.CidrBlock, Zone: Zone{Name: result.AvailabilityZone, ID: result.AvailabilityZoneId},
			FreeAddresses: result.AvailableIpAddressCount, AssignsIPv4: result.MapPublicIpOnLaunch,
			AssignsIPv6: result.Ipv6CidrBlock != "" && result.AssignIpv6AddressOnCreation, Tags: result.Tags,
		}
	})
}

// HasInterface reports whether a subnet holds a network interface whose description matches a pattern.
func (c *Client) HasInterface(subnetID, description string) (bool, error) {
	return c.hasInterface(filters{}.with("subnet-id", subnetID).with("description", description))
}

// HasTaggedInterface reports whether a subnet holds a network interface that has a tag.
func (c *Client) HasTaggedInterface(subnetID, tag string) (bool, error) {
	return c.hasInterface(filters{}.with("subnet-id", subnetID).with("tag-key", tag))
}

func (c *Client) hasInterface(wanted filters) (bool, error) {
	return once(c, "ec2:DescribeNetworkInterfaces", "the network interfaces with "+wanted.String(), func() (bool, error) {
		result, err := ec2.GetNetworkInterfaces(c.ctx, &ec2.GetNetworkInterfacesArgs{Filters: as[ec2.GetNetworkInterfacesFilter](wanted)}, c.options...)
		return err == nil && len(result.Ids) > 0, err
	})
}

// NATSubnetIDs returns the subnets that hold a working NAT gateway with all of tags, sorted.
func (c *Client) NATSubnetIDs(vpcID string, tags map[string]string) ([]string, error) {
	const action = "ec2:DescribeNatGateways"
	// A deleted gateway stays listed for an hour.
	wanted := tagged(tags).inVPC(vpcID).with("state", "available", "pending")
	return once(c, action, "the NAT gateways with "+wanted.String(), func() ([]string, error) {
		list, err := ec2.GetNatGateways(c.ctx, &ec2.GetNatGatewaysArgs{Filters: as[ec2.GetNatGatewaysFilter](wanted)}, c.options...)
		if err != nil {
			return nil, err
		}
		found, err := Each(list.Ids, func(id string) (*string, error) {
			return find(c, action, "the NAT gateway "+id, func() (*ec2.LookupNatGatewayResult, error) {
				return ec2.LookupNatGateway(c.ctx, &ec2.LookupNatGatewayArgs{Id: &id}, c.options...)
			}, func(result *ec2.LookupNatGatewayResult) string { return result.SubnetId })
		})
		var subnets []string
		for _, subnet := range found {
			subnets = append(subnets, *subnet)
		}
		return sorted(subnets), err
	})
}

// SecurityGroupIDs returns the security groups of a VPC that have all of tags, sorted.
func (c *Client) SecurityGroupIDs(vpcID string, tags map[string]string) ([]string, error) {
	result, err := c.securityGroups(tagged(tags).inVPC(vpcID))
	if err != nil {
		return nil, err
	}
	return sorted(result.Ids), nil
}

// SecurityGroupVPC returns the VPC of a security group, or "" if there is no such group.
func (c *Client) SecurityGroupVPC(id string) (string, error) {
	result, err := c.securityGroups(filters{}.with("group-id", id))
	if err != nil {
		return "", err
	}
	return first(result.VpcIds), nil
}

func (c *Client) securityGroups(wanted filters) (*ec2.GetSecurityGroupsResult, error) {
	return once(c, "ec2:DescribeSecurityGroups", "the security groups with "+wanted.String(),
		func() (*ec2.GetSecurityGroupsResult, error) {
			args := &ec2.GetSecurityGroupsArgs{Filters: as[ec2.GetSecurityGroupsFilter](wanted)}
			return ec2.GetSecurityGroups(c.ctx, args, c.options...)
		})
}
