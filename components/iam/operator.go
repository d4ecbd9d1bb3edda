package iam

import (
	awsiam "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

// OperatorRoleArgs describes a role that people and pipelines assume to use the cluster.
type OperatorRoleArgs struct {
	Scope scope.Scope
	// Purpose is "admin" or "viewer".
	Purpose string
	// Principals may assume the role: ARNs, or role/NAME and user/NAME in this account.
	// "root" admits whoever in the account holds the assume-role policy.
	Principals []string
}

// OperatorRole is such a role, with a managed policy that allows assuming it.
type OperatorRole struct {
	pulumi.ResourceState

	ARN             pulumi.StringOutput
	AssumePolicyARN pulumi.StringOutput
}

// NewOperatorRole registers the role and its assume-role policy. In AWS the role may only describe the cluster;
// its rights in Kubernetes come from an access entry.
func NewOperatorRole(ctx *pulumi.Context, name string, args *OperatorRoleArgs, opts ...pulumi.ResourceOption) (*OperatorRole, error) {
	operator := &OperatorRole{}
	if err := ctx.RegisterComponentResource("keelson:iam:OperatorRole", name, operator, opts...); err != nil {
		return nil, err
	}
	// Sessions that carry transitive tags or a source identity, as those of pod identity and of some identity
	// providers do, can chain only into a role that lets them pass these on.
	assume := []string{"sts:AssumeRole", "sts:SetSourceIdentity", "sts:TagSession"}
	trust := policy.Statement{Actions: assume}
	for _, principal := range args.Principals {
		trust.Principal.AWS = append(trust.Principal.AWS, args.Scope.Account.IAMARN(principal))
	}
	describe := policy.Statement{Actions: []string{"eks:DescribeCluster"}, Resources: []string{args.Scope.ClusterARN()}}
	role, err := NewRole(ctx, name, &RoleArgs{
		Scope:    args.Scope,
		Purpose:  args.Purpose,
		Trust:    pulumi.String(policy.JSON(trust)),
		Policies: Policies{}.withInline("describe-cluster", pulumi.String(policy.JSON(describe))),
	}, pulumi.Parent(operator))
	if err != nil {
		return nil, err
	}
	assumePolicy, err := awsiam.NewPolicy(ctx, name+"/assume", &awsiam.PolicyArgs{
		NamePrefix: pulumi.String(names.Prefix(names.LongPrefixLimit, args.Scope.ClusterName, "assume", args.Purpose)),
		Policy: role.ARN.ApplyT(func(arn string) string {
			return policy.JSON(policy.Statement{Actions: assume, Resources: []string{arn}})
		}),
		Tags: args.Scope.TagInputs(),
	}, pulumi.Parent(operator))
	if err != nil {
		return nil, err
	}
	operator.ARN, operator.AssumePolicyARN = role.ARN, assumePolicy.Arn
	return operator, ctx.RegisterResourceOutputs(operator, pulumi.Map{})
}
