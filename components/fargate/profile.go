// Package fargate makes Fargate profiles.
package fargate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/network"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
)

// nameLimit leaves room, within 63 characters, for the 8 that Pulumi appends.
const nameLimit = 55

// ProfileArgs describes a profile.
type ProfileArgs struct {
	Scope   scope.Scope
	Cluster *cluster.Cluster
	Network *network.Network
	Config  config.FargateProfile
	Subnets []facts.Subnet
	// RoleARN is the pod execution role. EKS makes its access entry.
	RoleARN pulumi.StringInput
	// After is what the profile waits for beside its subnets' way out, such as its role's policies.
	After []pulumi.Resource
}

// Profile is a Fargate profile. A pod goes to Fargate only if the profile exists when the pod is made.
type Profile struct {
	pulumi.ResourceState

	// Name is generated. A profile cannot be changed, so each change builds a new one before the old one goes.
	Name pulumi.StringOutput
}

// NewProfile registers a profile.
func NewProfile(ctx *pulumi.Context, name string, args *ProfileArgs, opts ...pulumi.ResourceOption) (*Profile, error) {
	profile := &Profile{}
	if err := ctx.RegisterComponentResource("keelson:fargate:Profile", name, profile, opts...); err != nil {
		return nil, err
	}
	// Pulumi makes the physical name from this logical one.
	resource, err := eks.NewFargateProfile(ctx, names.Fit(nameLimit, name), &eks.FargateProfileArgs{
		ClusterName:         args.Cluster.Name,
		PodExecutionRoleArn: args.RoleARN,
		SubnetIds:           args.Network.SubnetIDs(args.Subnets),
		Selectors:           selectors(args.Config.Selectors),
		Tags:                args.Scope.WithTags(args.Config.Tags).TagInputs(),
	}, pulumi.Parent(profile), pulumi.DependsOn(args.After), pulumi.DependsOn(args.Network.WayOut(args.Subnets)))
	if err != nil {
		return nil, err
	}
	profile.Name = resource.FargateProfileName
	return profile, ctx.RegisterResourceOutputs(profile, pulumi.Map{})
}

// selectors are a set: they are sent sorted, and once each.
func selectors(configured []config.FargateSelector) eks.FargateProfileSelectorArray {
	byContent := map[string]eks.FargateProfileSelectorArgs{}
	for _, selector := range configured {
		inputs := eks.FargateProfileSelectorArgs{Namespace: pulumi.String(selector.Namespace)}
		if len(selector.Labels) > 0 {
			inputs.Labels = pulumi.ToStringMap(selector.Labels)
		}
		byContent[fmt.Sprintf("%q %q", selector.Namespace, selector.Labels)] = inputs
	}
	var sorted eks.FargateProfileSelectorArray
	for _, content := range slices.Sorted(maps.Keys(byContent)) {
		sorted = append(sorted, byContent[content])
	}
	return sorted
}
