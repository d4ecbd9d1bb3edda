// Package access finds the roles through which people reach a cluster.
package access

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// Role returns the ARN of the cluster's "admin" or "viewer" role, from the tag on its access entry.
// Where several stacks have added to one cluster, stack chooses among them.
func Role(ctx context.Context, client *eks.Client, cluster, level, stack string) (string, error) {
	principals, err := awsapi.All(ctx, eks.NewListAccessEntriesPaginator(client, &eks.ListAccessEntriesInput{ClusterName: &cluster}),
		func(page *eks.ListAccessEntriesOutput) []string { return page.AccessEntries })
	if err != nil {
		return "", fmt.Errorf("list access entries (--role-arn does without them): %w", err)
	}
	entries, err := awsapi.Each(ctx, principals, func(ctx context.Context, principal string) (*types.AccessEntry, error) {
		out, err := client.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &cluster, PrincipalArn: &principal})
		if err != nil {
			return nil, fmt.Errorf("describe the access entry of %s (--role-arn does without it): %w", principal, err)
		}
		return out.AccessEntry, nil
	})
	if err != nil {
		return "", err
	}

	var roles []string
	for _, entry := range entries {
		if entry.Tags[names.TagAccess] != level {
			continue
		}
		if stack != "" && entry.Tags[names.TagStack] == stack {
			return aws.ToString(entry.PrincipalArn), nil
		}
		roles = append(roles, aws.ToString(entry.PrincipalArn))
	}
	switch len(roles) {
	case 0:
		return "", fmt.Errorf("cluster %s has no %s role of Keelson's: give --role-arn, or --as self to use your own identity", cluster, level)
	case 1:
		return roles[0], nil
	}
	return "", fmt.Errorf("cluster %s has several %s roles: give --stack, or --role-arn with one of %s",
		cluster, level, strings.Join(roles, ", "))
}
