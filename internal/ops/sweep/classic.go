package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// classicLoadBalancers are what a Service of type LoadBalancer gets when no controller is installed.
func (f *finder) classicLoadBalancers(ctx context.Context) ([]*Item, error) {
	all, err := awsapi.All(ctx, classic.NewDescribeLoadBalancersPaginator(f.classic, &classic.DescribeLoadBalancersInput{}),
		func(page *classic.DescribeLoadBalancersOutput) (names []string) {
			for _, balancer := range page.LoadBalancerDescriptions {
				names = append(names, aws.ToString(balancer.LoadBalancerName))
			}
			return names
		})
	if err != nil {
		return nil, fmt.Errorf("list classic load balancers: %w", err)
	}
	tags, err := readTags(ctx, all, f.classicTags)
	if err != nil {
		return nil, fmt.Errorf("read the tags of classic load balancers: %w", err)
	}
	claimed := slices.DeleteFunc(all, func(name string) bool { return !f.claims(tags[name]) })
	return awsapi.Each(ctx, claimed, func(ctx context.Context, name string) (*Item, error) {
		item := f.judge(&Item{Kind: LoadBalancer, ID: name, Name: name, remove: func(ctx context.Context) error {
			_, err := f.classic.DeleteLoadBalancer(ctx, &classic.DeleteLoadBalancerInput{LoadBalancerName: &name})
			return err
		}}, tags[name], f.loadBalancerMaker(tags[name]))
		if item.Action == Keep {
			return item, nil
		}
		health, err := f.classic.DescribeInstanceHealth(ctx, &classic.DescribeInstanceHealthInput{LoadBalancerName: &name})
		if err != nil {
			return nil, fmt.Errorf("read the health of load balancer %s: %w", name, err)
		}
		for _, instance := range health.InstanceStates {
			if aws.ToString(instance.State) == "InService" {
				item.keepIf(stillServing + aws.ToString(instance.InstanceId))
			}
		}
		return item, nil
	})
}

func (f *finder) classicTags(ctx context.Context, names []string, into tagsByID) error {
	out, err := f.classic.DescribeTags(ctx, &classic.DescribeTagsInput{LoadBalancerNames: names})
	if err != nil {
		return err
	}
	for _, tagged := range out.TagDescriptions {
		into[aws.ToString(tagged.LoadBalancerName)] = awsapi.Tags(tagged.Tags,
			func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
	}
	return nil
}
