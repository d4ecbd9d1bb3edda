// Package charts installs Helm charts: any chart, the built-in ones with their roles, and plain objects.
package charts

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/config"
)

const (
	componentType = "keelson:charts:Chart"
	// The SDK's helm/v3 package imports the whole Kubernetes API, which adds minutes to a cold build,
	// so the release is registered by its token.
	releaseType   = "kubernetes:helm.sh/v3:Release"
	keptRevisions = 10
)

// Args describes a release.
type Args struct {
	Provider *Provider
	// Name is the release's name.
	Name string
	// Config has its defaults: Chart, Namespace and Timeout are set.
	Config config.Chart
	Mirror config.Mirror
	// Defaults are values that Config's are laid over. A leaf may be a Pulumi input.
	Defaults map[string]any
	// Secret keeps Config's values secret in the state.
	Secret bool
	// SkipCRDs leaves out the chart's crds folder, where another release owns those.
	SkipCRDs bool
	// After is what the release waits for. It is removed before them too.
	After []pulumi.Resource
}

// Chart is a Helm release, with its role if it is built in. Depend on it to wait until its pods are ready.
type Chart struct {
	pulumi.ResourceState
}

// New registers a release of any chart. An install or upgrade that is not ready in time is rolled back.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Chart, error) {
	chart := &Chart{}
	if err := ctx.RegisterComponentResource(componentType, name, chart, opts...); err != nil {
		return nil, err
	}
	if err := args.release(ctx, name, chart); err != nil {
		return nil, err
	}
	return chart, ctx.RegisterResourceOutputs(chart, pulumi.Map{})
}

func (args *Args) release(ctx *pulumi.Context, name string, parent *Chart) error {
	if args.Provider == nil {
		return fmt.Errorf("register chart %s: it needs a Provider", args.Name)
	}
	inputs, err := args.inputs()
	if err != nil {
		return fmt.Errorf("prepare chart %s: %w", args.Name, err)
	}
	var release struct{ pulumi.CustomResourceState }
	return ctx.RegisterResource(releaseType, name, inputs, &release, utilities.PkgResourceDefaultOpts([]pulumi.ResourceOption{
		pulumi.Parent(parent),
		pulumi.Provider(args.Provider.Kubernetes),
		pulumi.DependsOn(args.After),
		pulumi.ResourceHooks(args.Provider.hooks),
		// A release that moves to another namespace would collide with its own cluster-wide objects.
		pulumi.DeleteBeforeReplace(true),
	})...)
}

func (args *Args) inputs() (pulumi.Map, error) {
	timeout, err := time.ParseDuration(args.Config.Timeout)
	if err != nil {
		return nil, fmt.Errorf("read its timeout: %w", err)
	}
	inputs, err := args.source()
	if err != nil {
		return nil, err
	}
	inputs["compat"] = pulumi.String("true")
	inputs["name"] = pulumi.String(args.Name)
	inputs["namespace"] = pulumi.String(args.Config.Namespace)
	inputs["createNamespace"] = pulumi.Bool(true)
	inputs["skipCrds"] = pulumi.Bool(args.SkipCRDs)
	inputs["atomic"] = pulumi.Bool(true)
	inputs["cleanupOnFail"] = pulumi.Bool(true)
	inputs["waitForJobs"] = pulumi.Bool(true)
	inputs["timeout"] = pulumi.Int(timeout.Seconds())
	inputs["maxHistory"] = pulumi.Int(keptRevisions)
	// Helm would otherwise keep the old values when the last one is removed.
	inputs["resetValues"] = pulumi.Bool(true)

	nulls, rest := values.SplitNulls(values.Merge(args.Defaults, args.Config.Values))
	settings := values.Inputs(rest)
	for key := range args.Config.Values {
		if args.Secret && settings[key] != nil {
			settings[key] = pulumi.ToSecret(settings[key])
		}
	}
	inputs["values"] = settings
	// A null removes one of the chart's own defaults. The Go SDK drops nulls from maps, but not from a file.
	if len(nulls) > 0 {
		file, err := json.Marshal(nulls)
		if err != nil {
			return nil, err
		}
		inputs["valueYamlFiles"] = pulumi.AssetOrArchiveArray{pulumi.NewStringAsset(string(file))}
	}
	return inputs, nil
}
