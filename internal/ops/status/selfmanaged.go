package status

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// minorInImageName fits amazon-eks-node-al2023-arm64-standard-1.36-v20261201, bottlerocket-aws-k8s-1.36-x86_64-v1.61.0
// and Windows_Server-2022-English-Core-EKS_Optimized-1.36-2026.12.08.
var minorInImageName = regexp.MustCompile(`^(?:amazon-eks-.*|bottlerocket-aws-k8s|Windows_Server-.*-EKS_Optimized)-(1\.\d+)-`)

func readSelfManaged(ctx context.Context, cfg aws.Config, all []scalingtypes.AutoScalingGroup) ([]NodeGroup, error) {
	client, scalingClient := ec2.NewFromConfig(cfg), autoscaling.NewFromConfig(cfg)
	ours := slices.DeleteFunc(slices.Clone(all), func(scaling scalingtypes.AutoScalingGroup) bool {
		return scalingTags(scaling)["eks:nodegroup-name"] != ""
	})
	groups, err := awsapi.Each(ctx, ours, func(ctx context.Context, scaling scalingtypes.AutoScalingGroup) (NodeGroup, error) {
		tags := scalingTags(scaling)
		group := NodeGroup{
			State: newState(scaling.AutoScalingGroupName, active),
			Key:   tags[names.TagNodeGroup], Stack: tags[names.TagStack], Kind: SelfManaged,
			AutoScalingGroups: []string{aws.ToString(scaling.AutoScalingGroupName)},
		}
		group.measure(all)
		if err := group.judgeScaling(ctx, scalingClient, scaling); err != nil {
			return group, err
		}
		return group, group.readImage(ctx, client, scaling)
	})
	if err != nil {
		return nil, err
	}
	return groups, readVersions(ctx, client, groups)
}

func scalingTags(scaling scalingtypes.AutoScalingGroup) map[string]string {
	return awsapi.Tags(scaling.Tags, func(tag scalingtypes.TagDescription) (key, value *string) { return tag.Key, tag.Value })
}

func (g *NodeGroup) readImage(ctx context.Context, client *ec2.Client, scaling scalingtypes.AutoScalingGroup) error {
	template := scaling.LaunchTemplate
	if mixed := scaling.MixedInstancesPolicy; mixed != nil && mixed.LaunchTemplate != nil {
		template = mixed.LaunchTemplate.LaunchTemplateSpecification
	}
	if template == nil {
		return nil
	}
	version := "$Default"
	if aws.ToString(template.Version) != "" {
		version = *template.Version
	}
	input := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: template.LaunchTemplateId, Versions: []string{version}}
	if template.LaunchTemplateId == nil {
		input.LaunchTemplateName = template.LaunchTemplateName
	}
	out, err := client.DescribeLaunchTemplateVersions(ctx, input)
	if awsapi.IsNotFound(err) {
		g.Status = degraded
		g.addIssue("Ec2LaunchTemplateNotFound", aws.String("its launch template, or version "+version+" of it, was deleted"))
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the launch template of %s: %w", g.Name, err)
	}
	for _, found := range out.LaunchTemplateVersions {
		if found.LaunchTemplateData != nil {
			g.Image = aws.ToString(found.LaunchTemplateData.ImageId)
		}
	}
	return nil
}

// readVersions takes each group's version from the name of its image.
func readVersions(ctx context.Context, client *ec2.Client, groups []NodeGroup) error {
	var ids []string
	for _, group := range groups {
		if strings.HasPrefix(group.Image, "ami-") && !slices.Contains(ids, group.Image) {
			ids = append(ids, group.Image)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	// A filter, unlike a list of IDs, lets an image that was withdrawn go missing without an error.
	input := &ec2.DescribeImagesInput{Filters: []ec2types.Filter{awsapi.Filter("image-id", ids...)}, IncludeDeprecated: aws.Bool(true)}
	images, err := awsapi.All(ctx, ec2.NewDescribeImagesPaginator(client, input),
		func(page *ec2.DescribeImagesOutput) []ec2types.Image { return page.Images })
	if err != nil {
		return fmt.Errorf("describe the nodes' images: %w", err)
	}
	for _, image := range images {
		match := minorInImageName.FindStringSubmatch(aws.ToString(image.Name))
		for i := range groups {
			if match != nil && groups[i].Image == aws.ToString(image.ImageId) {
				groups[i].Version = match[1]
			}
		}
	}
	return nil
}
