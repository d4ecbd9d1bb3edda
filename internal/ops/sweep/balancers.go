package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

const (
	tagsPerCall = 20
	// With the cluster gone, a healthy target means that something else has taken the load balancer over.
	stillServing = "still sends traffic to "
)

type tagsByID map[string]map[string]string

func (f *finder) loadBalancersAndTargetGroups(ctx context.Context) ([]*Item, error) {
	balancers, err := awsapi.All(ctx, elb.NewDescribeLoadBalancersPaginator(f.elb, &elb.DescribeLoadBalancersInput{}),
		func(page *elb.DescribeLoadBalancersOutput) []types.LoadBalancer { return page.LoadBalancers })
	if err != nil {
		return nil, fmt.Errorf("list load balancers: %w", err)
	}
	groups, err := awsapi.All(ctx, elb.NewDescribeTargetGroupsPaginator(f.elb, &elb.DescribeTargetGroupsInput{}),
		func(page *elb.DescribeTargetGroupsOutput) []types.TargetGroup { return page.TargetGroups })
	if err != nil {
		return nil, fmt.Errorf("list target groups: %w", err)
	}
	var arns []string
	for _, balancer := range balancers {
		arns = append(arns, aws.ToString(balancer.LoadBalancerArn))
	}
	for _, group := range groups {
		arns = append(arns, aws.ToString(group.TargetGroupArn))
	}
	tags, err := readTags(ctx, arns, f.balancerTags)
	if err != nil {
		return nil, fmt.Errorf("read the tags of load balancers and target groups: %w", err)
	}

	balancers = slices.DeleteFunc(balancers, func(b types.LoadBalancer) bool { return !f.claims(tags[aws.ToString(b.LoadBalancerArn)]) })
	balancerItems, err := awsapi.Each(ctx, balancers, func(ctx context.Context, balancer types.LoadBalancer) (*Item, error) {
		return f.loadBalancer(ctx, balancer, tags, groups)
	})
	if err != nil {
		return nil, err
	}
	groups = slices.DeleteFunc(groups, func(g types.TargetGroup) bool { return !f.claims(tags[aws.ToString(g.TargetGroupArn)]) })
	groupItems, err := awsapi.Each(ctx, groups, func(ctx context.Context, group types.TargetGroup) (*Item, error) {
		return f.targetGroup(ctx, group, tags, balancerItems)
	})
	return append(balancerItems, groupItems...), err
}

func (f *finder) loadBalancer(ctx context.Context, balancer types.LoadBalancer, tags tagsByID, groups []types.TargetGroup) (*Item, error) {
	arn := aws.ToString(balancer.LoadBalancerArn)
	item := f.judge(&Item{Kind: LoadBalancer, ID: arn, Name: aws.ToString(balancer.LoadBalancerName), remove: func(ctx context.Context) error {
		_, err := f.elb.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerArn: &arn})
		return err
	}}, tags[arn], f.loadBalancerMaker(tags[arn]))
	if item.Action == Keep {
		return item, nil
	}
	out, err := f.elb.DescribeLoadBalancerAttributes(ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: &arn})
	if err != nil {
		return nil, fmt.Errorf("read the attributes of load balancer %s: %w", item.Name, err)
	}
	for _, attribute := range out.Attributes {
		if aws.ToString(attribute.Key) == "deletion_protection.enabled" && aws.ToString(attribute.Value) == "true" {
			item.keepIf("deletion protection is on")
		}
	}
	for _, group := range groups {
		if !slices.Contains(group.LoadBalancerArns, arn) {
			continue
		}
		if !f.claims(tags[aws.ToString(group.TargetGroupArn)]) {
			item.keepIf("forwards to target group " + aws.ToString(group.TargetGroupName) + ", which is not the cluster's")
		}
		if err := f.keepIfServing(ctx, item, group); err != nil {
			return nil, err
		}
	}
	return item, nil
}

func (f *finder) targetGroup(ctx context.Context, group types.TargetGroup, tags tagsByID, balancers []*Item) (*Item, error) {
	arn := aws.ToString(group.TargetGroupArn)
	item := f.judge(&Item{Kind: TargetGroup, ID: arn, Name: aws.ToString(group.TargetGroupName), remove: func(ctx context.Context) error {
		_, err := f.elb.DeleteTargetGroup(ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: &arn})
		return err
	}}, tags[arn], f.loadBalancerMaker(tags[arn]))
	for _, balancer := range group.LoadBalancerArns {
		item.hold(balancer, byID(balancers, balancer))
	}
	return item, f.keepIfServing(ctx, item, group)
}

func (f *finder) keepIfServing(ctx context.Context, item *Item, group types.TargetGroup) error {
	if item.Action == Keep {
		return nil
	}
	out, err := f.elb.DescribeTargetHealth(ctx, &elb.DescribeTargetHealthInput{TargetGroupArn: group.TargetGroupArn})
	if err != nil {
		return fmt.Errorf("read the health of target group %s: %w", aws.ToString(group.TargetGroupName), err)
	}
	for _, target := range out.TargetHealthDescriptions {
		if target.TargetHealth != nil && target.Target != nil && target.TargetHealth.State == types.TargetHealthStateEnumHealthy {
			item.keepIf(stillServing + aws.ToString(target.Target.Id))
		}
	}
	return nil
}

func (f *finder) balancerTags(ctx context.Context, arns []string, into tagsByID) error {
	out, err := f.elb.DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: arns})
	if err != nil {
		return err
	}
	for _, tagged := range out.TagDescriptions {
		into[aws.ToString(tagged.ResourceArn)] = awsapi.Tags(tagged.Tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
	}
	return nil
}

// readTags reads in batches. One resource that has just been deleted fails its whole batch, which is then read singly.
func readTags(ctx context.Context, ids []string, read func(context.Context, []string, tagsByID) error) (tagsByID, error) {
	tags := tagsByID{}
	for batch := range slices.Chunk(ids, tagsPerCall) {
		err := read(ctx, batch, tags)
		if err != nil && !awsapi.IsNotFound(err) {
			return nil, err
		}
		if err == nil {
			continue
		}
		for single := range slices.Chunk(batch, 1) {
			if err := read(ctx, single, tags); err != nil && !awsapi.IsNotFound(err) {
				return nil, err
			}
		}
	}
	return tags, nil
}
