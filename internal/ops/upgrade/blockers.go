package upgrade

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/ops/status"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

const (
	// These rules are the command's own. It shares the others with the checks at preview.
	ruleState   = "upgrade-state"
	ruleInsight = "upgrade-insight"
	ruleEdit    = "upgrade-edit"

	// addressesToUpgrade is what EKS may need, in all its subnets together, for the new control plane's interfaces.
	addressesToUpgrade = 5
)

func (p *planner) block(rule, path, message, fix string) {
	p.Findings = append(p.Findings, config.Finding{Severity: config.SeverityError, Rule: rule, Path: path, Message: message, Fix: fix})
}

func (p *planner) warn(rule, path, message, fix string) {
	p.Findings = append(p.Findings, config.Finding{Severity: config.SeverityWarning, Rule: rule, Path: path, Message: message, Fix: fix})
}

func (p *planner) findBlockers(ctx context.Context) error {
	if !p.moving() {
		return nil
	}
	if state := p.live.Cluster.Status; state != "ACTIVE" {
		p.block(ruleState, "cluster", "the cluster is "+state+", and EKS upgrades only an active one.", "run `keelson status --wait ready`.")
	}
	for _, group := range p.live.NodeGroups {
		p.checkGroup(group)
	}
	if err := p.checkInsights(ctx); err != nil {
		return err
	}
	return p.checkAddresses(ctx)
}

// key is the group's name in this stack's file, and "" for a group that is not declared there.
func (p *planner) key(group status.NodeGroup) string {
	if _, declared := p.stack.NodeGroups[group.Key]; declared && group.Stack == names.Stack(p.stack.Project, p.stack.Name) {
		return group.Key
	}
	return ""
}

func (p *planner) checkGroup(group status.NodeGroup) {
	// The preview reports skew at this path too, so one waiver serves both.
	const path = "cluster.version"
	catchUp := fmt.Sprintf("bring the group to %s first: remove its `version`, if it has one, and run `pulumi up`.", p.From)
	switch {
	case group.Version == "":
		p.warn(rules.LiveNodeSkew, path, fmt.Sprintf("the image of node group %s does not show its Kubernetes version.", group.Name),
			fmt.Sprintf("see with `kubectl get nodes` that it is %s or newer.", versions.Name(minor(p.To)-versions.MaxSkew)))
	case !versions.WithinSkew(p.To, group.Version):
		p.block(rules.LiveNodeSkew, path, fmt.Sprintf("node group %s runs %s, which would be more than %d minors behind %s.",
			group.Name, group.Version, versions.MaxSkew, p.To), catchUp)
	case group.Kind == status.Managed && group.Version != p.From:
		p.block(rules.LiveNodeSkew, path, fmt.Sprintf("node group %s runs %s, and EKS upgrades a control plane only when its managed groups match it.",
			group.Name, group.Version), catchUp)
	}
	if group.Status != "ACTIVE" {
		p.warn(ruleState, path, fmt.Sprintf("node group %s is %s, so it may not be able to follow.", group.Name, group.Status),
			"see `keelson status`.")
	}
}

func (p *planner) checkInsights(ctx context.Context) error {
	input := &eks.ListInsightsInput{ClusterName: &p.Cluster, Filter: &ekstypes.InsightsFilter{
		Categories: []ekstypes.Category{ekstypes.CategoryUpgradeReadiness},
	}}
	summaries, err := awsapi.All(ctx, eks.NewListInsightsPaginator(p.eks, input),
		func(page *eks.ListInsightsOutput) []ekstypes.InsightSummary { return page.Insights })
	if err != nil {
		return fmt.Errorf("list upgrade insights: %w", err)
	}
	summaries = slices.DeleteFunc(summaries, func(summary ekstypes.InsightSummary) bool {
		return summary.InsightStatus == nil || summary.InsightStatus.Status == ekstypes.InsightStatusValuePassing ||
			minor(aws.ToString(summary.KubernetesVersion)) > minor(p.To)
	})
	insights, err := awsapi.Each(ctx, summaries, func(ctx context.Context, summary ekstypes.InsightSummary) (*ekstypes.Insight, error) {
		out, err := p.eks.DescribeInsight(ctx, &eks.DescribeInsightInput{ClusterName: &p.Cluster, Id: summary.Id})
		if err != nil {
			return nil, fmt.Errorf("describe upgrade insight %q: %w", aws.ToString(summary.Name), err)
		}
		out.Insight.InsightStatus = summary.InsightStatus
		return out.Insight, nil
	})
	for _, insight := range insights {
		report := p.warn
		if insight.InsightStatus.Status == ekstypes.InsightStatusValueError {
			report = p.block
		}
		report(ruleInsight, "cluster.version", fmt.Sprintf("EKS's check \"%s\" gives %s: %s.", aws.ToString(insight.Name),
			insight.InsightStatus.Status, strings.TrimSuffix(aws.ToString(insight.InsightStatus.Reason), ".")), aws.ToString(insight.Recommendation))
	}
	return err
}

func (p *planner) checkAddresses(ctx context.Context) error {
	ids := p.live.Cluster.SubnetIDs
	if len(ids) == 0 {
		return nil
	}
	input := &ec2.DescribeSubnetsInput{Filters: []ec2types.Filter{awsapi.Filter("subnet-id", ids...)}}
	subnets, err := awsapi.All(ctx, ec2.NewDescribeSubnetsPaginator(p.ec2, input),
		func(page *ec2.DescribeSubnetsOutput) []ec2types.Subnet { return page.Subnets })
	if err != nil {
		return fmt.Errorf("describe the control plane's subnets: %w", err)
	}
	p.judgeAddresses(ids, subnets)
	return nil
}

func (p *planner) judgeAddresses(ids []string, subnets []ec2types.Subnet) {
	const fix = "give the control plane other subnets in the same zones with `cluster.subnetIds`"
	var total int32
	var counts []string
	for _, id := range ids {
		at := slices.IndexFunc(subnets, func(subnet ec2types.Subnet) bool { return aws.ToString(subnet.SubnetId) == id })
		if at < 0 {
			p.block(rules.SubnetAddresses, "cluster.subnetIds", "the control plane's subnet "+id+" no longer exists.", fix+".")
			continue
		}
		free := aws.ToInt32(subnets[at].AvailableIpAddressCount)
		total += free
		counts = append(counts, fmt.Sprintf("subnet %s has %d free addresses", id, free))
	}
	// The preview reports this at cluster.version too, so one waiver serves both.
	if len(counts) > 0 && total < addressesToUpgrade {
		p.block(rules.SubnetAddresses, "cluster.version",
			fmt.Sprintf("%s, and an upgrade needs up to %d in all.", strings.Join(counts, ", "), addressesToUpgrade), "free some, or "+fix+".")
	}
}
