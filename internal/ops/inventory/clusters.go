package inventory

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// Cluster is one line of the list.
type Cluster struct {
	Name string `json:"name"`
	// Stack is PROJECT/STACK, and empty for a cluster that Keelson did not build.
	Stack   string `json:"stack"`
	Status  string `json:"status"`
	Version string `json:"version"`
	// Support is the stage that the version is in now.
	Support string `json:"support"`
	// EndOfSupport is the day from which AWS upgrades the control plane by itself, given its support policy.
	EndOfSupport         string `json:"endOfSupport"`
	EndOfStandardSupport string `json:"endOfStandardSupport"`
	EndOfExtendedSupport string `json:"endOfExtendedSupport"`
}

// ClusterNames lists the names of all the region's clusters, in order.
func ClusterNames(ctx context.Context, client *eks.Client) ([]string, error) {
	all, err := awsapi.All(ctx, eks.NewListClustersPaginator(client, &eks.ListClustersInput{}),
		func(page *eks.ListClustersOutput) []string { return page.Clusters })
	if err != nil {
		return nil, fmt.Errorf("list clusters: %w", err)
	}
	slices.Sort(all)
	return all, nil
}

// Clusters lists the clusters that Keelson built, or all of them.
func Clusters(ctx context.Context, client *eks.Client, all bool) ([]Cluster, error) {
	listed, err := ClusterNames(ctx, client)
	if err != nil {
		return nil, err
	}
	described, err := awsapi.Each(ctx, listed, func(ctx context.Context, name string) (*types.Cluster, error) {
		return awsapi.Cluster(ctx, client, name)
	})
	if err != nil {
		return nil, err
	}
	versions, err := Versions(ctx, client, true)
	if err != nil {
		return nil, err
	}
	clusters := []Cluster{}
	for _, cluster := range described {
		if all || cluster.Tags[names.TagStack] != "" {
			clusters = append(clusters, summarise(cluster, versions))
		}
	}
	return clusters, nil
}

func summarise(cluster *types.Cluster, versions []Version) Cluster {
	summary := Cluster{
		Name:    aws.ToString(cluster.Name),
		Stack:   cluster.Tags[names.TagStack],
		Status:  string(cluster.Status),
		Version: aws.ToString(cluster.Version),
	}
	at := slices.IndexFunc(versions, func(version Version) bool { return version.Version == summary.Version })
	if at < 0 {
		return summary
	}
	summary.Support = versions[at].Support
	summary.EndOfStandardSupport = versions[at].EndOfStandardSupport
	summary.EndOfExtendedSupport = versions[at].EndOfExtendedSupport
	summary.EndOfSupport = summary.EndOfExtendedSupport
	if cluster.UpgradePolicy != nil && cluster.UpgradePolicy.SupportType == types.SupportTypeStandard {
		summary.EndOfSupport = summary.EndOfStandardSupport
	}
	return summary
}
