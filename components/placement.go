package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/fargate"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
)

// computeButFargate leaves out the profiles. They are made one at a time, so pods wait only for their own.
func (b *builder) computeButFargate() []pulumi.Resource {
	return slices.DeleteFunc(slices.Clone(b.compute), func(resource pulumi.Resource) bool {
		_, isProfile := resource.(*fargate.Profile)
		return isProfile
	})
}

// addonProfiles are the Fargate profiles that may select an add-on's pods.
func (b *builder) addonProfiles(name string) []pulumi.Resource {
	_, known := catalog.Addons()[name]
	return b.profilesWhere(func(stack config.Stack) bool { return !known || stack.AddonOnFargate(name) })
}

// chartProfiles are the Fargate profiles that may select a chart's pods.
func (b *builder) chartProfiles(name string) []pulumi.Resource {
	_, known := catalog.Charts()[name]
	return b.profilesWhere(func(stack config.Stack) bool { return !known || stack.ChartOnFargate(name) })
}

// profilesWhere tries each profile as if it were the stack's only one.
func (b *builder) profilesWhere(selects func(config.Stack) bool) []pulumi.Resource {
	var profiles []pulumi.Resource
	for _, key := range slices.Sorted(maps.Keys(b.platform.FargateProfiles)) {
		alone := b.stack
		alone.FargateProfiles = map[string]config.FargateProfile{key: b.stack.FargateProfiles[key]}
		if selects(alone) {
			profiles = append(profiles, b.platform.FargateProfiles[key])
		}
	}
	return profiles
}

func (b *builder) coreDNSNeedsPools() bool {
	return len(b.stack.Karpenter.Pools) > 0 && !b.stack.AddonOnFargate(catalog.CoreDNS) && b.systemNodes() == 0
}

// systemNodes counts the Linux nodes that the groups start with, and that pods which tolerate only CriticalAddonsOnly can use.
func (b *builder) systemNodes() int {
	count := 0
	for _, group := range b.stack.NodeGroups {
		if !group.OS.IsWindows() && !slices.ContainsFunc(group.Taints, func(taint config.Taint) bool {
			return taint.Key != catalog.CriticalAddonsOnly && taint.Effect != config.PreferNoSchedule
		}) {
			count += *group.Size.Desired
		}
	}
	return count
}
