package network

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
)

func (b *builder) existingVPC() error {
	b.network.VPCID = pulumi.String(b.args.Facts.VPCID).ToStringOutput()
	b.network.CIDRs = b.args.Facts.CIDRs
	b.privateRouteTables = pulumi.ToStringArray(input.Sorted(b.args.Facts.RouteTableIDs))
	existing := b.args.Config.Existing
	if existing == nil {
		// The VPC came with an existing cluster, and the config asks for nothing in it.
		return nil
	}
	for _, subnet := range b.args.Facts.Subnets {
		if config.On(existing.RoleTags) {
			for key, value := range roleTags(subnet) {
				// Other clusters in the VPC rely on the same tag.
				if err := b.tag(subnet, key, value, pulumi.RetainOnDelete(true)); err != nil {
					return err
				}
			}
		}
		if existing.ClusterTag {
			if err := b.tag(subnet, names.ClusterOwnershipTag(b.args.Scope.ClusterName), "shared"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *builder) tag(subnet facts.Subnet, key, value string, opts ...pulumi.ResourceOption) error {
	_, err := ec2.NewTag(b.ctx, b.name+"/"+subnet.ID+"/"+key, &ec2.TagArgs{
		ResourceId: pulumi.String(subnet.ID), Key: pulumi.String(key), Value: pulumi.String(value),
	}, append(opts, pulumi.Parent(b.network))...)
	return err
}
