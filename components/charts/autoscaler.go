package charts

import (
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
	"github.com/keelson/keelson/internal/versions"
)

func (args *BuiltInArgs) autoscalerValues() values.Map {
	settings := values.Map{
		"fullnameOverride": catalog.ClusterAutoscaler,
		"cloudProvider":    "aws",
		"awsRegion":        args.Scope.Account.Region,
		"image":            values.Map{"tag": versions.AutoscalerTag(string(args.KubernetesVersion))},
		"autoDiscovery": values.Map{
			"clusterName": args.Scope.ClusterName,
			// EKS puts the chart's own discovery tags on every managed group, also those of a fixed size.
			"tags": []any{names.TagAutoscale + "=" + args.Scope.ClusterName},
		},
	}
	if args.Isolated {
		settings["extraArgs"] = values.Map{"aws-use-static-instance-list": true}
	}
	return settings
}

func autoscalerPolicy(s scope.Scope) string {
	return policy.JSON(
		policy.Statement{
			Sid: "Read",
			Actions: []string{
				"autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeAutoScalingInstances",
				"autoscaling:DescribeLaunchConfigurations", "autoscaling:DescribeScalingActivities",
				"autoscaling:DescribeTags", "ec2:DescribeImages", "ec2:DescribeInstanceTypes",
				"ec2:DescribeLaunchTemplateVersions", "ec2:GetInstanceTypesFromInstanceRequirements",
			},
			Resources: []string{"*"},
		},
		policy.Statement{
			Sid:       "ReadNodeGroups",
			Actions:   []string{"eks:DescribeNodegroup"},
			Resources: []string{s.Account.ARN("eks", "nodegroup/"+s.ClusterName+"/*")},
		},
		policy.Statement{
			Sid:       "Resize",
			Actions:   []string{"autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"},
			Resources: []string{s.Account.ARN("autoscaling", "autoScalingGroup:*:autoScalingGroupName/*")},
			Condition: policy.Condition{"StringEquals": {"aws:ResourceTag/" + names.TagAutoscale: {s.ClusterName}}},
		},
	)
}
