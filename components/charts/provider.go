package charts

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
)

// ProviderArgs says how to reach a cluster.
type ProviderArgs struct {
	Cluster    *cluster.Cluster
	Kubeconfig pulumi.StringInput
	// ProxyURL is the kubeconfig's proxy, or "".
	ProxyURL string
	// After is the admin's access and the nodes. The provider tries the endpoint only once, when it starts,
	// and a tunnel needs a node.
	After []pulumi.Resource
}

// Provider is the way into a cluster that all its charts share.
type Provider struct {
	pulumi.ResourceState

	// Kubernetes is for your own resources in the cluster: pass it with pulumi.Provider.
	Kubernetes *kubernetes.Provider

	hooks *pulumi.ResourceHookBinding
}

// NewProvider registers the Kubernetes provider.
func NewProvider(ctx *pulumi.Context, name string, args *ProviderArgs, opts ...pulumi.ResourceOption) (*Provider, error) {
	provider := &Provider{}
	if err := ctx.RegisterComponentResource("keelson:charts:Provider", name, provider, opts...); err != nil {
		return nil, err
	}
	var err error
	provider.Kubernetes, err = kubernetes.NewProvider(ctx, name, &kubernetes.ProviderArgs{
		Kubeconfig: args.Kubeconfig.ToStringOutput(),
		// Without this, a new proxy or CA would reinstall every chart. The endpoint outlasts both, and unlike
		// the ARN it changes when the cluster is replaced, which does call for that.
		ClusterIdentifier: args.Cluster.Endpoint,
	}, pulumi.Parent(provider), pulumi.DependsOn(args.After))
	if err != nil {
		return nil, err
	}
	if provider.hooks, err = reachHooks(ctx, name+"/reach-endpoint", args); err != nil {
		return nil, err
	}
	return provider, ctx.RegisterResourceOutputs(provider, pulumi.Map{})
}
