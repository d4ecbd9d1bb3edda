package awsapi

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/keelson/keelson/internal/names"
)

// ErrNoCluster means that EKS itself said that the cluster does not exist.
var ErrNoCluster = errors.New("no such cluster")

// Cluster describes a cluster.
func Cluster(ctx context.Context, client *eks.Client, name string) (*ekstypes.Cluster, error) {
	out, err := client.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	// sweep deletes on the strength of this answer, so a "not found" from a credential provider must not pass for it.
	if missing, ok := errors.AsType[*ekstypes.ResourceNotFoundException](err); ok {
		return nil, fmt.Errorf("%w as %q in %s (\"keelson clusters --all\" lists them): %w",
			ErrNoCluster, name, client.Options().Region, missing)
	}
	if err != nil {
		return nil, fmt.Errorf("describe cluster %s: %w", name, err)
	}
	if out.Cluster == nil {
		return nil, fmt.Errorf("describe cluster %s: the answer is empty", name)
	}
	return out.Cluster, nil
}

// Nodes lists the EC2 instances in the given states that carry the cluster's ownership tag.
// Managed groups, self-managed groups and Karpenter all set it.
func Nodes(ctx context.Context, client *ec2.Client, cluster string, states ...string) ([]ec2types.Instance, error) {
	input := &ec2.DescribeInstancesInput{MaxResults: aws.Int32(1000), Filters: []ec2types.Filter{
		Filter("tag:"+names.ClusterOwnershipTag(cluster), "owned"),
		Filter("instance-state-name", states...),
	}}
	instances, err := All(ctx, ec2.NewDescribeInstancesPaginator(client, input),
		func(page *ec2.DescribeInstancesOutput) (instances []ec2types.Instance) {
			for _, reservation := range page.Reservations {
				instances = append(instances, reservation.Instances...)
			}
			return instances
		})
	if err != nil {
		return nil, fmt.Errorf("list the cluster's instances: %w", err)
	}
	return instances, nil
}

// Filter is an EC2 filter that matches any of the values.
func Filter(name string, values ...string) ec2types.Filter {
	return ec2types.Filter{Name: &name, Values: values}
}

// EC2Tags turns EC2's list of tags into a map.
func EC2Tags(tags []ec2types.Tag) map[string]string {
	return Tags(tags, func(tag ec2types.Tag) (key, value *string) { return tag.Key, tag.Value })
}
