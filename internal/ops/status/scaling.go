package status

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// judgeScaling gives an Auto Scaling group the status and issues that EKS would give a managed group.
// Refreshes and activities both come newest first, and only the last of each matters.
func (g *NodeGroup) judgeScaling(ctx context.Context, client *autoscaling.Client, scaling types.AutoScalingGroup) error {
	if strings.HasPrefix(aws.ToString(scaling.Status), "Delete") {
		g.Status = deleting
		return nil
	}
	if g.Size.InService < g.Size.Desired {
		g.Status = updating
	}
	if err := g.judgeRefresh(ctx, client); err != nil || g.Size.InService >= g.Size.Desired {
		return err
	}
	out, err := client.DescribeScalingActivities(ctx,
		&autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &g.Name, MaxRecords: aws.Int32(1)})
	if err != nil {
		return fmt.Errorf("read the activity of Auto Scaling group %s: %w", g.Name, err)
	}
	if len(out.Activities) > 0 && out.Activities[0].StatusCode == types.ScalingActivityStatusCodeFailed {
		g.Status = degraded
		g.addIssue("AsgInstanceLaunchFailures", out.Activities[0].StatusMessage)
	}
	return nil
}

// judgeRefresh shows a roll, which goes on after `pulumi up` has ended.
func (g *NodeGroup) judgeRefresh(ctx context.Context, client *autoscaling.Client) error {
	out, err := client.DescribeInstanceRefreshes(ctx,
		&autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &g.Name, MaxRecords: aws.Int32(1)})
	if err != nil {
		return fmt.Errorf("read the instance refreshes of Auto Scaling group %s: %w", g.Name, err)
	}
	if len(out.InstanceRefreshes) == 0 {
		return nil
	}
	switch last := out.InstanceRefreshes[0]; last.Status {
	case types.InstanceRefreshStatusSuccessful, types.InstanceRefreshStatusCancelled:
	case types.InstanceRefreshStatusFailed, types.InstanceRefreshStatusRollbackFailed, types.InstanceRefreshStatusRollbackSuccessful:
		g.Status = "UPDATE_FAILED"
		g.addIssue("InstanceRefresh"+string(last.Status), last.StatusReason)
	default:
		g.Status = updating
	}
	return nil
}
