package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

func (f *finder) securityGroups(ctx context.Context) ([]*Item, error) {
	// All of them are read, because any may name one of the cluster's in a rule.
	all, err := awsapi.All(ctx,
		ec2.NewDescribeSecurityGroupsPaginator(f.ec2, &ec2.DescribeSecurityGroupsInput{MaxResults: aws.Int32(ec2PageSize)}),
		func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups })
	if err != nil {
		return nil, fmt.Errorf("list security groups: %w", err)
	}
	var items []*Item
	for _, group := range all {
		if tags := awsapi.EC2Tags(group.Tags); f.claims(tags) {
			item, err := f.securityGroup(ctx, group, tags)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
	}
	followReferences(all, items)
	return items, nil
}

func (f *finder) securityGroup(ctx context.Context, group types.SecurityGroup, tags map[string]string) (*Item, error) {
	name := aws.ToString(group.GroupName)
	if f.isClusterSecurityGroup(tags, name) {
		tags = inherited(tags)
	}
	item := f.judge(&Item{
		Kind: SecurityGroup, ID: aws.ToString(group.GroupId), Name: name,
		release: func(ctx context.Context) error { return f.revokeReferences(ctx, group) },
		remove: func(ctx context.Context) error {
			_, err := f.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: group.GroupId})
			return err
		},
	}, tags, f.securityGroupMaker(tags, name, aws.ToString(group.Description)))
	if item.Action == Keep {
		return item, nil
	}
	users, err := f.listInterfaces(ctx, awsapi.Filter("group-id", item.ID))
	if err != nil {
		return nil, err
	}
	for _, user := range users {
		item.hold(fmt.Sprintf("%s %q", aws.ToString(user.NetworkInterfaceId), aws.ToString(user.Description)), f.itemBehind(user))
	}
	return item, nil
}

// followReferences spares each group that a rule of a surviving group names, since no survivor is ever edited.
// A group that is spared becomes a survivor in its turn.
func followReferences(all []types.SecurityGroup, items []*Item) {
	for _, group := range all {
		namer := byID(items, aws.ToString(group.GroupId))
		if namer == nil {
			namer = &Item{ID: aws.ToString(group.GroupId), Name: aws.ToString(group.GroupName), Action: Keep}
		}
		for _, rule := range references(group, slices.Concat(group.IpPermissions, group.IpPermissionsEgress)) {
			if named := byID(items, aws.ToString(rule.UserIdGroupPairs[0].GroupId)); named != nil {
				named.namers = append(named.namers, namer)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, item := range items {
			for _, namer := range item.namers {
				if item.Action == Delete && namer.Action == Keep {
					item.keepIf(fmt.Sprintf("named in a rule of %s %q", namer.ID, namer.Name))
					changed = true
				}
			}
		}
	}
}

// references picks the rules that name another group, and gives each as a rule with that one group.
func references(group types.SecurityGroup, rules []types.IpPermission) []types.IpPermission {
	var picked []types.IpPermission
	for _, rule := range rules {
		for _, pair := range rule.UserIdGroupPairs {
			if aws.ToString(pair.GroupId) != aws.ToString(group.GroupId) {
				picked = append(picked, types.IpPermission{
					IpProtocol: rule.IpProtocol, FromPort: rule.FromPort, ToPort: rule.ToPort,
					UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: pair.GroupId, UserId: pair.UserId}},
				})
			}
		}
	}
	return picked
}

func (f *finder) revokeReferences(ctx context.Context, group types.SecurityGroup) error {
	if rules := references(group, group.IpPermissions); len(rules) > 0 {
		input := &ec2.RevokeSecurityGroupIngressInput{GroupId: group.GroupId, IpPermissions: rules}
		if _, err := f.ec2.RevokeSecurityGroupIngress(ctx, input); err != nil && !awsapi.IsNotFound(err) {
			return fmt.Errorf("remove its inbound rules: %w", err)
		}
	}
	if rules := references(group, group.IpPermissionsEgress); len(rules) > 0 {
		input := &ec2.RevokeSecurityGroupEgressInput{GroupId: group.GroupId, IpPermissions: rules}
		if _, err := f.ec2.RevokeSecurityGroupEgress(ctx, input); err != nil && !awsapi.IsNotFound(err) {
			return fmt.Errorf("remove its outbound rules: %w", err)
		}
	}
	return nil
}
