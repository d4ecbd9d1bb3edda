package sweep

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// ec2PageSize is always sent, because EC2 throttles and times out on lists that are asked for whole.
const ec2PageSize = 500

func (f *finder) interfaces(ctx context.Context) ([]*Item, error) {
	detached, err := f.listInterfaces(ctx, awsapi.Filter("status", "available"))
	if err != nil {
		return nil, err
	}
	var items []*Item
	for _, found := range detached {
		tags := awsapi.EC2Tags(found.TagSet)
		if !f.claims(tags) || found.Status != types.NetworkInterfaceStatusAvailable {
			continue
		}
		maker := f.interfaceMaker(tags)
		item := &Item{
			Kind: NetworkInterface, ID: aws.ToString(found.NetworkInterfaceId), Name: aws.ToString(found.Description),
			Action: Delete, Reason: "made by " + maker + ", and detached",
			remove: func(ctx context.Context) error {
				_, err := f.ec2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: found.NetworkInterfaceId})
				return err
			},
		}
		item.keepIf(f.objection(inherited(tags), maker))
		if f.live && item.Action == Delete {
			if err := f.keepIfAwaited(ctx, item, tags[tagNodeInstance]); err != nil {
				return nil, err
			}
		}
		items = append(items, item)
	}
	return items, nil
}

// keepIfAwaited spares an interface that a live cluster may be about to attach. Each is made for one node,
// so it is a leftover only once that node is gone.
func (f *finder) keepIfAwaited(ctx context.Context, item *Item, node string) error {
	if !strings.HasPrefix(node, "i-") {
		item.keepIf("the cluster still exists, and may attach it")
		return nil
	}
	out, err := f.ec2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{node}})
	if awsapi.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("describe node %s of network interface %s: %w", node, item.ID, err)
	}
	for _, reservation := range out.Reservations {
		for _, instance := range reservation.Instances {
			if instance.State == nil || instance.State.Name != types.InstanceStateNameTerminated {
				item.keepIf("its node " + node + " still exists, and may attach it")
			}
		}
	}
	return nil
}

func (f *finder) listInterfaces(ctx context.Context, filter types.Filter) ([]types.NetworkInterface, error) {
	input := &ec2.DescribeNetworkInterfacesInput{Filters: []types.Filter{filter}, MaxResults: aws.Int32(ec2PageSize)}
	all, err := awsapi.All(ctx, ec2.NewDescribeNetworkInterfacesPaginator(f.ec2, input),
		func(page *ec2.DescribeNetworkInterfacesOutput) []types.NetworkInterface {
			return page.NetworkInterfaces
		})
	if err != nil {
		return nil, fmt.Errorf("list network interfaces: %w", err)
	}
	return all, nil
}

// itemBehind finds the item whose deletion removes the interface: the interface itself, or its load balancer.
func (f *finder) itemBehind(used types.NetworkInterface) *Item {
	// A load balancer's interfaces are described as "ELB NAME", or "ELB " and the end of its ARN.
	if balancer, ok := strings.CutPrefix(aws.ToString(used.Description), "ELB "); ok {
		for _, item := range f.found {
			if item.Kind == LoadBalancer && (item.ID == balancer || strings.HasSuffix(item.ID, ":loadbalancer/"+balancer)) {
				return item
			}
		}
	}
	return byID(f.found, aws.ToString(used.NetworkInterfaceId))
}
