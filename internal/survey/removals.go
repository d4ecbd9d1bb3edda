package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
)

// warnRemovals says what stops running because of something that the config no longer has.
// A preview shows these as one small deletion or update, which hides how much goes with them.
func (s *survey) warnRemovals() {
	if s.cluster == nil {
		return
	}
	if enabled := s.stack.AutoMode.Enabled; s.ownsLiveCluster() && s.cluster.AutoMode && enabled != nil && !*enabled {
		s.warn(rules.AutoModeOff, "autoMode.enabled", "switching Auto Mode off deletes its nodes and its load balancers, and nothing mounts its volumes any more.",
			"first move the workloads to other nodes, and their Services and Ingresses to another controller.")
	}
	together(s.warnRemovedAddons, s.warnRemovedRecords)
}

// warnRemovedAddons covers the known add-ons and those switched off. The provider cannot list a cluster's.
func (s *survey) warnRemovedAddons() {
	all, off := catalog.Addons(), map[string]catalog.Addon{}
	for _, name := range slices.Concat(sortedKeys(all), sortedKeys(s.stack.Addons)) {
		// On an existing cluster, the default ones leave their pods behind.
		if known := all[name]; !config.On(s.stack.Addons[name].Enabled) && (!s.stack.Cluster.Existing || !known.Default) {
			off[name] = known
		}
	}
	forEach(off, func(name string, known catalog.Addon) {
		at := entry("addons", name)
		if live, err := s.aws.Addon(s.cluster.Name, name); s.checked(at, err) && live != nil && s.ours(live.Tags) {
			fix := "make sure that no workload depends on it."
			if known.Default {
				fix = "make sure that something else does its job, or restore it."
			}
			s.warn(rules.AddonRemoved, at, fmt.Sprintf("the add-on %q is no longer on, so it is deleted with its pods.", name), fix)
		}
	})
}

func (s *survey) warnRemovedRecords() {
	records, err := s.records()
	if !s.checked("cluster.name", err) {
		return
	}
	karpenter := s.stack.Karpenter
	poolStart, poolEnd, _ := strings.Cut(catalog.PoolReleaseParameter(s.cluster.Name, "*"), "*")
	for name := range records {
		if key, isProfile := strings.CutPrefix(name, s.recordName(s.owner, fargateRecords)); isProfile {
			if _, stays := s.stack.FargateProfiles[key]; !stays {
				s.warn(rules.FargatePodsDeleted, entry("fargateProfiles", key), "the profile is no longer in the config, so EKS deletes the pods that it started.", fargateAdvice)
			}
		}
		// A pool's record does not say which stack made it, and on an existing cluster it is likely another's.
		if rest, isPool := strings.CutPrefix(name, poolStart); isPool && (!s.stack.Cluster.Existing || config.On(karpenter.Enabled)) {
			key := strings.TrimSuffix(rest, poolEnd)
			if _, stays := karpenter.Pools[key]; !stays || !config.On(karpenter.Enabled) {
				s.warn(rules.PoolRemoved, entry("karpenter.pools", key), "the pool is no longer on, so Karpenter drains and deletes all of its nodes.",
					"make sure that there is room for its pods. A renamed pool starts with no nodes.")
			}
		}
	}
}

// warnReleasedAddresses looks for NAT gateways that this run deletes. natZone is that of the single one, if any.
func (s *survey) warnReleasedAddresses(n *network, natZone string) {
	if n.vpc == nil {
		return
	}
	at := "network.egress"
	if s.stack.Network.Egress == config.EgressNATPerZone {
		at = zonesPath
	}
	ids, err := s.aws.NATSubnetIDs(n.vpc.ID, map[string]string{names.TagCluster: s.stack.Cluster.Name})
	going := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		kept, stays := n.byID(id)
		return stays && (s.stack.Network.Egress == config.EgressNATPerZone || kept.Zone == natZone)
	})
	if s.checked(at, err) && len(going) > 0 {
		s.warn(rules.EgressAddressReleased, at,
			fmt.Sprintf("this deletes %s. Open connections drop, and a released public address cannot be had back.", count(len(going), "NAT gateway")),
			"first update any firewall that allows the cluster by its addresses.")
	}
}

func (s *survey) warnFargateKubelets() {
	if s.upgrading() && s.versionUsable() && len(s.stack.FargateProfiles) > 0 {
		s.warn(rules.FargateKubelet, versionPath, "pods on Fargate keep their old kubelet until they are restarted, and EKS may refuse the next upgrade while any does.",
			"after this `pulumi up`, run `kubectl rollout restart` on the workloads that the profiles select.")
	}
}
