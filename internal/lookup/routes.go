package lookup

import (
	"cmp"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
)

// RouteTable is a live route table. The provider leaves out the routes that a VPN gateway propagates.
type RouteTable struct {
	ID string
	// Routes holds the ID of the target for each IPv4 range or prefix list.
	Routes map[string]string
}

// DefaultTarget is where traffic for the internet goes, or "".
func (t RouteTable) DefaultTarget() string {
	return cmp.Or(t.Routes["0.0.0.0/0"], t.Routes["0.0.0.0/1"])
}

// Public reports whether the table leads straight to an internet gateway.
func (t RouteTable) Public() bool { return strings.HasPrefix(t.DefaultTarget(), "igw-") }

// RouteTableOf returns the table that a subnet of vpc uses: its own, or else the VPC's main one.
func (c *Client) RouteTableOf(vpc *VPC, subnetID string) (*RouteTable, error) {
	const action = "ec2:DescribeRouteTables"
	id, err := once(c, action, "the route table of "+subnetID, func() (string, error) {
		wanted := filters{}.with("association.subnet-id", subnetID)
		result, err := ec2.GetRouteTables(c.ctx, &ec2.GetRouteTablesArgs{Filters: as[ec2.GetRouteTablesFilter](wanted)}, c.options...)
		if err != nil {
			return "", err
		}
		return cmp.Or(first(result.Ids), vpc.MainRouteTableID), nil
	})
	if id == "" {
		return nil, err
	}
	return find(c, action, "the route table "+id, func() (*ec2.LookupRouteTableResult, error) {
		return ec2.LookupRouteTable(c.ctx, &ec2.LookupRouteTableArgs{RouteTableId: &id}, c.options...)
	}, func(result *ec2.LookupRouteTableResult) RouteTable {
		table := RouteTable{ID: id, Routes: map[string]string{}}
		for _, route := range result.Routes {
			if destination := cmp.Or(route.CidrBlock, route.DestinationPrefixListId); destination != "" {
				table.Routes[destination] = cmp.Or(route.GatewayId, route.NatGatewayId, route.TransitGatewayId,
					route.VpcEndpointId, route.NetworkInterfaceId, route.InstanceId, route.VpcPeeringConnectionId,
					route.CoreNetworkArn, route.LocalGatewayId, route.CarrierGatewayId)
			}
		}
		return table
	})
}

// HasVPNGateway reports whether a virtual private gateway is attached to a VPC.
func (c *Client) HasVPNGateway(vpcID string) (bool, error) {
	found, err := find(c, "ec2:DescribeVpnGateways", "the VPN gateway of "+vpcID, func() (*ec2.LookupVpnGatewayResult, error) {
		return ec2.LookupVpnGateway(c.ctx, &ec2.LookupVpnGatewayArgs{AttachedVpcId: &vpcID}, c.options...)
	}, func(result *ec2.LookupVpnGatewayResult) string { return result.Id })
	return found != nil, err
}

// EndpointService is a service that VPC endpoints can be made for.
type EndpointService struct {
	Name  string
	Zones []string
}

// EndpointService returns the service that has one of names, with endpoints of the gateway or interface type.
func (c *Client) EndpointService(names []string, gateway bool) (*EndpointService, error) {
	wanted := filters{}.with("service-name", names...).with("service-type", endpointType(gateway))
	service, err := find(c, "ec2:DescribeVpcEndpointServices", "the endpoint service "+strings.Join(names, " or "),
		func() (*ec2.LookupVpcEndpointServiceResult, error) {
			args := &ec2.LookupVpcEndpointServiceArgs{Filters: as[ec2.GetVpcEndpointServiceFilter](wanted)}
			return ec2.LookupVpcEndpointService(c.ctx, args, c.options...)
		}, func(result *ec2.LookupVpcEndpointServiceResult) EndpointService {
			return EndpointService{Name: result.ServiceName, Zones: sorted(result.AvailabilityZones)}
		})
	if len(names) > 1 && isAmbiguous(err) {
		return c.EndpointService(names[:1], gateway)
	}
	return service, err
}

// VPCEndpoint is a live VPC endpoint. It has no ID when it stands for several to the same service.
type VPCEndpoint struct {
	ID            string
	Service       string
	Gateway       bool
	PrivateDNS    bool
	RouteTableIDs []string
	Tags          map[string]string
}

// VPCEndpoint returns a VPC's working endpoint to the service that has one of names.
func (c *Client) VPCEndpoint(vpcID string, names []string) (*VPCEndpoint, error) {
	wanted := filters{}.inVPC(vpcID).with("service-name", names...).with("vpc-endpoint-state", "available", "pending")
	endpoint, err := find(c, "ec2:DescribeVpcEndpoints", "the endpoint of "+vpcID+" to "+names[0],
		func() (*ec2.LookupVpcEndpointResult, error) {
			return ec2.LookupVpcEndpoint(c.ctx, &ec2.LookupVpcEndpointArgs{Filters: as[ec2.GetVpcEndpointFilter](wanted)}, c.options...)
		}, func(result *ec2.LookupVpcEndpointResult) VPCEndpoint {
			return VPCEndpoint{
				ID: result.Id, Service: result.ServiceName, Gateway: result.VpcEndpointType == endpointType(true),
				PrivateDNS: result.PrivateDnsEnabled, RouteTableIDs: result.RouteTableIds, Tags: result.Tags,
			}
		})
	if isAmbiguous(err) {
		return &VPCEndpoint{Service: names[0], PrivateDNS: true}, nil
	}
	return endpoint, err
}

func endpointType(gateway bool) string {
	if gateway {
		return "Gateway"
	}
	return "Interface"
}

func isAmbiguous(err error) bool { return err != nil && classify(err) == ambiguous }
