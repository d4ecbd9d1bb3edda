// Package access lets principals into a cluster.
package access

import (
	"cmp"
	"path"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
)

// EntryArgs describes one principal's access.
type EntryArgs struct {
	Scope        scope.Scope
	Cluster      *cluster.Cluster
	PrincipalARN pulumi.StringInput
	// Type is standard if empty. An entry for the role of nodes takes no policies, groups or user name.
	Type     config.EntryType
	Policies []config.AccessPolicy
	Groups   []string
	Username string
	// After is what the entry waits for.
	After []pulumi.Resource
}

// Entry is an access entry with its policies. Depend on it to wait until the principal is let in.
type Entry struct {
	pulumi.ResourceState
}

// NewEntry registers an entry. EKS allows one for a principal, so name it by that principal.
func NewEntry(ctx *pulumi.Context, name string, args *EntryArgs, opts ...pulumi.ResourceOption) (*Entry, error) {
	entry := &Entry{}
	if err := ctx.RegisterComponentResource("keelson:access:Entry", name, entry, opts...); err != nil {
		return nil, err
	}
	resource, err := eks.NewAccessEntry(ctx, name, &eks.AccessEntryArgs{
		ClusterName:      args.Cluster.Name,
		PrincipalArn:     args.PrincipalARN,
		Type:             input.Constant(cmp.Or(args.Type, config.EntryStandard)),
		KubernetesGroups: groups(args),
		UserName:         input.OptionalString(args.Username),
		Tags:             args.Scope.TagInputs(),
	}, pulumi.Parent(entry), pulumi.DependsOn(args.After), pulumi.DeleteBeforeReplace(true))
	if err != nil {
		return nil, err
	}
	for _, policy := range args.Policies {
		arn := policy.ARN(args.Scope.Account.Partition)
		reach := eks.AccessPolicyAssociationAccessScopeArgs{Type: pulumi.String("cluster")}
		if len(policy.Namespaces) > 0 {
			reach = eks.AccessPolicyAssociationAccessScopeArgs{Type: pulumi.String("namespace"), Namespaces: input.Set(policy.Namespaces)}
		}
		// EKS keys an association by principal and policy, so deleting the old one last would delete the new one.
		if _, err := eks.NewAccessPolicyAssociation(ctx, name+"/"+path.Base(arn), &eks.AccessPolicyAssociationArgs{
			ClusterName:  resource.ClusterName,
			PrincipalArn: resource.PrincipalArn,
			PolicyArn:    pulumi.String(arn),
			AccessScope:  reach,
		}, pulumi.Parent(entry), pulumi.DeleteBeforeReplace(true)); err != nil {
			return nil, err
		}
	}
	return entry, ctx.RegisterResourceOutputs(entry, pulumi.Map{})
}

// groups are sent even when there are none: left out, the provider would keep those that the entry has.
func groups(args *EntryArgs) pulumi.StringArrayInput {
	if args.Type.ForNodes() {
		return nil
	}
	return pulumi.ToStringArray(input.Sorted(args.Groups))
}
