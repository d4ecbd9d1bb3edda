package lookup

import (
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2transitgateway"
)

// Gateway is a transit gateway or a virtual private gateway.
type Gateway struct {
	// VPCID is the VPC that a virtual private gateway is attached to, or "".
	VPCID string
	// Approver is the account that must accept an attachment from another, or "".
	Approver string
}

// Gateway returns a gateway of either kind by ID.
func (c *Client) Gateway(id string) (*Gateway, error) {
	if strings.HasPrefix(id, "vgw-") {
		// A deleted gateway stays listed for a while.
		state := "available"
		return find(c, "ec2:DescribeVpnGateways", "the gateway "+id, func() (*ec2.LookupVpnGatewayResult, error) {
			return ec2.LookupVpnGateway(c.ctx, &ec2.LookupVpnGatewayArgs{Id: &id, State: &state}, c.options...)
		}, func(result *ec2.LookupVpnGatewayResult) Gateway { return Gateway{VPCID: result.AttachedVpcId} })
	}
	wanted := filters{}.with("transit-gateway-id", id).with("state", "available", "modifying")
	return find(c, "ec2:DescribeTransitGateways", "the gateway "+id, func() (*ec2transitgateway.LookupTransitGatewayResult, error) {
		return ec2transitgateway.LookupTransitGateway(c.ctx, &ec2transitgateway.LookupTransitGatewayArgs{
			Filters: as[ec2transitgateway.GetTransitGatewayFilter](wanted),
		}, c.options...)
	}, func(result *ec2transitgateway.LookupTransitGatewayResult) Gateway {
		if result.AutoAcceptSharedAttachments == "enable" {
			return Gateway{}
		}
		return Gateway{Approver: result.OwnerId}
	})
}

// IsAttached reports whether a VPC has a working attachment to a transit gateway.
func (c *Client) IsAttached(vpcID, gatewayID string) (bool, error) {
	wanted := filters{}.inVPC(vpcID).with("transit-gateway-id", gatewayID).with("state", "available", "modifying")
	return once(c, "ec2:DescribeTransitGatewayVpcAttachments", "the attachment of "+vpcID+" to "+gatewayID, func() (bool, error) {
		result, err := ec2transitgateway.GetVpcAttachments(c.ctx, &ec2transitgateway.GetVpcAttachmentsArgs{
			Filters: as[ec2transitgateway.GetVpcAttachmentsFilter](wanted),
		}, c.options...)
		return err == nil && len(result.Ids) > 0, err
	})
}
