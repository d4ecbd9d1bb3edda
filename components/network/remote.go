package network

import (
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2transitgateway"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// remoteLink is the target of the routes to the hybrid nodes. It has one of its two IDs, which waits for the attachment.
type remoteLink struct {
	transitGatewayID, vpnGatewayID pulumi.StringPtrInput
}

// attachGateway attaches the VPC to the gateway that leads to the hybrid nodes.
func (b *builder) attachGateway() error {
	id := b.args.HybridNodes.GatewayID
	switch {
	case id == "":
	case strings.HasPrefix(id, "vgw-"):
		// A VPC can have only one.
		attachment, err := ec2.NewVpnGatewayAttachment(b.ctx, b.name, &ec2.VpnGatewayAttachmentArgs{
			VpcId: b.network.VPCID, VpnGatewayId: pulumi.String(id),
		}, pulumi.Parent(b.network), pulumi.DeleteBeforeReplace(true))
		if err != nil {
			return err
		}
		b.remote = &remoteLink{vpnGatewayID: attachment.VpnGatewayId}
	default:
		attachment, err := ec2transitgateway.NewVpcAttachment(b.ctx, b.name, &ec2transitgateway.VpcAttachmentArgs{
			VpcId: b.network.VPCID, TransitGatewayId: pulumi.String(id), SubnetIds: b.network.SubnetIDs(b.network.PrivateSubnets),
			Tags: b.args.Scope.NamedTagInputs("hybrid"),
		}, pulumi.Parent(b.network))
		if err != nil {
			return err
		}
		b.remote = &remoteLink{transitGatewayID: attachment.TransitGatewayId}
	}
	return nil
}

// remoteRoutes leads the hybrid nodes' ranges from a route table to their gateway.
func (b *builder) remoteRoutes(name string, tableID pulumi.StringOutput) error {
	if b.remote == nil {
		return nil
	}
	for _, cidr := range b.args.HybridNodes.CIDRs() {
		if _, err := ec2.NewRoute(b.ctx, name+"/"+cidr, &ec2.RouteArgs{
			RouteTableId: tableID, DestinationCidrBlock: pulumi.String(cidr),
			TransitGatewayId: b.remote.transitGatewayID, GatewayId: b.remote.vpnGatewayID,
		}, pulumi.Parent(b.network)); err != nil {
			return err
		}
	}
	return nil
}
