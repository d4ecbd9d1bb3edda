package nodes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
)

var eksEffects = map[config.TaintEffect]pulumi.String{
	config.NoSchedule:       "NO_SCHEDULE",
	config.PreferNoSchedule: "PREFER_NO_SCHEDULE",
	config.NoExecute:        "NO_EXECUTE",
}

func (b *builder) managed() error {
	settings, settled := b.args.Config, b.args.Facts
	template, err := b.template(nil)
	if err != nil {
		return err
	}
	inputs := &eks.NodeGroupArgs{
		ClusterName:         b.args.Cluster.Name,
		NodeGroupNamePrefix: pulumi.String(names.Prefix(names.NodeGroupPrefixLimit, b.args.Key)),
		NodeRoleArn:         b.args.RoleARN,
		SubnetIds:           b.args.Network.SubnetIDs(settled.Subnets),
		InstanceTypes:       pulumi.ToStringArray(b.instanceTypes()),
		CapacityType:        input.Constant(settings.Capacity),
		LaunchTemplate:      eks.NodeGroupLaunchTemplateArgs{Id: template.id, Version: template.version},
		ScalingConfig: eks.NodeGroupScalingConfigArgs{
			MinSize: pulumi.Int(*settings.Size.Min), MaxSize: pulumi.Int(*settings.Size.Max), DesiredSize: pulumi.Int(settled.Desired),
		},
		UpdateConfig: eks.NodeGroupUpdateConfigArgs{
			MaxUnavailable:           input.OptionalInt(settings.Update.MaxUnavailable.Count),
			MaxUnavailablePercentage: input.OptionalInt(settings.Update.MaxUnavailable.Percent),
		},
		ForceUpdateVersion: pulumi.Bool(settings.Update.Force),
		NodeRepairConfig:   eks.NodeGroupNodeRepairConfigArgs{Enabled: pulumi.Bool(config.On(settings.Repair))},
		Labels:             pulumi.ToStringMap(b.spec.Tagging().NodeLabels()),
		Taints:             eksTaints(settings.Taints),
		Tags:               b.scope.WithTags(map[string]string{names.TagSizeLimits: names.SizeLimits(*settings.Size.Min, *settings.Size.Max)}).TagInputs(),
	}
	// EKS refuses all three beside a template that names an image.
	if settings.Image.ID == "" {
		inputs.AmiType = pulumi.String(settled.AMIType)
		inputs.Version = pulumi.String(settings.Version)
		inputs.ReleaseVersion = input.OptionalString(settled.Release)
	}
	options := b.capacityOptions("scalingConfig.desiredSize")
	if timeout := settings.Update.Timeout; timeout != "" {
		// Deleting a group drains its nodes as a roll does.
		options = append(options, pulumi.Timeouts(&pulumi.CustomTimeouts{Update: timeout, Delete: timeout}))
	}
	resource, err := eks.NewNodeGroup(b.ctx, b.name, inputs, options...)
	if err != nil {
		return err
	}
	b.group.Name, b.group.Capacity = resource.NodeGroupName, resource
	first := pulumi.Int(0)
	return b.tagAutoScalingGroup(resource.Resources.Index(first).AutoscalingGroups().Index(first).Name().Elem())
}

// tagAutoScalingGroup tags the group that EKS makes, which gets none of the node group's own tags.
func (b *builder) tagAutoScalingGroup(groupName pulumi.StringOutput) error {
	tags := b.spec.Tagging().AutoScalingTags()
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if _, err := autoscaling.NewTag(b.ctx, b.name+"/"+key, &autoscaling.TagArgs{
			AutoscalingGroupName: groupName,
			// Instances get their tags from the launch template.
			Tag: autoscaling.TagTagArgs{Key: pulumi.String(key), Value: pulumi.String(tags[key]), PropagateAtLaunch: pulumi.Bool(false)},
		}, pulumi.Parent(b.group)); err != nil {
			return err
		}
	}
	return nil
}

func eksTaints(taints []config.Taint) eks.NodeGroupTaintArray {
	sorted := slices.SortedFunc(slices.Values(taints), func(a, b config.Taint) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Effect, b.Effect))
	})
	inputs := eks.NodeGroupTaintArray{}
	for _, taint := range sorted {
		inputs = append(inputs, eks.NodeGroupTaintArgs{
			Key: pulumi.String(taint.Key), Value: input.OptionalString(taint.Value), Effect: eksEffects[taint.Effect],
		})
	}
	return inputs
}
