package sweep

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// volumes lists persistent volumes and stray disks. They may hold data, so they are never deleted.
func (f *finder) volumes(ctx context.Context) ([]*Item, error) {
	input := &ec2.DescribeVolumesInput{Filters: []types.Filter{awsapi.Filter("tag-key", f.tagKeys()...)}, MaxResults: aws.Int32(ec2PageSize)}
	volumes, err := awsapi.All(ctx, ec2.NewDescribeVolumesPaginator(f.ec2, input),
		func(page *ec2.DescribeVolumesOutput) []types.Volume { return page.Volumes })
	if err != nil {
		return nil, fmt.Errorf("list volumes: %w", err)
	}
	var items []*Item
	for _, volume := range volumes {
		tags := awsapi.EC2Tags(volume.Tags)
		nodeDisk := tags[tagClaim] == "" && volume.State == types.VolumeStateInUse
		if !f.claims(tags) || nodeDisk {
			continue
		}
		name := tags["Name"]
		if tags[tagClaim] != "" {
			name = tags[tagClaimNamespace] + "/" + tags[tagClaim]
		}
		items = append(items, &Item{
			Kind: Volume, ID: aws.ToString(volume.VolumeId), Name: name, Action: Keep,
			Reason: fmt.Sprintf("%d GiB, %s; volumes are never deleted", aws.ToInt32(volume.Size), volume.State),
		})
	}
	return items, nil
}

// instances lists nodes that outlived their cluster, as Karpenter's can. They bill, and they block the VPC's deletion.
func (f *finder) instances(ctx context.Context) ([]*Item, error) {
	if f.live {
		return nil, nil
	}
	nodes, err := awsapi.Nodes(ctx, f.ec2, f.cluster, "pending", "running", "stopping", "stopped")
	var items []*Item
	for _, node := range nodes {
		items = append(items, &Item{
			Kind: Instance, ID: aws.ToString(node.InstanceId), Name: awsapi.EC2Tags(node.Tags)["Name"], Action: Keep,
			Reason: fmt.Sprintf("%s that outlived the cluster; terminate it yourself, then sweep again", node.InstanceType),
		})
	}
	return items, err
}
