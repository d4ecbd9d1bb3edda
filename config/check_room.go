package config

import (
	"fmt"
	"strconv"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/rules"
)

// checkRoom refuses a cluster whose groups, at their largest, are too small by pod limits for the system pods.
// Every doubt counts in the config's favour.
func (c *checker) checkRoom(hosts []host) {
	if len(c.NodeGroups) == 0 || len(hosts) > len(c.NodeGroups) || !c.known("addons", "charts", "network.prefixDelegation", "cluster.ipFamily") {
		return
	}
	perNode, others := c.systemPodCounts()
	room, at := 0, path("")
	for key, group := range sorted(c.NodeGroups) {
		if group.OS.IsWindows() {
			continue
		}
		limit, from := c.podLimit(path("nodeGroups").key(key), group)
		if limit == 0 {
			return
		}
		nodes := *group.Size.Desired
		if On(group.Autoscale) && On(c.Charts[catalog.ClusterAutoscaler].Enabled) {
			nodes = *group.Size.Max
		}
		room += nodes * max(0, limit-perNode)
		setDefault(&at, from)
	}
	if room < others && at != "" {
		c.fail(rules.SystemPods, at, fmt.Sprintf("the nodes' pod limits leave room for %d of the %d system pods, after %d on every node.", room, others, perNode),
			"use larger instances or a higher `kubelet.maxPods`: without `network.prefixDelegation`, a nano or micro node takes four pods.")
	}
}

// systemPodCounts counts the known pods that run on every node, and the others that Fargate does not take.
func (c *checker) systemPodCounts() (perNode, others int) {
	for _, w := range c.workloads() {
		switch replicas, err := strconv.Atoi(asText(w.values[w.replicasKey()])); {
		case !w.known || c.captures(w):
		case w.DaemonSet:
			perNode++
		case err == nil:
			others += replicas
		default:
			others += w.Replicas
		}
	}
	return perNode, others
}

// podLimit gives the most pods on a group's nodes and the key that decides it, or 0 if that is not known to be low.
func (c *checker) podLimit(at path, group NodeGroup) (int, path) {
	switch {
	case !c.known(at):
		return 0, ""
	case group.Kubelet.MaxPods > 0:
		return group.Kubelet.MaxPods, at + ".kubelet.maxPods"
	case c.Network.PrefixDelegation || c.Cluster.IPFamily == IPv6 || group.Image.ID != "" || !On(c.Addons[catalog.VPCCNI].Enabled),
		c.prefixVariable() == "true" || c.given(at+".kubelet.flags") || c.given(at+".kubelet.config") || c.given(at+".bottlerocketSettings"):
		return 0, ""
	}
	limit := 0
	for _, name := range group.InstanceTypes {
		parsed, _ := instancetype.Parse(name)
		if parsed.FewPods() == 0 {
			return 0, ""
		}
		limit = max(limit, parsed.FewPods())
	}
	return limit, at + ".instanceTypes"
}
