package components

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/addons"
	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/components/karpenter"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/names"
)

// software is what has been installed on the cluster so far.
type software struct {
	provider  *charts.Provider
	karpenter *karpenter.Karpenter
	addons    map[string]pulumi.Resource
	charts    map[string]pulumi.Resource
	// serviceAccounts holds those that the stack makes, by their identity's key.
	serviceAccounts map[string]pulumi.Resource
	// forPods is what any pod needs: nodes, a network and DNS.
	forPods []pulumi.Resource
	// services is the other add-ons and the storage class.
	services []pulumi.Resource
}

// KubernetesProvider is the way into the cluster as its admin, for charts and resources of your own.
// It is registered at first use, so a stack without charts never calls Kubernetes.
func (p *Platform) KubernetesProvider() (*charts.Provider, error) {
	b := p.builder
	if b.software.provider != nil {
		return b.software.provider, nil
	}
	provider, err := charts.NewProvider(b.ctx, b.name, &charts.ProviderArgs{
		Cluster: p.Cluster, Kubeconfig: p.Kubeconfig, ProxyURL: b.stack.Cluster.Endpoint.ProxyURL,
		After: slices.Concat(b.adminAccess, b.computeButFargate()),
	}, b.parent())
	if err != nil {
		return nil, err
	}
	b.software.provider = provider
	return provider, nil
}

// Karpenter is nil unless the stack installs it.
func (p *Platform) Karpenter() *karpenter.Karpenter {
	return p.builder.software.karpenter
}

func (b *builder) hasStorageClass() bool {
	driver := b.stack.Addons[catalog.EBSCSI]
	return config.On(driver.Enabled) && config.On(driver.DefaultStorageClass)
}

func (b *builder) addonsBeforeNodes() (err error) {
	b.software.addons, b.software.charts = map[string]pulumi.Resource{}, map[string]pulumi.Resource{}
	b.beforeNodes, err = b.addons(func(name string) bool { return catalog.Addons()[name].BeforeNodes }, nil)
	return err
}

func (b *builder) softwareAfterNodes() error {
	base := slices.Concat(b.beforeNodes, b.computeButFargate())
	dns, err := b.addons(func(name string) bool { return name == catalog.CoreDNS && !b.coreDNSNeedsPools() }, base)
	if err != nil {
		return err
	}
	b.software.forPods = slices.Concat(base, dns)

	order := chartOrder(b.stack.Charts)
	if err := b.charts(order, capacityStage); err != nil {
		return err
	}
	// Karpenter's pools may be the only place for all that follows.
	if b.software.karpenter != nil {
		b.software.forPods = append(b.software.forPods, b.software.karpenter)
	}
	if b.software.services, err = b.addons(func(string) bool { return true }, b.software.forPods); err != nil {
		return err
	}
	if err := b.storageClass(); err != nil {
		return err
	}
	if err := b.serviceAccounts(); err != nil {
		return err
	}
	if err := b.charts(order, webhookStage); err != nil {
		return err
	}
	return b.charts(order, workloadStage)
}

// addons installs the enabled add-ons that are due and not yet installed.
func (b *builder) addons(due func(name string) bool, after []pulumi.Resource) ([]pulumi.Resource, error) {
	var installed []pulumi.Resource
	for _, name := range slices.Sorted(maps.Keys(b.stack.Addons)) {
		settings := b.stack.Addons[name]
		if !config.On(settings.Enabled) || b.software.addons[name] != nil || !due(name) {
			continue
		}
		args := &addons.Args{
			Scope: b.platform.Scope, Cluster: b.platform.Cluster, OIDCProviderARN: b.platform.OIDCProviderARN,
			KubernetesVersion: b.stack.Cluster.Version,
			Name:              name, Config: settings, Version: b.facts.AddonVersions[name], Secret: b.stack.IsSecret("addons"),
			OnFargate: b.stack.AddonOnFargate(name), IPv6: b.ipv6(), PrefixDelegation: b.stack.Network.PrefixDelegation,
			Windows: b.stack.HasWindows(), HybridNodes: b.hasHybridNodes(),
			// A cluster that is not ours may have run its own copy of these, and must go on working without the stack.
			Preserve: b.stack.Cluster.Existing && catalog.Addons()[name].Default,
			After:    slices.Concat(after, b.addonProfiles(name)),
		}
		if note := b.facts.AddonNotes[name]; note != "" {
			args.Tags = map[string]string{names.TagChosen: note}
		}
		addon, err := addons.New(b.ctx, b.name+"/"+name, args, b.parent())
		if err != nil {
			return nil, err
		}
		b.add(addon)
		b.software.addons[name], installed = addon, append(installed, addon)
	}
	return installed, nil
}

func (b *builder) storageClass() error {
	if !b.hasStorageClass() {
		return nil
	}
	provider, err := b.platform.KubernetesProvider()
	if err != nil {
		return err
	}
	class, err := addons.NewStorageClass(b.ctx, b.name+"/"+catalog.StorageClass, &addons.StorageClassArgs{
		Provider: provider, After: append(slices.Clone(b.adminAccess), b.software.addons[catalog.EBSCSI]),
	}, b.parent())
	b.add(class)
	b.software.services = append(b.software.services, class)
	return err
}
