package charts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/cluster"
	"github.com/keelson/keelson/components/iam"
	"github.com/keelson/keelson/components/identity"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/components/scope"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/names"
)

// credentialsAnnotation restarts the pods when the way that they get credentials changes.
const credentialsAnnotation = names.TagPrefix + "credentials"

// BuiltInArgs describes a release of a chart that Keelson knows, by Args.Name.
type BuiltInArgs struct {
	Args
	Scope             scope.Scope
	Cluster           *cluster.Cluster
	KubernetesVersion config.Version
	VPCID             pulumi.StringInput
	// OnFargate is true when a Fargate profile selects its pods.
	OnFargate bool
	// HybridNodes keeps its pods off machines outside AWS, where the control plane may not reach them.
	HybridNodes bool
	// Isolated is true when pods reach AWS only through VPC endpoints.
	Isolated bool
	// OIDCProviderARN is the cluster's IAM OIDC provider. IRSA needs it.
	OIDCProviderARN pulumi.StringInput
	// Policy is the role's policy, in JSON, in place of the built-in one. Karpenter's chart needs it.
	Policy pulumi.StringInput
}

// recipe is what one built-in chart needs in order to work.
type recipe struct {
	values values.Map
	policy pulumi.StringInput
	// imagePath and accountPath are where the chart's values describe its image and its service account.
	imagePath, accountPath []string
}

// NewBuiltIn registers a built-in chart with the values that it needs and, if it calls AWS, its role.
func NewBuiltIn(ctx *pulumi.Context, name string, args *BuiltInArgs, opts ...pulumi.ResourceOption) (*Chart, error) {
	known, builtIn := catalog.Charts()[args.Name]
	if !builtIn {
		return nil, fmt.Errorf("register chart %s: it is not built in", args.Name)
	}
	recipe := args.recipe(known)
	if known.NeedsRole && recipe.policy == nil {
		return nil, fmt.Errorf("register chart %s: it needs a Policy", args.Name)
	}
	chart := &Chart{}
	if err := ctx.RegisterComponentResource(componentType, name, chart, opts...); err != nil {
		return nil, err
	}

	release := args.Args
	release.Defaults = values.Merge(args.commonValues(known, recipe), recipe.values, args.Defaults)
	if known.NeedsRole {
		// The role follows a service account that the user's values rename.
		account, _ := values.Get(args.Config.Values, append(recipe.accountPath, "name")...).(string)
		if account == "" {
			account = known.ServiceAccount
		}
		role, err := identity.New(ctx, name+"/"+args.Config.Namespace+"/"+account, &identity.Args{
			Scope: args.Scope, Cluster: args.Cluster, Namespace: args.Config.Namespace, ServiceAccount: account,
			Via: args.Config.Via, OIDCProviderARN: args.OIDCProviderARN,
			Policies: iam.Policies{Inline: map[string]pulumi.StringInput{args.Name: recipe.policy}},
		}, pulumi.Parent(chart))
		if err != nil {
			return nil, err
		}
		release.After = append(slices.Clone(args.After), role)
		release.Defaults = values.Merge(release.Defaults, args.roleValues(recipe, role))
	}
	if err := release.release(ctx, name, chart); err != nil {
		return nil, err
	}
	return chart, ctx.RegisterResourceOutputs(chart, pulumi.Map{})
}

func (args *BuiltInArgs) recipe(known catalog.Chart) recipe {
	r := recipe{imagePath: []string{"image"}, accountPath: []string{"serviceAccount"}}
	switch args.Name {
	case catalog.ClusterAutoscaler:
		r.values = values.Merge(values.SpreadOverNodes(known.PodLabels), args.autoscalerValues())
		r.policy = pulumi.String(autoscalerPolicy(args.Scope))
		r.accountPath = []string{"rbac", "serviceAccount"}
	case catalog.MetricsServer:
		// The chart's port, 10250, is the kubelet's on Fargate.
		r.values = values.Merge(values.SpreadOverNodes(known.PodLabels), values.Map{"containerPort": 10251})
	case catalog.LoadBalancerController:
		r.values = args.loadBalancerValues()
		r.policy = args.loadBalancerPolicy()
	case catalog.Karpenter:
		r.imagePath = []string{"controller", "image"}
	}
	if args.Policy != nil {
		r.policy = args.Policy
	}
	return r
}

// commonValues make the pods what the catalog, and so the checks, take them to be.
func (args *BuiltInArgs) commonValues(known catalog.Chart, r recipe) values.Map {
	var tolerations []any
	for _, toleration := range known.Tolerations {
		tolerations = append(tolerations, values.Map{"key": toleration.Key, "operator": "Exists"})
	}
	common := values.Merge(
		values.Map{known.ReplicasKey: known.Replicas, "tolerations": tolerations},
		// The charts would put their Linux images on Windows nodes too.
		values.At("linux", "nodeSelector", "kubernetes.io/os"),
		values.At(values.Map{"name": known.ServiceAccount}, r.accountPath...),
	)
	if args.OnFargate {
		common = values.Merge(common, values.RestartOnUpgrade(args.KubernetesVersion))
	}
	if args.HybridNodes {
		common = values.Merge(common, args.keepInAWS(known))
	}
	if args.Mirror.Images == "" {
		return common
	}
	mirrored := strings.TrimSuffix(args.Mirror.Images, "/") + "/" + known.Image
	return values.Merge(common, values.At(values.Map{"repository": mirrored}, r.imagePath...))
}

func (args *BuiltInArgs) roleValues(r recipe, role *identity.Identity) values.Map {
	restart := values.At(string(args.Config.Via), "podAnnotations", credentialsAnnotation)
	if args.Config.Via != config.IRSA {
		return restart
	}
	return values.Merge(restart, values.At(values.At(role.RoleARN, "annotations", identity.RoleAnnotation), r.accountPath...))
}

// keepInAWS replaces a chart's own affinity, so it restates what that asks for.
func (args *BuiltInArgs) keepInAWS(known catalog.Chart) values.Map {
	if args.Name == catalog.Karpenter {
		// Its rule of one replica a node is merged in by Helm.
		return values.RequireNodes(values.InAWS(), values.Map{"key": "karpenter.sh/nodepool", "operator": "DoesNotExist"})
	}
	return values.Merge(values.SpreadOverNodes(known.PodLabels), values.RequireNodes(values.InAWS()))
}
