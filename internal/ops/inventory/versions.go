// Package inventory lists a region's clusters and the Kubernetes versions that EKS offers there.
package inventory

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/versions"
)

// The stages of a version's life.
const (
	Standard    = "standard"
	Extended    = "extended"
	Unsupported = "unsupported"
)

// Version is a Kubernetes minor version at EKS. Its dates are YYYY-MM-DD.
type Version struct {
	Version              string `json:"version"`
	Default              bool   `json:"default"`
	Support              string `json:"support"`
	EndOfStandardSupport string `json:"endOfStandardSupport"`
	EndOfExtendedSupport string `json:"endOfExtendedSupport"`
}

// Versions lists the versions on offer, newest first, and with retired also those past their support.
func Versions(ctx context.Context, client *eks.Client, retired bool) ([]Version, error) {
	known, err := awsapi.All(ctx,
		eks.NewDescribeClusterVersionsPaginator(client, &eks.DescribeClusterVersionsInput{IncludeAll: aws.Bool(true)}),
		func(page *eks.DescribeClusterVersionsOutput) []types.ClusterVersionInformation {
			return page.ClusterVersions
		})
	if err != nil {
		return nil, fmt.Errorf("list Kubernetes versions: %w", err)
	}
	listed := []Version{}
	for _, version := range known {
		if stage := support(version); retired || stage != Unsupported {
			listed = append(listed, Version{
				Version:              aws.ToString(version.ClusterVersion),
				Default:              version.DefaultVersion,
				Support:              stage,
				EndOfStandardSupport: date(version.EndOfStandardSupportDate),
				EndOfExtendedSupport: date(version.EndOfExtendedSupportDate),
			})
		}
	}
	slices.SortFunc(listed, func(a, b Version) int { return minor(b) - minor(a) })
	return listed, nil
}

func minor(version Version) int {
	number, _ := versions.Parse(version.Version)
	return number
}

func support(version types.ClusterVersionInformation) string {
	switch version.VersionStatus {
	case types.VersionStatusStandardSupport:
		return Standard
	case types.VersionStatusExtendedSupport:
		return Extended
	}
	return Unsupported
}

func date(moment *time.Time) string {
	if moment == nil {
		return ""
	}
	return moment.UTC().Format(time.DateOnly)
}
