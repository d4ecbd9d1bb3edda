package access

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
)

// SignInArgs describes sign-in through an external OpenID Connect provider.
type SignInArgs struct {
	Scope   scope.Scope
	Cluster *cluster.Cluster
	Config  config.OIDC
	// After is what the association waits for. It updates the control plane, and EKS refuses
	// some other calls meanwhile.
	After []pulumi.Resource
}

// SignIn makes a cluster accept an external provider's tokens.
type SignIn struct {
	pulumi.ResourceState
}

// NewSignIn associates the provider with the cluster. EKS allows one, and a change replaces it.
func NewSignIn(ctx *pulumi.Context, name string, args *SignInArgs, opts ...pulumi.ResourceOption) (*SignIn, error) {
	signIn := &SignIn{}
	if err := ctx.RegisterComponentResource("keelson:access:SignIn", name, signIn, opts...); err != nil {
		return nil, err
	}
	oidc := eks.IdentityProviderConfigOidcArgs{
		IdentityProviderConfigName: pulumi.String("keelson"),
		IssuerUrl:                  pulumi.String(args.Config.IssuerURL),
		ClientId:                   pulumi.String(args.Config.ClientID),
		UsernameClaim:              input.OptionalString(args.Config.UsernameClaim),
		UsernamePrefix:             input.OptionalString(args.Config.UsernamePrefix),
		GroupsClaim:                input.OptionalString(args.Config.GroupsClaim),
		GroupsPrefix:               input.OptionalString(args.Config.GroupsPrefix),
	}
	if len(args.Config.RequiredClaims) > 0 {
		oidc.RequiredClaims = pulumi.ToStringMap(args.Config.RequiredClaims)
	}
	if _, err := eks.NewIdentityProviderConfig(ctx, name, &eks.IdentityProviderConfigArgs{
		ClusterName: args.Cluster.Name, Oidc: oidc, Tags: args.Scope.TagInputs(),
	}, pulumi.Parent(signIn), pulumi.DependsOn(args.After), pulumi.DeleteBeforeReplace(true)); err != nil {
		return nil, err
	}
	return signIn, ctx.RegisterResourceOutputs(signIn, pulumi.Map{})
}
