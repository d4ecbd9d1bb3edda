// Package addons installs EKS add-ons, and gives those that call AWS their roles.
package addons

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/identity"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
)

// Args describes an add-on.
type Args struct {
	Scope             scope.Scope
	Cluster           *cluster.Cluster
	KubernetesVersion config.Version
	// Name is the add-on's name in EKS.
	Name    string
	Config  config.Addon
	Version string
	// Tags go on the add-on alone, beside the scope's.
	Tags map[string]string
	// Secret keeps the add-on's values secret in the state.
	Secret bool
	// Preserve leaves its software running, with its role, when the add-on is removed.
	Preserve bool
	// OnFargate is true when a Fargate profile selects its pods.
	OnFargate bool
	// IPv6 and PrefixDelegation say how the VPC CNI gives pods their addresses.
	IPv6             bool
	PrefixDelegation bool
	// Windows and HybridNodes are true when the cluster has such nodes.
	Windows     bool
	HybridNodes bool
	// OIDCProviderARN is the cluster's IAM OIDC provider. IRSA needs it.
	OIDCProviderARN pulumi.StringInput
	// After is what the add-on waits for. It is removed before them too.
	After []pulumi.Resource
}

// Addon is an EKS add-on with its role. Depend on it to wait until EKS reports it active.
type Addon struct {
	pulumi.ResourceState
}

// New registers an add-on. Its config is the truth: edits made to it in the cluster are overwritten.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Addon, error) {
	addon := &Addon{}
	if err := ctx.RegisterComponentResource("keelson:addons:Addon", name, addon, opts...); err != nil {
		return nil, err
	}
	configuration, err := args.configuration()
	if err != nil {
		return nil, fmt.Errorf("encode the values of add-on %s: %w", args.Name, err)
	}
	inputs := &eks.AddonArgs{
		ClusterName:              args.Cluster.Name,
		AddonName:                pulumi.String(args.Name),
		AddonVersion:             input.OptionalString(args.Version),
		ConfigurationValues:      configuration,
		ResolveConflictsOnCreate: pulumi.String("OVERWRITE"),
		ResolveConflictsOnUpdate: pulumi.String("OVERWRITE"),
		Preserve:                 pulumi.Bool(args.Preserve),
		Tags:                     args.Scope.WithTags(args.Tags).TagInputs(),
	}
	policies, err := args.policies()
	if err != nil {
		return nil, fmt.Errorf("prepare the role of add-on %s: %w", args.Name, err)
	}
	after := slices.Clone(args.After)
	if len(policies.ARNs)+len(policies.Inline) > 0 {
		role, err := args.identity(ctx, name, policies, addon)
		if err != nil {
			return nil, err
		}
		after = append(after, role)
		if args.Config.Via == config.IRSA {
			inputs.ServiceAccountRoleArn = role.RoleARN
		}
	}
	if _, err := eks.NewAddon(ctx, name, inputs,
		pulumi.Parent(addon), pulumi.DependsOn(after), pulumi.DeleteBeforeReplace(true)); err != nil {
		return nil, err
	}
	return addon, ctx.RegisterResourceOutputs(addon, pulumi.Map{})
}

func (args *Args) identity(ctx *pulumi.Context, name string, policies iam.Policies, parent *Addon) (*identity.Identity, error) {
	settings := args.Config
	name += "/" + settings.Namespace + "/" + settings.ServiceAccount
	opts := []pulumi.ResourceOption{pulumi.Parent(parent)}
	if args.Preserve {
		// A kept association goes on being used, so a change of `via` must leave it a role that trusts it.
		name += "/" + string(settings.Via)
		opts = append(opts, pulumi.RetainOnDelete(true)) // its children inherit this
	}
	return identity.New(ctx, name, &identity.Args{
		Scope: args.Scope, Cluster: args.Cluster, Namespace: settings.Namespace, ServiceAccount: settings.ServiceAccount,
		Via: settings.Via, OIDCProviderARN: args.OIDCProviderARN, Policies: policies,
	}, opts...)
}

// configuration sends an empty document too, as the provider keeps the old values when none is sent.
// An unknown add-on is spared it, since some take no configuration at all.
func (args *Args) configuration() (pulumi.StringPtrInput, error) {
	if _, known := catalog.Addons()[args.Name]; !known && args.Config.Values == nil {
		return nil, nil
	}
	settings, err := args.values()
	if err != nil {
		return nil, err
	}
	// A null removes a value of ours. EKS would refuse it as being of the wrong type.
	_, settings = values.SplitNulls(settings)
	text, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	return input.SecretIf(args.Secret && len(args.Config.Values) > 0, pulumi.String(text)), nil
}
