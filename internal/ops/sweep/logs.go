package sweep

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// logGroup finds the group that EKS makes afresh, with no expiry, when it flushes logs after the stack's has gone.
// It bills for ever, and the next cluster of that name cannot make its own.
func (f *finder) logGroup(ctx context.Context) ([]*Item, error) {
	name := names.LogGroup(f.cluster)
	groups, err := awsapi.All(ctx,
		cloudwatchlogs.NewDescribeLogGroupsPaginator(f.logs, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name}),
		func(page *cloudwatchlogs.DescribeLogGroupsOutput) []types.LogGroup { return page.LogGroups })
	if err != nil {
		return nil, fmt.Errorf("list log groups: %w", err)
	}
	for _, group := range groups {
		if aws.ToString(group.LogGroupName) != name {
			continue
		}
		arn := strings.TrimSuffix(aws.ToString(group.Arn), ":*")
		out, err := f.logs.ListTagsForResource(ctx, &cloudwatchlogs.ListTagsForResourceInput{ResourceArn: &arn})
		if err != nil {
			return nil, fmt.Errorf("read the tags of log group %s: %w", name, err)
		}
		item := f.judge(&Item{Kind: LogGroup, ID: name, Name: name, remove: func(ctx context.Context) error {
			_, err := f.logs.DeleteLogGroup(ctx, &cloudwatchlogs.DeleteLogGroupInput{LogGroupName: &name})
			return err
		}}, out.Tags, "EKS")
		if aws.ToBool(group.DeletionProtectionEnabled) {
			item.keepIf("deletion protection is on")
		}
		return []*Item{item}, nil
	}
	return nil, nil
}
