package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/access"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/identity"
	"github.com/keelson/keelson/components/internal/input"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/kubeconfig"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

// operators makes the admin and viewer roles. On an existing cluster it makes only those that are needed.
func (b *builder) operators() error {
	settings, ours := b.stack.Access, !b.stack.Cluster.Existing
	if ours || len(settings.Admins)+len(settings.Deployers) > 0 || b.stack.UsesKubernetes() {
		role, entry, err := b.operator("admin", "cluster-admin", slices.Concat(orPolicyHolders(settings.Admins), settings.Deployers))
		if err != nil {
			return err
		}
		b.platform.Admin, b.adminAccess = role, []pulumi.Resource{entry}
	}
	if ours || len(settings.Viewers) > 0 {
		accessPolicy := "view"
		if settings.ViewersReadSecrets {
			accessPolicy = "admin-view"
		}
		role, _, err := b.operator("viewer", accessPolicy, orPolicyHolders(settings.Viewers))
		if err != nil {
			return err
		}
		b.platform.Viewer = role
	}
	return nil
}

// orPolicyHolders trusts the account when nobody is named, which admits whoever holds the assume-role policy.
func orPolicyHolders(principals []string) []string {
	if len(principals) == 0 {
		return []string{"root"}
	}
	return principals
}

func (b *builder) operator(purpose, accessPolicy string, principals []string) (*iam.OperatorRole, *access.Entry, error) {
	name := b.name + "/" + purpose
	role, err := iam.NewOperatorRole(b.ctx, name, &iam.OperatorRoleArgs{Scope: b.platform.Scope, Purpose: purpose, Principals: principals}, b.parent())
	if err != nil {
		return nil, nil, err
	}
	entry, err := access.NewEntry(b.ctx, name, &access.EntryArgs{
		Scope:   b.platform.Scope.WithTags(map[string]string{names.TagAccess: purpose}),
		Cluster: b.platform.Cluster, PrincipalARN: role.ARN, Policies: []config.AccessPolicy{{Name: accessPolicy}},
	}, b.parent())
	b.add(role, entry)
	return role, entry, err
}

func (b *builder) entries() error {
	for _, key := range slices.Sorted(maps.Keys(b.stack.Access.Entries)) {
		settings := b.stack.Access.Entries[key]
		if _, err := b.entryFor(b.facts.Account.IAMARN(settings.PrincipalARN), &access.EntryArgs{
			Type: settings.Type, Policies: settings.Policies, Groups: settings.Groups, Username: settings.Username,
		}); err != nil {
			return err
		}
	}
	return nil
}

// entryFor names an entry by its principal, so that renaming or moving it in the config changes nothing.
func (b *builder) entryFor(principalARN string, args *access.EntryArgs) (*access.Entry, error) {
	args.Scope, args.Cluster, args.PrincipalARN = b.platform.Scope, b.platform.Cluster, pulumi.String(principalARN)
	// An entry without its record would be taken for someone else's.
	if record := b.recorded[names.EntryRecord(principalARN)]; record != nil {
		args.After = []pulumi.Resource{record}
	}
	entry, err := access.NewEntry(b.ctx, b.name+"/"+names.IAMResource(principalARN), args, b.parent())
	b.add(entry)
	return entry, err
}

func (b *builder) signIn() error {
	if b.stack.Access.OIDC == nil {
		return nil
	}
	// It comes last, as it keeps the control plane busy for many minutes and nothing in the stack needs it.
	signIn, err := access.NewSignIn(b.ctx, b.name, &access.SignInArgs{
		Scope: b.platform.Scope, Cluster: b.platform.Cluster, Config: *b.stack.Access.OIDC, After: slices.Clone(b.parts),
	}, b.parent())
	b.add(signIn)
	return err
}

func (b *builder) kubeconfig() error {
	var roleARN pulumi.StringInput = pulumi.String("")
	if b.platform.Admin != nil {
		roleARN = b.platform.Admin.ARN
	}
	settings, cluster := b.stack.Cluster, b.platform.Cluster
	text := pulumi.StringArray{cluster.Endpoint, cluster.CertificateAuthority, roleARN}.ToStringArrayOutput().
		ApplyT(func(known []string) (string, error) {
			return kubeconfig.New(kubeconfig.Options{
				Context: settings.Name, ClusterName: settings.Name, Region: b.facts.Account.Region,
				Endpoint: known[0], CertificateAuthority: known[1], RoleARN: known[2],
				ProxyURL: settings.Endpoint.ProxyURL, UseKeelson: b.stack.Access.TokenCommand == config.TokenCommandKeelson,
			}).YAML()
		}).(pulumi.StringOutput)
	// A proxy's URL may hold a password.
	b.platform.Kubeconfig = input.SecretIf(settings.Endpoint.ProxyURL != "" && b.stack.IsSecret("cluster"), text)
	return nil
}

func (b *builder) oidcProvider() error {
	if !b.stack.NeedsIRSA() {
		return nil
	}
	if existing := b.facts.ExistingCluster; existing != nil && existing.OIDCProviderARN != "" {
		b.platform.OIDCProviderARN = pulumi.String(existing.OIDCProviderARN)
		return nil
	}
	// An existing cluster's CNI outlives the stack with its role, which is no use without the provider.
	cni := b.stack.Addons[catalog.VPCCNI]
	retain := b.stack.Cluster.Existing && config.On(cni.Enabled) && cni.Via == config.IRSA
	provider, err := identity.NewOIDCProvider(b.ctx, b.name, &identity.OIDCProviderArgs{Scope: b.platform.Scope, Cluster: b.platform.Cluster},
		b.parent(), pulumi.RetainOnDelete(retain))
	if err != nil {
		return err
	}
	b.add(provider)
	b.platform.OIDCProviderARN = provider.ARN
	return nil
}

func (b *builder) identities() error {
	b.platform.Identities = map[string]*identity.Identity{}
	for _, key := range slices.Sorted(maps.Keys(b.stack.Identities)) {
		settings := b.stack.Identities[key]
		policies, err := b.userPolicies("identities", settings.PolicyARNs, settings.Policy)
		if err != nil {
			return err
		}
		made, err := identity.New(b.ctx, b.name+"/"+settings.Namespace+"/"+settings.ServiceAccount, &identity.Args{
			Scope: b.platform.Scope, Cluster: b.platform.Cluster, OIDCProviderARN: b.platform.OIDCProviderARN,
			Namespace: settings.Namespace, ServiceAccount: settings.ServiceAccount, Via: settings.Via,
			Policies: policies, RoleARN: settings.RoleARN,
		}, b.parent())
		if err != nil {
			return err
		}
		b.add(made)
		b.platform.Identities[key] = made
	}
	return nil
}

// userPolicies are the `policyArns` and `policy` of something in the given section of the config.
func (b *builder) userPolicies(section string, arns []string, document config.Document) (iam.Policies, error) {
	policies := iam.Policies{ARNs: arns}
	text, err := policy.FromDocument(document)
	if text != "" {
		policies.Inline = map[string]pulumi.StringInput{"policy": input.SecretIf(b.stack.IsSecret(section), pulumi.String(text))}
	}
	return policies, err
}
