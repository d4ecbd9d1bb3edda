package nodes

import (
	"maps"
	"path"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
)

func (b *builder) selfManaged() error {
	settings := b.args.Config
	profile, err := b.instanceProfile()
	if err != nil {
		return err
	}
	template, err := b.template(profile)
	if err != nil {
		return err
	}
	var overrides autoscaling.GroupMixedInstancesPolicyLaunchTemplateOverrideArray
	for _, instanceType := range b.instanceTypes() {
		overrides = append(overrides, autoscaling.GroupMixedInstancesPolicyLaunchTemplateOverrideArgs{InstanceType: pulumi.String(instanceType)})
	}
	resource, err := autoscaling.NewGroup(b.ctx, b.name, &autoscaling.GroupArgs{
		NamePrefix:         b.longPrefix(),
		VpcZoneIdentifiers: b.args.Network.SubnetIDs(b.args.Facts.Subnets),
		MinSize:            pulumi.Int(*settings.Size.Min),
		MaxSize:            pulumi.Int(*settings.Size.Max),
		DesiredCapacity:    pulumi.Int(b.args.Facts.Desired),
		MixedInstancesPolicy: autoscaling.GroupMixedInstancesPolicyArgs{
			LaunchTemplate: autoscaling.GroupMixedInstancesPolicyLaunchTemplateArgs{
				LaunchTemplateSpecification: autoscaling.GroupMixedInstancesPolicyLaunchTemplateLaunchTemplateSpecificationArgs{
					LaunchTemplateId: template.id, Version: template.version,
				},
				Overrides: overrides,
			},
			InstancesDistribution: distribution(settings),
		},
		InstanceRefresh: autoscaling.GroupInstanceRefreshArgs{
			Strategy: pulumi.String("Rolling"),
			Preferences: autoscaling.GroupInstanceRefreshPreferencesArgs{
				MinHealthyPercentage: pulumi.Int(minHealthyPercent(settings.Update.MaxUnavailable, *settings.Size.Max)),
				SkipMatching:         pulumi.Bool(true),
			},
		},
		// A refresh counts a new instance as healthy after this long, which gives its node time to join.
		DefaultInstanceWarmup: pulumi.Int(joinSeconds(settings.OS)),
		// Rebalancing ends instances without draining them, and fights the autoscaler.
		SuspendedProcesses: pulumi.StringArray{pulumi.String("AZRebalance")},
		// Sent even when empty: left out, the provider would keep the target groups that are attached.
		TargetGroupArns: pulumi.ToStringArray(input.Sorted(settings.TargetGroupARNs)),
		Tags:            b.autoScalingTags(),
	}, b.capacityOptions("desiredCapacity")...)
	if err != nil {
		return err
	}
	b.group.Name, b.group.Capacity = resource.Name, resource
	return nil
}

func joinSeconds(os config.OS) int {
	if os.IsWindows() {
		return 600 // It prepares itself and restarts before the kubelet starts.
	}
	return 180
}

// instanceProfile gives the name of the supplied profile, or of a new one for the nodes' role.
func (b *builder) instanceProfile() (pulumi.StringPtrInput, error) {
	if supplied := b.args.Config.InstanceProfile; supplied != "" {
		return pulumi.String(path.Base(supplied)), nil
	}
	profile, err := iam.NewInstanceProfile(b.ctx, b.name, &iam.InstanceProfileArgs{
		NamePrefix: b.longPrefix(),
		Role:       b.args.RoleARN.ToStringOutput().ApplyT(path.Base),
		Tags:       b.scope.TagInputs(),
		// Running instances keep the credentials of their role, so a new role needs a new profile and a roll.
	}, pulumi.Parent(b.group), pulumi.ReplaceOnChanges([]string{"role"}))
	if err != nil {
		return nil, err
	}
	return profile.Name, nil
}

func distribution(settings config.NodeGroup) autoscaling.GroupMixedInstancesPolicyInstancesDistributionArgs {
	onDemandPercent := 100
	if settings.Capacity == config.Spot {
		onDemandPercent = settings.OnDemandPercent
	}
	return autoscaling.GroupMixedInstancesPolicyInstancesDistributionArgs{
		OnDemandAllocationStrategy:          pulumi.String("prioritized"),
		OnDemandBaseCapacity:                pulumi.Int(settings.OnDemandBase),
		OnDemandPercentageAboveBaseCapacity: pulumi.Int(onDemandPercent),
		SpotAllocationStrategy:              pulumi.String("price-capacity-optimized"),
		SpotMaxPrice:                        input.OptionalString(settings.SpotMaxPrice),
	}
}

// minHealthyPercent turns an update limit into the share that a refresh takes. A count is taken as a share of
// the largest size, so that it holds at every size.
func minHealthyPercent(unavailable config.Amount, maxSize int) int {
	if unavailable.Percent > 0 {
		return 100 - unavailable.Percent
	}
	return 100 - min(100, 100*unavailable.Count/max(1, maxSize))
}

func (b *builder) autoScalingTags() autoscaling.GroupTagArray {
	tags := b.spec.Tagging().AutoScalingTags()
	var inputs autoscaling.GroupTagArray
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		// Instances get their tags from the launch template.
		inputs = append(inputs, autoscaling.GroupTagArgs{
			Key: pulumi.String(key), Value: pulumi.String(tags[key]), PropagateAtLaunch: pulumi.Bool(false),
		})
	}
	return inputs
}

func (b *builder) longPrefix() pulumi.String {
	return pulumi.String(names.Prefix(names.LongPrefixLimit, b.scope.ClusterName, b.args.Key))
}
