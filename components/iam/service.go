package iam

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

// ClusterRoleArgs describes the control plane's role.
type ClusterRoleArgs struct {
	Scope scope.Scope
	// KeyARN is the key that encrypts Kubernetes data.
	KeyARN pulumi.StringInput
	// AutoMode adds what EKS needs to run nodes, volumes and load balancers.
	AutoMode bool
	// Windows adds what the control plane needs to give Windows pods their addresses.
	Windows bool
}

// NewClusterRole registers the role that EKS runs the control plane with.
func NewClusterRole(ctx *pulumi.Context, name string, args *ClusterRoleArgs, opts ...pulumi.ResourceOption) (*Role, error) {
	trust := policy.TrustService(args.Scope.Account.ServicePrincipal("eks"))
	trust.Condition = policy.Condition{
		"ArnLike":      {"aws:SourceArn": {args.Scope.ClusterARN()}},
		"StringEquals": {"aws:SourceAccount": {args.Scope.Account.ID}},
	}
	useKey := args.KeyARN.ToStringOutput().ApplyT(func(arn string) string {
		return policy.JSON(policy.Statement{
			Actions:   []string{"kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:ListGrants"},
			Resources: []string{arn},
		})
	}).(pulumi.StringOutput)
	policies := Policies{}.withManaged(args.Scope, "AmazonEKSClusterPolicy").withInline("encryption", useKey)
	if args.Windows {
		policies = policies.withManaged(args.Scope, "AmazonEKSVPCResourceController")
	}
	if args.AutoMode {
		trust.Actions = append(trust.Actions, "sts:TagSession")
		// AWS does not say that Auto Mode's sessions carry these keys, and without a session no node would launch.
		trust.Condition = policy.Condition{
			"ArnLikeIfExists": trust.Condition["ArnLike"], "StringEqualsIfExists": trust.Condition["StringEquals"],
		}
		policies = policies.withManaged(args.Scope, "AmazonEKSBlockStoragePolicy", "AmazonEKSComputePolicy",
			"AmazonEKSLoadBalancingPolicy", "AmazonEKSNetworkingPolicy")
	}
	return NewRole(ctx, name, &RoleArgs{
		Scope: args.Scope, Purpose: "cluster", Trust: pulumi.String(policy.JSON(trust)), Policies: policies,
	}, opts...)
}

// NodeRoleArgs describes the role of some EC2 nodes.
type NodeRoleArgs struct {
	Scope scope.Scope
	// Purpose follows the cluster's name in the role's generated name.
	Purpose string
	// Policies are given beside those that every node needs.
	Policies Policies
	// CNI adds the VPC CNI's rights, for a cluster whose CNI may have no role of its own.
	CNI bool
	// IPv6 says which rights those are.
	IPv6 bool
}

// NewNodeRole registers a role that lets nodes join, pull images and be reached through Session Manager.
func NewNodeRole(ctx *pulumi.Context, name string, args *NodeRoleArgs, opts ...pulumi.ResourceOption) (*Role, error) {
	policies := args.Policies.withManaged(args.Scope,
		"AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore")
	switch {
	case args.CNI && args.IPv6:
		policies = policies.withInline("cni", pulumi.String(policy.CNIForIPv6(args.Scope.Account)))
	case args.CNI:
		policies = policies.withManaged(args.Scope, "AmazonEKS_CNI_Policy")
	}
	return NewRole(ctx, name, &RoleArgs{
		Scope: args.Scope, Purpose: args.Purpose, Trust: trustEC2(args.Scope), Policies: policies,
	}, opts...)
}

// NewAutoModeNodeRole registers the role of the nodes that Auto Mode launches.
func NewAutoModeNodeRole(ctx *pulumi.Context, name string, s scope.Scope, opts ...pulumi.ResourceOption) (*Role, error) {
	return NewRole(ctx, name, &RoleArgs{
		Scope: s, Purpose: "auto-mode", Trust: trustEC2(s),
		Policies: Policies{}.withManaged(s, "AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly"),
	}, opts...)
}

// NewHybridNodeRole registers the role that machines outside AWS get from a Systems Manager activation.
// A machine can deregister only those whose activation has the cluster's tag.
func NewHybridNodeRole(ctx *pulumi.Context, name string, s scope.Scope, opts ...pulumi.ResourceOption) (*Role, error) {
	trust := policy.TrustService(s.Account.ServicePrincipal("ssm"))
	trust.Condition = policy.Condition{
		"ArnLike":      {"aws:SourceArn": {s.Account.ARN("ssm", "*")}},
		"StringEquals": {"aws:SourceAccount": {s.Account.ID}},
	}
	rights := policy.JSON(
		policy.Statement{
			Sid: "Join", Resources: []string{s.ClusterARN()},
			Actions: []string{"eks-auth:AssumeRoleForPodIdentity", "eks:DescribeCluster", "eks:ListAccessEntries"},
		},
		policy.Statement{Sid: "FindItself", Actions: []string{"ssm:DescribeInstanceInformation"}, Resources: []string{"*"}},
		policy.Statement{
			Sid: "Leave", Actions: []string{"ssm:DeregisterManagedInstance"}, Resources: []string{s.Account.ARN("ssm", "managed-instance/*")},
			Condition: policy.Condition{"StringEquals": {"ssm:resourceTag/" + names.TagCluster: {s.ClusterName}}},
		},
	)
	return NewRole(ctx, name, &RoleArgs{
		Scope: s, Purpose: "hybrid-node", Trust: pulumi.String(policy.JSON(trust)),
		Policies: Policies{}.withManaged(s, "AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore").withInline("node", pulumi.String(rights)),
	}, opts...)
}

// NewFargateRole registers the pod execution role, which only this cluster's profiles can use.
func NewFargateRole(ctx *pulumi.Context, name string, s scope.Scope, opts ...pulumi.ResourceOption) (*Role, error) {
	trust := policy.TrustService(s.Account.ServicePrincipal("eks-fargate-pods"))
	trust.Condition = policy.Condition{
		"ArnLike": {"aws:SourceArn": {s.Account.ARN("eks", "fargateprofile/"+s.ClusterName+"/*")}},
	}
	return NewRole(ctx, name, &RoleArgs{
		Scope: s, Purpose: "fargate", Trust: pulumi.String(policy.JSON(trust)),
		Policies: Policies{}.withManaged(s, "AmazonEKSFargatePodExecutionRolePolicy"),
	}, opts...)
}

func trustEC2(s scope.Scope) pulumi.String {
	return pulumi.String(policy.JSON(policy.TrustService(s.Account.ServicePrincipal("ec2"))))
}
