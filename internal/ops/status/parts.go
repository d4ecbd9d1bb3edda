package status

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

// FargateProfile is a profile and the pods that it takes.
type FargateProfile struct {
	State
	Selectors []Selector `json:"selectors"`
}

// Selector matches pods by namespace and labels.
type Selector struct {
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels,omitempty"`
}

// Addon is an installed EKS add-on.
type Addon struct {
	State
	Version string `json:"version"`
}

func readFargateProfiles(ctx context.Context, client *eks.Client, cluster string) ([]FargateProfile, error) {
	listed, err := awsapi.All(ctx, eks.NewListFargateProfilesPaginator(client, &eks.ListFargateProfilesInput{ClusterName: &cluster}),
		func(page *eks.ListFargateProfilesOutput) []string { return page.FargateProfileNames })
	if err != nil {
		return nil, fmt.Errorf("list Fargate profiles: %w", err)
	}
	slices.Sort(listed)
	return awsapi.Each(ctx, listed, func(ctx context.Context, name string) (FargateProfile, error) {
		out, err := client.DescribeFargateProfile(ctx, &eks.DescribeFargateProfileInput{ClusterName: &cluster, FargateProfileName: &name})
		if err != nil {
			return FargateProfile{}, fmt.Errorf("describe Fargate profile %s: %w", name, err)
		}
		live := out.FargateProfile
		profile := FargateProfile{State: newState(&name, live.Status)}
		for _, selector := range live.Selectors {
			profile.Selectors = append(profile.Selectors, Selector{aws.ToString(selector.Namespace), selector.Labels})
		}
		if live.Health != nil {
			for _, issue := range live.Health.Issues {
				profile.addIssue(string(issue.Code), issue.Message)
			}
		}
		return profile, nil
	})
}

func readAddons(ctx context.Context, client *eks.Client, cluster string) ([]Addon, error) {
	listed, err := awsapi.All(ctx, eks.NewListAddonsPaginator(client, &eks.ListAddonsInput{ClusterName: &cluster}),
		func(page *eks.ListAddonsOutput) []string { return page.Addons })
	if err != nil {
		return nil, fmt.Errorf("list add-ons: %w", err)
	}
	slices.Sort(listed)
	return awsapi.Each(ctx, listed, func(ctx context.Context, name string) (Addon, error) {
		out, err := client.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &cluster, AddonName: &name})
		if err != nil {
			return Addon{}, fmt.Errorf("describe add-on %s: %w", name, err)
		}
		addon := Addon{State: newState(&name, out.Addon.Status), Version: aws.ToString(out.Addon.AddonVersion)}
		if out.Addon.Health != nil {
			for _, issue := range out.Addon.Health.Issues {
				addon.addIssue(string(issue.Code), issue.Message)
			}
		}
		return addon, nil
	})
}
