// Package iam makes the roles of a cluster, its nodes and the people who use it.
package iam

import (
	"maps"
	"slices"

	awsiam "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
)

// Policies are what a role may do.
type Policies struct {
	// ARNs name managed policies.
	ARNs []string
	// Inline holds policy documents in JSON, by name.
	Inline map[string]pulumi.StringInput
}

// RoleArgs describes a role.
type RoleArgs struct {
	Scope scope.Scope
	// Purpose follows the cluster's name in the role's generated name. Changing it replaces the role.
	Purpose string
	// Trust is the trust policy, in JSON.
	Trust    pulumi.StringInput
	Policies Policies
}

// Role is an IAM role with its policies. Its outputs do not wait for the policies:
// depend on the Role itself where they must be in place.
type Role struct {
	pulumi.ResourceState

	ARN  pulumi.StringOutput
	Name pulumi.StringOutput
}

// NewRole registers a role within the scope's permissions boundary.
func NewRole(ctx *pulumi.Context, name string, args *RoleArgs, opts ...pulumi.ResourceOption) (*Role, error) {
	role := &Role{}
	if err := ctx.RegisterComponentResource("keelson:iam:Role", name, role, opts...); err != nil {
		return nil, err
	}
	resource, err := awsiam.NewRole(ctx, name, &awsiam.RoleArgs{
		NamePrefix:          pulumi.String(names.Prefix(names.RolePrefixLimit, args.Scope.ClusterName, args.Purpose)),
		AssumeRolePolicy:    args.Trust,
		PermissionsBoundary: input.OptionalString(args.Scope.PermissionsBoundary),
		Tags:                args.Scope.TagInputs(),
	}, pulumi.Parent(role))
	if err != nil {
		return nil, err
	}
	role.ARN, role.Name = resource.Arn, resource.Name

	for _, arn := range input.Sorted(args.Policies.ARNs) {
		if _, err := awsiam.NewRolePolicyAttachment(ctx, name+"/"+names.IAMResource(arn), &awsiam.RolePolicyAttachmentArgs{
			Role:      resource.Name,
			PolicyArn: pulumi.String(arn),
		}, pulumi.Parent(role)); err != nil {
			return nil, err
		}
	}
	for _, policyName := range slices.Sorted(maps.Keys(args.Policies.Inline)) {
		if _, err := awsiam.NewRolePolicy(ctx, name+"/"+policyName, &awsiam.RolePolicyArgs{
			Name:   pulumi.String(policyName),
			Role:   resource.Name,
			Policy: args.Policies.Inline[policyName],
		}, pulumi.Parent(role)); err != nil {
			return nil, err
		}
	}
	return role, ctx.RegisterResourceOutputs(role, pulumi.Map{})
}

// withManaged adds AWS's managed policies, by name.
func (p Policies) withManaged(s scope.Scope, policyNames ...string) Policies {
	p.ARNs = slices.Clone(p.ARNs)
	for _, name := range policyNames {
		p.ARNs = append(p.ARNs, s.Account.ManagedPolicyARN(name))
	}
	return p
}

// withInline adds an inline policy.
func (p Policies) withInline(name string, document pulumi.StringInput) Policies {
	inline := map[string]pulumi.StringInput{name: document}
	maps.Copy(inline, p.Inline)
	p.Inline = inline
	return p
}
