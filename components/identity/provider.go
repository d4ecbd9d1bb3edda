package identity

import (
	awsiam "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/scope"
)

// audience is that of the tokens that EKS projects into pods, in every partition.
const audience = "sts.amazonaws.com"

// OIDCProviderArgs describes a cluster's IAM OIDC provider.
type OIDCProviderArgs struct {
	Scope   scope.Scope
	Cluster *cluster.Cluster
}

// OIDCProvider makes IAM trust a cluster's service account tokens, as IRSA needs.
type OIDCProvider struct {
	pulumi.ResourceState

	ARN pulumi.StringOutput
}

// NewOIDCProvider registers the provider. IAM allows one for an issuer.
func NewOIDCProvider(ctx *pulumi.Context, name string, args *OIDCProviderArgs, opts ...pulumi.ResourceOption) (*OIDCProvider, error) {
	provider := &OIDCProvider{}
	if err := ctx.RegisterComponentResource("keelson:identity:OIDCProvider", name, provider, opts...); err != nil {
		return nil, err
	}
	// IAM checks EKS's issuers against its own list of certificate authorities, so no thumbprint is sent.
	resource, err := awsiam.NewOpenIdConnectProvider(ctx, name, &awsiam.OpenIdConnectProviderArgs{
		Url:           args.Cluster.OIDCIssuer,
		ClientIdLists: pulumi.StringArray{pulumi.String(audience)},
		Tags:          args.Scope.TagInputs(),
	}, pulumi.Parent(provider), pulumi.DeleteBeforeReplace(true))
	if err != nil {
		return nil, err
	}
	provider.ARN = resource.Arn
	return provider, ctx.RegisterResourceOutputs(provider, pulumi.Map{})
}
