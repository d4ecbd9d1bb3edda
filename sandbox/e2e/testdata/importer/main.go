// A Pulumi program in a module of its own, which builds a platform from typed config and adds a workload.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components"
	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/preflight"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		repository, _ := ctx.GetConfig("shop:charts")
		stack, facts, err := preflight.Run(ctx, config.Stack{
			Cluster: config.Cluster{Version: "1.36"},
			NodeGroups: map[string]config.NodeGroup{
				"core": {InstanceTypes: []string{"m7g.large"}, Size: config.Size{Min: new(2), Max: new(4)}},
			},
			Mirror: config.Mirror{Charts: repository},
		})
		if err != nil {
			return err
		}
		platform, err := components.NewPlatform(ctx, "shop", &components.PlatformArgs{Stack: stack, Facts: facts})
		if err != nil {
			return err
		}
		platform.Export(ctx)

		provider, err := platform.KubernetesProvider()
		if err != nil {
			return err
		}
		_, err = charts.New(ctx, "podinfo", &charts.Args{
			Provider: provider,
			Name:     "podinfo",
			Config:   config.Chart{Chart: "podinfo", Repository: repository, Version: "6.7.0", Namespace: "shop", Timeout: "5m"},
		})
		return err
	})
}
