package config

import (
	"strconv"
	"strings"

	"github.com/keelson/keelson/internal/catalog"
)

var (
	knownAddons   = catalog.Addons()
	builtInCharts = catalog.Charts()
)

// hasEC2Nodes reports whether the stack has nodes that need the node add-ons. Auto Mode's bring their own.
func (s Stack) hasEC2Nodes() bool {
	return len(s.NodeGroups) > 0 || On(s.Karpenter.Enabled)
}

func (s Stack) autoModeAlone() bool {
	return On(s.AutoMode.Enabled) && !s.hasEC2Nodes() && len(s.FargateProfiles)+len(s.HybridNodes.NodeCIDRs) == 0
}

// hasNodesFor reports whether the stack has the kind of node that an add-on is for.
func (s Stack) hasNodesFor(addon catalog.Addon) bool {
	return !addon.NeedsEC2 || s.hasEC2Nodes() || (addon.OnHybridNodes && len(s.HybridNodes.NodeCIDRs) > 0)
}

// list gives a map an entry for a name, unless it has one.
func list[V any](entries *map[string]V, name string) {
	if *entries == nil {
		*entries = map[string]V{}
	}
	if _, listed := (*entries)[name]; !listed {
		(*entries)[name] = *new(V)
	}
}

func (s *Stack) defaultAddons() {
	for name, known := range knownAddons {
		useful := s.hasNodesFor(known) && (!known.InAutoMode || !s.autoModeAlone())
		if known.Default && useful && !s.Cluster.Existing {
			list(&s.Addons, name)
		}
	}
	for name, addon := range s.Addons {
		setDefault(&addon.Enabled, new(true))
		setDefault(&addon.Namespace, knownAddons[name].Namespace)
		setDefault(&addon.Namespace, catalog.SystemNamespace)
		setDefault(&addon.ServiceAccount, knownAddons[name].ServiceAccount)
		if name == catalog.VPCCNI {
			quoteVariables(dig(addon.Values, "env"))
			quoteVariables(dig(addon.Values, "init", "env"))
		}
		if name == catalog.EBSCSI {
			setDefault(&addon.DefaultStorageClass, new(true))
		}
		s.Addons[name] = addon
		setDefault(&addon.Via, viaFor(s.AddonOnFargate(name)))
		s.Addons[name] = addon
	}
}

// quoteVariables makes text of a mapping's numbers and switches, since EKS takes the CNI's variables as text only.
func quoteVariables(variables any) {
	mapping := asMap(variables)
	for name, value := range mapping {
		switch value := value.(type) {
		case bool, int:
			mapping[name] = asText(value)
		case float64:
			mapping[name] = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
}

func (s *Stack) defaultCharts() {
	if !s.Cluster.Existing {
		list(&s.Charts, catalog.MetricsServer)
		if len(s.NodeGroups) > 0 && !On(s.Karpenter.Enabled) {
			list(&s.Charts, catalog.ClusterAutoscaler)
		}
	}
	if On(s.Karpenter.Enabled) {
		list(&s.Charts, catalog.Karpenter)
	}
	for name, chart := range s.Charts {
		builtIn, isBuiltIn := builtInCharts[name]
		setDefault(&chart.Enabled, new(name != catalog.Karpenter || On(s.Karpenter.Enabled)))
		setDefault(&chart.Chart, name)
		setDefault(&chart.Namespace, builtIn.Namespace)
		setDefault(&chart.Namespace, "default")
		setDefault(&chart.Timeout, "10m")
		if isBuiltIn && !chart.local() {
			setDefault(&chart.Version, builtIn.Version)
			if !chart.reference() {
				setDefault(&chart.Repository, builtIn.Repository)
			}
		}
		s.Charts[name] = chart
		setDefault(&chart.Via, viaFor(s.ChartOnFargate(name)))
		s.Charts[name] = chart
	}
}

func viaFor(onFargate bool) Via {
	if onFargate {
		return IRSA
	}
	return PodIdentity
}

// local reports whether the chart is a folder of the project.
func (c Chart) local() bool {
	return strings.HasPrefix(c.Chart, "./") || strings.HasPrefix(c.Chart, "../")
}

// reference reports whether the chart names its own repository.
func (c Chart) reference() bool {
	return strings.HasPrefix(c.Chart, "oci://")
}
