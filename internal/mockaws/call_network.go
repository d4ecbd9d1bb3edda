package mockaws

import (
	"slices"
	"strings"

	"github.com/keelson/keelson/internal/lookup"
)

var networkFunctions = map[string]function{
	"index/getAvailabilityZones": func(a *Account, _ object) object {
		var ids []string
		for _, zone := range a.Zones {
			ids = append(ids, zone.ID)
		}
		return object{"names": a.zoneNames(), "zoneIds": ids}
	},
	"ec2/getVpcs": func(a *Account, args object) object {
		return object{"ids": matching(a.VPCs, func(_ string, vpc *lookup.VPC) bool { return passes(args, vpc.Tags, nil) })}
	},
	"ec2/getVpc": func(a *Account, args object) object {
		return describe(a.VPCs[text(args, "id")], func(vpc *lookup.VPC) object {
			var associations []object
			for _, cidr := range vpc.CIDRs {
				associations = append(associations, object{"cidrBlock": cidr, "state": "associated"})
			}
			return object{
				"cidrBlock": vpc.CIDR, "cidrBlockAssociations": associations, "ownerId": vpc.Owner, "tags": vpc.Tags,
				"ipv6CidrBlock":    either(vpc.HasIPv6, "2001:db8:0:100::/56", ""),
				"enableDnsSupport": vpc.DNSSupport, "enableDnsHostnames": vpc.DNSHostnames, "mainRouteTableId": vpc.MainRouteTableID,
			}
		})
	},
	"ec2/getSubnets": func(a *Account, args object) object {
		return object{"ids": matching(a.Subnets, func(_ string, subnet *lookup.Subnet) bool {
			return passes(args, subnet.Tags, map[string]string{"vpc-id": subnet.VPCID, "cidr-block": subnet.CIDR})
		})}
	},
	"ec2/getSubnet": func(a *Account, args object) object {
		return describe(a.Subnets[text(args, "id")], func(subnet *lookup.Subnet) object {
			return object{
				"vpcId": subnet.VPCID, "availabilityZone": subnet.Zone.Name, "availabilityZoneId": subnet.Zone.ID, "tags": subnet.Tags,
				"availableIpAddressCount": subnet.FreeAddresses, "mapPublicIpOnLaunch": subnet.AssignsIPv4,
				"cidrBlock": subnet.CIDR, "ipv6CidrBlock": "2001:db8::/64", "assignIpv6AddressOnCreation": subnet.AssignsIPv6,
			}
		})
	},
	"ec2/getRouteTables": func(a *Account, args object) object {
		var ids []string
		if table := a.RouteTables[filterValues(args, "association.subnet-id")[0]]; table != nil {
			ids = append(ids, table.ID)
		}
		return object{"ids": ids}
	},
	"ec2/getRouteTable": func(a *Account, args object) object {
		for _, key := range keys(a.RouteTables) {
			if table := a.RouteTables[key]; table.ID == text(args, "routeTableId") {
				var routes []object
				for destination, target := range table.Routes {
					routes = append(routes, object{"cidrBlock": destination, "gatewayId": target})
				}
				return object{"routes": routes}
			}
		}
		return nil
	},
	"ec2/getNatGateways": func(a *Account, _ object) object {
		var ids []string
		for _, subnet := range a.NATSubnets {
			ids = append(ids, "nat-"+subnet)
		}
		return object{"ids": ids}
	},
	"ec2/getNatGateway": func(_ *Account, args object) object {
		return object{"subnetId": strings.TrimPrefix(text(args, "id"), "nat-")}
	},
	"ec2/getNetworkInterfaces": func(a *Account, args object) object {
		return object{"ids": matching(a.Interfaces, func(subnet, description string) bool {
			return passes(args, nil, map[string]string{"subnet-id": subnet, "description": description})
		})}
	},
	"ec2transitgateway/getTransitGateway": func(a *Account, args object) object {
		return describe(a.Gateways[filterValues(args, "transit-gateway-id")[0]], func(gateway *lookup.Gateway) object {
			return object{"ownerId": gateway.Approver, "autoAcceptSharedAttachments": either(gateway.Approver == "", "enable", "disable")}
		})
	},
	"ec2transitgateway/getVpcAttachments": func(a *Account, args object) object {
		return object{"ids": matching(a.Attachments, func(gateway, vpc string) bool {
			return passes(args, nil, map[string]string{"transit-gateway-id": gateway, "vpc-id": vpc, "state": "available"})
		})}
	},
	"ec2/getVpnGateway": func(a *Account, args object) object {
		if id := text(args, "id"); id != "" {
			return describe(a.Gateways[id], func(gateway *lookup.Gateway) object { return object{"attachedVpcId": gateway.VPCID} })
		}
		if !a.HasVPNGateway {
			return nil
		}
		return object{"id": ec2ID("vgw", a.ID)}
	},
	"ec2/getVpcEndpoint": func(a *Account, args object) object {
		for _, id := range keys(a.VPCEndpoints) {
			if endpoint := a.VPCEndpoints[id]; slices.Contains(filterValues(args, "service-name"), endpoint.Service) {
				return object{
					"id": id, "serviceName": endpoint.Service, "privateDnsEnabled": endpoint.PrivateDNS, "tags": endpoint.Tags,
					"routeTableIds": endpoint.RouteTableIDs, "vpcEndpointType": map[bool]string{true: "Gateway", false: "Interface"}[endpoint.Gateway],
				}
			}
		}
		return nil
	},
	"ec2/getVpcEndpointService": (*Account).endpointService,
	"ec2/getSecurityGroups": func(a *Account, args object) object {
		ids := matching(a.SecurityGroups, func(id string, group *SecurityGroup) bool {
			return passes(args, group.Tags, map[string]string{"vpc-id": group.VPCID, "group-id": id})
		})
		var vpcs []string
		for _, id := range ids {
			vpcs = append(vpcs, a.SecurityGroups[id].VPCID)
		}
		return object{"ids": ids, "vpcIds": vpcs}
	},
}

// prefixedServices take the partition's own prefix, as in cn.com.amazonaws.cn-north-1.ec2. AWS knows of more.
var prefixedServices = []string{"cloudformation", "ec2", "ecr.api", "ecr.dkr", "sts"}

func (a *Account) endpointService(args object) object {
	candidates := filterValues(args, "service-name")
	name := candidates[0]
	_, short, _ := strings.Cut(name, "."+a.Region+".")
	if slices.Contains(prefixedServices, short) {
		name = candidates[len(candidates)-1]
	}
	zones, narrowed := a.ServiceZones[short]
	if !narrowed {
		zones = a.zoneNames()
	}
	if len(zones) == 0 {
		return nil
	}
	return object{"serviceName": name, "availabilityZones": zones}
}

func (a *Account) zoneNames() []string {
	var all []string
	for _, zone := range a.Zones {
		all = append(all, zone.Name)
	}
	return all
}
