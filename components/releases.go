package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/components/karpenter"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
)

// stage says when a chart is installed, apart from what its `after` says.
type stage int

const (
	// capacityStage is for what launches nodes.
	capacityStage stage = iota
	// webhookStage is for the load balancer controller, whose webhook refuses every new Service until its pods
	// are ready. Nothing is installed beside it.
	webhookStage
	workloadStage
)

// stagedChart is a chart's place in the order.
type stagedChart struct {
	name  string
	stage stage
}

func enabledCharts(all map[string]config.Chart) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return !config.On(all[name].Enabled) })
}

// chartOrder lists the enabled charts, each after those that it names. A chart that one of an earlier stage
// names moves up to that stage, so `after` always wins and cannot make a cycle with the stages.
func chartOrder(all map[string]config.Chart) []stagedChart {
	var order []stagedChart
	placed := map[string]bool{}
	var place func(name string, at stage)
	place = func(name string, at stage) {
		if placed[name] || !config.On(all[name].Enabled) {
			return
		}
		placed[name] = true
		for _, earlier := range slices.Sorted(slices.Values(all[name].After)) {
			place(earlier, at)
		}
		order = append(order, stagedChart{name, at})
	}
	place(catalog.ClusterAutoscaler, capacityStage)
	place(catalog.Karpenter, capacityStage)
	place(catalog.LoadBalancerController, webhookStage)
	for _, name := range enabledCharts(all) {
		place(name, workloadStage)
	}
	return order
}

// charts installs those of one stage.
func (b *builder) charts(order []stagedChart, due stage) error {
	for _, chart := range order {
		if chart.stage != due {
			continue
		}
		provider, err := b.platform.KubernetesProvider()
		if err != nil {
			return err
		}
		release, err := b.chart(charts.Args{
			Provider: provider, Name: chart.name, Config: b.stack.Charts[chart.name], Mirror: b.stack.Mirror,
			Secret: b.stack.IsSecret("charts"), After: b.chartWaits(chart.name),
		})
		if err != nil {
			return err
		}
		b.add(release)
		b.software.charts[chart.name] = release
	}
	return nil
}

// chartWaits can name only what has been registered, which the order sees to.
func (b *builder) chartWaits(name string) []pulumi.Resource {
	settings := b.stack.Charts[name]
	waits := slices.Concat(b.adminAccess, b.software.forPods, b.chartProfiles(name))
	earlier := append(slices.Clone(settings.After), catalog.LoadBalancerController)
	if name == catalog.LoadBalancerController {
		earlier = slices.Sorted(maps.Keys(b.software.charts))
	}
	for _, other := range earlier {
		if release := b.software.charts[other]; release != nil {
			waits = append(waits, release)
		}
	}
	if name != catalog.MetricsServer {
		waits = append(waits, b.software.services...)
	}
	// A pod gets credentials only if its identity exists when it starts.
	for _, key := range slices.Sorted(maps.Keys(b.stack.Identities)) {
		if b.stack.Identities[key].Namespace == settings.Namespace {
			waits = append(waits, b.platform.Identities[key])
			if account := b.software.serviceAccounts[key]; account != nil {
				waits = append(waits, account)
			}
		}
	}
	return waits
}

func (b *builder) chart(args charts.Args) (pulumi.Resource, error) {
	name, platform := b.name+"/"+args.Name, b.platform
	if _, builtIn := catalog.Charts()[args.Name]; !builtIn {
		return charts.New(b.ctx, name, &args, b.parent())
	}
	builtIn := charts.BuiltInArgs{
		Args: args, Scope: platform.Scope, Cluster: platform.Cluster, KubernetesVersion: b.stack.Cluster.Version,
		VPCID: platform.Network.VPCID, Isolated: b.facts.Network.Isolated, OIDCProviderARN: platform.OIDCProviderARN,
		OnFargate: b.stack.ChartOnFargate(args.Name), HybridNodes: b.hasHybridNodes(),
	}
	if args.Name != catalog.Karpenter {
		return charts.NewBuiltIn(b.ctx, name, &builtIn, b.parent())
	}
	return b.karpenter(name, builtIn)
}

func (b *builder) karpenter(name string, builtIn charts.BuiltInArgs) (pulumi.Resource, error) {
	platform, existing := b.platform, b.stack.Cluster.Existing
	// Each of Karpenter's replicas needs a node of its own. Fargate gives every pod one.
	if !existing && !builtIn.OnFargate && b.systemNodes() < 2 {
		builtIn.Defaults = map[string]any{"replicas": 1}
	}
	made, err := karpenter.New(b.ctx, name, &karpenter.Args{
		Controller: builtIn, Network: platform.Network, KeyARN: platform.KeyARN,
		Pools: b.stack.Karpenter.Pools, Releases: b.facts.PoolReleases,
		IPv6: b.ipv6(), PrefixDelegation: b.stack.Network.PrefixDelegation, ZonalShift: b.stack.Cluster.ZonalShift,
		CNIOnNodeRole: b.cniUsesNodeRole(), TagSecurityGroup: !existing,
		// The definitions stay when Auto Mode is switched off.
		SharedCRDs: b.stack.AutoMode.Enabled != nil || b.facts.AutoModeOn,
	}, b.parent())
	b.software.karpenter = made
	return made, err
}
