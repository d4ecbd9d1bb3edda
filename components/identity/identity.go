// Package identity gives Kubernetes service accounts AWS roles, through pod identity or IRSA.
package identity

import (
	"errors"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/policy"
)

// RoleAnnotation is the service account annotation that holds an IRSA role's ARN.
const RoleAnnotation = "eks.amazonaws.com/role-arn"

// Args describes a service account's role.
type Args struct {
	Scope          scope.Scope
	Cluster        *cluster.Cluster
	Namespace      string
	ServiceAccount string
	Via            config.Via
	// OIDCProviderARN is the cluster's IAM OIDC provider. IRSA needs it.
	OIDCProviderARN pulumi.StringInput
	Policies        iam.Policies
	// RoleARN is a role that exists, in place of a new one with Policies.
	RoleARN string
}

// Identity is a service account's role and, with pod identity, its association. Pods get credentials only
// if both exist when they start, so whatever starts them should depend on the Identity itself.
type Identity struct {
	pulumi.ResourceState

	RoleARN pulumi.StringOutput
}

// New registers an identity. EKS allows one association for a service account, so name it by that account.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Identity, error) {
	if args.Via == config.IRSA && args.OIDCProviderARN == nil {
		return nil, errors.New("register identity " + name + ": IRSA needs OIDCProviderARN")
	}
	identity := &Identity{}
	if err := ctx.RegisterComponentResource("keelson:identity:Identity", name, identity, opts...); err != nil {
		return nil, err
	}
	identity.RoleARN = pulumi.String(args.RoleARN).ToStringOutput()
	var after []pulumi.Resource
	if args.RoleARN == "" {
		role, err := iam.NewRole(ctx, name, &iam.RoleArgs{
			Scope: args.Scope, Purpose: args.ServiceAccount, Trust: args.trust(), Policies: args.Policies,
		}, pulumi.Parent(identity))
		if err != nil {
			return nil, err
		}
		identity.RoleARN, after = role.ARN, []pulumi.Resource{role}
	}
	if args.Via == config.PodIdentity {
		if _, err := eks.NewPodIdentityAssociation(ctx, name, &eks.PodIdentityAssociationArgs{
			ClusterName:    args.Cluster.Name,
			Namespace:      pulumi.String(args.Namespace),
			ServiceAccount: pulumi.String(args.ServiceAccount),
			RoleArn:        identity.RoleARN,
			Tags:           args.Scope.TagInputs(),
		}, pulumi.Parent(identity), pulumi.DependsOn(after), pulumi.DeleteBeforeReplace(true)); err != nil {
			return nil, err
		}
	}
	return identity, ctx.RegisterResourceOutputs(identity, pulumi.Map{})
}

// trust admits this one service account of this one cluster.
func (args *Args) trust() pulumi.StringInput {
	if args.Via == config.PodIdentity {
		return pulumi.String(policy.JSON(policy.Statement{
			Principal: policy.Principal{Service: []string{args.Scope.Account.ServicePrincipal("pods.eks")}},
			Actions:   []string{"sts:AssumeRole", "sts:TagSession"},
			Condition: policy.Condition{"StringEquals": {
				"aws:RequestTag/eks-cluster-arn":            {args.Scope.ClusterARN()},
				"aws:RequestTag/kubernetes-namespace":       {args.Namespace},
				"aws:RequestTag/kubernetes-service-account": {args.ServiceAccount},
			}},
		}))
	}
	return args.OIDCProviderARN.ToStringOutput().ApplyT(func(providerARN string) string {
		_, issuer, _ := strings.Cut(providerARN, ":oidc-provider/")
		return policy.JSON(policy.Statement{
			Principal: policy.Principal{Federated: []string{providerARN}},
			Actions:   []string{"sts:AssumeRoleWithWebIdentity"},
			Condition: policy.Condition{"StringEquals": {
				issuer + ":aud": {audience},
				issuer + ":sub": {"system:serviceaccount:" + args.Namespace + ":" + args.ServiceAccount},
			}},
		})
	}).(pulumi.StringOutput)
}
