// Package components composes a whole platform from the component resources in its sub-packages.
package components

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/access"
	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/fargate"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/identity"
	"github.com/keelson/keelson/components/network"
	"github.com/keelson/keelson/components/nodes"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/nodespec"
	"github.com/keelson/keelson/internal/ordering"
)

// PlatformArgs are the two results of the preflight package.
type PlatformArgs struct {
	Stack config.Stack
	Facts facts.Facts
}

// Platform is a cluster with all that the config asks for. A field is nil where the stack has no such thing.
type Platform struct {
	pulumi.ResourceState

	// Scope lets other components join the platform.
	Scope           scope.Scope
	Network         *network.Network
	Cluster         *cluster.Cluster
	Admin, Viewer   *iam.OperatorRole
	NodeGroups      map[string]*nodes.Group
	FargateProfiles map[string]*fargate.Profile
	Identities      map[string]*identity.Identity
	// Kubeconfig signs in as the admin role. It holds no token.
	Kubeconfig pulumi.StringOutput
	// KeyARN is the key that the stack made or was given.
	KeyARN pulumi.StringInput
	// OIDCProviderARN is the cluster's IAM OIDC provider, if anything uses IRSA.
	OIDCProviderARN pulumi.StringInput

	builder *builder
}

// builder holds what the steps of NewPlatform share.
type builder struct {
	ctx      *pulumi.Context
	name     string
	stack    config.Stack
	facts    facts.Facts
	platform *Platform

	clusterRoleARN, fargateRoleARN, hybridRoleARN pulumi.StringInput
	nodeRoleARNs                                  pulumi.StringMap
	// recorded holds the parameters of facts.Records, by their key.
	recorded map[string]pulumi.Resource
	// nodeEntries are the access entries of supplied roles, which groups may share, by ARN.
	nodeEntries map[string]*access.Entry
	// adminAccess is the admin role's entry and policy, which all calls to Kubernetes wait for.
	adminAccess []pulumi.Resource
	// beforeNodes is what a node needs to turn ready: the CNI, kube-proxy and the pod identity agent.
	beforeNodes []pulumi.Resource
	// compute is the node groups and Fargate profiles, which pods wait for.
	compute []pulumi.Resource
	// parts is every child of the platform.
	parts    []pulumi.Resource
	software software
}

// NewPlatform registers a platform. It makes no look-ups and no checks: get its arguments from preflight.
func NewPlatform(ctx *pulumi.Context, name string, args *PlatformArgs, opts ...pulumi.ResourceOption) (*Platform, error) {
	platform := &Platform{Scope: scope.Scope{
		Account:             args.Facts.Account,
		ClusterName:         args.Stack.Cluster.Name,
		Tags:                nodespec.StackTags(args.Stack),
		PermissionsBoundary: args.Stack.Access.PermissionsBoundary,
	}}
	if err := ctx.RegisterComponentResource("keelson:index:Platform", name, platform, append(slices.Clip(opts), ordering.Option())...); err != nil {
		return nil, err
	}
	b := &builder{ctx: ctx, name: name, stack: args.Stack, facts: args.Facts, platform: platform}
	platform.builder = b
	// Registering does not wait: each resource starts as soon as what it depends on is there.
	for _, step := range []func() error{
		b.network, b.key, b.cluster, b.records,
		b.operators, b.entries, b.kubeconfig, b.oidcProvider, b.identities,
		b.addonsBeforeNodes,
		b.nodeGroups, b.fargateProfiles, b.hybridNodes,
		b.softwareAfterNodes,
		b.signIn, b.guard,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return platform, ctx.RegisterResourceOutputs(platform, pulumi.Map{})
}

// parent makes a resource a child of the platform.
func (b *builder) parent() pulumi.ResourceOption {
	return pulumi.Parent(b.platform)
}

// add records children of the platform, for the guard.
func (b *builder) add(parts ...pulumi.Resource) {
	b.parts = append(b.parts, parts...)
}

// guard registers a resource that depends on all others, so a destroy starts with it. The engine meets
// `protect` only when it gets to a resource: with the cluster alone protected, the nodes would be gone by then.
// It is there when unprotected too, as a protected resource cannot be dropped.
func (b *builder) guard() error {
	guard := &pulumi.ResourceState{}
	if err := b.ctx.RegisterComponentResource("keelson:index:DestroyGuard", b.name, guard,
		b.parent(), pulumi.DependsOn(b.parts), pulumi.Protect(config.On(b.stack.Cluster.Protect))); err != nil {
		return err
	}
	return b.ctx.RegisterResourceOutputs(guard, pulumi.Map{})
}
