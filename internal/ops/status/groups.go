package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/sync/errgroup"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// The kinds of node group.
const (
	Managed     = "managed"
	SelfManaged = "self-managed"
)

// NodeGroup is a managed group, or an Auto Scaling group of self-managed nodes.
type NodeGroup struct {
	State
	// Key and Stack say where in which stack file the group is declared. They are empty for others' groups.
	Key   string `json:"key"`
	Stack string `json:"stack"`
	Kind  string `json:"kind"`
	// Version is empty where only a custom image could tell.
	Version string `json:"version"`
	// Image is the release that EKS runs for a managed group, or else the AMI's ID.
	Image string `json:"image"`
	// ImageType is a managed group's AMI type, such as AL2023_ARM_64_STANDARD, or CUSTOM.
	ImageType         string   `json:"imageType"`
	AutoScalingGroups []string `json:"autoScalingGroups"`
	Size              Size     `json:"size"`
}

// Size is read from Auto Scaling, because EKS's copy lags behind the autoscaler.
type Size struct {
	Min       int32 `json:"min"`
	Max       int32 `json:"max"`
	Desired   int32 `json:"desired"`
	InService int32 `json:"inService"`
}

func readNodeGroups(ctx context.Context, cfg aws.Config, client *eks.Client, cluster string) ([]NodeGroup, error) {
	var managed, selfManaged []NodeGroup
	var scaling []scalingtypes.AutoScalingGroup
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		managed, err = readManaged(ctx, client, cluster)
		return err
	})
	group.Go(func() (err error) {
		if scaling, err = readScalingGroups(ctx, autoscaling.NewFromConfig(cfg), cluster); err == nil {
			selfManaged, err = readSelfManaged(ctx, cfg, scaling)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i := range managed {
		managed[i].measure(scaling)
	}
	groups := append(managed, selfManaged...)
	slices.SortFunc(groups, func(a, b NodeGroup) int { return cmp.Compare(a.Name, b.Name) })
	return groups, nil
}

func readManaged(ctx context.Context, client *eks.Client, cluster string) ([]NodeGroup, error) {
	listed, err := awsapi.All(ctx, eks.NewListNodegroupsPaginator(client, &eks.ListNodegroupsInput{ClusterName: &cluster}),
		func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups })
	if err != nil {
		return nil, fmt.Errorf("list node groups: %w", err)
	}
	return awsapi.Each(ctx, listed, func(ctx context.Context, name string) (NodeGroup, error) {
		out, err := client.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
		if err != nil {
			return NodeGroup{}, fmt.Errorf("describe node group %s: %w", name, err)
		}
		return newManaged(out.Nodegroup), nil
	})
}

func newManaged(live *ekstypes.Nodegroup) NodeGroup {
	group := NodeGroup{
		State:             newState(live.NodegroupName, live.Status),
		Key:               live.Tags[names.TagNodeGroup],
		Stack:             live.Tags[names.TagStack],
		Kind:              Managed,
		Version:           aws.ToString(live.Version),
		Image:             aws.ToString(live.ReleaseVersion),
		ImageType:         string(live.AmiType),
		AutoScalingGroups: []string{},
	}
	if size := live.ScalingConfig; size != nil {
		group.Size = Size{Min: aws.ToInt32(size.MinSize), Max: aws.ToInt32(size.MaxSize), Desired: aws.ToInt32(size.DesiredSize)}
	}
	if live.Resources != nil {
		for _, scaling := range live.Resources.AutoScalingGroups {
			group.AutoScalingGroups = append(group.AutoScalingGroups, aws.ToString(scaling.Name))
		}
	}
	if live.Health != nil {
		for _, issue := range live.Health.Issues {
			group.addIssue(string(issue.Code), issue.Message)
		}
	}
	return group
}

// readScalingGroups finds both kinds in one list: EKS and Keelson each set the cluster's ownership tag.
func readScalingGroups(ctx context.Context, client *autoscaling.Client, cluster string) ([]scalingtypes.AutoScalingGroup, error) {
	input := &autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: aws.Int32(100), Filters: []scalingtypes.Filter{
		{Name: aws.String("tag:" + names.ClusterOwnershipTag(cluster)), Values: []string{"owned"}},
	}}
	groups, err := awsapi.All(ctx, autoscaling.NewDescribeAutoScalingGroupsPaginator(client, input),
		func(page *autoscaling.DescribeAutoScalingGroupsOutput) []scalingtypes.AutoScalingGroup {
			return page.AutoScalingGroups
		})
	if err != nil {
		return nil, fmt.Errorf("list Auto Scaling groups: %w", err)
	}
	return groups, nil
}

// measure keeps EKS's figures for a group that has no Auto Scaling group yet.
func (g *NodeGroup) measure(all []scalingtypes.AutoScalingGroup) {
	var size Size
	for _, scaling := range all {
		if !slices.Contains(g.AutoScalingGroups, aws.ToString(scaling.AutoScalingGroupName)) {
			continue
		}
		size.Min += aws.ToInt32(scaling.MinSize)
		size.Max += aws.ToInt32(scaling.MaxSize)
		size.Desired += aws.ToInt32(scaling.DesiredCapacity)
		for _, instance := range scaling.Instances {
			if instance.LifecycleState == scalingtypes.LifecycleStateInService {
				size.InService++
			}
		}
		g.Size = size
	}
}
