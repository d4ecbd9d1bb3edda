package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/schedule"
)

// computeKnown reports whether the stack surely has the kinds of compute that it seems to have.
func (c *checker) computeKnown() bool {
	return c.settled("nodeGroups") && c.settled("fargateProfiles") && c.settled("karpenter.pools") && c.settled("hybridNodes.nodeCidrs") &&
		c.known("karpenter.enabled", "autoMode", "cluster.existing")
}

// placementKnown reports whether all that decides where a pod can run was read, and is free of errors.
func (c *checker) placementKnown() bool {
	inputs := []path{"fargateProfiles", "autoMode"}
	for key := range c.NodeGroups {
		at := path("nodeGroups").key(key)
		inputs = append(inputs, at+".size", at+".taints", at+".labels", at+".instanceTypes", at+".autoscale", at+".capacity")
	}
	for key := range c.Karpenter.Pools {
		at := path("karpenter.pools").key(key)
		inputs = append(inputs, at+".taints", at+".labels", at+".architectures")
	}
	faulty := pathSet{}
	for _, finding := range c.Findings {
		if finding.Severity == SeverityError && (finding.Rule == rules.Required || finding.Rule == rules.GroupSize || finding.Rule == rules.InvalidValue) {
			faulty.addUpward(path(finding.Path))
		}
	}
	return c.known(inputs...) && !slices.ContainsFunc(inputs, func(at path) bool { return faulty[at.flat()] })
}

// checkCompute checks that every system pod has somewhere to run from the first minute.
// An existing cluster has nodes that the config does not describe.
func (c *checker) checkCompute() {
	if !c.ownCluster() || !c.computeKnown() {
		return
	}
	if len(c.NodeGroups)+len(c.FargateProfiles) == 0 && !On(c.AutoMode.Enabled) && !On(c.Karpenter.Enabled) {
		c.fail(rules.NoCompute, "nodeGroups", "the cluster would have nowhere to run pods.", "add a node group, a Fargate profile or Auto Mode: there is no implicit group.")
		return
	}
	if !c.placementKnown() {
		return
	}
	hosts := c.hosts()
	for _, w := range c.workloads() {
		if w.known && !w.DaemonSet && c.workloadKnown(w) && c.known(w.valuesAt+".tolerations", w.valuesAt+".nodeSelector", w.valuesAt+".affinity", w.valuesAt+".podLabels") {
			c.checkPlacement(w, hosts)
		}
	}
	c.checkRoom(hosts)
}

func (w workload) replicasKey() string {
	return cmp.Or(builtInCharts[w.name].ReplicasKey, "replicaCount")
}

func (c *checker) checkPlacement(w workload, hosts []host) {
	replicasKey := w.replicasKey()
	replicas, err := strconv.Atoi(asText(w.values[replicasKey]))
	if err == nil && replicas == 0 {
		return
	}
	if err != nil {
		replicas = min(w.Replicas, systemNodes(hosts))
	}
	pod := w.pod()
	if c.captures(w) {
		if !pod.Selects(fargateNodes) {
			c.fail(rules.SystemPods, w.valuesAt, "a Fargate profile takes "+w.name+", but its values ask for nodes that Fargate cannot be.",
				"remove its nodeSelector and affinity, or narrow the profile's selector.")
		}
		return
	}
	nodes := 0
	var reasons []string
	for _, host := range hosts {
		switch {
		case host.windows:
			reasons = append(reasons, host.name+" runs Windows")
		case !pod.Tolerates(host.Nodes):
			reasons = append(reasons, host.name+" has a taint that it does not tolerate")
		case !pod.Selects(host.Nodes):
			reasons = append(reasons, host.name+" does not match its nodeSelector or affinity")
		case host.launcher == catalog.Karpenter && w.name == catalog.Karpenter:
			reasons = append(reasons, host.name+" needs it running first")
		case host.launcher == catalog.Karpenter || (host.launcher == catalog.ClusterAutoscaler && c.afterAutoscaler(w)):
			return
		case host.count == 0:
			reasons = append(reasons, host.name+" starts with no nodes")
		default:
			nodes += host.count
		}
	}
	if nodes == 0 {
		c.failPlacement(w, reasons)
	} else if builtInCharts[w.name].OnePerNode && replicas > nodes {
		c.fail(rules.SystemPods, w.valuesAt.key(replicasKey), fmt.Sprintf("each of %d replicas needs a node of its own, and %d would suit.", replicas, nodes),
			"ask for fewer replicas, or start with more nodes.")
	}
}

// systemNodes counts the groups' first Linux nodes that have no taint but CriticalAddonsOnly. With one, Karpenter runs once.
func systemNodes(hosts []host) int {
	count, critical := 0, schedule.Pod{Tolerations: []schedule.Toleration{{Key: catalog.CriticalAddonsOnly, Operator: "Exists"}}}
	for _, host := range hosts {
		if host.Labels[names.TagNodeGroup] != nil && !host.windows && critical.Tolerates(host.Nodes) {
			count += host.count
		}
	}
	return count
}

// afterAutoscaler reports whether the autoscaler is running by the time that a workload is waited for.
func (c *checker) afterAutoscaler(w workload) bool {
	return w.at.section() == "charts" && w.name != catalog.Karpenter && !c.waitsFor(catalog.ClusterAutoscaler, w.name, map[string]bool{})
}

func (c *checker) failPlacement(w workload, reasons []string) {
	// The add-on or chart may be on by default, so the line to fix is then in the compute's section.
	at, section := w.at, path("nodeGroups")
	if w.name == catalog.Karpenter {
		at = "karpenter"
	}
	if len(c.FargateProfiles) > 0 {
		reasons = append(reasons, "no Fargate selector takes it")
		if len(c.NodeGroups) == 0 {
			section = "fargateProfiles"
		}
	}
	if len(reasons) == 0 {
		reasons, section = []string{"there is no group or pool"}, "autoMode"
	}
	fix := "start one untainted Linux group with a node or more"
	if slices.ContainsFunc(w.Tolerations, func(t catalog.Toleration) bool { return t.Key == catalog.CriticalAddonsOnly }) {
		fix += " (the taint CriticalAddonsOnly is tolerated)"
	}
	c.fail(rules.SystemPods, at, fmt.Sprintf("%s would stay pending: %s.", w.name, joined(reasons)),
		fmt.Sprintf("%s, mend %s, or let a Fargate profile select it in %s.", fix, w.valuesAt, w.Namespace))
	if !c.given(at) {
		c.Findings[len(c.Findings)-1].Line = c.read.lines[section.flat()]
	}
}

var fargateNodes = schedule.Nodes{Labels: map[string][]string{
	computeTypeLabel: {"fargate"}, osLabel: {"linux"}, archLabel: {string(AMD64)},
}}
