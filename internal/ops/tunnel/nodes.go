package tunnel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

const (
	// bootTime is how long a new node may take to register with Systems Manager.
	bootTime = 5 * time.Minute
	// idsPerFilter is the most values that Systems Manager takes in one filter.
	idsPerFilter = 50
)

// fleet is the cluster's EC2 nodes, as Session Manager sees them.
type fleet struct {
	total int
	// booting says that a node is young enough to come online yet.
	booting bool
	// online holds instance IDs, in the order to try them.
	online []string
}

func readFleet(ctx context.Context, instances *ec2.Client, manager *ssm.Client, cluster string) (fleet, error) {
	nodes, err := awsapi.Nodes(ctx, instances, cluster, "pending", "running")
	if err != nil {
		return fleet{}, needs("ec2:DescribeInstances", err)
	}
	slices.SortFunc(nodes, preferred)
	found := fleet{total: len(nodes)}
	var ids []string
	for _, node := range nodes {
		ids = append(ids, aws.ToString(node.InstanceId))
		found.booting = found.booting || time.Since(aws.ToTime(node.LaunchTime)) < bootTime
	}
	for batch := range slices.Chunk(ids, idsPerFilter) {
		input := &ssm.DescribeInstanceInformationInput{
			MaxResults: aws.Int32(idsPerFilter),
			Filters:    []ssmtypes.InstanceInformationStringFilter{{Key: aws.String("InstanceIds"), Values: batch}},
		}
		agents, err := awsapi.All(ctx, ssm.NewDescribeInstanceInformationPaginator(manager, input),
			func(page *ssm.DescribeInstanceInformationOutput) []ssmtypes.InstanceInformation {
				return page.InstanceInformationList
			})
		if err != nil {
			return fleet{}, needs("ssm:DescribeInstanceInformation", fmt.Errorf("ask which nodes are online: %w", err))
		}
		for _, id := range batch {
			if slices.ContainsFunc(agents, func(agent ssmtypes.InstanceInformation) bool {
				return aws.ToString(agent.InstanceId) == id && agent.PingStatus == ssmtypes.PingStatusOnline
			}) {
				found.online = append(found.online, id)
			}
		}
	}
	return found, nil
}

// preferred puts Keelson's nodes first, as a caller may be allowed into no others. Then on-demand comes before Spot,
// and new before old, which a rolling update takes.
func preferred(a, b ec2types.Instance) int {
	return cmp.Or(
		cmp.Compare(awsapi.EC2Tags(b.Tags)[names.TagCluster], awsapi.EC2Tags(a.Tags)[names.TagCluster]),
		cmp.Compare(a.InstanceLifecycle, b.InstanceLifecycle),
		aws.ToTime(b.LaunchTime).Compare(aws.ToTime(a.LaunchTime)),
	)
}

// shortfall explains why no node is online.
func (f fleet) shortfall(cluster string) error {
	if f.total == 0 {
		return fmt.Errorf("cluster %s has no running EC2 node, and Session Manager cannot enter Fargate or Auto Mode nodes: "+
			"add a node group with size.min of 1 or more", cluster)
	}
	return fmt.Errorf("none of the %d nodes of cluster %s is online in Systems Manager: their role needs "+
		"AmazonSSMManagedInstanceCore, and their subnets a way out or the ssm and ssmmessages endpoints", f.total, cluster)
}
